"""Runs a program on its inputs, and brings back the predictions that it writes."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from scoring.sandbox.config import Limits, Run, Sandbox
from scoring.sandbox.guard import run_job
from scoring.sandbox.interpreters import find_python, find_r
from scoring.sandbox.launch import Job, Source
from scoring.sandbox.mounts import OURS, WORK
from scoring.sandbox.programs import Language, Program

TRAIN, TEST, SAMPLE, OUTPUT = "train.csv", "test.csv", "sample_submission.csv", "submission.csv"
# A script exported from Jupyter or Colab keeps lines that only a notebook understands.
FROM_A_NOTEBOOK = re.compile(rb"^\s*[!%][a-z]|\bget_ipython\(|^\s*display\(", re.MULTILINE)


def run_program(
    sandbox: Sandbox, program: Program, inputs: Mapping[str, Source], limits: Limits
) -> Run:
    """`inputs` appear read-only in the working folder, by name. Our faults raise SandboxError."""
    files, links = {}, {}
    for name, content in program.files.items():
        path = PurePosixPath(name)
        if path.name in (TRAIN, TEST, SAMPLE) and path.name in inputs and len(path.parts) > 1:
            # The student's own data/test.csv must be the one that is asked about.
            links[name] = f"{WORK}/{path.name}"
        elif path.parts[0] not in (*inputs, OUTPUT):
            files[name] = content
    if program.language is Language.R:
        interpreter = find_r(sandbox.rscript)
        start = [f"{OURS}/cells.R", *program.cells] if program.cells else [f"./{program.entry}"]
        environment = {
            "R_PROFILE_USER": f"{OURS}/profile.R",
            "R_LIBS": ":".join(map(str, interpreter.libraries)),
        }
    else:
        interpreter, environment = find_python(sandbox.python), {}
        plain = not program.cells and not FROM_A_NOTEBOOK.search(program.files[program.entry])
        start = [f"./{program.entry}"] if plain else [f"{OURS}/cells.py", *as_cells(program)]
    job = Job(interpreter, start, files, links, inputs, environment, OUTPUT)
    return run_job(sandbox, job, limits)


def as_cells(program: Program) -> list[str]:
    """What the notebook runner takes: the folder to import from, then the files to run."""
    return [str(PurePosixPath(program.entry).parent), *(program.cells or [program.entry])]
