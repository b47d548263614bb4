import pytest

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
