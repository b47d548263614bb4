import os
import random
from collections import Counter
from itertools import product

import pytest

from campaign.models import Void
from campaign.services.rolls import free_roll
from recovery.corrections import correcting, voiding
from recovery.history.fairness import Player, count_dice
from rulesets import RULESETS
from rulesets.core.tables import roll_of
from tests.page_text import text_of, visit

CHART = roll_of(RULESETS["necromunda"].tables["serious_injuries"])
ODDS = CHART.odds()
D66 = list(product(range(1, 7), repeat=2))
RESULTS = {faces: CHART.read(faces).result for faces in D66}


def roll_fairly(player, rolls, chance):
    """As many again on the injury chart, a D10 and a D20, with both kinds of dice."""
    for source in (player.app, player.table):
        for faces, times in Counter(chance.choices(D66, k=rolls)).items():
            source.add_faces(6, faces, times)
            source.add_results("injury", "Injury", ODDS, RESULTS[faces], times)
        for sides in (10, 20):
            source.add_faces(sides, chance.choices(range(1, sides + 1), k=rolls), 1)


def is_unusual(player):
    player.judge()
    return player.app.unusual or player.table.unusual


def false_alarms(players, seed):
    """How many fair players are ever called unusual, looked at from 15 to 2,000 rolls of a kind."""
    chance, called = random.Random(seed), 0
    for _ in range(players):
        player = Player()
        for more in (15, 25, 60, 400, 1500):
            roll_fairly(player, more, chance)
            if is_unusual(player):
                called += 1
                break
    return called


def test_at_most_one_fair_player_in_100_is_ever_called_unusual():
    players = int(os.environ.get("AFTERMATH_TEST_PLAYERS", "400"))

    called = false_alarms(players, seed=2)

    assert called <= players / 100
    print(f"{called} of {players} called unusual")  # noqa: T201 - the figure in the docs


def test_no_1s_in_60_table_dice_is_unusual_whatever_else_was_rolled():
    chance = random.Random(3)
    for _ in range(50):
        player = Player()
        roll_fairly(player, 100, chance)
        del player.table.faces[6]
        player.table.add_faces(6, chance.choices(range(2, 7), k=60), 1)

        assert is_unusual(player)
        assert player.table.faces[6].oddity


def test_results_can_be_unusual_though_every_face_is_as_common():
    player = Player()
    for faces in [(4, 1), (5, 2), (6, 3)] * 40:
        player.table.add_faces(6, faces, 1)
        player.table.add_results("injury", "Injury", ODDS, RESULTS[faces], 1)

    assert is_unusual(player)
    assert not player.table.faces[6].oddity


def test_the_page_calls_out_table_dice_and_not_the_apps(group):
    for _ in range(6):
        free_roll(actor=group.owner, label="Loot", dice="10D6", faces=[2, 3, 4, 5, 6] * 2)
    free_roll(actor=group.owner, label="Loot", dice="D100")

    everyone = text_of(visit(group.rival, "fairness", group.campaign_id))
    page = visit(group.rival, "fairness", group.campaign_id, player=group.owner.member.pk)

    assert "App dice: 1 roll Too few to judge Table dice: 6 rolls Unusual" in everyone
    assert "A 1 came up 0 times in 60 dice; 10.0 expected" in text_of(page)
    assert page.text.count('class="bar') == 106


def test_voided_and_thrown_away_rolls_count_against_the_exact_odds(hurt):
    hurt.roll("Wick", 1, 1)
    voiding.void(actor=hurt.organiser, subject=hurt.rolls()[0].entry, reason="Cocked die")
    hurt.roll("Tam", 2, 1, 1, 1, 2)
    assert hurt.rolls()[-1].discarded

    player = count_dice(hurt.campaign)[hurt.owner.member.pk]

    dead = player.table.results["serious_injuries"].outcomes["dead"]
    assert (dead.seen, dead.expected) == (2, pytest.approx(3 / 6))
    assert (player.voided, player.table.faces[6].count) == (1, 7)


def test_kept_dice_count_once_and_as_voided_only_when_they_are_lost(hurt):
    def counts():
        players = count_dice(hurt.campaign).items()
        return {pk: (player.table.rolls, player.voided) for pk, player in players}

    hurt.roll("Tam", 4, 4)
    for facts in ({}, {"state": "out"}) * 2:
        correcting.correct_line(
            actor=hurt.organiser,
            side=hurt.side(hurt.ours),
            fighter=hurt["Tam"],
            facts=facts,
            reason="A typo",
        )
    assert (len(hurt.rolls()), Void.objects.filter(keeps_dice=True).count()) == (3, 2)
    assert counts() == {hurt.owner.member.pk: (1, 0)}

    voiding.void(actor=hurt.organiser, subject=hurt.rolls()[-1].entry, reason="Cocked die")

    assert counts() == {hurt.owner.member.pk: (1, 1)}


def test_only_this_campaigns_players_can_be_looked_at(group, grimdark):
    for player in (grimdark.owner.member.pk, "x", "9" * 30):
        assert visit(group.owner, "fairness", group.campaign_id, player=player).status_code == 404
