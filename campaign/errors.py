class Refused(Exception):
    """An action that may not or cannot be done. The message is written for the player."""

    def __init__(self, message: str, link: str = "") -> None:
        super().__init__(message)
        self.link = link
        """The address of the page on which the obstacle can be dealt with."""


class PastLimit(Refused):
    """A refusal at one of the game's own limits, which a player may break with a reason."""


class Repeated(Exception):
    """A form that was already acted on. The message says what it did."""

    def __init__(self, message: str, entry_id: int = 0) -> None:
        super().__init__(message)
        self.entry_id = entry_id
        """The id of the first entry that the form wrote, or 0."""


class BrokenError(Exception):
    """An entry is not in the stored format, or does not follow from those before it."""


class OutsideJournalError(Exception):
    """The code has tried to write a game row in some other way than through the journal."""
