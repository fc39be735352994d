"""Process 1 of a run: lays out the files, sets the limits, starts the program and reports its end.

When this process ends, the kernel kills every other in the run. The program can neither signal
nor inspect it. It imports only built-in modules where it can, as its start-up is paid on every run.
"""

# ruff: noqa: PTH103, PTH120, PTH123, PTH211

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import ctypes
import marshal
import os
import resource
import select
import struct
import sys

PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4


def protect(user: "int | None") -> None:
    with open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")  # a machine that runs short kills the run before the site
    if user is not None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    if os.getuid() == 0:
        raise PermissionError("The run would be root.")
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # process 1 gets only signals that it handles
    libc = ctypes.CDLL(None)
    if libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) or libc.prctl(PR_SET_PDEATHSIG, _signal.SIGKILL):
        raise OSError("prctl failed.")


def lay_out(files: "dict[str, bytes]", links: "dict[str, str]") -> None:
    for name in [*files, *links]:
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    for name, content in files.items():
        with open(name, "xb") as file:
            file.write(content)
    for name, target in links.items():
        os.symlink(target, name)


def end_with(channel: int, seconds: float) -> None:
    """The worker never writes: the channel wakes when the worker hangs up or dies."""
    try:
        waiting = select.poll()
        waiting.register(channel, select.POLLIN)
        waiting.poll(seconds * 1000)
    finally:
        os._exit(0)


def main(plan_descriptor: int, channel_descriptor: int) -> None:
    with open(plan_descriptor, "rb") as file:
        plan = marshal.loads(file.read())
    channel = _socket.socket(fileno=channel_descriptor)
    os.set_inheritable(channel_descriptor, False)
    # What bubblewrap leaves open is not for the program.
    os.closerange(3, channel_descriptor)
    os.closerange(channel_descriptor + 1, plan["descriptors"])
    protect(plan["user"])
    lay_out(plan.pop("files"), plan["links"])
    _thread.start_new_thread(end_with, (channel_descriptor, plan["seconds"]))

    folders = struct.pack("ii", os.open("/proc", os.O_RDONLY), os.open(".", os.O_RDONLY))
    channel.sendmsg([b"ready"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, folders)])
    os.nice(5)
    for kind, value in plan["rlimits"].items():
        ceiling = resource.getrlimit(getattr(resource, kind))[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(getattr(resource, kind), (value, value))
    command = plan["command"]
    program = os.posix_spawn(
        command[0], command, plan["environment"], setsid=True, setsigdef=[_signal.SIGPIPE]
    )
    while (ended := os.wait())[0] != program:
        pass
    channel.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
