"""Writing: lock the campaign, check the actor, append entries."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.models import Exists, QuerySet
from django.utils import timezone

from campaign.journal import format as stored
from campaign.journal.apply import apply
from campaign.journal.errors import Refused, Repeated
from campaign.journal.limits import require_short
from campaign.journal.statements import insert, update
from campaign.models import (
    Battle,
    Campaign,
    Entry,
    Fighter,
    GameRow,
    Member,
    Notice,
    Roll,
    Void,
    Warband,
    id_of,
    key_of,
)
from campaign.prepared import prepared
from rulesets.core.errors import RuleError
from rulesets.core.limits import LARGEST_SUM, LONGEST_NOTE
from rulesets.core.ruleset import Ruleset

Row = TypeVar("Row", bound=GameRow)


@dataclass(frozen=True)
class Actor:
    """Who acts, and the token of the form that they sent."""

    member: Member
    token: str | None = None


@contextmanager
def writing(actor: Actor, *, even_if_archived: bool = False) -> Iterator["Journal"]:
    """One transaction. A refusal anywhere inside it leaves nothing changed."""
    with transaction.atomic():
        lock(actor.member.campaign_id)
        (member,) = _member_and_repeat(actor.member.pk, actor.token or "")
        if member.removed:
            raise Refused("You are no longer in this campaign.")
        if member.repeats:
            refuse_repeat(actor.token)
        if member.campaign.archived and not even_if_archived:
            raise Refused("This campaign is archived. An organiser can reopen it.")
        journal = Journal(member.campaign, member, actor.token)
        try:
            yield journal
        except RuleError as error:
            raise Refused(str(error)) from error
        journal.close()


@prepared
def _member_and_repeat(member_id: int, token: str) -> QuerySet[Any]:
    members = Member.objects.select_related("campaign__rules_version").filter(pk=member_id)
    return members.annotate(repeats=Exists(Entry.objects.filter(token=token)))


def lock(campaign_id: int) -> None:
    """An update holds the row until commit on either database, and wakes the live pages."""
    update(Campaign, campaign_id, {"pulse": 1}, add=True)


def refuse_repeat(token: str | None) -> None:
    for first in Entry.objects.filter(token=token) if token else ():
        raise Repeated(f"Already done: {first}.", first.pk)


class Journal:
    def __init__(self, campaign: Campaign, member: Member, token: str | None = None) -> None:
        self.campaign = campaign
        self.member = member
        self.token = token
        self.first_number = campaign.head + 1
        """Of the entries that this action will write."""
        self.entries: list[Entry] = []
        self.rolls: list[Roll] = []
        self._unsaved: list[Entry | Roll | Void] = []
        self._notices: dict[tuple[int, str, str], Member | None] = {}

    @property
    def game(self) -> Ruleset:
        return self.campaign.game

    def fresh(self, row: Row, *related: str) -> Row:
        """The row as it is now that the campaign is locked."""
        rows = type(row).objects.filter(pk=row.pk, campaign=self.campaign)
        for found in rows.select_related(*related) if related else rows:
            return found
        raise Refused("That is no longer part of this campaign.")

    def require_organiser(self) -> None:
        if not self.member.organiser:
            raise Refused("Only an organiser can do that.")

    def require_control(self, warband: Warband) -> None:
        if not warband.answers_to(self.member):
            raise Refused(f"Only the player of {warband}, or an organiser, can do that.")
        if warband.disbanded:
            raise Refused(f"{warband} has been disbanded.")

    def own(self, warband: Warband) -> Warband:
        """The warband as it is now, provided that the actor may change it."""
        warband = self.fresh(warband)
        self.require_control(warband)
        return warband

    @contextmanager
    def entry(
        self,
        action: str,
        text: str = "",
        *,
        warband: Warband | None = None,
        fighter: Fighter | None = None,
        battle: Battle | None = None,
        member: Member | None = None,
        reason: str = "",
        ruling: bool = False,
        automatic: bool = False,
    ) -> Iterator["Draft"]:
        """Append one entry. `warband` is the one for which the actor acts.

        A sentence about a member ends where their name goes, since names stay out of the journal.
        An `automatic` entry is the rules' doing, and so on nobody's behalf.
        """
        require_short("reason", reason, LONGEST_NOTE)
        draft = Draft(self, text, battle)
        about = {"warband": warband, "fighter": fighter, "member": member}
        draft.about.update({name: row.key for name, row in about.items() if row}, reason=reason)
        if ruling:
            draft.flags.append("ruling")
        if warband and not (automatic or warband.is_run_by(self.member)):
            draft.flags.append("behalf")
        yield draft
        if not (draft.changes or draft.extra):
            return
        if warband and "behalf" in draft.flags:
            link = (draft.battle or warband).get_absolute_url()
            self.notify(warband.owner_id, f"acted for {warband}", link, by=self.member)
        self._append(draft.body(action))

    def notify(
        self, member_id: int | None, text: str, link: str, *, by: Member | None = None
    ) -> None:
        """Tell a member, unless it is their own doing. With `by`, the text follows that name."""
        if member_id and member_id != self.member.pk:
            self._notices[member_id, text, link] = by

    def flush(self) -> None:
        """Save the entries so far, for a query that has to see them."""
        insert(self._unsaved)
        self._unsaved = []

    def close(self) -> None:
        self.flush()
        campaign = self.campaign
        if not self.entries:
            campaign.quiet_pulse = campaign.pulse
        marks = ("head", "head_hash", "last_key", "quiet_pulse")
        update(Campaign, campaign.pk, {name: getattr(campaign, name) for name in marks})
        for (member_id, text, link), by in self._notices.items():
            Notice.objects.get_or_create(member_id=member_id, text=text, link=link, by=by)

    def _append(self, body: stored.Body) -> None:
        campaign, text = self.campaign, stored.dump(body)
        campaign.head, campaign.head_hash = body["n"], stored.seal(campaign.head_hash, text)
        entry, roll, voids = stored.record_of(campaign.pk, body, text, campaign.head_hash)
        entry.token = None if self.entries else self.token
        self.entries.append(entry)
        self.rolls += [roll] if roll else []
        self._unsaved += [entry, *filter(None, [roll]), *voids]


class Draft:
    """An entry being written. Each change is applied at once, to the database and the given row."""

    def __init__(self, journal: Journal, text: str, battle: Battle | None) -> None:
        self.journal = journal
        self.text = text
        self.battle = battle
        self.number = journal.campaign.head + 1
        self.id = id_of(journal.campaign.pk, self.number)
        self.about: dict[str, Any] = {}
        self.flags: list[str] = []
        self.changes: list[stored.Change] = []
        self.touches: set[str] = set()
        self.relies: set[str] = set()
        self.extra: dict[str, Any] = {}

    def create(self, model: type[Row], **values: Any) -> Row:
        kind, campaign = stored.kind_of(model), self.journal.campaign
        fields = stored.fields_of(kind)
        encoded = {name: _checked(fields[name], value) for name, value in values.items()}
        given = {
            name: value
            for name, value in encoded.items()
            if not fields[name].has_default() or value != fields[name].get_default()
        }
        campaign.last_key += 1
        row: Row = self.change(["create", kind, campaign.last_key, given])
        _attach(
            row, {name: value for name, value in values.items() if isinstance(value, models.Model)}
        )
        self._touch_holder(row)
        return row

    def set(self, row: GameRow | Campaign, **values: Any) -> None:
        kind = stored.kind_of(type(row))
        fields = stored.fields_of(kind)
        pairs = {
            name: [
                stored.encode(fields[name], getattr(row, fields[name].attname)),
                _checked(fields[name], value),
            ]
            for name, value in values.items()
        }
        if changed := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
            self.change(["set", kind, row.key, changed])
            self._touch_holder(row)
            after = {name: pair[1] for name, pair in changed.items()}
            _attach(row, stored.columns(fields, self.journal.campaign.pk, after))
            _attach(
                row,
                {name: value for name, value in values.items() if isinstance(value, models.Model)},
            )
            self._touch_holder(row)

    def pay(self, warband: Warband, amount: int) -> None:
        """Add to a purse, or with a negative amount take from it."""
        money = self.journal.game.words.money
        if abs(amount) > LARGEST_SUM:
            raise Refused(f"No sum can be more than {LARGEST_SUM:,} {money}.")
        if warband.credits + amount < 0:
            raise Refused(f"{warband} has {warband.credits} {money}, and this takes {-amount}.")
        if amount:
            self.change(["add", "warband", warband.key, amount])
            warband.credits += amount

    def change(self, change: stored.Change) -> Any:
        self.changes.append(change)
        return apply(self.journal.campaign.pk, change)

    def rely_on(self, *keys: int | None) -> None:
        """Go along with any rewind of an earlier change to these fighters, items or steps."""
        self.relies.update(f"{key}.*" for key in keys if key)

    def body(self, action: str) -> dict[str, Any]:
        parts = {
            **self.about,
            "battle": self.battle and self.battle.key,
            "flags": self.flags,
            "changes": self.changes,
            "touches": sorted(self.touches),
            "relies": sorted(self.relies - self.touches),
            **self.extra,
        }
        return {
            "v": stored.VERSION,
            "n": self.number,
            "at": timezone.now().isoformat(),
            "actor": self.journal.member.key,
            "action": action,
            "text": self.text,
            **{name: value for name, value in parts.items() if value not in (None, "", [])},
        }

    def _touch_holder(self, row: GameRow | Campaign) -> None:
        """A change to a fighter's conditions, items or steps is a change to that fighter."""
        if stored.kind_of(type(row)) != "line" and (holder := getattr(row, "fighter_id", None)):
            self.touches.add(f"{key_of(holder)}.*")


def _checked(field: "models.Field[Any, Any]", value: Any) -> Any:
    if field.max_length:
        require_short(str(field.verbose_name), value, field.max_length)
    return stored.encode(field, value)


def _attach(row: models.Model, values: stored.Body) -> None:
    for name, value in values.items():
        setattr(row, name, value)
