"""In unit tests, commit hooks fire as they do in production, and tasks run in place."""

import json
from collections import deque

import pytest
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from common import queue


class Jobs:
    """What was enqueued. Jobs run at once, unless `hold()` was called."""

    def __init__(self):
        self.sent = []  # (task name, arguments, queue)
        self.waiting = deque()
        self.held = False

    def hold(self):
        self.held = True

    def run(self):
        """Run the waiting jobs, and any that they enqueue."""
        while self.waiting:
            task, args, _ = self.waiting.popleft()
            task(*args)

    def lose(self):
        self.waiting.clear()

    def send(self, task, args, queue):
        args = json.loads(json.dumps(args))
        self.sent.append((task.name, args, queue))
        if self.held:
            self.waiting.append((task, args, queue))
        else:
            task(*args)

    def depth(self, queue):
        return sum(job[2] == queue for job in self.waiting)


@pytest.fixture(autouse=True)
def jobs(monkeypatch):
    jobs = Jobs()
    monkeypatch.setattr(queue, "send", jobs.send)
    monkeypatch.setattr(queue, "_count", jobs.depth)
    return jobs


def run_commit_hooks(connection):
    """The transaction around a test never commits, so leaving all the others counts as a commit."""
    blocks = connection.atomic_blocks
    if blocks and all(block._from_testcase for block in blocks):
        hooks, connection.run_on_commit = connection.run_on_commit, []
        for _, hook, _ in hooks:
            hook()


@pytest.fixture(autouse=True)
def _commit_hooks(monkeypatch):
    leave, register = transaction.Atomic.__exit__, BaseDatabaseWrapper.on_commit

    def leave_and_run(block, *error):
        leave(block, *error)
        run_commit_hooks(transaction.get_connection(block.using))

    def register_and_run(connection, func, robust=False):
        register(connection, func, robust)
        run_commit_hooks(connection)

    monkeypatch.setattr(transaction.Atomic, "__exit__", leave_and_run)
    monkeypatch.setattr(BaseDatabaseWrapper, "on_commit", register_and_run)
