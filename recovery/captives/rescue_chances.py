"""Whether a captive's owner can still challenge the captor to a rescue, in a game that has one."""

from collections.abc import Sequence
from datetime import timedelta
from enum import Enum, auto

from django.utils import timezone

from campaign.models import Challenge, Entry, Fighter, Side, Warband, id_of
from rulesets.core.ruleset import Ruleset

TIME_TO_ASK = timedelta(days=7)


class Chance(Enum):
    OPEN = auto()
    ASKED = auto()
    """The owner has challenged, and has not lost."""
    DECLINED = auto()
    FAILED = auto()


def rescue_chances(game: Ruleset, captives: Sequence[Fighter]) -> dict[Fighter, Chance]:
    if not (captives and game.captives and game.captives.rescue):
        return {}
    asked = Challenge.objects.filter(
        challenger__in={captive.warband_id for captive in captives},
        rescue=True,
        state__in=(Challenge.State.OPEN, Challenge.State.ACCEPTED),
    )
    lost = Side.objects.filter(
        battle__in=asked.values("battle"),
        battle__called_off=False,
        result__in=(Side.Result.LOST, Side.Result.DRAW),
    )
    failures, challenges = set(lost.values_list("battle", "warband")), list(asked)
    taken_at = {captive: id_of(captive.campaign_id, captive.since) for captive in captives}
    captures = Entry.objects.filter(pk__in=taken_at.values())
    in_time = {entry.pk for entry in captures if timezone.now() - entry.at < TIME_TO_ASK}

    def chance_of(captive: Fighter) -> Chance:
        own = [
            (challenge.battle_id, challenge.challenger_id)
            for challenge in challenges
            if (challenge.challenger_id, challenge.rival_id)
            == (captive.warband_id, captive.captor_id)
            and challenge.made > captive.since
        ]
        if not failures.isdisjoint(own):
            return Chance.FAILED
        if captive.talks_over or not (own or taken_at[captive] in in_time):
            return Chance.DECLINED
        return Chance.ASKED if own else Chance.OPEN

    return {captive: chance_of(captive) for captive in captives}


def with_chance(game: Ruleset, captives: Sequence[Fighter], *chances: Chance) -> list[Fighter]:
    return [row for row, chance in rescue_chances(game, captives).items() if chance in chances]


def still_to_rescue(game: Ruleset, owner: Warband, captor: Warband) -> list[Fighter]:
    return with_chance(game, list(owner.fighters.filter(captor=captor)), Chance.OPEN)
