"""Keeps a set of processes running, and stops them together.

Children are forked from a parent that has imported what they share, so one that dies is back in
a moment. The parent itself opens no connection and starts no thread.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

Job = Callable[[], object]
RESTART_SECONDS = 1.0
GRACE_SECONDS = 5.0
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

log = logging.getLogger(__name__)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGKILL)


def _run(name: str, job: Job) -> None:
    # A group of its own: Ctrl-C reaches only the supervisor, which can end a whole branch.
    os.setpgid(0, 0)
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    setproctitle(f"referee {name}")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        job()
    except Exception:
        log.exception("%s failed.", name)
        sys.exit(1)


def _start(name: str, job: Job) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(target=_run, args=(name, job), name=name)
    # Until the child has dropped the parent's handlers, a signal to stop would be lost on it.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    process.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    return process


def _clear_away(process: BaseProcess) -> None:
    """End whatever is left of a child and its descendants."""
    assert process.pid is not None
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.join()


class Supervisor:
    def __init__(self) -> None:
        self.stopping = False
        for number in _STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._ask_to_stop)

    def _ask_to_stop(self, *details: object) -> None:
        self.stopping = True

    def finish(self, jobs: Mapping[str, Job]) -> None:
        """Run jobs side by side, in processes that take their memory away. Exit if one fails."""
        children = [_start(name, job) for name, job in jobs.items()]
        while not self.stopping and any(child.is_alive() for child in children):
            time.sleep(0.01)
        self._stop(children)
        if self.stopping or any(child.exitcode for child in children):
            sys.exit(0 if self.stopping else 1)

    def keep_running(self, jobs: Mapping[str, Job]) -> None:
        gc.freeze()  # else each child's collector would copy the pages that they share
        children: dict[str, BaseProcess] = {}
        due = dict.fromkeys(jobs, 0.0)
        try:
            while not self.stopping:
                for name, job in jobs.items():
                    if name in children and not children[name].is_alive():
                        _clear_away(ended := children.pop(name))
                        if ended.exitcode:
                            log.warning("%s ended (%s) and starts again.", name, ended.exitcode)
                    if name not in children and time.monotonic() >= due[name]:
                        children[name] = _start(name, job)
                        due[name] = time.monotonic() + RESTART_SECONDS
                time.sleep(0.1)
        finally:
            self._stop(list(children.values()))

    def _stop(self, children: list[BaseProcess]) -> None:
        """Work that outlasts the grace is cut off, and taken up again after the next start."""
        for child in children:
            child.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline and any(child.is_alive() for child in children):
            time.sleep(0.02)
        for child in children:
            _clear_away(child)
