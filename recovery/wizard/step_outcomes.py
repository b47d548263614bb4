"""Working out a step's outcome from its own snapshot and the answers that stand."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator

from campaign.journal import EntryDraft
from campaign.models import Campaign, Entry, RulesVersion, id_of
from campaign.schema.entries import Create
from recovery.models import Answer, Step
from rulesets.core.outcomes import Outcome
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Situation

logger = logging.getLogger(__name__)


def replayed_outcomes(
    campaign: Campaign, steps: list[Step]
) -> Iterator[tuple[Step, Outcome | None]]:
    """Yield each step with its outcome, or with None if its answers no longer fit the rules."""
    game, answers = campaign.game, defaultdict(list)
    for answer in Answer.objects.filter(step__in=steps).order_by("position"):
        answers[answer.step_id].append(answer)
    versions = RulesVersion.with_void.in_bulk({step.rules_version_id for step in steps})
    for step in steps:
        try:
            rules, start = versions[step.rules_version_id].read(game), step.start
            run = Run(game.rule(step.rule), Scene(rules, start.fighter, start.facts, Situation()))
            for answer in answers[step.pk]:
                run.answer(answer.as_given)
            outcome = run.outcome
        except Exception:
            logger.warning("Step %s no longer fits the rules", step.pk, exc_info=True)
            outcome = None
        yield step, outcome


def restate_outcomes(entry: EntryDraft, campaign: Campaign, voided: Iterable[Entry]) -> None:
    """Give each step that a void has cut short the outcome of its remaining answers.

    Reversing the voided entries is not enough where a later entry supplied the outcome.
    """
    ids = {
        id_of(campaign.pk, change.values["step"] if isinstance(change, Create) else change.key)
        for source in voided
        for change in source.data.changes
        if change.kind == ("answer" if isinstance(change, Create) else "step")
    }
    steps = Step.objects.filter(pk__in=ids).order_by("pk")
    cut_short = [step for step in steps if not step.done or step.outcome is None]
    for step, outcome in replayed_outcomes(campaign, cut_short):
        entry.set(step, outcome=outcome or step.outcome or Outcome())
