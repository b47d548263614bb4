"""Battles played through the real services, with seeded dice."""

from collections.abc import Sequence
from random import Random
from typing import Any

from benchmarks.seeding.league import GANG_SIZE, PURSE, enlist, player_of
from campaign.journal import Actor, writing
from campaign.models import Campaign, Fighter, Item, Member, Roll, Side, Warband
from campaign.services import equipment
from campaign.services.fighters import dismiss
from campaign.services.rolls import free_roll
from campaign.services.warbands import adjust_credits, appoint
from recovery.battles import opening, reports, taking_part
from recovery.captives import offers
from recovery.corrections import voiding
from recovery.wizard import answering
from recovery.wizard.loading import battle_board
from recovery.wizard.planning import tasks_of
from recovery.wizard.replay import peek
from rulesets.core.fighters import Status
from rulesets.core.questions import Choice

REPORT = (("state", "out"), ("state", "out"), ("state", "down"), ("hits", 1), ("hits", 1))


def report(
    gangs: Sequence[Warband],
    random: Random,
    scenario: str = "Gang Fight",
    facts: Sequence[tuple[str, Any]] = REPORT,
    among: int | None = None,
) -> list[Side]:
    """Open a battle that the first gang wins. Each of the `facts` goes to one of each side.

    `among` keeps them to that many of the first on the roster.
    """
    opener = player_of(gangs[0])
    battle = opening.open_battle(actor=opener, warbands=gangs, scenario=scenario)
    reports.record_result(actor=opener, battle=battle, winners=[gangs[0].key])
    sides = list(battle.sides.select_related("warband__owner", "muster").order_by("pk"))
    taking_part.join_battle(actor=player_of(gangs[1]), side=sides[1])
    for side in sides:
        fit_keys = side.muster.fit if side.muster else ()
        fit = [fighter for fighter in _active(side.warband) if fighter.key in fit_keys]
        actor, fighters = player_of(side.warband), random.sample(fit[:among], len(facts))
        for fighter, (name, value) in zip(fighters, facts, strict=True):
            reports.mark(actor=actor, side=side, fighter=fighter, name=name, value=value)
    return sides


def play_battle(campaign: Campaign, random: Random) -> None:
    """Play a whole battle, at times with table dice, a void or an organiser who rolls."""
    everyone = Warband.objects.filter(campaign=campaign).select_related("owner").order_by("pk")
    organiser = Actor(Member.objects.get(campaign=campaign, organiser=True))
    gangs = random.sample(list(everyone), 2)
    sides = report(gangs, random)
    for side in sides:
        _recover(side, organiser if random.random() < 0.1 else player_of(side.warband), random)
    if random.random() < 0.15:
        rolls = Roll.objects.filter(battle=sides[0].battle_id, rule="experience").order_by("pk")
        voiding.void(actor=organiser, subject=random.choice(rolls).entry, reason="A cocked die")
        for side in sides:
            _recover(side, player_of(side.warband), random)
    for gang in gangs:
        _ransom(gang, random)
    for gang in gangs:
        free_roll(actor=player_of(gang), label="Rare trade", dice="D66")
        _reinforce(gang, random)


def retire_everyone(campaign: Campaign) -> None:
    """Leave each gang as it was founded, so that the same season could follow again."""
    for gang in Warband.objects.filter(campaign=campaign).select_related("owner").order_by("pk"):
        actor = player_of(gang)
        for fighter in _active(gang):
            dismiss(actor=actor, fighter=fighter)
        for item in Item.objects.filter(warband=gang, gone="").order_by("pk"):
            equipment.sell(actor=actor, item=item, price=item.cost // 2)
        gang.refresh_from_db()
        adjust_credits(actor=actor, warband=gang, amount=PURSE - gang.credits, reason="New season")
        with (
            writing(actor) as journal,
            journal.entry("appoint", f"{gang} has no leader", warband=gang) as entry,
        ):
            entry.set(gang, leader=None, deputy=None)


def _active(gang: Warband) -> list[Fighter]:
    return list(Fighter.objects.filter(warband=gang, status=Status.ACTIVE).order_by("pk"))


def _recover(side: Side, actor: Actor, random: Random) -> None:
    board = battle_board(Campaign.objects.get(pk=side.campaign_id), side.battle_id)
    while due := [
        task for task in tasks_of(board, board.side(side).warband) if task.due and not task.waits
    ]:
        run = peek(board, due[0])
        question = run.question
        given: dict[str, Any] = {}
        if isinstance(question, Choice):
            picked = random.sample(question.open, question.count or 1)
            given["picks"] = [option.id for option in picked]
        elif question and random.random() < 0.5:
            given["faces"] = [random.randint(1, sides) for sides in question.sides]
        reply = answering.Reply(
            due[0].slot, run.position, question.key if question else "", **given
        )
        board = answering.answer(
            actor=actor, place=side, reply=reply, then_the_rest="faces" not in given
        )


def _ransom(captor: Warband, random: Random) -> None:
    for captive in Fighter.objects.filter(captor=captor).order_by("pk"):
        price = min(random.randint(20, 80), captive.warband.credits)
        offer = offers.make_offer(
            actor=player_of(captor), sender=captor, captives=[captive], credits=price
        )
        offers.accept_offer(actor=player_of(captive.warband), offer=offer)


def _reinforce(gang: Warband, random: Random) -> None:
    gang.refresh_from_db()
    fighters = _active(gang)
    if gang.leader not in fighters:
        appoint(actor=player_of(gang), fighter=fighters[0], post="leader")
    for _ in range(GANG_SIZE - len(fighters)):
        enlist(gang, 1, random)
