"""Links that let someone choose a new password. Each dies when the password changes."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from accounts.mail import send_later
from accounts.models import User

SECONDS_BETWEEN_MAILS = 5 * 60


def reset_path(user: User) -> str:
    uid = urlsafe_base64_encode(force_bytes(user.pk))
    return reverse("password_reset_confirm", args=[uid, default_token_generator.make_token(user)])


def mail_reset_links(*, email: str) -> None:
    for user in User.objects.filter(email__iexact=email, is_active=True):
        # Anyone can ask, so asking must not be a way to flood an inbox.
        if cache.add(f"reset-mail:{user.pk}", True, SECONDS_BETWEEN_MAILS):
            context = {"username": user.username, "link": settings.SITE_URL + reset_path(user)}
            send_later(
                to=user.email,
                subject="Choose a new Aftermath password",
                body=render_to_string("accounts/reset_mail.txt", context),
            )
