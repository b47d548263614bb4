"""Entering a roster that was kept somewhere else."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from campaign.journal import Actor, Journal, writing
from campaign.models import Fighter, Warband, key_of
from campaign.queries.roster_rows import Rosters
from campaign.services.hiring import Recruit, hire_all
from campaign.services.territories import gain_territory
from campaign.services.warbands import change_counter, give_post, open_warband, set_purse
from rulesets.core.fighters import Condition, Item, Territory
from rulesets.core.ruleset import Ruleset

AS_IT_STOOD = "Imported from a roster, as it stood"


@dataclass(frozen=True)
class Confirmed:
    """A roster as its player has mended it. Whatever it lacks is left as it is."""

    recruits: Sequence[Recruit] = ()
    stash: Sequence[Item] = ()
    territories: Sequence[Territory] = ()
    faction: str = ""
    credits: int | None = None
    leader: int | None = None
    """The leader's index in `recruits`."""
    pay: bool = False
    counters: Mapping[str, int] = field(default_factory=dict)


def found_from_roster(*, actor: Actor, name: str, roster: Confirmed, owned: bool = True) -> Warband:
    with writing(actor) as journal:
        warband = open_warband(journal, name, roster.faction, roster.credits, owned=owned)
        _enter(journal, warband, roster)
    return warband


def import_roster(*, actor: Actor, warband: Warband, roster: Confirmed) -> Warband:
    with writing(actor) as journal:
        warband = journal.own(warband)
        if roster.credits not in (None, warband.credits):
            set_purse(journal, warband, roster.credits or 0, AS_IT_STOOD)
        text = f"The {journal.game.words.faction} of {warband} is {roster.faction}"
        with journal.entry("edit", text, warband=warband) as entry:
            entry.set(warband, faction=roster.faction or warband.faction)
        _enter(journal, warband, roster)
    return warband


def _enter(journal: Journal, warband: Warband, roster: Confirmed) -> None:
    game, rules, enemies = journal.game, journal.campaign.rules, _enemies_by_name(warband)
    veterans = [
        replace(
            recruit,
            # Left out, it would be rolled for, as a new recruit's is.
            experience=rules.type_by_id(recruit.type).experience
            if recruit.experience is None
            else recruit.experience,
            conditions=[_relinked(game, condition, enemies) for condition in recruit.conditions],
        )
        for recruit in roster.recruits
    ]
    hired = hire_all(journal, warband, veterans, roster.stash, pay=roster.pay, reason=AS_IT_STOOD)
    if roster.leader is not None and (leader := hired[roster.leader]).pk != warband.leader_id:
        give_post(journal, warband, leader, "leader")
    for land in roster.territories:
        gain_territory(journal, warband, land)
    for name, given in roster.counters.items():
        held = Rosters(journal.campaign, [warband]).held_by(warband, game.counters[name])
        if change := max(given - held, -warband.counters.get(name, 0)):
            change_counter(journal, warband, name, change, AS_IT_STOOD)
    with journal.entry("found", f"{warband} is complete", warband=warband) as entry:
        entry.set(warband, founding=False)


def _enemies_by_name(warband: Warband) -> dict[str, int]:
    """The keys of the other warbands and their fighters, where only one bears the name."""
    others = Warband.objects.filter(campaign=warband.campaign_id).exclude(pk=warband.pk)
    keys = defaultdict(list)
    for rows in (others, Fighter.objects.filter(warband__in=others)):
        for pk, name in rows.values_list("pk", "name"):
            keys[name.casefold()].append(key_of(pk))
    return {name: found[0] for name, found in keys.items() if len(found) == 1}


def _relinked(game: Ruleset, condition: Condition, enemies: Mapping[str, int]) -> Condition:
    """Point an imported condition, such as a hatred, at the enemy that it names."""
    kind = game.kind_of(condition)
    # What a skill, a power or a group's own condition names is not an enemy.
    if kind.in_battle and not (kind.asks or kind.names_faction or condition.label):
        return replace(condition, target=enemies.get(condition.about.casefold()))
    return condition
