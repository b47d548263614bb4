"""Password reset links. A link stops working when the password changes."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from accounts.allowances import spend
from accounts.mail import send_later
from accounts.models import User

MAIL_INTERVAL = timedelta(minutes=5)


def reset_path(user: User) -> str:
    uid = urlsafe_base64_encode(force_bytes(user.pk))
    return reverse("password_reset_confirm", args=[uid, default_token_generator.make_token(user)])


def mail_reset_links(*, email: str) -> None:
    addresses = User.objects.filter(is_active=True).values_list("pk", "email")
    matching = [pk for pk, address in addresses if address.casefold() == email.casefold()]
    for user in User.objects.filter(pk__in=matching):
        # Anyone can ask, so asking must not be a way to flood an inbox.
        if spend(f"reset mail to {user.pk}", most=1, per=MAIL_INTERVAL):
            context = {"username": user.username, "link": settings.SITE_URL + reset_path(user)}
            send_later(
                to=user.email,
                subject="Choose a new Aftermath password",
                body=render_to_string("accounts/reset_mail.txt", context),
            )
