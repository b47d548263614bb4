"""A page of rolls, gathered by step, so that a run of rolls reads as one story."""

from dataclasses import dataclass

from django.db.models import F
from django.db.models.functions import Coalesce

from campaign.models import Roll, id_of, key_of
from recovery.history.paging import Page
from recovery.models import Step

ROLLER = Coalesce("kept_from__roll__actor__name", "actor__name")
"""The name of whoever first threw the dice. A kept roll's own row may name the corrector."""


@dataclass(frozen=True)
class Story:
    step: Step | None
    rolls: list[Roll]
    """The rolls, in the order that they were made."""
    began_earlier: bool


def stories_of(campaign_id: int, page: Page) -> list[Story]:
    """The page's rolls by step. Players roll at once, so a step's rolls need not be neighbours."""
    rolls = Roll.objects.filter(pk__in=page.ids).defer("odds").order_by("-pk")
    rolls = rolls.annotate(
        player=ROLLER, for_warband=F("warband__name"), voided_by=F("entry__void__by")
    )
    ids = {id_of(campaign_id, roll.step) for roll in rolls if roll.step}
    steps = Step.with_void.select_related("warband", "fighter", "side__battle")
    shown = ("title", "void", "opened", "warband__name", "fighter__name", "side__battle__title")
    found = {step.pk: step for step in steps.filter(pk__in=ids).only(*shown)}
    stories: dict[Step | Roll, Story] = {}
    for roll in rolls:
        step = found[id_of(campaign_id, roll.step)] if roll.step else None
        earlier = bool(step and page.older and key_of(step.opened_id) < page.older)
        stories.setdefault(step or roll, Story(step, [], earlier)).rolls.insert(0, roll)
    return list(stories.values())
