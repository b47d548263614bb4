"""No table and no gang makes one tap's work unbounded, or more than linear."""

import pytest

from benchmarks.seeding.outsized import ENDLESS
from campaign.journal import rewind, writer, writing
from campaign.services import rolls
from campaign.services.house_rules import change_tables
from recovery.battles.calendar import move_date
from recovery.models import Step
from recovery.wizard import planning
from rulesets.core.runner import MOST_ROLLS
from rulesets.pendragon import first_aid
from tests.cast import client_for
from tests.forms import question_on, tap
from tests.moves import (
    OUT,
    afflict,
    buy,
    due,
    enlist,
    entries,
    last,
    refused,
    standing_rolls,
    void,
    waiting,
)


@pytest.fixture
def all_dice_show(monkeypatch):
    return lambda face: monkeypatch.setattr(rolls, "throw", lambda sides: [face] * len(sides))


def counted(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(1) or real(*given))
    return calls


def test_a_step_stops_rolling_again_and_says_so(gangs, all_dice_show):
    change_tables(actor=gangs.organiser, tables={"serious_injuries": ENDLESS})
    gangs.battle(Tam=OUT)
    all_dice_show(1)

    gangs.answer(gangs.side(gangs.ours), rest=True)

    assert len(standing_rolls(gangs)) == MOST_ROLLS == 200
    assert Step.objects.get(done=True).sentences == [
        "Stopped after 200 rolls, with 100 more not made"
    ]


def test_roll_the_rest_stops_at_its_limit_and_the_next_tap_goes_on(
    without, monkeypatch, all_dice_show
):
    group = without("skills", "trade")
    monkeypatch.setattr(writer, "MOST_ENTRIES", 3)
    group.battle()
    side, client = group.side(group.ours), client_for(group.owner)
    all_dice_show(1)

    def roll_the_rest():
        return tap(
            client, url := side.get_absolute_url(), {**question_on(client, url), "app": "rest"}
        )

    assert "as many rolls as one tap makes" in roll_the_rest().text
    assert len(standing_rolls(group)) == 2
    roll_the_rest()
    assert len(standing_rolls(group)) == 5


@pytest.mark.parametrize(
    ("game", "hurt"), [("necromunda", OUT), ("grimdark", {"damage": 1, "injuries": ["arm:left"]})]
)
def test_a_large_gang_is_planned_as_often_as_a_small_one(
    new_group, monkeypatch, all_dice_show, game, hurt
):
    all_dice_show(4)
    plans, counts = counted(monkeypatch, planning, "_planned"), []
    for size in (6, 20):
        group, names = new_group(game), [f"No. {n}" for n in range(size)]
        gang = group.warband(group.owner, "Horde", names)
        group.battle(gang, group.theirs, **dict.fromkeys(names[1::2], hurt))
        plans.clear()
        group.answer(group.side(gang), rest=True)
        counts.append(len(plans))
        assert standing_rolls(group, names[-1])

    assert counts[0] == counts[1]


def test_first_aid_works_out_the_healers_of_one_patient_only(pendragon, monkeypatch):
    names = [f"Sir {n}" for n in range(20)]
    unit = pendragon.warband(pendragon.owner, "Host", names)
    pendragon.battle(unit, pendragon.theirs, **{name: {"level": "wounded"} for name in names[4:]})
    lists = counted(monkeypatch, first_aid, "_treatments")

    pendragon.answer(pendragon.side(unit), pick="none", rest=True)

    assert len(lists) < 5


def test_kept_dice_count_towards_the_limit_and_none_is_lost(gangs, monkeypatch, all_dice_show):
    gangs.battle(Ash=OUT, Tam=OUT, Wick=OUT, Pip=OUT)
    side = gangs.side(gangs.ours)
    all_dice_show(2)
    gangs.answer(side, rest=True)
    monkeypatch.setattr(writer, "MOST_ENTRIES", 3)
    all_dice_show(1)
    void(gangs, last(gangs, "confirm"))

    gangs.answer(side)
    assert len(standing_rolls(gangs)) == 2
    gangs.answer(side)
    assert [roll.faces for roll in standing_rolls(gangs)] == [[2, 2]] * 4


def test_a_steps_entries_do_not_repeat_the_texts_of_its_earlier_results(gangs):
    rows = [
        {"from": 1, "name": "Again", "effects": [{"do": "again", "amount": 5}]},
        {"from": 2, "to": 6, "name": "Scar", "text": "An ugly one."},
    ]
    change_tables(actor=gangs.organiser, tables={"serious_injuries": {"dice": "D6", "rows": rows}})
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 1, 2, 2, 2, 2, 2)

    assert last(gangs, "roll").body.count("An ugly one.") == 1


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MOST_VOIDED", "Void later ones first"), ("FARTHEST_BACK", "entries ago")],
)
def test_a_void_past_a_limit_is_refused(group, monkeypatch, limit, message):
    enlist(group, group.ours, "New")
    hiring = last(group, "hire")
    for name in "ABCD":
        buy(group, group.ours, name, on="New")
    monkeypatch.setattr(rewind, limit, 3)

    with refused(group, message):
        void(group, hiring)


@pytest.fixture
def calendar_of(pendragon):
    """Makes three knights mortal, each with these days and events ahead of him."""

    def make(*ahead):
        for name, events in zip(("Ash", "Tam", "Wick"), ahead, strict=True):
            afflict(pendragon, name, "mortal")
            due = [
                {"rule": "mend" if to else "death", "day": day, "level": to} for day, to in events
            ]
            with writing(pendragon.owner) as journal, journal.entry("edit", "Ahead") as entry:
                entry.set(
                    pendragon[name],
                    tracks={"due": [{k: v for k, v in fighter.items() if v} for fighter in due]},
                )

    return make


def test_the_calendar_goes_on_record_in_order_of_date(pendragon, calendar_of):
    calendar_of([(5, "wounded"), (10, "healthy")], [(7, "")], [(20, "healthy")])
    before = pendragon.campaign.head + 1

    move_date(actor=pendragon.organiser, to=30)

    assert [entry.data.day for entry in entries(pendragon)[before:]] == [5, 7, 10, 20]


def test_what_is_too_much_for_one_move_of_the_date_waits_for_the_player(
    pendragon, calendar_of, monkeypatch
):
    calendar_of(*[[(5, "healthy")]] * 3)
    monkeypatch.setattr(writer, "MOST_ENTRIES", 3)

    move_date(actor=pendragon.organiser, to=30)

    assert len(due(pendragon, pendragon.ours)) == 1
    assert "Rats has rolls due" in waiting(pendragon.owner, "notice")
    pendragon.answer(pendragon.ours)
    assert not due(pendragon, pendragon.ours)
