class RuleError(ValueError):
    """Input that the rules cannot use. The message is written for a player."""


class RowError(RuleError):
    """A fault in one row of a table. Rows are counted from 1."""

    def __init__(self, message: str, number: int) -> None:
        super().__init__(message)
        self.number = number
