"""The one door through which a campaign changes. See docs/architecture.md."""

from campaign.journal.entry_draft import EntryDraft
from campaign.journal.writer import Actor, Journal, writing

__all__ = ["Actor", "EntryDraft", "Journal", "writing"]
