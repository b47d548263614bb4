"""Putting a new fighter on a warband's roster, whether hired or brought by a step."""

from itertools import count

from campaign.journal import EntryDraft
from campaign.models import Fighter, Warband, key_of
from campaign.queries.roster_rows import Rosters
from campaign.services.belongings import give_condition
from campaign.services.equipment import create_item
from campaign.services.status import change_status
from rulesets.core import fighters as values
from rulesets.core.effects import Kit, Track
from rulesets.core.fighters import GROUP, Status
from rulesets.core.groups import groups_among, is_like, next_group
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.parts import FighterType


def enlist(
    entry: EntryDraft, rosters: Rosters, warband: Warband, fighter: values.Fighter
) -> Fighter:
    """Create the fighter's rows. One of a leading type takes the post, if it is theirs to take."""
    parts = ("name", "type", "base", "experience", "cost", "tracks")
    row = entry.create(Fighter, warband=warband, **{part: getattr(fighter, part) for part in parts})
    rosters.fighters[row.key] = row
    for condition in fighter.conditions:
        give_condition(entry, rosters, row, condition)
    for item in fighter.items:
        rosters.hold(create_item(entry, warband, row, item))
    if rosters.game.must_retire(fighter):
        change_status(entry, rosters, row, Status.RETIRED, kit=Kit.STASHED)
        entry.body.text += ", who has to retire"
    elif rosters.rules.type_of(fighter).leads and _post_is_open(rosters, warband):
        entry.set(warband, leader=row)
    return row


def _post_is_open(rosters: Rosters, warband: Warband) -> bool:
    succession, leader = (
        rosters.game.succession,
        rosters.fighters.get(key_of(warband.leader_id or 0)),
    )
    if leader is None or not (succession and succession.heirs_step_aside):
        return warband.leader_id is None
    return (
        leader.status not in values.ON_THE_BOOKS or not rosters.rules.type_by_id(leader.type).leads
    )


def with_a_group(rules: HouseRules, warband: values.Warband, man: values.Fighter) -> values.Fighter:
    """A recruit in a group of his like that has room, or else in a new one, if his type has any."""
    if not (most := rules.type_of(man).group):
        return man
    groups = groups_among(warband.members).items()
    with_room = (number for number, men in groups if len(men) < most and is_like(man, men[0]))
    return Track({GROUP: next(with_room, next_group(warband.fighters))}).applied(man)


def stand_in_name(warband: values.Warband, kind: FighterType) -> str:
    """A name for a recruit of a type. A character, who is one of a kind, needs no number."""
    is_a_character = kind.paid_up_front and not kind.learns and kind.most == 1
    return kind.short_name if is_a_character else free_name(warband, kind.short_name)


def free_name(warband: values.Warband, stem: str) -> str:
    """A stand-in name that nobody in the warband has had, such as "Ganger 3"."""
    taken = {fighter.name for fighter in warband.fighters}
    names = (f"{stem[: LONGEST_NAME - 7]} {number}" for number in count(1))
    return next(name for name in names if name not in taken)
