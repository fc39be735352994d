"""What all the processes of a run use together, read from outside through the run's own /proc.

Rlimits hold for one process at a time, and an ordinary user or a container has no cgroup to give.
"""

import os
import re

INODE_BYTES = 1024  # what the kernel spends on an empty file
SOCKET_BYTES = 256 * 1024  # a full buffer of the default size
RESIDENT = re.compile(rb"^(?:RssAnon|VmSwap):\s+(\d+)", re.MULTILINE)
PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|SwapPss):\s+(\d+)", re.MULTILINE)
PAGE_TABLES = re.compile(rb"^VmPTE:\s+(\d+)", re.MULTILINE)
SOCKETS = re.compile(rb"sockets: used (\d+)")


class Meter:
    """`proc` and `work` are descriptors of the run's /proc and of its working folder."""

    def __init__(self, proc: int, work: int, memory_limit: int) -> None:
        self.proc = proc
        self.work = work
        self.memory_limit = memory_limit
        self.cpu_seconds = 0.0
        self.waited_seconds = 0.0
        self.peak_memory = 0
        self._last_waits: dict[str, int] = {}
        self._last_memory = 0
        self._own_ticks: dict[tuple[str, bytes], int] = {}

    def sample(self) -> None:
        pids = [name for name in os.listdir(self.proc) if name.isdigit() and name != "1"]  # noqa: PTH208
        self.cpu_seconds = max(self.cpu_seconds, self._ticks(pids) / os.sysconf("SC_CLK_TCK"))
        self.waited_seconds += self._new_wait(pids)
        memory = self._memory(pids)
        # Two samples must agree: while a process starts another, its memory shows twice.
        self.peak_memory = max(self.peak_memory, min(memory, self._last_memory))
        self._last_memory = memory

    def _new_wait(self, pids: list[str]) -> float:
        """The longest that one process has stood in line for a core since the last sample."""
        lines = {pid: self._read(f"{pid}/schedstat").split() for pid in pids}
        waits = {pid: int(fields[1]) for pid, fields in lines.items() if fields}
        gains = [wait - self._last_waits.get(pid, 0) for pid, wait in waits.items()]
        self._last_waits = waits
        return max([0, *gains]) / 1e9

    def _ticks(self, pids: list[str]) -> int:
        with_children = 0
        for pid in ["1", *pids]:
            if fields := self._read(f"{pid}/stat").rpartition(b")")[2].split():
                user, system, child_user, child_system = map(int, fields[11:15])
                own = 0 if pid == "1" else user + system
                self._own_ticks[pid, fields[19]] = own
                with_children += own + child_user + child_system
        # The first misses children that nobody waited for; the second, those between two samples.
        return max(with_children, sum(self._own_ticks.values()))

    def _memory(self, pids: list[str]) -> int:
        disk = os.fstatvfs(self.work)
        held = (disk.f_blocks - disk.f_bfree) * disk.f_frsize
        held += (disk.f_files - disk.f_ffree) * INODE_BYTES
        held += _total(SOCKETS, self._read("1/net/sockstat")) * SOCKET_BYTES
        statuses = dict(map(self._status, pids))
        held += 1024 * sum(_total(PAGE_TABLES, status) for status in statuses.values())
        resident = {task: 1024 * _total(RESIDENT, status) for task, status in statuses.items()}
        if held + sum(resident.values()) > self.memory_limit:
            # Forked workers share pages. Counting each page once is slow, so it waits until now.
            for task in resident:
                if shares := self._read(f"{task}/smaps_rollup"):
                    resident[task] = 1024 * _total(PROPORTIONAL, shares)
        return held + sum(resident.values())

    def _status(self, pid: str) -> tuple[str, bytes]:
        """A process whose first thread has ended shows its memory only under the other threads."""
        status = self._read(f"{pid}/status")
        if PAGE_TABLES.search(status):
            return pid, status
        for thread in self._list(f"{pid}/task"):
            task = f"{pid}/task/{thread}"
            if PAGE_TABLES.search(status := self._read(f"{task}/status")):
                return task, status
        return pid, b""

    def _open(self, path: str, flags: int) -> int:
        return os.open(path, flags, dir_fd=self.proc)

    def _read(self, path: str) -> bytes:
        try:
            with open(path, "rb", buffering=0, opener=self._open) as file:
                return file.read()
        except OSError:  # the process has just ended
            return b""

    def _list(self, path: str) -> list[str]:
        try:
            folder = self._open(path, os.O_RDONLY)
            try:
                return os.listdir(folder)  # noqa: PTH208
            finally:
                os.close(folder)
        except OSError:
            return []


def _total(pattern: re.Pattern[bytes], text: bytes) -> int:
    return sum(map(int, pattern.findall(text)))
