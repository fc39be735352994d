import textwrap

import pytest

from scoring.sandbox.config import Limits, Sandbox
from scoring.sandbox.programs import read_program
from scoring.sandbox.running import run_program


@pytest.fixture
def run():
    """Run source text, or a file's bytes, in the real sandbox."""

    def run(source, name="main.py", inputs=None, sandbox=None, **limits):
        data = textwrap.dedent(source).encode() if isinstance(source, str) else source
        limits = Limits(**{"wall_seconds": 60, **limits})
        return run_program(sandbox or Sandbox(), read_program(name, data), inputs or {}, limits)

    return run
