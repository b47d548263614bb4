"""The filters of the roll history, as they stand in its URL."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from campaign.forms.fields import date_field, name_field, number_in, pick_field
from campaign.journal.reading import within
from campaign.models import Battle, Campaign, Fighter, Member, Side, Warband
from recovery.forms.history import PageForm
from recovery.history.filters import Filters

MOST_LISTED = 200
RECENT = 50
"""Fighters and battles can run to thousands. An older one's own page links to its rolls."""


class FilterForm(PageForm):
    def __init__(self, query: QueryDict, campaign: Campaign, *, shown: bool = False) -> None:
        """Only a form that is `shown` lists what there is to choose from."""
        super().__init__(query, label_suffix="")
        self.campaign, self.shown = campaign, shown
        steps = {name: name.replace("_", " ").capitalize() for name in campaign.game.rules}
        self.fields |= self._row_fields() | {
            "step": pick_field("Step", {**steps, "free": "Free roll"}, none="Any"),
            "result": name_field(
                "Result", required=False, widget=forms.TextInput({"list": "results"})
            ),
            "since": date_field("From", required=False),
            "until": date_field("To", required=False),
            "dice": pick_field("Dice", {"app": "The app’s", "table": "Table dice"}, none="Any"),
            "behalf": pick_field("Rolled for", {"yes": "Another player"}, none="Anyone"),
            "voided": pick_field("Voided", {"yes": "Only voided", "no": "Not voided"}, none="Any"),
        }
        for field in self.fields.values():
            field.error_messages["invalid_choice"] = "That is not in this campaign. Pick again."

    @property
    def filters(self) -> Filters:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        chosen.pop("before", None)
        flags = {"dice": "by_app", "behalf": "behalf", "voided": "voided"}
        for name in flags.keys() & chosen.keys():
            chosen[flags[name]] = chosen.pop(name) in ("app", "yes")
        return Filters(self.campaign.pk, self.campaign.zone, **chosen)

    @property
    def in_use(self) -> list[str]:
        """The filters that are set, in words."""
        return [
            f"{field.label}: {dict(getattr(field.field, 'choices', ())).get(value, value)}"
            for field in self.visible_fields()
            if self.cleaned_data.get(field.name) and (value := field.value())
        ]

    def result_names(self, on_page: Iterable[str]) -> list[str]:
        rules = self.campaign.rules
        tables = rules.all_tables
        return sorted({*on_page, *(row.result.name for table in tables for row in table.rows)})

    def _row_fields(self) -> dict[str, forms.Field]:
        words, warband = self.campaign.game.words, self._id("warband")
        own = Q(warband=warband) if warband else Q()
        fought = Q(pk__in=Side.objects.filter(own).values("battle")) if warband else Q()
        members, warbands = Member.with_void.all(), Warband.with_void.all()
        fighters = self._listed(
            "fighter", Fighter.with_void.all(), own, MOST_LISTED if own else RECENT
        )
        battles = self._listed("battle", Battle.with_void.all(), fought, RECENT)
        names = (
            dict(
                warbands.filter(pk__in={each.warband_id for each in fighters}).values_list(
                    "pk", "name"
                )
            )
            if fighters
            else {}
        )
        listed = {
            "player": (
                "Rolled by",
                _by_name(self._listed("player", members, Q(moved_to=None), MOST_LISTED)),
            ),
            "warband": (
                words.warband,
                _by_name(self._listed("warband", warbands, Q(), MOST_LISTED)),
            ),
            "fighter": (
                words.fighter,
                _by_name(fighters, lambda each: f"{each} ({names[each.warband_id]})"),
            ),
            "battle": (
                words.battle,
                _told_apart({each.pk: f"{each}, {each.date:%d %b %Y}" for each in battles}),
            ),
        }
        self.shortened = len(battles) >= RECENT or (not warband and len(fighters) >= RECENT)
        return {
            name: pick_field(label.capitalize(), choices, none="Any")
            for name, (label, choices) in listed.items()
        }

    def _listed(self, name: str, rows: QuerySet[Any], offered: Q, most: int) -> list[Any]:
        """The newest rows on offer, and the one that is chosen, however old that is."""
        if not (self.shown or self._id(name)):
            return []
        rows = rows.filter(within(self.campaign.pk))
        if not self.shown:
            return list(rows.filter(pk=self._id(name)))
        newest = rows.filter(offered, void=False).order_by("-pk").values("pk")[:most]
        listed = rows.filter(pk__in=newest).union(rows.filter(pk=self._id(name)), all=True)
        return sorted(set(listed), key=lambda row: -row.pk)

    def _id(self, name: str) -> int:
        return number_in(self.data, name) or 0


def _by_name(rows: Iterable[Any], label: Callable[[Any], str] = str) -> dict[int, str]:
    ordered = sorted(rows, key=lambda row: (row.name.casefold(), row.pk))
    return _told_apart({row.pk: label(row) for row in ordered})


def _told_apart(labels: dict[int, str]) -> dict[int, str]:
    """Those that read the same are numbered, oldest first."""
    namesakes = defaultdict(list)
    for pk in sorted(labels):
        namesakes[labels[pk]].append(pk)
    return {
        pk: f"{label}, no. {same.index(pk) + 1}" if len(same := namesakes[label]) > 1 else label
        for pk, label in labels.items()
    }
