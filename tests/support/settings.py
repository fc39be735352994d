"""The real settings, on a folder and a database that belong to this test process alone."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_folder = Path(tempfile.mkdtemp(prefix="referee-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("REFEREE_")]:
    del os.environ[_name]
os.environ["REFEREE_DATA_DIR"] = str(_folder)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

from referee.settings import *  # noqa: E402, F403
from referee.settings import DATABASES  # noqa: E402

_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    # A file, not memory, so that threads contend for it as processes do.
    _database["TEST"] = {"NAME": str(_folder / "test.sqlite3")}
else:
    _database["TEST"] = {"NAME": f"test_referee_{os.getpid()}"}
_database["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STATIC_ROOT = None
WHITENOISE_AUTOREFRESH = WHITENOISE_USE_FINDERS = True
