"""The journal entry in which the app brings a side into line with its battle."""

from contextlib import AbstractContextManager

from campaign.journal import EntryDraft, Journal
from campaign.models import Fighter, Side


def difference_entry(
    journal: Journal, side: Side, fighter: Fighter | None, text: str = ""
) -> AbstractContextManager[EntryDraft]:
    return journal.entry(
        "difference",
        text,
        warband=side.warband,
        fighter=fighter,
        battle=side.battle,
        automatic=True,
    )
