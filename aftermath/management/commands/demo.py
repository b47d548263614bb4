import os
import secrets
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.models import User
from aftermath import demo
from aftermath.server.upgrade import upgrade
from campaign.models import Campaign


class Command(BaseCommand):
    help = "Fill an empty site with a campaign of each system in mid-play."

    def handle(self, **_: Any) -> None:
        upgrade(say=self.stdout.write)
        if User.objects.exists() or Campaign.objects.exists():
            raise CommandError("This site is not empty. `aftermath serve --demo` runs one apart.")
        password = os.environ.get("AFTERMATH_DEMO_PASSWORD") or secrets.token_hex(5)
        demo.fill(password)
        self.stdout.write(f"Demo accounts: {', '.join(demo.ACCOUNTS)}")
        self.stdout.write(f"Their password: {password}")
