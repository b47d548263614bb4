"""The news of a week or a round, as text for the group's chat."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils.dateformat import format as in_words

from campaign.journal.reading import entries_of
from campaign.models import Battle, Campaign, Warband, id_of
from campaign.queries.fates import Fate, fates_in
from campaign.services.status import describe
from league.periods import Period
from league.standings import Standing, standings, standings_after
from recovery.battles.listing import Listed, listed
from recovery.models import Step
from rulesets.core.fighters import Status


@dataclass(frozen=True)
class Digest:
    title: str
    news: dict[str, list[str]]
    """By heading, leaving out those with nothing under them."""
    table: list[Standing]
    text: str


def digest_of(period: Period) -> Digest:
    campaign = period.campaign
    battles = Battle.objects.filter(period.battles, campaign=campaign, called_off=False)
    # What a battle brought belongs with it, however late that was rolled.
    apart = Q(battle=None) | Q(action="ransom")
    fates = [
        each
        for each in fates_in(entries_of(campaign.pk).filter(apart | Q(battle__in=battles)))
        if (each.entry.battle_id and each.entry.action != "ransom") or period.holds(each.entry)
    ]
    played = reversed(listed(battles))
    news = {
        "Results": [_result(each) for each in played if len(each.sides) > 1 or each.doubt],
        "Deaths": [_named(each) for each in fates if each.is_death],
        "Captures": list(dict.fromkeys(_captures(battles, fates))),
        "Ransoms and releases": list(dict.fromkeys(_ends_of_captivity(campaign, fates))),
    }
    news = {heading: lines for heading, lines in news.items() if lines}
    title = f"{campaign}: {period}"
    if period.is_over and not campaign.game.allies:
        disbandings = entries_of(campaign.pk).filter(action="disband", void=None)
        gone = {each.data.warband for each in disbandings if period.ended_after(each)}
        table = standings_after(campaign, period.sides_so_far, period.rounds_so_far, gone)
    else:
        table = standings(campaign)
    said = ["\n- ".join([heading, *lines]) for heading, lines in news.items()]
    nothing = f"No {campaign.game.words.battle} was played."
    text = "\n\n".join([title, *(said or [nothing]), table_as_text(campaign, table)])
    return Digest(title, news, table, text.strip())


def table_as_text(campaign: Campaign, table: list[Standing]) -> str:
    if not table:
        return ""
    if campaign.game.allies:
        heading = f"How each {campaign.game.words.warband} stands today"
        return "\n- ".join([heading, *map(_state, table)])
    return "\n".join(["The table", *(_record(campaign, each) for each in table)])


def _record(campaign: Campaign, each: Standing) -> str:
    byes = f", {each.bye_points} from byes" * bool(each.bye_points)
    average = f", {float(each.average):.2f} a game" * (campaign.ranked_by == Campaign.Order.AVERAGE)
    rating = f", rating {each.rating}" * bool(each.rating)
    return (
        f"{each.place}. {each.warband}: {each.points} point{pluralize(each.points)}{average} "
        f"(won {each.won}, drew {each.drawn}, lost {each.lost}{byes}){rating}"
        + f"; {each.caveat}"
        * bool(each.caveat)
    )


def _state(each: Standing) -> str:
    counts = (f"{n} {state}" for state, n in {**each.states, "dead": each.dead}.items() if n)
    return f"{each.warband}: {', '.join(counts) or 'nobody yet'}"


def _result(each: Listed) -> str:
    about = ", ".join(filter(None, [each.battle.scenario, in_words(each.battle.date, "j M")]))
    return f"{each.battle}: {each.result or 'no result yet'} ({about})"


def _named(fate: Fate) -> str:
    return f"{fate.fighter} of {fate.fighter.warband}"


def _captures(battles: QuerySet[Battle], fates: list[Fate]) -> Iterator[str]:
    """One that a correction brought about is on its step, and may never have changed a status."""
    yield from (f"{_named(e)}, by {e.captor}" for e in fates if e.status == Status.CAPTURED)
    corrected = battles.filter(corrected=True)
    steps = Step.objects.filter(side__battle__in=corrected, outcome__status=Status.CAPTURED)
    for step in steps.select_related("fighter", "warband").order_by("pk"):
        captor = Warband.objects.get(pk=id_of(step.campaign_id, (step.outcome or {})["captor"]))
        yield f"{step.fighter} of {step.warband}, by {captor}"


def _ends_of_captivity(campaign: Campaign, fates: list[Fate]) -> Iterator[str]:
    for each in fates:
        if each.entry.action in ("ransom", "swap"):
            yield str(each.entry)
        elif each.was == Status.CAPTURED and each.status != Status.DEAD:
            yield f"{_named(each)} {describe(campaign.game, each.status)}"
