"""The sessions and ids that seeding leaves in a site's data folder, for the clients to use."""

from typing import TypedDict

FILE = "cast.json"


class Seat(TypedDict):
    """A gang, and the session of its player."""

    session: str
    warband: int
    key: int


class Table(TypedDict):
    """Two gangs that play each other. `battle` and `wizards` are paths, once it is reported."""

    campaign: int
    seats: list[Seat]
    onlookers: list[str]
    battle: str
    wizards: list[str]


class History(TypedDict):
    campaign: int
    session: str
    organiser: str
    voidable: list[int]
    """The ids of a roll in its second battle, and of one in its latest."""
    entries: int
    rolls: int
    rows: dict[str, int]
    filters: dict[str, str]
    """Query strings of the roll history, by a name that means the same on any site."""


class Outsized(TypedDict):
    """One member, who organises the long campaign and one that is as large as can be."""

    sessions: list[str]
    campaign: int
    wizard: str
    """The wizard of 200 fighters with 100 items each, whose advances roll as long as allowed."""
    ordinary: dict[str, list[str]]
    """Wizards of gangs with ordinary kit and tables, by how many fighters they have."""


class Cast(TypedDict, total=False):
    history: History
    veterans: Seat
    tables: list[Table]
    games: dict[str, list[Table]]
    outsized: Outsized
