"""A warband's page."""

from collections import defaultdict

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaign.models import Campaign, Gift, Side, Warband, key_of
from campaign.queries.cards import card_for, territories_with_reminders
from campaign.queries.casualties import today_for
from campaign.queries.compiled import CompiledRows
from campaign.queries.fates import with_last_battles
from campaign.queries.roster_rows import Rosters
from campaign.services import warbands
from campaign.services.gifts import why_blocked
from campaign.views.visit import visit_row
from recovery.history.careers import rivals_of
from rulesets.core.fighters import Status
from rulesets.core.situation import Situation

PLAYED = Side.objects.filter(state=Side.State.JOINED, battle__called_off=False)
_LATEST_SIDE = CompiledRows(Side, lambda ids: PLAYED.filter(warband__in=ids).order_by("-pk")[:1])
_OPEN_GIFTS = CompiledRows(
    Gift, lambda ids: Gift.objects.filter(Q(giver__in=ids) | Q(receiver__in=ids), ended=False)
)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, "owner")
    visit.acts_for(warband)
    game, rosters = visit.game, Rosters(visit.campaign, [warband])
    value = rosters.warband(warband)
    cards = [
        card_for(rosters, rosters.fighters[fighter.key], fighter) for fighter in value.fighters
    ]
    captives = rosters.captives_of(warband)
    latest = next(iter(_LATEST_SIDE([pk])), None)
    now = Situation(
        value,
        today=visit.campaign.day,
        mission=key_of(latest.battle_id) if latest else 0,
        captives=tuple(map(rosters.fighter, captives)),
    )
    plans = [
        plan for plan in game.between_battles(now, visit.campaign.rules) if visit.may.begin(plan)
    ]
    members = [card for card in cards if not card.fighter.gone]
    departed = defaultdict(list)
    for card in cards:
        if card.fighter.gone:
            departed[game.statuses[card.row.status].heading].append(card)
    gone = departed.pop("", [])
    return visit.render(
        "pages/warband.html",
        warband=warband,
        rating=game.rating(value),
        may_act=(may_act := visit.may.act_for(warband)),
        may_describe=visit.may.speak_for(warband),
        shop=may_act and reverse("buy", args=[pk]),
        gifts=may_act and _gifts(visit.campaign, warband),
        cards=members,
        rivals=rivals_of(visit.campaign, warband),
        fallen=with_last_battles(card.row for card in gone if card.row.status == Status.DEAD),
        gone=[card for card in gone if card.row.status != Status.DEAD],
        departed=departed.items(),
        captives=captives,
        stash=rosters.items(warband),
        territories=territories_with_reminders(rosters),
        pending=latest if latest and not latest.finished else None,
        vacancy=warbands.vacancy(rosters, warband),
        due=sum(not plan.optional for plan in plans),
        optional_steps=list(
            dict.fromkeys(plan.title for plan in plans if plan.optional and not plan.waits)
        ),
        panels=game.warband_panels(value, today_for(rosters.campaign, warband)),
    )


def _gifts(campaign: Campaign, warband: Warband) -> list[Gift]:
    """The warband's open gifts. One that is blocked is shown only to its giver, to withdraw."""
    found = _OPEN_GIFTS([warband.pk])
    return [row for row in found if row.giver_id == warband.pk or not why_blocked(campaign, row)]
