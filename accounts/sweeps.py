from accounts.services import mail, outbox
from common.sweeps import sweep


@sweep
def resend_letters() -> None:
    mail.hand_to_workers(outbox.take_overdue())
    outbox.forget_old_failures()
