"""Checks a site's rows against the clients' ledger and the rules, without reading the journal."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.drill.ledger import Ledger
from benchmarks.seeding.league import PURSE
from campaign.models import Battle, Condition, Fighter, Line, Roll, Side, Warband
from recovery.models import Answer, Offer, Step
from rulesets.core import effects, fighters, questions
from rulesets.core.runner import DivergedError, Run, Scene
from rulesets.core.situation import Situation

Replays = dict[Step, list[effects.Effect] | None]


def audit(ledger: Ledger) -> dict[str, list[str]]:
    """The problems found, listed under the promise that each one breaks."""
    steps = Step.objects.select_related("campaign", "rules_version").order_by("pk")
    replays = {step: _replay(step) for step in steps}
    return {
        "every roll that was shown is there exactly once": list(_rolls(ledger)),
        "no step is half applied": [*_steps(replays), *_battles(ledger)],
        "credits are conserved": list(_credits(ledger, replays)),
    }


def _replay(step: Step) -> list[effects.Effect] | None:
    """The effects of a step's answers, or None if the answers do not carry it to its end."""
    game, fighter = step.campaign.game, step.start.fighter
    scene = Scene(step.rules_version.read(game), fighter, step.snapshot["facts"], Situation())
    run = Run(game.rule(step.rule), scene)
    try:
        for row in step.answers.order_by("position"):
            run.answer(questions.Answer(row.question, row.faces, row.modifier, row.value))
    except DivergedError:
        return None
    return None if run.question else run.take_effects()


def _rolls(ledger: Ledger) -> Iterator[str]:
    saved = dict(Roll.objects.values_list("pk", "faces"))
    for entry, faces in sorted({(entry, tuple(faces)) for entry, faces in ledger.shown}):
        if saved.get(entry) != list(faces):
            yield f"Roll {entry} was shown as {list(faces)}, and is saved as {saved.get(entry)}"
    answers = list(Answer.objects.exclude(faces=[]).select_related("step__side"))
    if sorted((answer.entry_id, answer.faces) for answer in answers) != sorted(saved.items()):
        yield "The rolls and the answers to questions do not match one for one"
    times = Counter(
        (row.step.side and row.step.side.get_absolute_url(), row.step.slot, row.position)
        for row in answers
    )
    for wizard, slot, position in ledger.rolled:
        if (count := times[wizard, slot, position]) != 1:
            yield f"Question {position} of {slot} at {wizard} has {count} rolls"
    for entry in sorted(saved.keys() - dict(ledger.shown).keys()):
        yield f"Roll {entry} was made, and shown to nobody"


def _steps(replays: Replays) -> Iterator[str]:
    for step, outcome in replays.items():
        if outcome is None or not step.done:
            yield f"Step {step.pk} has not been played to its end"
    conditions = Counter(Condition.objects.values_list("fighter", flat=True))
    for fighter in Fighter.objects.all():
        steps = [step for step in replays if step.fighter_id == fighter.pk]
        if not steps:
            continue
        before = steps[0].start.fighter
        due = [effect for step in steps for effect in replays[step] or ()]
        earned = sum(effect.amount for effect in due if isinstance(effect, effects.Experience))
        gained = sum(isinstance(effect, effects.Gain) for effect in due)
        fates = [effect.status for effect in due if isinstance(effect, effects.Become)]
        fate = fates[-1] if fates and fates[-1] != fighters.Status.CAPTURED else before.status
        expected = (before.experience + earned, len(before.conditions) + gained, str(fate))
        if (found := (fighter.experience, conditions[fighter.pk], fighter.status)) != expected:
            yield f"Fighter {fighter.pk} has (experience, marks, status) {found}, not {expected}"


def _battles(ledger: Ledger) -> Iterator[str]:
    if sorted(map(Battle.get_absolute_url, Battle.objects.all())) != sorted(ledger.battles):
        yield "The battles are not those that the clients opened"
    for side in Side.objects.filter(finished=False):
        yield f"Side {side.pk} has not finished"
    for line in Line.objects.filter(casualty=True, resolved=False):
        yield f"Casualty {line.pk} is not resolved"


def _credits(ledger: Ledger, replays: Replays) -> Iterator[str]:
    gains: Counter[int] = Counter()
    for step, outcome in replays.items():
        paid = (effect.amount for effect in outcome or () if isinstance(effect, effects.Pay))
        gains[step.warband_id] += sum(paid)
    for payer, payee, price in ledger.ransoms:
        gains[payer] -= price
        gains[payee] += price
    for gang in Warband.objects.all():
        if gang.credits != (expected := PURSE + gains[gang.pk]):
            yield f"Gang {gang.pk} has {gang.credits} credits, not {expected}"
    if (offers := Offer.objects.count()) != 2 * len(ledger.ransoms):
        yield f"There are {offers} offers for {len(ledger.ransoms)} ransoms, each of which took two"
