"""Open steps that the rules can no longer replay, as when a release has changed their questions."""

from campaign.models import Campaign
from campaign.services.news import tell_organisers
from recovery.models import Step
from recovery.wizard.replay import resume
from rulesets.core.runner import DivergedError
from rulesets.core.situation import Situation

DIVERGED = (
    "The rules have changed under this step. An organiser can close it as it stands, or void it."
)


def report_if_diverged(*, campaign: Campaign, step: Step) -> None:
    """Tell the organisers if an open step cannot be replayed. What it has applied stays."""
    answers = (answer.as_given for answer in step.answers.order_by("position"))
    try:
        if not step.done:
            resume(campaign, step, answers, Situation())
    except DivergedError:
        text = f"{step.fighter or step.warband}: {step}. {DIVERGED}"
        tell_organisers(campaign.pk, text, step.question_url)
