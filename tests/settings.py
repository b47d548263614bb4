"""The site's settings, cut off from the developer's own site and quick to hash passwords."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("AFTERMATH_")]:
    if not name.startswith("AFTERMATH_TEST_"):
        del os.environ[name]
os.environ["AFTERMATH_DATA"] = tempfile.mkdtemp(prefix="aftermath-test-")
os.environ["AFTERMATH_DISCORD_URL"] = "http://127.0.0.1:9"  # Never the real one.
atexit.register(shutil.rmtree, os.environ["AFTERMATH_DATA"], ignore_errors=True)

from aftermath.settings import *  # noqa: E402, F403
from aftermath.settings import DATA_DIR, DATABASES, MIDDLEWARE, STATIC_ROOT, STORAGES, TASKS  # noqa: E402

# SQLite in a file locks as it does in use. On Postgres, two runs at once get a database each.
database = DATABASES["default"]
on_sqlite = "sqlite" in database["ENGINE"]
database["TEST"] = {
    "NAME": str(DATA_DIR / "test.sqlite3") if on_sqlite else f"test_aftermath_{os.getpid()}"
}
if on_sqlite:
    database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

MIDDLEWARE.insert(0, "tests.read_only.gets_only_read")
# Jobs run as they are asked for, except in the tests that use the `worker` fixture.
TASKS = {
    "default": {**TASKS["default"], "BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}
}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

STATIC_ROOT.mkdir()
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
WHITENOISE_AUTOREFRESH = True
WHITENOISE_USE_FINDERS = True
