"""Voiding entries by appending their inverses.

What goes along with an entry is decided by subjects. `12` is that row's existence, `12.*` the whole
of a fighter, item, step or the like, and `12.name` one field of anything else. An entry goes along
when it writes or relies on a subject that a voided entry wrote. Purses are no subject: their
changes commute, and stand in the way only by going below zero.
"""

from collections import Counter
from collections.abc import Collection, Iterator

from campaign.journal.errors import Refused
from campaign.journal.format import Body, Change, fields_of
from campaign.journal.reading import batches, within
from campaign.journal.writer import Draft, Journal
from campaign.models import Entry, Void, Warband, id_of, key_of

WHOLE = {"fighter", "item", "territory", "line", "step", "deal"}
FINAL = {
    "campaign": "The campaign's own entries cannot be voided. Change its settings instead.",
    "member": "Changes of membership cannot be voided. Use the members page instead.",
    "rewind": "A rewind cannot be voided. Enter the same things again instead.",
}


def rewind(
    journal: Journal,
    entry: Draft,
    targets: Collection[int],
    *,
    reroll: Collection[int] | None,
) -> list[Entry]:
    """Void the entries with these numbers and all that depends on them, and return those.

    A voided roll keeps its dice for the same question, unless its step's key is in `reroll`. With
    None, every one is rolled afresh.
    """
    journal.flush()
    doomed = list(_closure(journal.campaign.pk, set(targets)))
    if not doomed:
        raise Refused("That has already been voided.")
    purses: Counter[int] = Counter()
    for change in (
        change for each in reversed(doomed) for change in reversed(each.data.get("changes", ()))
    ):
        if change[0] == "add":
            purses[change[2]] -= change[3]
        else:
            entry.change(_inverse(change))
    for key, amount in purses.items():
        _refund(journal, entry, key, amount, doomed)
    rolls = {each.number: each.data["roll"].get("step") for each in doomed if "roll" in each.data}
    entry.extra["voids"] = [each.number for each in doomed]
    entry.extra["kept"] = [
        n for n, step in rolls.items() if step and reroll is not None and step not in reroll
    ]
    return doomed


def _standing(campaign_id: int, after: int) -> Iterator[Entry]:
    void = set(Void.objects.filter(within(campaign_id, after)).values_list("pk", flat=True))
    return (
        entry for batch in batches(campaign_id, after) for entry in batch if entry.pk not in void
    )


def _closure(campaign_id: int, targets: set[int]) -> Iterator[Entry]:
    tainted: set[str] = set()
    for entry in _standing(campaign_id, min(targets) - 1) if targets else ():
        if entry.action in FINAL:
            if entry.number in targets:
                raise Refused(FINAL[entry.action])
            continue
        writes, reads = _subjects(entry.data)
        if entry.number in targets or not tainted.isdisjoint(writes | reads):
            tainted |= writes
            yield entry


def _subjects(body: Body) -> tuple[set[str], set[str]]:
    writes, reads = set(body.get("touches", ())), set(body.get("relies", ()))
    for operation, kind, key, data in body.get("changes", ()):
        if operation == "add":
            reads.add(str(key))
            continue
        if operation == "create":
            writes |= {str(key), f"{key}.*"}
        else:
            reads.add(str(key))
            writes |= {f"{key}.*"} if kind in WHOLE else {f"{key}.{name}" for name in data}
        for name, value in data.items():
            if fields_of(kind)[name].related_model not in (None, Entry):
                reads.add(str(value if operation == "create" else value[1]))
    return writes, reads


def _inverse(change: Change) -> Change:
    operation, kind, key, data = change
    if operation == "create":
        return ["set", kind, key, {"void": [False, True]}]
    return ["set", kind, key, {name: [after, before] for name, (before, after) in data.items()}]


def _refund(journal: Journal, entry: Draft, key: int, amount: int, doomed: list[Entry]) -> None:
    warband = Warband.with_void.get(pk=id_of(journal.campaign.pk, key))
    if warband.credits + amount >= 0:
        if amount:
            entry.change(["add", "warband", key, amount])
        return
    going = {each.pk for each in doomed}
    spending = [
        f"{key_of(later.pk)} ({later})"
        for later in _standing(journal.campaign.pk, doomed[0].number)
        if later.pk not in going and later.action not in FINAL
        for change in later.data.get("changes", ())
        if change[:3] == ["add", "warband", key] and change[3] < 0
    ]
    raise Refused(
        f"{warband} would have to give back {-amount} {journal.game.words.money}, and has only "
        f"{warband.credits}. In the way: entry {'; entry '.join(spending[-5:])}. "
        "Void that spending first, or adjust the purse."
    )
