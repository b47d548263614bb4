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
from campaign.services.rolls import WITHOUT_A_STEP
from recovery.forms.history import PageForm
from recovery.history.filters import Filters

MOST_LISTED = 200
RECENT = 50
"""Fighters and battles can run to thousands. An older one's own page links to its rolls."""


class FilterForm(PageForm):
    def __init__(self, query: QueryDict, campaign: Campaign, *, shown: bool = False) -> None:
        """Build the filters. Their choices are loaded only if the form is to be `shown`."""
        super().__init__(query, label_suffix="")
        self.campaign, self.shown = campaign, shown
        steps = {name: name.replace("_", " ").capitalize() for name in campaign.game.rules}
        self.fields |= self._row_fields() | {
            "step": pick_field("Step", steps | WITHOUT_A_STEP, none="Any"),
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
        words, warband = self.campaign.game.words, self._chosen_id("warband")
        own = Q(warband=warband) if warband else Q()
        fought = Q(pk__in=Side.objects.filter(own).values("battle")) if warband else Q()
        members, warbands = Member.with_void.all(), Warband.with_void.all()
        fighters = self._rows_to_list(
            "fighter", Fighter.with_void.all(), own, MOST_LISTED if own else RECENT
        )
        battles = self._rows_to_list("battle", Battle.with_void.all(), fought, RECENT)
        owners = warbands.filter(pk__in={fighter.warband_id for fighter in fighters})
        names = dict(owners.values_list("pk", "name")) if fighters else {}
        listed = {
            "player": (
                "Rolled by",
                _by_name(self._rows_to_list("player", members, Q(moved_to=None), MOST_LISTED)),
            ),
            "warband": (
                words.warband,
                _by_name(self._rows_to_list("warband", warbands, Q(), MOST_LISTED)),
            ),
            "fighter": (
                words.fighter,
                _by_name(fighters, lambda fighter: f"{fighter} ({names[fighter.warband_id]})"),
            ),
            "battle": (
                words.battle,
                _number_duplicates(
                    {battle.pk: f"{battle}, {battle.date:%d %b %Y}" for battle in battles}
                ),
            ),
        }
        self.shortened = len(battles) >= RECENT or (not warband and len(fighters) >= RECENT)
        return {
            name: pick_field(label.capitalize(), choices, none="Any")
            for name, (label, choices) in listed.items()
        }

    def _rows_to_list(self, name: str, rows: QuerySet[Any], matching: Q, most: int) -> list[Any]:
        """Return the newest rows that match, and the chosen row however old it is."""
        if not (self.shown or self._chosen_id(name)):
            return []
        rows = rows.filter(within(self.campaign.pk))
        if not self.shown:
            return list(rows.filter(pk=self._chosen_id(name)))
        newest = rows.filter(matching, void=False).order_by("-pk").values("pk")[:most]
        listed = rows.filter(pk__in=newest).union(rows.filter(pk=self._chosen_id(name)), all=True)
        return sorted(set(listed), key=lambda row: -row.pk)

    def _chosen_id(self, name: str) -> int:
        return number_in(self.data, name) or 0


def _by_name(rows: Iterable[Any], label: Callable[[Any], str] = str) -> dict[int, str]:
    ordered = sorted(rows, key=lambda row: (row.name.casefold(), row.pk))
    return _number_duplicates({row.pk: label(row) for row in ordered})


def _number_duplicates(labels: dict[int, str]) -> dict[int, str]:
    """Number the labels that read the same, oldest first."""
    namesakes = defaultdict(list)
    for pk in sorted(labels):
        namesakes[labels[pk]].append(pk)
    return {
        pk: f"{label}, no. {same.index(pk) + 1}" if len(same := namesakes[label]) > 1 else label
        for pk, label in labels.items()
    }
