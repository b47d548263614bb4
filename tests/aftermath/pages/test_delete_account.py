import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user

from accounts.models import User
from campaign.services.campaigns import create_campaign
from campaign.services.members import join

PASSWORD = "a long way down"


@pytest.fixture
def ada(db, client):
    user = User.objects.create_user("Ada", password=PASSWORD)
    client.force_login(user)
    return user


def delete(client, password=PASSWORD):
    return client.post("/accounts/delete/", {"password": password})


def test_the_account_and_its_failed_sign_ins_go_and_the_member_stays_unnamed(client, ada):
    member = create_campaign(user=ada, name="Sump City", ruleset="necromunda")
    guess = {"username": "ADA", "password": "wrong"}
    client.post("/accounts/login/", guess, REMOTE_ADDR="203.0.113.5")
    assert AccessAttempt.objects.exists()

    assert delete(client).url == "/accounts/login/"

    member.refresh_from_db()
    assert "Ada" not in member.name
    assert get_user(client).is_anonymous
    assert not User.objects.exists()
    assert not AccessAttempt.objects.exists()


def test_it_takes_the_password(client, ada):
    assert "That is not your password" in delete(client, "wrong").text
    assert get_user(client) == ada


def test_a_groups_only_organiser_is_refused_and_nothing_changes(client, ada):
    alone = create_campaign(user=ada, name="Practice", ruleset="necromunda")
    shared = create_campaign(user=ada, name="Sump City", ruleset="necromunda").campaign
    join(user=User.objects.create_user("Bo"), invitation=shared.invitation)

    assert "Sump City needs an organiser" in delete(client).text

    alone.refresh_from_db()
    assert (alone.account, alone.name) == (ada, "Ada")
