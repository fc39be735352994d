from celery import shared_task, signals

from common.queue import CODE
from runs.work.surveying import take_survey


@shared_task
def survey() -> None:
    take_survey()


@signals.worker_init.connect
def survey_on_start(sender: object, **details: object) -> None:
    """The administrator may have just installed something, or pointed at another environment."""
    if CODE in survey.app.amqp.queues.consume_from:
        take_survey()
