"""Things that many tests do on the way to their point."""

from contextlib import contextmanager
from functools import partial

import pytest

from aftermath.pages.inbox import waiting_for
from campaign.errors import Refused
from campaign.journal.reading import entries_of
from campaign.models import Condition, Fighter, Item, Roll, Territory, Warband, key_of
from campaign.services import buying, rulings
from campaign.services.hiring import Recruit, hire
from campaign.services.territories import add_territory
from campaign.services.warbands import adjust_credits
from recovery.captives import offers
from recovery.corrections import correcting, voiding
from recovery.corrections.preview import preview_of
from rulesets.core import fighters as values

OUT = {"state": "out"}
DEAD, CHEST_WOUND, RECOVERS, CAPTURED = (1, 1), (2, 2), (4, 4), (6, 1)


@contextmanager
def refused(group, message):
    """Refused in these words, and with nothing changed."""
    before = group.campaign.head, state(group)
    with pytest.raises(Refused, match=message):
        yield
    assert (group.campaign.head, state(group)) == before


def state(group):
    """All that a player would call the state of the game, in a form that two campaigns share."""

    def rows(model):
        return model.objects.filter(campaign=group.campaign_id).order_by("pk")

    return {
        "purses": {warband.name: warband.credits for warband in rows(Warband)},
        "fighters": {
            f.name: (f.status, key_of(f.captor_id), f.type, f.base, f.experience, f.tracks)
            for f in rows(Fighter)
        },
        "conditions": sorted(
            (
                (key_of(c.fighter_id), c.name, c.about, c.day, c.modifiers, c.lifted)
                for c in rows(Condition)
            ),
            key=lambda condition: condition[0],
        ),
        "items": [(i.name, key_of(i.warband_id), key_of(i.fighter_id), i.gone) for i in rows(Item)],
        "territories": [(t.name, key_of(t.warband_id), t.lost) for t in rows(Territory)],
    }


def entries(group, action=None):
    found = entries_of(group.campaign_id).order_by("pk")
    return list(found.filter(action=action) if action else found)


def last(group, action=None):
    return entries(group, action)[-1]


def standing_rolls(group, name=None):
    rolls = Roll.objects.filter(actor__campaign=group.campaign_id, entry__void=None)
    return list((rolls.filter(fighter__name=name) if name else rolls).order_by("pk"))


def gun(group, name):
    return Item.objects.get(campaign=group.campaign_id, name=f"{name}'s gun")


def stash(group, name):
    return [item.name for item in group.value(name).stash]


def buy(group, warband, name, cost=0, *, on=None, **parts):
    return buying.buy(
        actor=group.player_of(warband),
        warband=warband,
        item=values.Item(0, name, cost, **parts),
        fighter=on and group[on],
        reason="For a test",
    )


def afflict(group, name, *conditions):
    for condition in conditions:
        rulings.add_condition(
            actor=group.organiser,
            fighter=group[name],
            condition=values.Condition(condition),
            reason="From before",
        )


def capture(group, *names, by=None):
    for name in names:
        rulings.set_status(
            actor=group.organiser,
            fighter=group[name],
            status="captured",
            captor=by or group.theirs,
            reason="From before",
        )


def offer(group, sender, credits, *names, **terms):
    captives = [group[name] for name in names or ["Tam"]]
    terms.setdefault("actor", group.player_of(sender))
    return offers.make_offer(sender=sender, captives=captives, credits=credits, **terms)


def void(group, subject, **options):
    return voiding.void(actor=group.organiser, subject=subject, reason="A slip", **options)


def preview(action, *arguments, **options):
    """What a correction or a void would change."""
    return preview_of(partial(action, *arguments, **options))


def due(group, place):
    return [task.name for task in group.tasks(place)[1] if task.due]


def on_offer(group, place):
    return [task.name for task in group.tasks(place)[1] if not task.due]


def options(group, place, name=None, rule=None):
    return [option.label for option in group.asking(place, name, rule)[1].question.open]


def waiting(actor, kind="to do"):
    """What there is to do, or with "notice" the news."""
    found = waiting_for(actor.member.account_id)
    return [request.text for request in found if (request.kind == "notice") == (kind == "notice")]


def correct(group, name, facts, battle=None, **more):
    fighter = group[name]
    more.setdefault("actor", group.organiser)
    side = (battle or group.latest).sides.get(warband=fighter.warband)
    correcting.correct_line(side=side, fighter=fighter, facts=facts, reason="A typo", **more)


def enlist(group, warband, *names, type_="Juve", **parts):
    recruits = [Recruit(name, type_, **{"experience": 0, **parts}) for name in names]
    return hire(
        actor=group.player_of(warband),
        warband=warband,
        recruits=recruits,
        pay=False,
        reason="For a test",
    )


def spend_all(group, warband):
    warband = group[warband.name]
    adjust_credits(
        actor=group.player_of(warband), warband=warband, amount=-warband.credits, reason="Spent"
    )


def lands(group, *names, of=None):
    warband = of or group.ours
    return [add_territory(actor=group.player_of(warband), warband=warband, name=n) for n in names]


def teach(group, name, *skills):
    for skill in skills:
        rulings.add_condition(
            actor=group.organiser,
            fighter=group[name],
            condition=values.Condition("skill", about=skill),
            reason="From before",
        )
