"""`python -m benchmarks.seeding STAGE [NUMBER ...]`, for the site that the environment names."""

import json
import sys

import django
from django.conf import settings
from django.db import connection

from aftermath.server import data_folder
from benchmarks.cast import FILE


def main(stage: str, *numbers: str) -> None:
    data_folder.prepare()
    django.setup()
    from aftermath.server.upgrade import upgrade  # noqa: PLC0415 - models load only after the setup
    from benchmarks.seeding import stages  # noqa: PLC0415

    upgrade(say=print)
    path = settings.DATA_DIR / FILE
    cast = json.loads(path.read_text()) if path.exists() else {}
    if stage != "upgrade":
        getattr(stages, stage)(cast, *map(int, numbers))
    path.write_text(json.dumps(cast))
    if connection.vendor == "postgresql":
        # Autovacuum would have run by now. Nothing analyses a real site on SQLite.
        connection.cursor().execute("VACUUM ANALYZE")
    connection.close()


main(*sys.argv[1:])
