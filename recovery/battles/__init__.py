"""A battle from its opening to its summary, and the calendar between battles."""
