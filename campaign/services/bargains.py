"""What a warband was offered after its latest battle, and taking it up."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.models import Fighter, Item, Side, TakenBargain, Warband
from campaign.services.equipment import purchase
from campaign.services.hiring import hire_one, require_type
from campaign.services.rolls import audit, faces_for
from rulesets.core import fighters as values
from rulesets.core.armoury import Armoury
from rulesets.core.effects import Bargain
from rulesets.core.questions import Amount


@dataclass(frozen=True)
class Offered:
    bargain: Bargain
    side_id: int
    slot: str
    position: int

    @property
    def id(self) -> str:
        """It says what was offered, so that an old page cannot take something else."""
        bargain = self.bargain
        return f"{self.side_id}/{self.slot}/{self.position}/{bargain.price}/{bargain.row_id}"

    def price_roll(self, armoury: Armoury) -> Amount | None:
        """For one whose price is not known until it has been agreed to."""
        ware = armoury.get(self.bargain.row_id)
        if self.bargain.price is not None or not (ware and ware.price.dice):
            return None
        purpose = f"The price of {ware.name}"
        return Amount(key="price", purpose=purpose, dice=ware.price.dice, unit="credits")


def offered_to(warband: Warband) -> list[Offered]:
    """Where a correction has left a step with fewer, the last that are not taken go."""
    fought = warband.sides.filter(
        state=Side.State.JOINED, muster__isnull=False, battle__called_off=False
    )
    steps = warband.steps.filter(
        side__in=fought.order_by("-battle").values("pk")[:1], outcome__has_key="bargains"
    )
    rows = list(steps.order_by("pk").values_list("side", "slot", "outcome__bargains"))
    taken = list(TakenBargain.objects.filter(side=rows[0][0])) if rows else []
    found = []
    for side_id, slot, stored in rows:
        rules = warband.campaign.rules
        bargains = [
            (rules.type_index if bargain.recruit else rules.armoury).current(bargain)
            for bargain in msgspec.convert(stored, list[Bargain])
        ]
        gone = {each.position for each in taken if each.slot == slot}
        left = [Offered(b, side_id, slot, n) for n, b in enumerate(bargains) if n not in gone]
        found += left[: max(len(bargains) - len(gone), 0)]
    return found


def find_offer(warband: Warband, id_: str) -> Offered:
    for each in offered_to(warband):
        if each.id == id_:
            return each
    raise Refused("That is no longer on offer.")


def take_bargain(
    *,
    actor: Actor,
    warband: Warband,
    offer: str,
    fighter: Fighter | None = None,
    weapon: str = "",
    price: int | None = None,
    faces: Sequence[int] | None = None,
    reason: str = "",
) -> Item | Fighter:
    """`price` is for what the armoury gives none."""
    with writing(actor) as journal:
        warband, armoury = journal.own(warband), journal.campaign.rules.armoury
        offered = find_offer(warband, offer)
        if offered.bargain.recruit:
            return _enlist(journal, warband, offered, reason)
        item, listed = _item(armoury, offered.bargain, weapon, price)
        roll = None
        if question := offered.price_roll(armoury):
            if warband.credits < (most := question.dice.bounds[1]):
                raise Refused(f"Its price is not known yet, so you need {most} in hand to agree.")
            roll = audit(question, faces_for(journal, question, faces), by_app=faces is None)

        def on_record(entry: EntryDraft) -> None:
            _mark(entry, offered)
            if roll:
                # As a roll, it cannot be taken back once the price has been seen.
                entry.body.action, entry.body.roll, roll.changed = "roll", roll, [entry.body.text]

        paid = roll.value if roll else listed
        if paid is None:
            raise Refused(f"Give the price of {item.name}.")
        return purchase(journal, warband, item, fighter, paid, reason, bargain=on_record)


def _item(
    armoury: Armoury, bargain: Bargain, weapon: str, typed: int | None
) -> tuple[values.Item, int | None]:
    """With its price, if that is known."""
    ware = armoury.get(bargain.row_id)
    if ware and ware.price.of_a_weapon:
        if (picked := armoury.get(weapon)) not in armoury.guns(bargain.among):
            raise Refused("Pick one of those weapons.")
        return ware.item(picked), ware.item(picked).cost
    price = typed if bargain.price is None else bargain.price
    listed = ware and ware.price.text and ware.item()
    return listed or values.Item(0, bargain.name, price or 0, kept_id=bargain.kept_id), price


def _enlist(journal: Journal, warband: Warband, offered: Offered, reason: str) -> Fighter:
    kind = require_type(journal, "The recruit", offered.bargain.row_id)
    fighter = hire_one(journal, warband, kind, pay=False, reason=reason)
    with journal.entry(
        "buy", f"{fighter} joined for nothing, as offered", warband=warband
    ) as entry:
        _mark(entry, offered)
        entry.rely_on(fighter.key)
    return fighter


def _mark(entry: EntryDraft, offered: Offered) -> None:
    entry.create(TakenBargain, side=offered.side_id, slot=offered.slot, position=offered.position)
