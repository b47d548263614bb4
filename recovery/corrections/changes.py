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
    """Only the net effect: what one entry did and another undid is not told."""
    changes, paid = net_changes(entries), net_payments(entries)
    fighters, warbands = _concerned(campaign, changes)
    ids = {*warbands, *(id_of(campaign.pk, key) for key in paid)}
    found = {}
    for row in Warband.with_void.filter(pk__in=ids).order_by("pk"):
        nobody = values.Warband(row.key, row.name)
        was, now = (
            warband_before(row, each, fighters | {row.leader_id or 0}) or nobody
            for each in (changes, {})
        )
        found[row] = list(_of_warband(campaign, was, now))
        if amount := paid[row.key]:
            purse = f"from {row.credits - amount} to {row.credits} {campaign.game.words.money}"
            found[row].append(f"The purse of {row} goes {purse}")
    return {warband: said for warband, said in found.items() if said}


def _concerned(campaign: Campaign, changes: Changes) -> tuple[set[int], set[int]]:
    """The ids of the fighters, and of the warbands, whose rows these are or were."""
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


def _of_warband(campaign: Campaign, was: values.Warband, now: values.Warband) -> Iterator[str]:
    for earlier in was.fighters:
        if (fighter := now.fighter(earlier.key)) is None:
            kit = f", with {', '.join(item.name for item in earlier.items)}" * bool(earlier.items)
            yield f"{earlier.name} is taken off the roster of {now.name}{kit}"
        elif _shown(fighter) != _shown(earlier):
            said = list(_of_fighter(campaign, earlier, fighter))
            yield from said or [f"The record of {fighter.name} changes"]
    if now.leader != was.leader and (leader := now.fighter(now.leader)):
        yield f"{leader.name} leads {now.name}"
    stash = ([item.name for item in each.stash] for each in (was, now))
    yield from _gains_and_losses(f"The stash of {now.name}", *stash)
    lands = ([_territory(land) for land in each.territories] for each in (was, now))
    yield from _gains_and_losses(now.name, *lands)


def _territory(land: values.Territory) -> str:
    return land.name + f" ({land.labourers} put to work)" * bool(land.labourers)


def _shown(fighter: values.Fighter) -> values.Fighter:
    """Without the tracks that only keep the books."""
    tracks = {
        name: each for name, each in fighter.tracks.items() if name not in (EARNED, OVERDRAWN)
    }
    return replace(fighter, tracks=tracks)


def _of_fighter(campaign: Campaign, was: values.Fighter, now: values.Fighter) -> Iterator[str]:
    game, name = campaign.game, now.name
    if (now.status, now.captor) != (was.status, was.captor):
        captor = Warband.objects.filter(pk=id_of(campaign.pk, now.captor or 0)).first()
        yield f"{name} {describe(game, now.status, captor)}"
    if gained := now.experience - was.experience:
        yield f"{name} {experience_change(gained, now.experience)}"
    if now.type != was.type:
        yield f"{name} {promotion(campaign.rules, now.type)}"
    had, has = (
        [game.spoken(c) for c in each.conditions if game.kind_of(c).group != "record"]
        + [item.name for item in each.items]
        for each in (was, now)
    )
    yield from _gains_and_losses(name, had, has)
    if (state := _state(campaign, now)) != _state(campaign, was) and not now.gone:
        yield f"{name}: {state or 'fit'} (was {_state(campaign, was) or 'fit'})"


def _state(campaign: Campaign, fighter: values.Fighter) -> str:
    game = campaign.game
    coming = game.calendar.outlook(fighter)
    dates = (f"{each.text.lower()} on {campaign.date_of(each.day)}" for each in coming)
    unfit = game.unfit(replace(fighter, status=values.Status.ACTIVE))
    return ", ".join(filter(None, [unfit, *game.tags(fighter), *dates]))


def _gains_and_losses(name: str, had: list[str], has: list[str]) -> Iterator[str]:
    for verb, more, fewer in (("no longer has", had, has), ("now has", has, had)):
        if things := list((Counter(more) - Counter(fewer)).elements()):
            yield f"{name} {verb} {', '.join(things)}"
