"""The games, in plain Python: no database, no web, and randomness only in `dice.throw`."""

from rulesets.grimdark import Grimdark
from rulesets.necromunda import Necromunda
from rulesets.pendragon import Pendragon
from rulesets.ruleset import Ruleset

RULESETS: dict[str, Ruleset] = {game.id: game for game in (Necromunda(), Grimdark(), Pendragon())}
