from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from aftermath.transfer.backups import back_up
from aftermath.transfer.commands import plain_errors


class Command(BaseCommand):
    help = "Save the whole site to one file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        with plain_errors(file):
            back_up(file)
        self.stdout.write(f"Saved the site to {file}. It holds password hashes: keep it private.")
