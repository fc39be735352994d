import logging
import sys

from referee.logs import DiscreetFormatter

LABEL = "malignant"


def logged(message, *arguments, error=None, details=False):
    try:
        if error:
            raise error
        exc_info = None
    except Exception:
        exc_info = sys.exc_info()
    record = logging.LogRecord("any", logging.ERROR, "", 0, message, arguments, exc_info)
    return DiscreetFormatter(details).format(record)


def test_an_error_shows_its_place_and_kind_but_no_value():
    error = RuntimeError(f"cannot score {LABEL}")
    error.__cause__ = KeyError(LABEL)
    text = logged("Task raised unexpected: %r", error, error=error)
    assert LABEL not in text
    assert all(word in text for word in ("KeyError", "RuntimeError", "test_logs.py"))
    assert LABEL in logged("Failed", error=error, details=True)


def test_a_fault_of_the_machine_is_quoted():
    assert "No space left" in logged("Failed", error=OSError(28, "No space left on device"))


def test_links_and_passwords_are_masked():
    text = logged("Error at %s with %s", "/link/password/s3cret/", "redis://:s3cret@redis:6379/0")
    assert text.endswith("Error at /link/*** with redis://:***@redis:6379/0")
