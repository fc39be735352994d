"""The Celery application. Its settings are the CELERY_ names in settings.py."""

from celery import Celery

# Celery's Django fixup would reconnect to the database for every task.
app = Celery("referee", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current app is per thread; without this, a web thread would send to Celery's blank default.
app.set_default()
