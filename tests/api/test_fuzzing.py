"""Schemathesis against our own schema: no request gets a 500, or a reply outside the schema.

For a longer run: FUZZ_EXAMPLES=60 FUZZ_SEED=7 pytest tests/api/test_fuzzing.py
"""

import os
import random
import traceback
from collections import Counter

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import got_request_exception, request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import response_schema_conformance

from competitions.services import extensions
from tests.support.contest import TEST, TRAIN, predictions, solution

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
SEED = int(os.environ.get("FUZZ_SEED", 0))
AWKWARD = ["", " ", "a\0b", "%", "\u202e", "x" * 600, "-1", "1e999", str(2**31), str(2**53)]


@pytest.fixture
def known(contest, student, classmate, ta, jobs, monkeypatch):
    """Values that get a request past the look-ups, by the name of their parameter or field."""
    mine = contest.score(student, 1, 2, train_scores="1,2,3", validation_scores="2,3,5")
    theirs, baseline = contest.score(classmate, 2, 1), contest.baseline("Linear", 3, 3)
    extension = extensions.grant(contest.access(), team_id=mine.team_id, extra_daily=1, reason="a")
    jobs.hold()
    # The store is not rolled back with the rows, so it must keep what they name.
    monkeypatch.setattr("common.files.discard", lambda *keys: None)
    monkeypatch.setattr("common.files.discard_folder", lambda folder: None)
    return {
        **{"slug": "houses", "course": "ml", "confirm": "houses", "email": ta.email},
        **{"submission_id": mine.pk, "a": mine.pk, "b": theirs.pk, "baseline_id": baseline.pk},
        **{"team_id": mine.team_id, "seat_id": mine.author_id, "user_id": student.pk},
        **{"file_id": contest.competition.files.first().pk, "extension_id": extension.pk},
        **{"file": predictions(), "solution": solution(), "train": TRAIN, "test": TEST},
        **{"table": TRAIN, "target": "y", "metric": "mae", "time_zone": "UTC", "reason": "Why"},
        **{"listing": "{}", "config": b'slug = "houses"', "path": "private/solution.csv"},
    }


@pytest.fixture
def faults():
    """Tracebacks of the requests that failed."""
    found = []

    def note(**signal):
        found.append(traceback.format_exc(-3))

    got_request_exception.connect(note)
    for signal in (request_started, request_finished):  # as Django's test client does
        signal.disconnect(close_old_connections)
    yield found
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
    got_request_exception.disconnect(note)


def steer(case, known, chance):
    """Random ids would nearly all end at a 404."""
    for values, share in ((case.path_parameters, 0.9), (case.query, 0.6), (case.body, 0.6)):
        for name in values if isinstance(values, dict) else ():
            if name in known and chance.random() < share:
                if (
                    values is not case.body
                    or "json" not in case.media_type
                    or not isinstance(known[name], bytes)
                ):
                    values[name] = known[name]
            elif values is not case.path_parameters and chance.random() < 0.1:
                values[name] = chance.choice(AWKWARD)


def cases_of(operation):
    cases = []
    modes = [GenerationMode.POSITIVE] + [GenerationMode.NEGATIVE] * (EXAMPLES > 10)

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
    def collect(case):
        cases.append(case)

    collect()
    return cases


def test_no_request_gets_a_500(api, known, faults, student, instructor, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    instructor.is_admin = True
    instructor.save()
    tokens = {"student": api(student).token, "instructor": api(instructor).token}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    chance, statuses, failures = random.Random(SEED), Counter(), {}
    for operation in (found.ok() for found in schema.get_all_operations()):
        for case in cases_of(operation):
            steer(case, known, chance)
            for role, token in tokens.items():
                with transaction.atomic():
                    # Its WSGI client cannot unpack a compressed reply.
                    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}
                    reply = case.call(headers=headers)
                    transaction.set_rollback(True)
                statuses[reply.status_code] += 1
                sent = f"{role}: {case.formatted_path} {case.query} {case.body!r:.600}"
                if reply.status_code >= 500:
                    failures[operation.label] = f"{sent}\n{faults[-1:]}"
                try:
                    case.validate_response(reply, checks=[response_schema_conformance])
                except FailureGroup as group:
                    failures[operation.label] = f"{sent}\n{group.exceptions[0].message:.400}"
    print(f"{statuses.total()} requests: {sorted(statuses.items())}")
    assert not failures, "\n\n".join(f"{label}\n{text}" for label, text in failures.items())
    assert statuses[200] > statuses.total() / 10, "Too few requests got past the look-ups"
