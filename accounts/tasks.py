from celery import shared_task

from accounts.services import outbox


@shared_task
def send_letters(letter_ids: list[int]) -> None:
    outbox.deliver(letter_ids)
