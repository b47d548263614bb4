"""The second step of an import: what was understood, as a form to mend and confirm."""

from collections.abc import Sequence
from copy import copy

from django import forms
from django.http import QueryDict

import rosters
from campaign.forms.factions import faction_field
from campaign.forms.fields import as_form_error, name_field, pick_field, sum_field
from campaign.forms.roster_row import RowForm, fill_row, list_field
from campaign.forms.warbands import kept_field
from campaign.models import Warband
from campaign.permissions import Rights
from campaign.services.roster_imports import Confirmed
from campaign.services.territories import income_of
from rosters import cells
from rosters.groups import as_rows
from rosters.matching import Matcher
from rosters.spelling import counter_label, key, one_line
from rosters.type_names import counterpart, has_factions_lists, type_within
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Item, Territory
from rulesets.core.limits import LONGEST_NAME, MOST_FIGHTERS
from rulesets.core.ruleset import Ruleset

MOST_UNSETTLED = 1_000
COUNTER = "counter-"


def fields_for(roster: rosters.Roster, game: Ruleset, into: Warband | None) -> QueryDict:
    """The form data that the preview would send back if the player changed nothing."""
    data, details = QueryDict(mutable=True), roster.warband
    stash = ", ".join(filter(None, [cells.of_items(roster.stash, game), roster.unclear_stash]))
    rows = list(as_rows(roster.fighters))
    data.update({"rows": str(len(rows)), "stash": stash, "name": details.name})
    data.setlist("warning", list(roster.warnings))
    labelled = {
        "faction": (game.words.faction, details.faction),
        "credits": (game.words.money, "" if details.credits is None else str(details.credits)),
        "territories": ("territories", cells.of_territories(details.territories)),
        **{
            COUNTER + name: (counter_label(game.counters[name]), str(held))
            for name, held in details.counters.items()
        },
    }
    if has_factions_lists(game):
        data["faction"] = labelled.pop("faction")[1]
    if into and into.fighters.exists():
        if given := "; ".join(f"{label}: {text}" for label, text in labelled.values() if text):
            warning = f"{into} is under way, so these were not filled in below. {given}."
            data.appendlist("warning", warning)
    else:
        data.update({name: text for name, (_, text) in labelled.items()})
        data["leader"] = _leader_in([fighter for fighter, _ in rows], details.leader, game)
    for place, (fighter, count) in enumerate(rows):
        fill_row(data, f"f{place}", fighter, count, game)
    return data


def _leader_in(rows: Sequence[rosters.ListedFighter], leader: str, game: Ruleset) -> str:
    """The row of the leader whom the file names, or else of the first whose type leads."""
    living = [(str(place), fighter) for place, fighter in enumerate(rows) if not fighter.dead]
    named = (place for place, fighter in living if fighter.name.casefold() == leader.casefold())
    by_type = (
        place for place, fighter in living if fighter.type and game.types[fighter.type].leads
    )
    return next(named, None) or next(by_type, "")


def _within_faction(sent: QueryDict, game: Ruleset) -> tuple[QueryDict, Ruleset]:
    """The form's data and the game, with only the types of the faction that is picked.

    A row with another faction's type gets this one's of the same name. If there is none, it keeps
    a type that the file names in full.
    """
    if not has_factions_lists(game):
        return sent, game
    data, narrowed, kept = sent.copy(), copy(game), set()
    picked = {name: game.types.get(str(sent[name])) for name in sent if name.endswith("-type")}
    own = (kind.faction for kind in picked.values() if kind and not kind.hired)
    if not (faction := sent.get("faction") or next(own, "")):
        return sent, game
    for name, kind in picked.items():
        written = sent.get(f"{name.removesuffix('type')}written", "")
        if not kind:
            is_kept = game.keeps_unknown_factions and sent[name] == written
            data[name] = written if is_kept else type_within(written, faction, game) or ""
        elif not kind.is_open_to(faction):
            in_full = kind.row_id if key(written) == key(kind.name) else ""
            data[name] = counterpart(kind, faction, game) or in_full
        kept.add(data[name])
    narrowed.types = {
        id_: kind for id_, kind in game.types.items() if kind.is_open_to(faction) or id_ in kept
    }
    return data, narrowed


class PreviewForm(forms.Form):
    def __init__(self, data: QueryDict, may: Rights, warband: Warband | None) -> None:
        self.campaign, self.game = may.campaign, may.campaign.game_with_own_types
        data, self._rows_game = _within_faction(data, self.game)
        super().__init__(data)
        self.warnings = data.getlist("warning")
        self.rows = self._rows(data, warband)
        words, money = self.game.words, self.game.words.money.capitalize()
        if warband is None:
            self.fields["name"] = name_field(f"The {words.warband}'s name")
        self.fields["faction"] = faction_field(self.game)
        if has_factions_lists(self.game):
            factions = {name: name for name in self.game.founding.factions}
            if self.game.keeps_unknown_factions and (given := one_line(data.get("faction", ""))):
                factions.setdefault(given[:LONGEST_NAME], given)
            self.fields["faction"] = pick_field(
                words.faction, factions, none="Choose", required=True
            )
            self.fields["faction"].error_messages["required"] = "The file does not say. Choose one."
        self.fields["credits"] = sum_field(
            f"{money} in hand",
            required=warband is None,
            help_text=f"Leave it empty to keep the {warband.credits} that {warband} has."
            if warband
            else "",
        )
        for name in self.fields.keys() & {"name", "credits"}:
            self.fields[name].error_messages["required"] = "The file does not say. Fill this in."
        for name, counter in self.game.counters.items():
            if counter.is_a_figure or data.get(COUNTER + name):
                self.fields[COUNTER + name] = sum_field(counter_label(counter), required=False)
        self.fields["leader"] = pick_field(
            "Led by",
            {place: row["name"].data or "No name" for place, row in enumerate(self.rows)},
            none="Whoever leads now" if warband and warband.leader_id else "Choose later",
        )
        if self.game.territories:
            self.fields["territories"] = list_field("Territories")
            self.fields["territories"].help_text = "Such as: Slag, Rat Farm (D6x10)"
        self.fields["stash"] = list_field("Stash")
        self.fields["pay"] = forms.BooleanField(
            label="Pay for all this from the purse", required=False
        )
        if warband is None and may.administer():
            self.fields["kept"] = kept_field()

    def _rows(self, data: QueryDict, warband: Warband | None) -> list[RowForm]:
        count, rows, room = data.get("rows", "")[:9], [], MOST_UNSETTLED
        present = warband.fighters.filter(status__in=ON_THE_BOOKS) if warband else ()
        names = {fighter.name.casefold() for fighter in present}
        matcher = Matcher(self.game.armoury)
        fittings = self.campaign.rules.in_play(self.game.fittings)
        for place in range(min(int(count), MOST_FIGHTERS) if count.isdecimal() else 0):
            row = RowForm(data, matcher, self._rows_game, f"f{place}", room)
            row.ask_about_sides(fittings)
            row.namesake = (row["name"].data or "").casefold() in names
            row.faction = data.get("faction", "")
            room -= len(row.unsettled)
            rows.append(row)
        return rows

    @property
    def size(self) -> int:
        """How many fighters were read, counting each man of a group."""
        return sum(row.men for row in self.rows)

    @property
    def size_included(self) -> int:
        return sum(row.men for row in self.included)

    @property
    def flagged(self) -> list[RowForm]:
        return [row for row in self.rows if row.needs_attention]

    @property
    def included(self) -> list[RowForm]:
        return [row for row in self.rows if row.included]

    @property
    def rating(self) -> int:
        """The warband's rating, from the rows as they stand."""
        fighters = tuple(row.worth for row in self.included if row.worth for _ in range(row.men))
        return self.game.rating(values.Warband(fighters=fighters), self.campaign.rules)

    @property
    def has_uncounted_rows(self) -> bool:
        return any(not row.worth for row in self.included)

    def clean_stash(self) -> list[Item]:
        with as_form_error():
            return cells.read_stash(self.cleaned_data["stash"], self.game)

    def clean_territories(self) -> list[Territory]:
        with as_form_error():
            lands = cells.territories(self.cleaned_data["territories"], self.game)
            for land in lands:
                income_of(self.campaign, land)
        return lands

    def clean_leader(self) -> int | None:
        """The leader's index among the rows that are imported."""
        place: int | None = self.cleaned_data["leader"]
        if place is None:
            return None
        if not self.rows[place].included:
            raise forms.ValidationError("That row is left out. Pick another leader.")
        return sum(row.men for row in self.rows[:place] if row.included)

    def clean(self) -> None:
        if self.errors or any(row.errors for row in self.rows):
            raise forms.ValidationError("Nothing has been saved yet. Correct what is marked below.")
        if not (self.cleaned_data["stash"] or self.included):
            raise forms.ValidationError("Every row is left out, so there is nothing to import.")

    @property
    def roster(self) -> Confirmed:
        given = {
            name: value for name, value in self.cleaned_data.items() if name not in ("name", "kept")
        }
        held = {name: given.pop(COUNTER + name, None) for name in self.game.counters}
        counters = {name: number for name, number in held.items() if number is not None}
        recruits = [recruit for row in self.included for recruit in row.each_of(row.recruit)]
        return Confirmed(recruits, counters=counters, **given)
