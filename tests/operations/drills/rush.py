"""A class that keeps uploading while something breaks, and the reckoning afterwards."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass

import httpx

from tests.support.programs import wait_for

LONGEST_SECONDS = 120


@dataclass(frozen=True)
class Upload:
    student: str
    number: int  # also its right score
    note: str
    status: int | None  # None: the connection broke
    id: int | None
    detail: str
    sent_at: float
    seconds: float


class Rush:
    def __init__(self, classroom, senders, pause):
        self.classroom, self.pause = classroom, pause
        self.uploads = []
        self.over = threading.Event()
        self.threads = [
            threading.Thread(target=self.keep_sending, args=[classroom.students[first::senders]])
            for first in range(senders)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self.over.set()
        for thread in self.threads:
            thread.join()

    def keep_sending(self, students):
        for turn in range(int(LONGEST_SECONDS / self.pause)):
            self.send(students[turn % len(students)])
            if self.over.wait(self.pause):
                return

    def send(self, student=None, note=""):
        student = student or self.classroom.students[0]
        number, start = next(self.classroom.numbers), time.monotonic()
        try:
            reply = self.classroom.send(student, number, note)
            answer = reply.status_code, reply.json()["id"] if reply.is_success else None, reply.text
        except httpx.TransportError as error:
            answer = None, None, repr(error)
        upload = Upload(student.email, number, note, *answer, start, time.monotonic() - start)
        self.uploads.append(upload)
        return upload

    def status_of(self, upload):
        try:
            reply = self.classroom.instructor.api.get(f"/submissions/{upload.id}")
        except httpx.TransportError:
            return None
        return reply.json()["status"] if reply.is_success else None

    def start_a_slow_job(self):
        """So that the fault finds a worker in the middle of something."""
        upload = self.send(note="slow")
        assert upload.id, upload
        wait_for(lambda: self.status_of(upload) != "queued")

    def wait_for_results(self, uploads):
        for upload in reversed([upload for upload in uploads if upload.id]):
            wait_for(lambda: self.status_of(upload) in ("scored", "rejected", "failed"), 120)  # noqa: B023


def reckon(classroom, uploads):
    """Each acknowledged upload has one right result, and only scored uploads cost an attempt."""

    def settled_rows():
        rows = classroom.submissions()
        return all(row["status"] not in ("queued", "running") for row in rows) and rows

    rows, scores = defaultdict(list), defaultdict(list)
    for row in wait_for(settled_rows):
        rows[int(row["message"].split()[0])].append((row["id"], row["status"], row["public_score"]))
    for upload in uploads:
        right = ("failed", None) if upload.note == "fatal" else ("scored", upload.number)
        found = rows.pop(upload.number, [])
        if upload.id:
            assert found == [(upload.id, *right)], (upload, found)
        elif "no attempt" in upload.detail:
            assert found == [], (upload, found)
        else:  # its answer was lost, perhaps after it had been taken in
            assert [row[1:] for row in found] in ([], [right]), (upload, found)
        if found and right[0] == "scored":
            scores[upload.student].append(upload.number)
    assert rows == {}
    best = {email: min(numbers) for email, numbers in scores.items()}
    assert {entry["members"][0]: entry["score"] for entry in classroom.board()} == best
    for student in classroom.students:
        assert classroom.attempts_used(student) == len(scores[student.email]), student.email
