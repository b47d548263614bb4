import pytest
from django.core import mail as django_mail
from django.core.cache import cache

from accounts import mail
from accounts.models import User


@pytest.fixture
def password():
    return "a long way down"


@pytest.fixture
def ada(db, password):
    return User.objects.create_user("Ada", "ada@example.org", password)


@pytest.fixture
def sign_in(client, password):
    def sign_in(username, password=password, **extra):
        return client.post(
            "/accounts/login/", {"username": username, "password": password}, **extra
        )

    return sign_in


@pytest.fixture
def sent_mail(settings, transactional_db):
    """Configures mail. Call it to wait for the sender, and get what it has sent."""
    settings.MAIL_CONFIGURED = True
    settings.SITE_URL = "https://aftermath.example.org"
    cache.clear()

    def wait():
        mail.sender.submit(lambda: None).result(timeout=10)
        return django_mail.outbox

    return wait
