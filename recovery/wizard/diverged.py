"""Open steps that a new release no longer asks the same questions."""

from campaign.models import Member, Notice
from recovery.models import Step
from recovery.wizard.replay import resume
from rulesets.core.runner import DivergedError
from rulesets.core.situation import Situation

DIVERGED = (
    "The rules have changed under this step. An organiser can close it as it stands, or void it."
)


def report_diverged_steps(campaign_id: int | None = None) -> None:
    """Tell the organisers, of every campaign or of this one. What a step has applied stays."""
    steps = Step.objects.filter(done=False, campaign__archived=False)
    steps = steps.filter(campaign=campaign_id) if campaign_id else steps
    for step in steps.select_related("campaign__rules_version").prefetch_related("answers"):
        answers = sorted(step.answers.all(), key=lambda answer: answer.position)
        try:
            resume(step.campaign, step, (each.as_given for each in answers), Situation())
        except DivergedError:
            text = f"{step.fighter or step.warband}: {step}. {DIVERGED}"
            for organiser in Member.objects.filter(campaign=step.campaign, organiser=True):
                Notice.objects.get_or_create(
                    member=organiser, text=text, link=step.question_url, by=None
                )
