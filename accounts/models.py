from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

USERNAME_TAKEN = "That username is taken."


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.alias(lowered=Lower("username")).get(lowered=(username or "").lower())

    def create_user(
        self, username: str, email: str = "", password: str | None = None, **fields: Any
    ) -> "User":
        user = self.model(username=username, email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=40,
        unique=True,
        # ASCII, because SQLite ignores case in no other letters.
        validators=[
            RegexValidator(r"^[A-Za-z0-9_.@+-]+\Z", "Use only A to Z, digits and . _ - + @")
        ],
        error_messages={"unique": USERNAME_TAKEN},
    )
    email = models.EmailField(blank=True)
    mail_offers = models.BooleanField("email me when an offer waits for me", default=True)
    discord_id = models.CharField(
        max_length=20,
        blank=True,
        default="",
        validators=[
            RegexValidator(r"^[0-9]{17,20}\Z", "An id is 17 to 20 digits. It is not your username.")
        ],
    )
    is_site_owner = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case"),
            models.UniqueConstraint(
                fields=["is_site_owner"],
                condition=models.Q(is_site_owner=True),
                name="one_site_owner",
            ),
        ]


class Allowance(models.Model):
    """How much of something that is limited has been used, in the period that ends `until`."""

    key = models.CharField(max_length=100, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
