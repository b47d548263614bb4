"""What the league needs of a battle's own pages, and of opening and calling off."""

from datetime import date

from league.fixtures import schedule_of
from recovery.battles import opening
from recovery.battles.taking_part import join_battle
from tests.cast import again
from tests.league.club import claim, newcomer, start
from tests.page_text import text_of, visit


def test_a_battle_a_career_and_a_rivalry_say_what_is_provisional(gangs):
    side = claim(gangs)
    gangs.finish(gangs.ours)
    rows = {
        "battle": gangs.latest,
        "table_view": gangs.latest,
        "fighter": gangs["Tam"],
        "warband": gangs.ours,
    }

    def marked():
        pages = {name: text_of(visit(gangs.owner, name, row.pk)) for name, row in rows.items()}
        return [name for name, text in pages.items() if "provisional)" in text]

    assert marked() == list(rows)
    join_battle(actor=gangs.rival, side=side)
    assert marked() == []


def test_calling_off_a_battle_that_has_a_result_is_flagged(gangs):
    claim(gangs)
    opening.call_off(actor=gangs.rival, battle=gangs.latest)
    desk = text_of(visit(gangs.organiser, "desk", gangs.campaign_id))
    assert "Called off Rats v Crows It had a result" in desk


def test_a_fixture_of_the_day_that_its_round_ended_can_be_entered_late(clock, gangs):
    newcomer(gangs, "Eels")
    first = start(gangs, "Rats Crows")
    clock(days=7)
    start(gangs, "Rats Eels")
    clock(days=1)
    both = [gangs.ours, gangs.theirs]
    opening.open_battle(actor=gangs.owner, warbands=both, date=date(2026, 3, 11))
    assert schedule_of(again(first)).fixtures[0].played
