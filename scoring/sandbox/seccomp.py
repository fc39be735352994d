"""The system calls that a run may not make, as a classic BPF program.

They are those that reach past the namespaces, hold memory that no process is charged for, or
open parts of the kernel that no analysis needs.
"""

import errno
import functools
import os
import socket
import struct

from scoring.sandbox.config import SandboxError

# Machine: its column in the tables below, and its AUDIT_ARCH value.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
DENIED = {
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),  # its flags cannot be inspected; the C library falls back on clone
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
    "vmsplice": (278, 75),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "syslog": (103, 116),
}
CLONE, MMAP, SOCKET, PRLIMIT = (56, 220), (9, 222), (41, 198), (302, 261)

LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, FAIL, KILL = 0x7FFF0000, 0x00050000, 0x80000000
NUMBER, ARCHITECTURE, ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
X32_CALLS = 0x40000000
CLONE_NEWUSER = 0x10000000
SHARED_ANONYMOUS = 0x21
# These stay inside the network namespace. Others, such as AF_VSOCK, may not.
FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, 16)  # 16 is AF_NETLINK


@functools.cache
def system_call_filter() -> bytes:
    machine = os.uname().machine
    if machine not in MACHINES:
        raise SandboxError(f"The sandbox runs on x86_64 and aarch64, not on {machine}.")
    column, architecture = MACHINES[machine]
    steps = [
        _step(LOAD, ARCHITECTURE),
        _step(IF_EQUAL, architecture, skip_if_true=1),
        _step(RETURN, KILL),
        _step(LOAD, NUMBER),
        _step(IF_AT_LEAST, X32_CALLS, skip_if_false=1),
        _step(RETURN, KILL),
    ]
    for numbers in DENIED.values():
        steps += _on_call(numbers[column], [_step(RETURN, FAIL | errno.ENOSYS)])
    steps += _on_call(CLONE[column], _deny_flags(0, CLONE_NEWUSER, errno.EPERM))
    steps += _on_call(MMAP[column], _deny_flags(3, SHARED_ANONYMOUS, errno.EPERM))
    steps += _on_call(SOCKET[column], _allow_only(FAMILIES, errno.EAFNOSUPPORT))
    # A process may set only its own limits, or it could bring down the run's first process.
    steps += _on_call(PRLIMIT[column], _allow_only((0,), errno.EPERM))
    return b"".join([*steps, _step(RETURN, ALLOW)])


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _on_call(number: int, steps: list[bytes]) -> list[bytes]:
    return [_step(IF_EQUAL, number, skip_if_false=len(steps)), *steps]


def _deny_flags(argument: int, flags: int, error: int) -> list[bytes]:
    return [
        _step(LOAD, ARGUMENTS + 8 * argument),
        _step(AND, flags),
        _step(IF_EQUAL, flags, skip_if_false=1),
        _step(RETURN, FAIL | error),
        _step(RETURN, ALLOW),
    ]


def _allow_only(first_arguments: tuple[int, ...], error: int) -> list[bytes]:
    steps = [_step(LOAD, ARGUMENTS)]
    for value in first_arguments:
        steps += _on_call(value, [_step(RETURN, ALLOW)])
    return [*steps, _step(RETURN, FAIL | error)]
