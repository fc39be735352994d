"""Whether code can run on this machine, and with which languages and packages."""

import sys
from dataclasses import dataclass

from scoring.messages import Message
from scoring.sandbox.config import Limits, Sandbox, SandboxError
from scoring.sandbox.interpreters import locate
from scoring.sandbox.programs import Language, read_program
from scoring.sandbox.running import run_program

# Each writes the language's version, then a package and its version on every line.
SURVEYS = {
    Language.PYTHON: (
        "survey.py",
        b"""
import importlib.metadata, platform
with open("submission.csv", "w") as file:
    print(platform.python_version(), file=file)
    for package in importlib.metadata.distributions():
        print(package.metadata["Name"], package.version, file=file)
""",
    ),
    Language.R: (
        "survey.R",
        b"""
found <- installed.packages(noCache = TRUE)
packages <- paste(found[, "Package"], found[, "Version"])
writeLines(c(format(getRversion()), packages), "submission.csv")
""",
    ),
}


@dataclass(frozen=True)
class Installed:
    version: str
    packages: dict[str, str]


@dataclass(frozen=True)
class Environment:
    languages: dict[Language, Installed]
    problem: Message | None = None  # why no code can run, and how to turn it on
    r_problem: str = ""


def survey(sandbox: Sandbox) -> Environment:
    """Found by real runs, so it lists what a student's code would see."""
    if sys.platform != "linux":
        return Environment({}, NOT_LINUX)
    try:
        locate(sandbox.bwrap)
    except SandboxError:
        return Environment({}, NO_BUBBLEWRAP)
    try:
        languages = {Language.PYTHON: _ask(sandbox, Language.PYTHON)}
    except SandboxError as error:
        return Environment({}, _explain(str(error)[-500:]))
    try:
        languages[Language.R] = _ask(sandbox, Language.R)
    except SandboxError as error:
        return Environment(languages, r_problem=str(error)[-500:])
    return Environment(languages)


def _ask(sandbox: Sandbox, language: Language) -> Installed:
    run = run_program(sandbox, read_program(*SURVEYS[language]), {}, Limits(wall_seconds=60))
    if run.output is None:
        raise SandboxError(run.log.strip() or str(run.detail))
    version, *lines = run.output.decode(errors="replace").splitlines()
    # Where a package is installed twice, the first is the one that loads.
    packages = dict(line.partition(" ")[::2] for line in reversed(lines))
    return Installed(version, dict(sorted(packages.items(), key=lambda item: item[0].lower())))


def _explain(error: str) -> Message:
    if "bwrap:" in error:
        return Message(
            "Running code is off, because bubblewrap cannot start (%(error)s). To turn it on, let "
            "it create user namespaces: in Docker, give the code worker the security options in "
            "docker-compose.yml; on Ubuntu 24.04, load bubblewrap's AppArmor profile. The manual's "
            "page on the sandbox has the commands.",
            {"error": error},
        )
    return Message(
        "Running code is off, because Python does not start in the sandbox (%(error)s). To turn "
        "it on, set REFEREE_SANDBOX_PYTHON to a Python 3.9 or later whose files any user may read.",
        {"error": error},
    )


NOT_LINUX = Message(
    "Running code is off, because the sandbox needs Linux. To turn it on, run Referee on Linux, "
    "under WSL 2 or with its compose file."
)
NO_BUBBLEWRAP = Message(
    "Running code is off, because bubblewrap is not installed. To turn it on, install it on the "
    "server, for example with: sudo apt install bubblewrap"
)
