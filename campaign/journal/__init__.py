"""The journal, through which every change to a campaign is written. See docs/architecture.md."""

from campaign.journal.entry_draft import EntryDraft
from campaign.journal.writer import Actor, Journal, writing

__all__ = ["Actor", "EntryDraft", "Journal", "writing"]
