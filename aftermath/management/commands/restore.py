from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from accounts.models import User
from aftermath.server.upgrade import upgrade
from aftermath.transfer.backups import restore
from aftermath.transfer.commands import opened, plain_errors
from campaign.models import Campaign


class Command(BaseCommand):
    help = "Load a backup into an empty site, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="or - for standard input")

    def handle(self, *, file: Path, **_: Any) -> None:
        with plain_errors(file), opened(file) as backup:
            upgrade(say=self.stdout.write)
            restore(backup)
        accounts, campaigns = User.objects.count(), Campaign.objects.count()
        self.stdout.write(f"Restored the site. Accounts: {accounts}. Campaigns: {campaigns}.")
