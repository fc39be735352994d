"""Outside programs that some tests need."""

import os
import random
import shutil
import socket
import time
from contextlib import suppress

import pytest


def missing(reason):
    """Skip the test, except in CI, where everything must be installed."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these on PATH."""
    for name in names:
        if path := shutil.which(name):
            return path
    return missing(f"{names[0]} is not on PATH")


def free_port():
    """From below the range that the system hands out, so that no connection takes it meanwhile."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def wait_for(look, seconds=60, every=0.05):
    """Call `look` until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s in vain")
        time.sleep(every)
    return seen
