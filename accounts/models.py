import re
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower, Replace
from django.utils import timezone

from accounts.names import folded_name, tidy_name

USERNAME_TAKEN = "That name is taken."
FOLDED_USERNAME = Lower(Replace("username", models.Value(" ")))
"""`folded_name`, in the database."""


def is_discord_id(text: str) -> bool:
    """Whether `text` is a Discord id. One past 63 bits makes Discord refuse a whole message."""
    return bool(re.fullmatch(r"[1-9][0-9]{16,18}", text)) and int(text) < 2**63


def validate_discord_id(text: str) -> None:
    if not is_discord_id(text):
        raise ValidationError(
            "That is not a Discord id. Copy it again: it has 17 to 19 digits. "
            "It is not your username."
        )


class UserManager(BaseUserManager["User"]):
    def called(self, name: str) -> models.QuerySet["User"]:
        """The account with this name, in any case and with any spacing."""
        return self.alias(folded=FOLDED_USERNAME).filter(folded=folded_name(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.called(username or "").get()

    def create_user(
        self, username: str, email: str = "", password: str | None = None, **fields: Any
    ) -> "User":
        user = self.model(username=tidy_name(username), email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=40,
        unique=True,
        # Usernames are ASCII, because SQLite ignores case in no other letters.
        validators=[
            RegexValidator(
                r"^[A-Za-z0-9 _.@+-]+\Z", "Use only A to Z, digits, spaces and . _ - + @"
            )
        ],
        error_messages={"unique": USERNAME_TAKEN},
    )
    email = models.EmailField(blank=True)
    mail_offers = models.BooleanField("email me when an offer waits for me", default=True)
    discord_id = models.CharField(
        max_length=20,
        blank=True,
        default="",
        validators=[validate_discord_id],
    )
    is_site_owner = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(FOLDED_USERNAME, name="username_unique_in_any_case"),
            models.UniqueConstraint(
                fields=["is_site_owner"],
                condition=models.Q(is_site_owner=True),
                name="one_site_owner",
            ),
        ]


class Allowance(models.Model):
    """A rate limit's count of uses, in the period that ends at `until`."""

    key = models.CharField(max_length=100, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
