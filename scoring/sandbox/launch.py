"""Starts bubblewrap, and sees to it that nothing of the run is left afterwards."""

import json
import marshal
import os
import socket
import stat
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from scoring.sandbox.config import MB, PATIENCE_SECONDS, Limits, Sandbox
from scoring.sandbox.inside import script
from scoring.sandbox.interpreters import Interpreter, find_python, locate
from scoring.sandbox.mounts import OURS, WORK, file_system
from scoring.sandbox.seccomp import system_call_filter

NOBODY = 65534
GRACE_SECONDS = 30  # past the wall limit, a run whose worker is frozen ends itself
THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"),
    *("LOKY_MAX_CPU_COUNT", "PYTHON_CPU_COUNT", "POLARS_MAX_THREADS", "MC_CORES"),
)
ETC = {
    "/etc/passwd": b"nobody:x:%d:%d::/tmp:/bin/sh\n" % (NOBODY, NOBODY),
    "/etc/group": b"nogroup:x:%d:\n" % NOBODY,
    "/etc/hosts": b"127.0.0.1 localhost sandbox\n",
}

Source = bytes | Path


@dataclass(frozen=True)
class Job:
    """A command and its files. Names are relative to the working folder, and already checked."""

    interpreter: Interpreter
    arguments: Sequence[str]
    files: Mapping[str, bytes] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    inputs: Mapping[str, Source] = field(default_factory=dict)  # read-only
    environment: Mapping[str, str] = field(default_factory=dict)
    output: str | None = None


@dataclass(frozen=True)
class Started:
    process: subprocess.Popen[bytes]
    channel: socket.socket  # to inside/first.py, which ends the run when this is shut
    log: int


@contextmanager
def launch(sandbox: Sandbox, job: Job, limits: Limits) -> Iterator[Started]:
    """The calling thread must stay in this block: the kernel ties the run's life to it."""
    as_root = os.geteuid() == 0
    python = find_python(sandbox.python)
    with ExitStack() as kept, _Passed() as passed:
        channel, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        kept.enter_context(channel)
        far_channel = passed.add(far_end.detach())
        log, far_log = os.pipe()
        kept.callback(os.close, log)
        os.fchmod(passed.add(far_log), 0o622)  # lets another user open /dev/stdout

        command = [locate(sandbox.bwrap), "--unshare-all", "--unshare-user", "--as-pid-1"]
        command += ["--die-with-parent", "--new-session", "--clearenv", "--hostname", "sandbox"]
        command += ["--cap-drop", "ALL", "--seccomp", passed.data(system_call_filter())]
        if as_root:
            control, far_control = socket.socketpair()
            kept.enter_context(control)
            info = passed.add(far_control.detach())
            command += ["--info-fd", str(info), "--userns-block-fd", str(passed.add(os.dup(info)))]
            command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        else:
            command += ["--uid", str(NOBODY), "--gid", str(NOBODY)]
        disk = limits.disk_mb * MB + sum(len(content) + 4096 for content in job.files.values())
        command += file_system([python, job.interpreter], sandbox.hidden, disk)
        command += _read_only_files(job, passed, as_root)
        plan = passed.data(_plan(job, limits, python, as_root, max(passed.descriptors) + 64))
        command += ["--remount-ro", "/", "--chdir", WORK, "--", str(python.executable), "-I", "-S"]
        command += ["-X", "utf8", f"{OURS}/first.py", plan, str(far_channel)]

        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=far_log,
            stderr=far_log,
            pass_fds=passed.descriptors,
            env={},
            cwd="/",
            start_new_session=True,
        )
        passed.close()
        started = Started(process, channel, log)
        kept.callback(stop, started)
        if as_root:
            with control:
                _map_users(control)
        yield started


def stop(started: Started) -> None:
    """Returns once every process of the run has gone."""
    started.channel.shutdown(socket.SHUT_WR)
    try:
        started.process.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        started.process.kill()
        started.process.wait()


class _Passed(ExitStack):
    """The descriptors that bubblewrap inherits, closed here once it has them."""

    def __init__(self) -> None:
        super().__init__()
        self.descriptors: list[int] = []

    def add(self, descriptor: int) -> int:
        self.callback(os.close, descriptor)
        self.descriptors.append(descriptor)
        return descriptor

    def data(self, source: Source) -> str:
        """Bytes go through memory, so a killed worker leaves no hidden rows on the disk."""
        if isinstance(source, Path):
            return str(self.add(os.open(source, os.O_RDONLY)))
        descriptor = self.add(os.memfd_create("referee"))
        with open(descriptor, "wb", closefd=False) as file:
            file.write(source)
            file.seek(0)
        return str(descriptor)


def _read_only_files(job: Job, passed: _Passed, as_root: bool) -> list[str]:
    ours = {f"{OURS}/{name}": script(name) for name in ("first.py", "cells.py", "metric.py")}
    ours |= {f"{OURS}/{name}": script(name) for name in ("cells.R", "profile.R")}
    arguments = []
    for path, content in (ETC | ours).items():
        arguments += ["--perms", "0444", "--file", passed.data(content), path]
    for name, source in job.inputs.items():
        path = f"{WORK}/{name}"
        if isinstance(source, Path) and (not as_root or source.stat().st_mode & stat.S_IROTH):
            arguments += ["--ro-bind", str(source.resolve()), path]
        else:
            arguments += ["--perms", "0444", "--ro-bind-data", passed.data(source), path]
    return arguments


def _plan(job: Job, limits: Limits, python: Interpreter, as_root: bool, descriptors: int) -> bytes:
    folders = [job.interpreter.executable.parent, python.executable.parent]
    environment = {
        "PATH": ":".join([*map(str, folders), "/usr/local/bin", "/usr/bin", "/bin"]),
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "MPLBACKEND": "Agg",
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": "0",
        **dict.fromkeys(THREAD_VARIABLES, str(limits.threads)),
        **job.environment,
    }
    plan = {
        "user": NOBODY if as_root else None,
        "descriptors": descriptors,
        "files": dict(job.files),
        "links": dict(job.links),
        "command": [str(job.interpreter.executable), *job.arguments],
        "environment": environment,
        "seconds": limits.wall_seconds + PATIENCE_SECONDS + GRACE_SECONDS,
        "rlimits": {
            "RLIMIT_NPROC": limits.processes + 2,  # first.py and its thread
            "RLIMIT_NOFILE": 1024,
            "RLIMIT_CORE": 0,
            # Only a backstop between samples: libraries reserve far more than they use.
            "RLIMIT_DATA": (2 * limits.memory_mb + 2048) * MB,
        },
    }
    return marshal.dumps(plan, 4)  # every Python 3 since 3.4 reads this version


def _map_users(control: socket.socket) -> None:
    """Give root's sandbox the machine's own users, so that it can truly become nobody.

    Left alone, bubblewrap only renames root, whom no process limit binds. Becoming nobody before
    it starts would lose an interpreter in a folder that only root may enter.
    """
    info = b""
    while not info.rstrip().endswith(b"}"):
        if not (more := control.recv(4096)):
            return  # bubblewrap has failed, and its log says why
        info += more
    child = json.loads(info)["child-pid"]
    for name in ("uid_map", "gid_map"):
        ranges = map(str.split, Path("/proc/self", name).read_text().splitlines())
        same = "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
        Path(f"/proc/{child}/{name}").write_text(same)
    control.send(b"1")
