"""The file system that a run sees, as arguments for bubblewrap."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from scoring.sandbox.interpreters import Interpreter

WORK = "/tmp/referee-run"
OURS = "/.referee"

PREFIX_PARTS = ("bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg")
SYSTEM = (
    *("/bin", "/sbin", "/lib", "/lib64", "/usr/sbin"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/matplotlibrc", "/etc/R"),
)
# /dev/full reads as zeros too. A shared mapping of the real one is memory that nothing counts.
DEVICES = {"null": "null", "zero": "full", "random": "random", "urandom": "urandom"}
LINKS = {
    "/dev/shm": "/tmp",
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}


def file_system(
    interpreters: Sequence[Interpreter], hidden: Iterable[Path], disk_bytes: int
) -> list[str]:
    """Programs and libraries, read-only, and one writable tmpfs that bears the disk limit."""
    arguments = ["--proc", "/proc", "--perms", "1777", "--size", str(disk_bytes), "--tmpfs", "/tmp"]
    arguments += ["--perms", "0777", "--dir", WORK, "--dir", "/dev", "--dir", "/etc", "--dir", OURS]
    for name, device in DEVICES.items():
        arguments += ["--dev-bind", f"/dev/{device}", f"/dev/{name}"]
    for name, target in LINKS.items():
        arguments += ["--symlink", target, name]

    shown = _shown(interpreters)
    masks = _masks(shown, [path.resolve() for path in (*hidden, *_checkout())])
    # Parents come first, so an environment inside a hidden folder is laid over its mask.
    laid: list[Path] = []
    for path in sorted({*shown, *masks}):
        above = next((other for other in reversed(laid) if path.is_relative_to(other)), None)
        covered = above is not None and above not in masks
        if not covered:
            arguments += ["--dir", str(path.parent)]  # or only root could enter it
        if path in masks:
            arguments += ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]
            arguments.append(str(path))
        elif covered:
            continue
        elif path.is_symlink():
            arguments += ["--symlink", str(shown[path]), str(path)]
        else:
            arguments += ["--ro-bind", str(shown[path]), str(path)]
        laid.append(path)
    for path in masks:
        if path.is_dir():
            arguments += ["--remount-ro", str(path)]
    return arguments


def _shown(interpreters: Sequence[Interpreter]) -> dict[Path, Path]:
    """Each path that a run needs, by the name it is known by and by its real one."""
    prefixes = [Path("/usr"), Path("/usr/local")]
    paths = [Path(name) for name in SYSTEM]
    for interpreter in interpreters:
        prefixes += interpreter.prefixes
        paths += [*interpreter.libraries, *_link_chain(interpreter.executable)]
    paths += [prefix / part for prefix in dict.fromkeys(prefixes) for part in PREFIX_PARTS]
    real = {path: path.resolve() for path in paths if path.exists()}
    return real | {path: path for path in real.values()}


def _link_chain(path: Path) -> Iterator[Path]:
    yield path
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        yield path


def _masks(shown: dict[Path, Path], hidden: Sequence[Path]) -> set[Path]:
    """Every name under which a hidden path would show."""
    return {
        name / secret.relative_to(real)
        for secret in hidden
        if secret.exists()
        for name, real in shown.items()
        if secret.is_relative_to(real) and not name.is_symlink()
    }


def _checkout() -> list[Path]:
    """An installed copy sits in site-packages, which holds no secret and which runs need."""
    root = Path(__file__).parents[2]
    return [] if root.name in ("site-packages", "dist-packages") else [root]
