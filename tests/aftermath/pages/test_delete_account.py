import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user

from accounts import first_account
from accounts.models import User
from campaign.journal import Actor
from campaign.journal.verify import verify
from campaign.services.campaigns import create_campaign, set_link
from campaign.services.leaving import forget_account, leave
from campaign.services.members import join, set_organiser
from tests.cast import again
from tests.page_text import text_of, visit

PASSWORD = "a long way down"
HAND_ON = "/accounts/hand-on/"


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


def test_the_owner_must_hand_the_site_on_and_the_first_link_stays_spent(client, db):
    link = first_account.path()
    client.post(link, {"username": "Ada", "password": PASSWORD})
    heir = User.objects.create_user("Bo")

    assert "Transfer ownership" in delete(client).text
    assert "not your password" in client.post(HAND_ON, {"username": "bo", "password": "x"}).text
    assert "Name another" in client.post(HAND_ON, {"username": "ada", "password": PASSWORD}).text
    client.post(HAND_ON, {"username": "bo", "password": PASSWORD})
    assert client.post(HAND_ON, {"username": "ada", "password": PASSWORD}).status_code == 403
    delete(client)

    assert list(User.objects.filter(is_site_owner=True)) == list(User.objects.all()) == [heir]
    assert client.get(link).status_code == 404


def test_a_campaign_with_nobody_left_is_archived_and_its_links_die(client, ada):
    member = create_campaign(user=ada, name="Sump City", ruleset="necromunda")
    set_link(actor=Actor(member), which="public_link", on=True)
    before = again(member.campaign)

    delete(client)

    assert again(before).archived
    assert client.get(f"/join/{before.invitation}/").status_code == 404
    assert client.get(f"/public/{before.public_link}/").status_code == 404
    assert verify(before) is None


def test_a_summary_forgets_the_name_of_one_who_had_left_already(hurt):
    hurt.roll("Tam", 2, 2, actor=hurt.organiser)
    set_organiser(actor=hurt.organiser, member=hurt.rival.member, organiser=True)
    leave(actor=hurt.organiser)
    said = f"{hurt.organiser.member} acted for Rats"
    assert said in text_of(visit(hurt.rival, "battle", hurt.latest.pk))
    forget_account(hurt.organiser.member.account)
    page = text_of(visit(hurt.rival, "battle", hurt.latest.pk))
    assert (said in page, "Former player 1 acted for Rats" in page) == (False, True)
