"""Asks the administrator's Python and R where their files are, once a process."""

import functools
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from scoring.sandbox.config import SandboxError

ASK_PYTHON = "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))"
ASK_R = "writeLines(c(R.home(), .libPaths()))"


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    prefixes: tuple[Path, ...]  # installations: only their bin, lib and the like are shown
    libraries: tuple[Path, ...] = ()  # shown whole


@functools.cache
def find_python(command: str) -> Interpreter:
    executable, *prefixes = map(Path, json.loads(_ask(command, "-I", "-c", ASK_PYTHON)))
    return Interpreter(executable, (*prefixes, executable.resolve().parent.parent))


@functools.cache
def find_r(command: str) -> Interpreter:
    home, *libraries = map(Path, _ask(command, "--no-init-file", "-e", ASK_R).splitlines())
    # An R in PREFIX/lib/R, as conda installs it, links to the libraries beside it.
    prefixes = (home.parent.parent,) if home.parent.name in ("lib", "lib64") else ()
    return Interpreter(home / "bin" / "Rscript", prefixes, (*libraries, home))


def locate(command: str) -> str:
    if (found := shutil.which(command)) is None:
        raise SandboxError(f"{command} was not found.")
    return os.fspath(Path(found).absolute())


def _ask(command: str, *arguments: str) -> str:
    try:
        answer = subprocess.run(
            [locate(command), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            cwd="/",
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError(f"{command} did not start: {error}") from error
    if answer.returncode or not answer.stdout:
        raise SandboxError(f"{command} did not start: {answer.stderr.strip()}")
    return answer.stdout
