"""How the apps above hear of changes to seats. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `course`, after seats were dropped, restored, merged, erased or given other details.
seats_changed = Signal()
# With `kept`, after it took over the rows of a second seat of the same student.
seats_merged = Signal()

# Receivers of the next two live in each app's personal_data.py.
# With `seat` and `archive`: add what the seat's holder may see today, and nothing else.
exporting = Signal()
# With `seat`, before it is deleted: remove what would outlive it.
erasing = Signal()
