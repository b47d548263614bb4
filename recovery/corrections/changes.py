"""What some entries did to fighters, items, territories and purses, in a player's words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from campaign.journal.net_changes import net_changes, net_payments
from campaign.models import Campaign, Condition, Entry, Fighter, Item, Territory, Warband, id_of
from campaign.queries.earlier_warbands import Changes, warband_before
from campaign.services.status import describe
from recovery.history.wording import experience_change, promotion
from rulesets.core import fighters as values
from rulesets.core.effects import EARNED
from rulesets.core.game import OVERDRAWN


def changes_by_warband(campaign: Campaign, entries: Sequence[Entry]) -> dict[Warband, list[str]]:
    """Say what the entries did to each warband, leaving out what one did and another undid."""
    changes, paid = net_changes(entries), net_payments(entries)
    fighters, warbands = _concerned(campaign, changes)
    ids = {*warbands, *(id_of(campaign.pk, key) for key in paid)}
    found = {}
    for row in Warband.with_void.filter(pk__in=ids).order_by("pk"):
        nobody = values.Warband(row.key, row.name)
        was, now = (
            warband_before(row, undone, fighters | {row.leader_id or 0}) or nobody
            for undone in (changes, {})
        )
        found[row] = list(_warband_changes(campaign, was, now))
        if amount := paid[row.key]:
            purse = f"from {row.credits - amount} to {row.credits} {campaign.game.words.money}"
            found[row].append(f"The purse of {row} goes {purse}")
    return {warband: said for warband, said in found.items() if said}


def _concerned(campaign: Campaign, changes: Changes) -> tuple[set[int], set[int]]:
    """The ids of the fighters, and of the warbands, that own or owned the changed rows."""
    ids: defaultdict[str, set[int]] = defaultdict(set)
    for (kind, key), pairs in changes.items():
        ids[kind].add(id_of(campaign.pk, key))
        for holder in pairs.keys() & {"fighter", "warband"}:
            ids[holder].add(id_of(campaign.pk, pairs[holder][0] or 0))
    for model, kind in ((Condition, "condition"), (Item, "item")):
        bearers = model.with_void.filter(pk__in=ids[kind], fighter__isnull=False)
        ids["fighter"].update(bearers.values_list("fighter", flat=True))
    for owned, kind in ((Fighter, "fighter"), (Item, "item"), (Territory, "territory")):
        ids["warband"].update(
            owned.with_void.filter(pk__in=ids[kind]).values_list("warband", flat=True)
        )
    return ids["fighter"], ids["warband"]


def _warband_changes(campaign: Campaign, was: values.Warband, now: values.Warband) -> Iterator[str]:
    for earlier in was.fighters:
        if (fighter := now.fighter(earlier.key)) is None:
            items = ", ".join(item.name for item in earlier.items)
            kit = f", with {items}" if earlier.items else ""
            yield f"{earlier.name} is taken off the roster of {now.name}{kit}"
        elif _shown(fighter) != _shown(earlier):
            said = list(_fighter_changes(campaign, earlier, fighter))
            yield from said or [f"The record of {fighter.name} changes"]
    if now.leader != was.leader and (leader := now.fighter(now.leader)):
        yield f"{leader.name} leads {now.name}"
    stash = ([item.name for item in warband.stash] for warband in (was, now))
    yield from _gains_and_losses(f"The stash of {now.name}", *stash)
    lands = ([_describe_territory(land) for land in warband.territories] for warband in (was, now))
    yield from _gains_and_losses(now.name, *lands)


def _describe_territory(land: values.Territory) -> str:
    return f"{land.name} ({land.labourers} put to work)" if land.labourers else land.name


def _shown(fighter: values.Fighter) -> values.Fighter:
    """The fighter without the bookkeeping tracks, which players never see."""
    tracks = {
        name: value for name, value in fighter.tracks.items() if name not in (EARNED, OVERDRAWN)
    }
    return replace(fighter, tracks=tracks)


def _fighter_changes(campaign: Campaign, was: values.Fighter, now: values.Fighter) -> Iterator[str]:
    game, name = campaign.game, now.name
    if (now.status, now.captor) != (was.status, was.captor):
        captor = Warband.objects.filter(pk=id_of(campaign.pk, now.captor or 0)).first()
        yield f"{name} {describe(game, now.status, captor)}"
    if gained := now.experience - was.experience:
        yield f"{name} {experience_change(gained, now.experience)}"
    if now.type != was.type:
        yield f"{name} {promotion(campaign.rules, now.type)}"
    had, has = (
        [game.spoken(mark) for mark in fighter.conditions if game.kind_of(mark).group != "record"]
        + [item.name for item in fighter.items]
        for fighter in (was, now)
    )
    yield from _gains_and_losses(name, had, has)
    if (state := _describe_state(campaign, now)) != _describe_state(campaign, was) and not now.gone:
        yield f"{name}: {state or 'fit'} (was {_describe_state(campaign, was) or 'fit'})"


def _describe_state(campaign: Campaign, fighter: values.Fighter) -> str:
    """The fighter's fitness, tags and coming dates, in words."""
    game = campaign.game
    coming = game.calendar.outlook(fighter)
    dates = (f"{event.text.lower()} on {campaign.date_of(event.day)}" for event in coming)
    unfit = game.unfit(replace(fighter, status=values.Status.ACTIVE))
    return ", ".join(filter(None, [unfit, *game.tags(fighter), *dates]))


def _gains_and_losses(name: str, had: list[str], has: list[str]) -> Iterator[str]:
    for verb, more, fewer in (("no longer has", had, has), ("now has", has, had)):
        if things := list((Counter(more) - Counter(fewer)).elements()):
            yield f"{name} {verb} {', '.join(things)}"
