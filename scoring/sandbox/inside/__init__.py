"""Scripts that are copied into the sandbox and run there. They import nothing of Referee's."""

import functools
from importlib.resources import files


@functools.cache
def script(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()
