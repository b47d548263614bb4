from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from accounts.models import User
from accounts.resets import reset_path


class Command(BaseCommand):
    help = "Print a one-time link with which an account can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help="in quotes, if it has spaces")

    def handle(self, *, username: str, **_: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            raise CommandError(f"No account is called {username}.") from None
        self.stdout.write((settings.SITE_URL or "http://127.0.0.1:8000") + reset_path(user))
        if not settings.SITE_URL:
            self.stderr.write("If the site is at another address, change the start of the link.")
