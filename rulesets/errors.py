class RuleError(ValueError):
    """Input that the rules cannot use. The message is written for a player."""
