"""The Necromunda sequence after the injuries. The numbers here are the printed tables'."""

import pytest

from rulesets import RULESETS
from rulesets.core.effects import Pay
from rulesets.core.fighters import Status, Territory, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Battle, Reported, Situation
from tests.rulesets.bench import d6, ends, fighter, names, own, play, start

GAME = RULESETS["necromunda"]
# The first and last gap of each band; experience after a win, and otherwise; extra income.
UNDERDOG = [
    (0, 0, 0, 0, 0),
    (1, 49, 1, 0, 5),
    (50, 99, 2, 1, 10),
    (100, 149, 3, 2, 15),
    (150, 199, 4, 3, 20),
    (200, 249, 5, 4, 25),
    (250, 499, 6, 5, 50),
    (500, 749, 7, 6, 100),
    (750, 999, 8, 7, 150),
    (1000, 1499, 9, 8, 200),
    (1500, 9999, 10, 9, 250),
]
SIZES = [(1, 3), (4, 6), (7, 9), (10, 12), (13, 15), (16, 18), (19, 30)]
PROFITS = {
    (0, 29): (15, 10, 5, 0, 0, 0, 0),
    (30, 49): (25, 20, 15, 5, 0, 0, 0),
    (50, 79): (35, 30, 25, 15, 5, 0, 0),
    (80, 119): (50, 45, 40, 30, 20, 5, 0),
    (120, 169): (65, 60, 55, 45, 35, 15, 0),
    (170, 229): (85, 80, 75, 65, 55, 35, 15),
    (230, 299): (105, 100, 95, 85, 75, 55, 35),
    (300, 379): (120, 115, 110, 100, 90, 65, 45),
    (380, 459): (135, 130, 125, 115, 105, 80, 55),
    (460, 559): (145, 140, 135, 125, 115, 90, 65),
    (560, 5000): (155, 150, 145, 135, 125, 100, 70),
}
THRESHOLDS = "6 11 16 21 31 41 51 61 81 101 121 141 161 181 201 241 281 321 361 401"


def ganger(key=1, *conditions, **more):
    return fighter("necromunda", *conditions, key=key, **{"type": "Ganger", **more})


def after(*fighters, leader=None, pays=(), memos=None, **battle):
    lands = tuple(Territory(50 + n, f"Land {n}", str(income)) for n, income in enumerate(pays))
    gang = Warband(leader=leader, fighters=fighters, territories=lands)
    fought = frozenset(fighter.key for fighter in fighters)
    return Situation(gang, Battle(**{"fought": fought, **battle}), memos=memos or {})


def plans(now, rule, **settings):
    return [plan for plan in GAME.recovery(now, HouseRules(GAME, settings)) if plan.rule == rule]


def step(now, rule):
    plan = plans(now, rule)[0]
    return start("necromunda", rule, now.warband.fighter(plan.fighter), plan.facts)


def paid(run, *answers):
    ends(run, *answers)
    return sum(effect.amount for effect in run.take_effects() if isinstance(effect, Pay))


def advancing(*conditions, stats=None, **house):
    who = ganger(1, *conditions, stats=stats, experience=31, tracks={"fresh_experience": 1})
    return start("necromunda", "advances", who, **house)


@pytest.mark.parametrize(("first", "last", "win", "otherwise", "income"), UNDERDOG)
def test_the_underdog_bonus_at_both_ends_of_each_band(first, last, win, otherwise, income):
    for gap in (first, last):
        won, lost = (after(ganger(), gap=gap, won=victory) for victory in (True, False))
        assert ends(step(won, "experience"), 1).experience == 1 + win
        assert ends(step(lost, "experience"), 1).experience == 1 + otherwise
        assert [plans(now, "income")[0].facts["underdog"] for now in (won, lost)] == [income, 0]


def test_hits_the_scenario_and_leading_the_winners_add_to_the_d6():
    lines = (Reported(7, 1, {"hits": 2, "bonus": 3}),)
    for won, total in ((True, 4 + 10 + 3 + 10), (False, 4 + 10 + 3)):
        now = after(ganger(), led_by=1, won=won, lines=lines)
        assert ends(step(now, "experience"), 4).experience == total


def test_captives_gain_experience_and_the_dead_and_the_absent_do_not():
    gang = ganger(1, status=Status.CAPTURED), ganger(2, status=Status.DEAD), ganger(3)
    now = after(*gang, fought=frozenset({1, 2}))
    assert [plan.fighter for plan in plans(now, "experience")] == [1]


def test_an_advance_is_due_on_reaching_each_threshold_and_at_no_other_point():
    def due(points):
        who = ganger(experience=points, tracks={"fresh_experience": 1})
        return plans(after(who), "advances", experience=False)

    assert " ".join(str(points) for points in range(1, 600) if due(points)) == THRESHOLDS


def test_two_thresholds_at_once_give_two_advances():
    who = ends(
        step(after(ganger(experience=5), lines=(Reported(7, 1, {"hits": 1}),)), "experience"), 1
    )
    who = ends(start("necromunda", "advances", who), 3, 3, 1, 3, 3, 6)
    assert names(who) == ["advance:ws", "advance:bs"]
    next_time = after(who, before={who.key: who.tracks})
    assert not plans(next_time, "advances", experience=False)


@pytest.mark.parametrize(("kind", "base"), [("Leader", 60), ("Heavy", 60), ("Ganger", 20)])
def test_starting_experience_is_rolled_and_earns_no_advance(kind, base):
    recruit = GAME.advancement.recruit(ganger(type=kind), HouseRules(GAME))
    who = ends(start("necromunda", "recruit", recruit), 5)
    assert who.experience == base + 5
    next_time = after(who, before={who.key: who.tracks})
    assert not plans(next_time, "advances", experience=False)


@pytest.mark.parametrize(("face", "kind"), [(1, "Juve"), (2, "Ganger")])
def test_a_juve_becomes_a_ganger_at_21(face, kind):
    assert ends(step(after(ganger(type="Juve", experience=19)), "experience"), face).type == kind


def test_a_juve_grows_up_on_experience_from_the_injury_chart_alone():
    juve = ganger(type="Juve", experience=21, tracks={"fresh_experience": 2})
    assert ends(start("necromunda", "advances", juve), 1, 1).type == "Ganger"


@pytest.mark.parametrize(
    ("total", "low", "high"),
    [(5, "s", "a"), (6, "ws", "bs"), (7, "i", "ld"), (8, "ws", "bs"), (9, "w", "t")],
)
def test_each_advance_in_a_characteristic(total, low, high):
    for face, stat in ((1, low), (3, low), (4, high), (6, high)):
        who = ends(advancing(), total // 2, total - total // 2, face)
        assert GAME.profile(who) == who.base | {stat: who.base[stat] + 1}


@pytest.mark.parametrize("total", [2, 3, 4, 10, 11, 12])
def test_each_advance_in_skill(total):
    assert names(ends(advancing(), total // 2, total - total // 2)) == ["skill"]


@pytest.mark.parametrize(
    ("stat", "limit", "dice", "other"),
    [
        ("s", 4, (2, 3, 1), "a"),
        ("a", 3, (2, 3, 6), "s"),
        ("ws", 6, (3, 3, 1), "bs"),
        ("bs", 6, (3, 3, 6), "ws"),
        ("i", 6, (3, 4, 1), "ld"),
        ("ld", 9, (3, 4, 6), "i"),
        ("w", 3, (4, 5, 1), "t"),
        ("t", 4, (4, 5, 6), "w"),
    ],
)
def test_at_its_limit_the_other_of_the_pair_rises(stat, limit, dice, other):
    assert names(ends(advancing(stats={stat: limit - 1}), *dice)) == [f"advance:{stat}"]
    assert names(ends(advancing(stats={stat: limit}), *dice)) == [f"advance:{other}"]
    raised = advancing(stats={stat: limit}, settings={f"limit_{stat}": limit + 1})
    assert names(ends(raised, *dice)) == [f"advance:{stat}"]


def test_the_limit_is_judged_on_the_injured_value():
    assert GAME.profile(ends(advancing("chest_wound", stats={"t": 4}), 4, 5, 6))["t"] == 4


def test_with_both_at_their_limit_the_player_picks_one_that_is_not():
    run = play(advancing(stats={"ws": 6, "bs": 6}), 3, 3, 1)
    assert [option.id for option in run.question.open] == ["s", "t", "w", "i", "a", "ld"]
    assert names(ends(run, "w")) == ["advance:w"]


def test_a_skill_is_rolled_on_the_campaigns_list_and_again_if_it_is_known():
    lists = {"skills_agility": d6(own(1, 3, "Dodge"), own(4, 6, "Leap"))}
    who = ganger(experience=31, tracks={"fresh_experience": 11})
    run = start("necromunda", "advances", who, tables=lists)
    who = ends(run, 1, 1, "skills_agility", 2, 6, 6, "skills_agility", 3, 4)
    assert [condition.about for condition in who.conditions] == ["Dodge", "Leap"]


@pytest.mark.parametrize(("incomes", "profits"), PROFITS.items())
def test_profit_at_each_corner_of_each_cell(incomes, profits):
    for sizes, profit in zip(SIZES, profits, strict=True):
        for size in sizes:
            for income in incomes:
                now = after(*map(ganger, range(1, size + 1)), pays=[income])
                assert paid(step(now, "income")) == profit, (income, size)


def test_only_gangers_at_home_who_did_not_go_out_work_but_captives_eat():
    gang = [ganger(n, type=kind) for n, kind in enumerate(("Leader", "Heavy", "Juve"), 1)]
    gang += [*map(ganger, (4, 5, 6)), ganger(7, status="captured"), ganger(8, status="dead")]
    lines = (Reported(20, 4, {"state": "out"}), Reported(21, 5, {"state": "down"}))
    facts = plans(after(*gang, lines=lines, memos={30: {"out": 5}}), "income")[0].facts
    assert (facts["workers"], facts["size"]) == (1, 7)


def test_ten_territories_at_most_are_worked_and_the_best_are_offered_first():
    run = step(after(*map(ganger, range(1, 13)), pays=[10] * 10 + ["2D6x10"]), "income")
    assert (run.question.count, run.question.options[0].label) == (10, "Land 10")
    assert paid(run, *map(str, range(10)), 4, 4) == 65
