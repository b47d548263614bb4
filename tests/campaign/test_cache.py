"""What is cached for one member is right for the next, and for no later revision."""

from campaign.services.warbands import edit_warband
from tests.cast import client_for
from tests.moves import OUT, capture, offer


def test_a_page_shows_each_write_at_once(group):
    client, url = client_for(group.rival), group.campaign.get_absolute_url()
    assert "Rats" in client.get(url).text
    edit_warband(actor=group.owner, warband=group.ours, name="Voles", faction="")
    assert "Rats" not in client.get(url).text


def test_one_members_controls_talks_and_badge_do_not_reach_the_next(group, third):
    onlooker, _ = third(group)
    url = group.battle(Wick=OUT).get_absolute_url()
    capture(group, "Tam")
    offer(group, group.theirs, 77)

    own, other = (client_for(who).get(url).text for who in (group.owner, onlooker))

    for private in ("asks 77", "On to the rolls", " waiting</a>", "state=out"):
        assert private in own
        assert private not in other
