from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaign.journal.verify import RECEIPT, verify
from campaign.models import Campaign


class Command(BaseCommand):
    help = "Check each campaign's chain of hashes, and that its state agrees with its journal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--campaign", type=int, metavar="ID", help="only this campaign")
        parser.add_argument(
            "--receipt",
            action="append",
            default=[],
            help="check a receipt from a battle summary too",
        )

    def handle(self, *args: Any, campaign: int | None, receipt: list[str], **options: Any) -> None:
        every = Campaign.objects.order_by("pk")
        campaigns = list(every if campaign is None else every.filter(pk=campaign))
        if campaign is not None and not campaigns:
            raise CommandError(f"There is no campaign {campaign}.", returncode=2)
        if receipt and len(campaigns) != 1:
            raise CommandError(
                "Say which campaign the receipt is from, with --campaign.", returncode=2
            )
        if not all(map(RECEIPT.fullmatch, receipt)):
            raise CommandError("A receipt looks like 214-9f86d081884c7d65.", returncode=2)
        failed = 0
        for each in campaigns:
            fault = verify(each, receipt)
            failed += fault is not None
            self.stdout.write(
                f"{each.pk} {each.name}: {fault or f'{each.head} entries, all sound.'}"
            )
        if failed:
            raise CommandError(f"{failed} of {len(campaigns)} campaigns failed.")
        if not campaigns:
            self.stdout.write("There are no campaigns yet.")
