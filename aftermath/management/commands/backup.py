import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from aftermath.transfer.backups import back_up
from aftermath.transfer.commands import STREAM, plain_errors


class Command(BaseCommand):
    help = "Save the whole site to one file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="or - for standard output")

    def handle(self, *, file: Path, **_: Any) -> None:
        warning = "It holds password hashes: keep it private."
        if file != STREAM:
            with plain_errors(file):
                back_up(file)
            self.stdout.write(f"Saved the site to {file}. {warning}")
        elif sys.stdout.isatty():
            raise CommandError("Send the backup to a file, with >. With Compose, also give -T.")
        else:
            with plain_errors(file), open(sys.stdout.fileno(), "wb", closefd=False) as output:
                back_up(output)
            self.stderr.write(f"Saved the site. {warning}", style_func=str)
