from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import User
from aftermath.transfer.commands import plain_errors
from aftermath.transfer.imports import COMMAND, import_campaign


class Command(BaseCommand):
    help = "Make a new campaign from an export that is too large to upload."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("organiser", metavar="USERNAME", help="who will organise it")

    def handle(self, *, file: Path, organiser: str, **_: Any) -> None:
        with plain_errors(file), file.open("rb") as export:
            try:
                user = User.objects.get_by_natural_key(organiser)
            except User.DoesNotExist:
                raise CommandError(f"There is no account called {organiser}.") from None
            campaign = import_campaign(user=user, file=export, limits=COMMAND).campaign
        self.stdout.write(f"Imported {campaign} as campaign {campaign.pk}, organised by {user}.")
