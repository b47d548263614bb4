import os
import re
import shutil
import subprocess

import pytest
from django.urls import reverse

from campaign.services.fighters import dismiss
from campaign.services.hiring import Recruit, hire
from rulesets.core.fighters import Condition, Item
from tests.cast import GRIM, client_for
from tests.roster_pages import Page


def printed(group, name, row):
    return " ".join(Page(client_for(group.rival).get(reverse(name, args=[row.pk]))).text.split())


def enlist(group, *recruits, **more):
    hire(
        actor=group.owner,
        warband=group.ours,
        recruits=recruits,
        pay=False,
        reason="For a test",
        **more,
    )


@pytest.mark.parametrize("name", ["print_roster", "print_cards"])
def test_a_print_has_current_values_rules_equipment_and_grudges(grimdark, name):
    conditions = [*[Condition("gut_scar")] * 2, Condition("grudge", about="Vex")]
    gear = [Item(0, "Scope", modifiers={"bs": 1}), *[Item(0, "Knife")] * 2]
    enlist(grimdark, Recruit("Yorl", "Fighter", {**GRIM, "toughness": 2}, 0, 0, gear, conditions))
    dismiss(actor=grimdark.owner, fighter=grimdark["Wick"])
    text = printed(grimdark, name, grimdark.ours)
    assert "554255562 ScopeBS +1Knife ×2 Gut scar ×2 – Toughness -1." in text
    assert "Grudge: Vex – Must target" in text
    assert "Wick Fighter" not in text


def test_the_sheet_lists_the_stash(group):
    enlist(group, stash=[Item(0, "Rope")])
    assert "StashRope" in printed(group, "print_roster", group.ours)


def test_the_briefing_says_who_is_out_what_is_due_and_what_to_remember(group):
    hatreds = [
        Condition("hates:gang", about="Crows", target=group.theirs.key),
        Condition("hates:gang", about="Moths", target=9999),
    ]
    enlist(
        group,
        Recruit("Yorl", "Juve", conditions=[*hatreds, Condition("head_wound")]),
        Recruit("Odo", "Juve", traits={"misses": 1}),
    )
    text = printed(group, "print_briefing", group.battle(briefed=True))
    assert "Odo is out. Misses 1 battle." in text
    assert "Still to roll. Yorl: Old wounds." in text
    assert "Hates a gang: Crows. Hatred of everyone" in text
    assert "Moths" not in text


@pytest.mark.browser
def test_no_card_is_split_across_pages(group, phone):
    if not shutil.which("pdftotext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Poppler is not installed")
    hurts = [
        Condition(name) for name in group.campaign.game.conditions if name != "blinded_eye:right"
    ]
    lengths = [0, 3, 9, 1, len(hurts), 14, 0, 0, 7, 20, 2, 11, 5, 30, 0, 12, 12, 1]
    recruits = [
        Recruit(
            f"Top{n}",
            "Juve",
            equipment=[Item(0, f"Heavy stubber mark {k}") for k in range(2 * length)],
            conditions=[*hurts[:length], Condition("own", f"Bottom{n}")],
        )
        for n, length in enumerate(lengths)
    ]
    enlist(group, *recruits)
    for name in ("print_cards", "print_roster"):
        page = phone(group.owner, reverse(name, args=[group.ours.pk]))
        for paper in ("A4", "Letter"):
            pdf = page.pdf(format=paper)
            text = subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()
            tops, bottoms = (
                [sorted(re.findall(rf"{end}(\d+)", side)) for side in text.split("\f")]
                for end in ("Top", "Bottom")
            )
            assert tops == bottoms, (name, paper)
            assert sum(map(len, tops)) == len(lengths)
            assert sum(map(bool, tops)) > 2
