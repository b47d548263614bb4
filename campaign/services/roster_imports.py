"""Entering a roster that was kept somewhere else."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from campaign.journal import Actor
from campaign.models import Fighter, Warband, key_of
from campaign.services.hiring import Recruit, hire
from rulesets.core.fighters import Condition, Item
from rulesets.core.ruleset import Ruleset

AS_IT_STOOD = "Imported from a roster, as it stood"


def import_roster(
    *,
    actor: Actor,
    warband: Warband,
    recruits: Sequence[Recruit],
    stash: Sequence[Item] = (),
    pay: bool = False,
) -> list[Fighter]:
    campaign, enemies = actor.member.campaign, _enemies_by_name(warband)
    game, rules = campaign.game, campaign.rules
    veterans = [
        replace(
            each,
            # Left out, it would be rolled for, as a new recruit's is.
            experience=rules.type_named(each.type).experience
            if each.experience is None
            else each.experience,
            conditions=[_relinked(game, condition, enemies) for condition in each.conditions],
        )
        for each in recruits
    ]
    return hire(
        actor=actor,
        warband=warband,
        recruits=veterans,
        pay=pay,
        stash=stash,
        reason=AS_IT_STOOD,
        completes=True,
    )


def _enemies_by_name(warband: Warband) -> dict[str, int]:
    """The keys of the other warbands and their fighters, where only one bears the name."""
    others = Warband.objects.filter(campaign=warband.campaign_id).exclude(pk=warband.pk)
    keys = defaultdict(list)
    for rows in (others, Fighter.objects.filter(warband__in=others)):
        for pk, name in rows.values_list("pk", "name"):
            keys[name.casefold()].append(key_of(pk))
    return {name: found[0] for name, found in keys.items() if len(found) == 1}


def _relinked(game: Ruleset, condition: Condition, enemies: Mapping[str, int]) -> Condition:
    kind = game.kind_of(condition)
    # What a skill, a power or a group's own condition names is not an enemy.
    if kind.in_battle and not (kind.asks or condition.label):
        return replace(condition, target=enemies.get(condition.about.casefold()))
    return condition
