"""The one door through which a campaign changes. See docs/architecture.md."""

from campaign.journal.errors import Refused, Repeated
from campaign.journal.writer import Actor, Draft, Journal, writing

__all__ = ["Actor", "Draft", "Journal", "Refused", "Repeated", "writing"]
