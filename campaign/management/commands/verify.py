from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaign.errors import Refused
from campaign.journal.receipts import read_receipt
from campaign.journal.verify import verify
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
        try:
            receipt = [read_receipt(campaigns[0].pk, text) for text in receipt]
        except Refused as refusal:
            raise CommandError(str(refusal), returncode=2) from None
        failed = 0
        for checked in campaigns:
            fault = verify(checked, receipt)
            failed += fault is not None
            self.stdout.write(
                f"{checked.pk} {checked.name}: {fault or f'{checked.head} entries, all sound.'}"
            )
        if failed:
            raise CommandError(f"{failed} of {len(campaigns)} campaigns failed.")
        if not campaigns:
            self.stdout.write("There are no campaigns yet.")
