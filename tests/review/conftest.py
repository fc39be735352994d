import pytest

from review.services.attachments import attach
from tests.review.samples import MARKDOWN
from tests.support.contest import named


@pytest.fixture
def hand_in(contest):
    def hand_in(user, name="report.md", content=MARKDOWN, kind="report", **options):
        return attach(contest.access(user), [(kind, named(content, name))], **options)[0]

    return hand_in
