from datetime import datetime

from ninja import Schema

from common.refusals import say
from runs.models import Errand


class ErrandOut(Schema):
    status: Errand.State
    errors: list[str]
    log: str
    created_at: datetime

    @staticmethod
    def resolve_errors(errand: Errand) -> list[str]:
        return [say(error) for error in errand.errors]
