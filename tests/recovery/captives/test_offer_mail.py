import pytest

from accounts.models import User
from tests.moves import capture, offer


@pytest.fixture
def ask(sent_mail, group):
    User.objects.update(email="player@club.example")
    capture(group, "Tam")
    return lambda: offer(group, group.theirs, 60, message="Pay up")


def test_an_offer_is_mailed_with_a_link(ask, sent_mail):
    link = ask().get_absolute_url()
    (letter,) = sent_mail()
    assert letter.subject == "Crows asks 60 credits for Tam"
    assert "Pay up" in letter.body
    assert f"https://aftermath.example.org{link}" in letter.body


def test_a_player_can_turn_the_mail_off(ask, sent_mail):
    User.objects.update(mail_offers=False)
    ask()
    assert sent_mail() == []
