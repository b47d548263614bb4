"""The games, in plain Python: no database, no web, and randomness only in `dice.throw`."""

from rulesets.core.ruleset import Ruleset
from rulesets.grimdark import Grimdark
from rulesets.necromunda import Necromunda
from rulesets.pendragon import Pendragon

RULESETS: dict[str, Ruleset] = {game.id: game for game in (Necromunda(), Grimdark(), Pendragon())}
