"""How long and how large anything that a player enters may be."""

LONGEST_NOTE = 5_000


LONGEST_NAME = 100


LARGEST_SUM = 1_000_000
