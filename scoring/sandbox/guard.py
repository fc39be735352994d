"""Runs one job under the limits and says how it ended. There is no other way to run code."""

import os
import re
import select
import socket
import stat
import time
from contextlib import ExitStack

from scoring.messages import Message
from scoring.sandbox.config import MB, PATIENCE_SECONDS, Limits, Outcome, Run, Sandbox, SandboxError
from scoring.sandbox.launch import Job, Started, launch, stop
from scoring.sandbox.usage import Meter

SAMPLE_SECONDS = 0.025
START_SECONDS = 120  # laying out the files is our work, and is not charged to the program
# How Python, R and C++ end when one request is too large ever to be granted.
NO_MEMORY = re.compile(r"^[\w.]*MemoryError\b|cannot allocate vector of|std::bad_alloc", re.M)

Failure = tuple[Outcome, Message]


class Log:
    """Keeps the start and the end, where the traceback is."""

    def __init__(self, descriptor: int, limit: int) -> None:
        os.set_blocking(descriptor, False)
        self.descriptor = descriptor
        self.limit = limit
        self.kept = bytearray()
        self.cut = False

    def read(self) -> bool:
        try:
            more = os.read(self.descriptor, 1 << 16)
        except BlockingIOError:
            return False
        self.kept += more
        if (excess := len(self.kept) - self.limit) > 0:
            del self.kept[self.limit // 4 : self.limit // 4 + excess]
            self.cut = True
        return bool(more)

    def finish(self) -> str:
        while self.read():
            pass
        head, tail = self.kept[: self.limit // 4], self.kept[self.limit // 4 :]
        text = (head + (b"\n[...]\n" if self.cut else b"") + tail).decode(errors="replace")
        return text.replace("\0", "")  # PostgreSQL cannot store it


def run_job(sandbox: Sandbox, job: Job, limits: Limits) -> Run:
    try:
        with launch(sandbox, job, limits) as started, ExitStack() as folders:
            log = Log(started.log, limits.log_bytes)
            meter = _await_start(started, log, limits, folders)
            began = time.monotonic()
            code, failure = _watch(started, log, meter, limits)
            seconds = time.monotonic() - began
            stop(started)
            text = log.finish()
            if code is None and failure is None:
                raise SandboxError(f"The sandbox ended before the program did. {text[-2000:]}")
            if code:
                failure = _explain_exit(code, text, meter, limits)
            output = None
            if failure is None:
                found = _read_output(meter.work, job.output, limits) if job.output else b""
                if isinstance(found, Message):
                    failure = Outcome.BAD_OUTPUT, found
                else:
                    output = found
    except OSError as error:
        raise SandboxError(f"The sandbox failed: {error}") from error
    outcome, detail = failure or (Outcome.OK, None)
    return Run(outcome, output, text, detail, seconds, meter.cpu_seconds, meter.peak_memory / MB)


def _await_start(started: Started, log: Log, limits: Limits, folders: ExitStack) -> Meter:
    started.channel.settimeout(START_SECONDS)
    _, descriptors, _, _ = socket.recv_fds(started.channel, 16, 2)
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
        folders.callback(os.close, descriptor)
    if len(descriptors) != 2:
        stop(started)
        raise SandboxError(log.finish().strip() or "bubblewrap ended without a word.")
    return Meter(descriptors[0], descriptors[1], limits.memory_mb * MB)


def _watch(
    started: Started, log: Log, meter: Meter, limits: Limits
) -> tuple[int | None, Failure | None]:
    """Wait for the program's exit code, or for the first limit that it breaks."""
    events = select.poll()
    events.register(started.channel, select.POLLIN)
    events.register(started.log, select.POLLIN)
    began = sampled = time.monotonic()
    while True:
        ready = dict(events.poll(SAMPLE_SECONDS * 1000))
        if started.channel.fileno() in ready:
            report = started.channel.recv(16)
            return int(report) if report else None, None
        log.read()
        if (now := time.monotonic()) - sampled >= SAMPLE_SECONDS:
            sampled = now
            meter.sample()
            if failure := _broken_limit(now - began, meter, limits):
                return None, failure


def _broken_limit(seconds: float, meter: Meter, limits: Limits) -> Failure | None:
    if meter.peak_memory > meter.memory_limit:
        return _out_of_memory(limits)
    if seconds - min(meter.waited_seconds, PATIENCE_SECONDS) > limits.wall_seconds:
        return Outcome.TIME, Message(
            "The program was stopped at the limit of %(seconds)s seconds. Make it faster.",
            {"seconds": f"{limits.wall_seconds:g}"},
        )
    if meter.cpu_seconds > limits.cpu_budget:
        return Outcome.TIME, Message(
            "The program was stopped at the limit of %(seconds)s seconds of processor time, "
            "counted over all its processes. Make it do less work.",
            {"seconds": f"{limits.cpu_budget:g}"},
        )
    return None


def _out_of_memory(limits: Limits) -> Failure:
    return Outcome.MEMORY, Message(
        "The program needed more than %(size)s MB of memory, counting all its processes and the "
        "files it wrote. Make it use less.",
        {"size": limits.memory_mb},
    )


def _explain_exit(code: int, log: str, meter: Meter, limits: Limits) -> Failure:
    if NO_MEMORY.search("\n".join(log.splitlines()[-4:])):
        return _out_of_memory(limits)
    if os.fstatvfs(meter.work).f_bfree == 0:
        return Outcome.ERROR, _disk_full(limits)
    if code < 0:
        return Outcome.ERROR, Message(
            "The program crashed with signal %(signal)s. The log shows how far it got.",
            {"signal": -code},
        )
    return Outcome.ERROR, Message(
        "The program stopped with an error (exit code %(code)s). The end of the log says why.",
        {"code": code},
    )


def _disk_full(limits: Limits) -> Message:
    return Message(
        "The program filled its %(size)s MB of disk. Make it write less.", {"size": limits.disk_mb}
    )


def _read_output(work: int, name: str, limits: Limits) -> bytes | Message:
    """Every process has gone by now, so the file cannot change between the check and the read."""
    not_plain = Message(
        "%(name)s must be a plain, readable file, not a link or a folder. Write it directly.",
        {"name": name},
    )
    try:
        found = os.stat(name, dir_fd=work, follow_symlinks=False)
        if not stat.S_ISREG(found.st_mode):
            return not_plain
        if found.st_size > limits.output_mb * MB:
            return Message(
                "%(name)s is larger than %(size)s MB. Write only the columns that are asked for.",
                {"name": name, "size": limits.output_mb},
            )
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=work)
    except FileNotFoundError:
        return Message(
            "The program ended without writing %(name)s. Write it in the folder where the "
            "program starts, with no folder in its name.",
            {"name": name},
        )
    except PermissionError:
        return not_plain
    with os.fdopen(descriptor, "rb") as file:
        return file.read(found.st_size)
