"""The record of what the clients did and saw, against which the audit checks the database."""

from dataclasses import dataclass, field


@dataclass
class Ledger:
    shown: list[tuple[int, list[int]]] = field(default_factory=list)
    """The entry and faces of each roll in each answer."""
    rolled: list[tuple[str, str, int]] = field(default_factory=list)
    """The wizard, slot and position of each question that a client rolled for."""
    battles: list[str] = field(default_factory=list)
    ransoms: list[tuple[int, int, int]] = field(default_factory=list)
    """The gang that paid, the gang that was paid, and the price."""
