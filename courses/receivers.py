"""What courses do when an account changes."""

from accounts.services.users import email_proven
from courses.services.claims import claim_waiting_seats

email_proven.connect(claim_waiting_seats)
