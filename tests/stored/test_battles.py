"""Battles that earlier releases left open or finished go on working, and can be corrected."""

from contextlib import contextmanager, suppress

import pytest
from django.db import transaction

from campaign.errors import Refused
from campaign.models import Battle, Campaign, Fighter, Member, Side, Void, Warband
from campaign.services.campaigns import set_archived
from recovery.battles.calendar import move_date
from recovery.battles.summary import summarise
from recovery.corrections.correcting import correct_line
from recovery.models import Step
from recovery.wizard.loading import battle_board
from tests.cast import GRIM
from tests.moves import enlist, spend_all, standing_rolls, state, void
from tests.stored.playing import Stored, restored
from tests.stored.state import SITES

pytestmark = pytest.mark.slow


def groups(name):
    restored(name)
    for campaign in Campaign.objects.order_by("pk"):
        organisers = Member.objects.filter(campaign=campaign, organiser=True, removed=False)
        if organiser := organisers.first():
            group = Stored(organiser)
            if campaign.archived:
                set_archived(actor=group.organiser, archived=False)
            yield group


@contextmanager
def and_then_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def correct(group, step, change):
    line = step.side.lines.filter(fighter=step.fighter).last()
    facts = change(line.facts if line else {})
    correct_line(
        actor=group.organiser, side=step.side, fighter=step.fighter, facts=facts, reason="A typo"
    )


def a_day_passes(group):
    move_date(actor=group.organiser, to=group.campaign.day + 1)


def comparable(group):
    found = state(group)
    kept = ("damage", "unconscious", "misses", "due")
    # No grudge is rolled against the dead, so one that had lapsed is not gained a second time.
    dead = {name for name, (status, *_) in found["fighters"].items() if status == "dead"}
    standing = (
        mark for mark in found["conditions"] if not (mark[1] == "grudge" and mark[2] in dead)
    )
    return found | {
        "conditions": sorted(mark[:3] for mark in standing),
        "fighters": {
            fighter.pk: (
                fighter.status,
                fighter.captor_id,
                fighter.type,
                fighter.base,
                fighter.experience,
                list(map(fighter.tracks.get, kept)),
            )
            for fighter in Fighter.objects.filter(campaign=group.campaign_id)
        },
    }


def with_one_more_hit(facts):
    return {**facts, "hits": facts.get("hits", 0) + 1}


def with_five_more_experience(found, fighter_id):
    was = found["fighters"][fighter_id]
    return found | {"fighters": found["fighters"] | {fighter_id: (*was[:4], was[4] + 5, *was[5:])}}


@pytest.mark.parametrize("name", ["v1/captives", "v1/corrections", "v2/club"])
def test_one_more_wounding_hit_is_five_experience_and_nothing_else(name, new_group):
    corrected = 0
    for group in groups(name):
        steps = Step.objects.filter(
            campaign=group.campaign_id, rule="experience", side__finished=True
        ).exclude(side__battle__sides__finished=False)
        steps = steps.filter(fighter__status="active", warband__disbanded=False).exclude(
            fighter__type="Juve"
        )
        for warband in Warband.objects.filter(pk__in=steps.values("warband")):
            with and_then_back():
                enlist(group, warband, "A", "B", "C")
                spend_all(group, warband)
                before, voids = comparable(group), Void.objects.count()
                for step in steps.filter(warband=warband):
                    with and_then_back():
                        correct(group, step, with_one_more_hit)
                        expected = with_five_more_experience(before, step.fighter_id)
                        assert (comparable(group), Void.objects.count()) == (expected, voids)
                        corrected += 1
    assert corrected


def dice_of(group):
    """A grudge against an enemy who has died by then is not rolled for."""
    rolls = standing_rolls(group)
    return sorted(roll.faces for roll in rolls if not roll.question.startswith("grudge"))


@pytest.mark.parametrize("name", ["v1/captives", "v1/grimdark-and-pendragon", "v2/corrections"])
def test_a_casualty_who_is_struck_out_and_put_back_ends_as_before(name, new_group):
    corrected = 0
    for group in groups(name):
        if group.campaign.game.calendar.is_kept:
            a_day_passes(group)
        steps = Step.objects.filter(campaign=group.campaign_id, done=True, side__finished=True)
        for step in steps.exclude(line=None).filter(warband__disbanded=False):
            later = step.fighter.steps.filter(pk__gt=step.pk).exclude(side=step.side)
            # 0.1.0 rolled CON twice for a knight who was given a second wound afterwards.
            if later.exists() or step.fighter.lines.filter(side=step.side).count() > 1:
                continue
            with and_then_back(), suppress(Refused):
                facts = step.side.lines.filter(fighter=step.fighter).last().facts
                before, rolls = comparable(group), dice_of(group)
                correct(group, step, lambda _: {})
                correct(group, step, lambda _, facts=facts: facts)
                if any(task.waits for task in group.tasks(step.side)[1]):
                    continue  # For overdue Chirurgery, which 0.1.0 passed over.
                assert comparable(group) == before
                assert dice_of(group) == rolls
                corrected += 1
    assert corrected


@pytest.mark.parametrize("name", SITES)
def test_a_battle_that_is_open_or_voided_counts_nobody_who_was_hired_after_the_upgrade(
    name, new_group
):
    played = 0
    for group in groups(name):
        kind = next(type_ for type_ in group.campaign.game.types.values() if type_.usual)
        sides = Side.objects.filter(campaign=group.campaign_id, state="joined", battle__over=True)
        for side in sides.filter(warband__disbanded=False, battle__called_off=False):
            with and_then_back(), suppress(Refused):
                (recruit,) = enlist(
                    group, side.warband, "Late", type_=kind.name, stats=kind.stats or GRIM
                )
                if side.finished:
                    void(group, side.battle)
                group.latest = side.battle
                if any(task.behind for task in group.tasks(side)[1]):
                    continue  # A step of another battle comes first.
                group.finish(side.warband)
                assert recruit.key not in group.side(side.warband).muster.fit
                assert not recruit.steps.exists()
                played += 1
    assert played


def test_a_knight_who_was_left_unconscious_wakes(new_group):
    group = next(
        stored
        for stored in groups("v1/grimdark-and-pendragon")
        if stored.campaign.game.calendar.is_kept
    )
    assert group["Ulf"].tracks == {"unconscious": True}
    a_day_passes(group)
    assert group["Ulf"].tracks == {}


def test_a_knight_who_was_dying_and_then_held_on_is_not_told_as_dying(db):
    restored("v1/grimdark-and-pendragon")
    boards = (battle_board(battle.campaign, battle.pk) for battle in Battle.objects.all())
    told = [tale.headline for board in boards for tale in summarise(board).tales]
    assert ("Kay is mortally wounded" in told, "Kay is dying" in told) == (True, False)


def test_a_die_can_be_voided_that_a_knight_with_two_wounds_who_has_left_rested_on(new_group):
    group = next(
        stored for stored in groups("v2/corrections") if stored.campaign.game.calendar.is_kept
    )
    (passion,) = [roll for roll in standing_rolls(group) if roll.number == 21]
    void(group, passion.entry)
    assert not group["Bors"].steps.filter(done=False).exists()
