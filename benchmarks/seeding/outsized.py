"""Campaigns at the limits, all in one member's hands."""

from random import Random

from benchmarks.cast import Outsized
from benchmarks.seeding import league
from campaign.journal import Actor
from campaign.models import Campaign, Member, Side, Warband
from campaign.services.campaigns import create_campaign
from campaign.services.hiring import Recruit, hire
from campaign.services.house_rules import change_tables
from campaign.services.members import set_organiser
from campaign.services.warbands import found_warband
from recovery.battles import opening, reports
from rulesets.core.fighters import Item
from rulesets.core.limits import MOST_FIGHTERS, MOST_ITEMS

AGAIN = {"do": "again", "amount": 100, "pass_over": ["Again"]}
ENDLESS = {
    "dice": "D100",
    "rows": [
        {"from": 1, "to": 99, "name": "Again", "effects": [AGAIN]},
        {"from": 100, "name": "Nothing", "text": "Nothing happens."},
    ],
}
SIZES, SAMPLES = (20, 200), 5


def seed(long: Campaign) -> Outsized:
    member = league.new_member(long)
    organiser = Actor(Member.objects.get(campaign=long, organiser=True))
    set_organiser(actor=organiser, member=member, organiser=True)
    largest, ordinary = _organiser_of("Outsized", member), _organiser_of("Sizes", member)

    change_tables(actor=largest, tables={"advances": ENDLESS})
    gang, kit = found_warband(actor=largest, name="Hoarders"), [Item(0, "Knife", 5)] * MOST_ITEMS
    names = (f"No. {number}" for number in range(MOST_FIGHTERS))
    recruits = [Recruit(name, "Ganger", {}, 30, equipment=kit) for name in names]
    hire(actor=largest, warband=gang, recruits=recruits, pay=False)
    return {
        "sessions": [league.session_of(member) for _ in range(4)],
        "campaign": largest.member.campaign_id,
        "wizard": _wizard(gang),
        "ordinary": {
            str(size): [_wizard(_gang(ordinary, size, number)) for number in range(SAMPLES)]
            for size in SIZES
        },
    }


def _organiser_of(name: str, member: Member) -> Actor:
    assert member.account
    return Actor(create_campaign(user=member.account, name=name, ruleset="necromunda"))


def _gang(actor: Actor, size: int, number: int) -> Warband:
    gang = found_warband(actor=actor, name=f"{size} strong, no. {number}")
    league.enlist(gang, size, Random(number), scars=1)
    return gang


def _wizard(gang: Warband) -> str:
    """Report a battle in which everyone fought unhurt, and return the path of its wizard."""
    actor = league.player_of(gang)
    battle = opening.open_battle(actor=actor, warbands=[gang], outsiders=["The Watch"])
    reports.record_result(actor=actor, battle=battle, winners=[gang.key])
    return Side.objects.get(battle=battle, warband=gang).get_absolute_url()
