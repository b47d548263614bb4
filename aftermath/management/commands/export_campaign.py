from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from aftermath.transfer.commands import plain_errors
from aftermath.transfer.journals import export
from aftermath.transfer.packing import EXPORT, save
from campaign.models import Campaign


class Command(BaseCommand):
    help = "Save one campaign to a file that another site can import."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", type=int, metavar="ID", help="the number in its address")
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, campaign: int, file: Path, **_: Any) -> None:
        with plain_errors(file):
            found = Campaign.objects.filter(pk=campaign).first()
            if found is None:
                raise CommandError(f"There is no campaign {campaign}.")
            save(EXPORT, export(found), file)
        self.stdout.write(f"Saved {found} to {file}.")
