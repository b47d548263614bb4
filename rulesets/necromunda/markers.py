"""What is marked during a game, and the Bottle test."""

from rulesets.core.tabletop import Marker, RoutTest

MARKERS = (
    Marker("pinned", "Pinned"),
    Marker("broken", "Broken"),
    Marker("wounds", "Wounds left", "loss", stat="w"),
    Marker("flesh_wounds", "Flesh wounds", "count", modifiers={"ws": -1, "bs": -1}),
    Marker("ammo", "no ammo", "ammo"),
)
BOTTLE_TEST = RoutTest(
    "Bottle test", "ld", lost={"state": ("down", "out")}, lost_word="down", on_failing="bottle out"
)
