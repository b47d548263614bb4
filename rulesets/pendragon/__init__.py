"""Pendragon followers, house rules."""

from collections.abc import Iterable, Sequence
from typing import Any

from rulesets.core.fighters import Fighter, Warband
from rulesets.core.parts import Event, Field, Words, by_name
from rulesets.core.ruleset import Ruleset
from rulesets.core.situation import Plan, Situation
from rulesets.house.table_data import HouseRules
from rulesets.pendragon import convalescence, first_aid, knights, service
from rulesets.pendragon.knights import DUTY, LEVELS, SEASON, level
from rulesets.simulate import pendragon
from rulesets.simulate.case import Case

SEASONS = ("Spring", "Summer", "Autumn", "Winter")


class Pendragon(Ruleset):
    id = "pendragon"
    name = "Pendragon followers (house rules)"
    words = Words("unit", "knight", "librum", faction="Lord", unhurt="unhurt")
    stats = knights.STATS
    types = knights.TYPES
    conditions = knights.CONDITIONS
    live_report = True
    calendar = {"days": 1, "weeks": knights.WEEK, "months": knights.MONTH, "seasons": SEASON}
    settings = by_name(
        [Field("year", "First year of the campaign", "count", 485, most=9999, up_front=True)]
    )
    traits = by_name(
        [
            Field("notable_healer", "Notable healer", "flag"),
            Field("passion", "Passion, if a notable healer", "count", most=40),
        ]
    )
    report_fields = by_name(
        [
            Field(
                "level",
                "Fate",
                "choice",
                choices={
                    "": "Unhurt",
                    "injured": "Injured",
                    "wounded": "Wounded",
                    "mortal": "Mortal",
                },
                up_front=True,
            )
        ]
    )
    rules = {
        "first_aid": first_aid.treat,
        "con": convalescence.con_roll,
        "chirurgery": convalescence.chirurgery_due,
        "mend": convalescence.mend,
        "death": convalescence.deathbed,
        "cure": convalescence.cure,
        "pause": convalescence.pause,
        "resume": convalescence.resume,
        "service": service.record,
    }

    def unfit(self, fighter: Fighter) -> str:
        return super().unfit(fighter) or ("Mortally wounded" if level(fighter) == "mortal" else "")

    def tags(self, fighter: Fighter) -> list[str]:
        tracks = fighter.tracks
        passion = f", passion {tracks['passion']}" if tracks.get("passion") else ""
        tags = {
            level(fighter).capitalize(): level(fighter) in LEVELS[1:3],
            "Dying": convalescence.dying(fighter),
            "Unconscious": tracks.get("unconscious"),
            "Lacks rest or a healer": "paused" in tracks,
            f"Notable healer{passion}": tracks.get("notable_healer"),
        }
        return [tag for tag, applies in tags.items() if applies]

    def reminders(self, fighter: Fighter, enemies: Sequence[Warband]) -> list[tuple[str, str]]:
        if level(fighter) == "healthy":
            return []
        return [
            (level(fighter).capitalize(), "If hurt again, takes the worse level and starts afresh.")
        ]

    def date(self, day: int, rules: HouseRules) -> str:
        seasons, days = divmod(day, SEASON)
        years, season = divmod(seasons, len(SEASONS))
        return f"{days + 1} {SEASONS[season]} {(rules['year'] or 0) + years}"

    def outlook(self, fighter: Fighter) -> list[Event]:
        return convalescence.outlook(fighter)

    def duty(self, fighter: Fighter) -> tuple[str, int | None]:
        duty = DUTY[level(fighter)]
        changes = (
            event["day"]
            for event in convalescence.coming(fighter)
            if event["rule"] != "mend" or DUTY[event["level"]] != duty
        )
        return duty, None if duty == DUTY["healthy"] else next(changes, None)

    def recovery(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        treatments = list(first_aid.plan(now))
        yield from treatments
        yield from convalescence.after_battle(now, treatments)

    def errands(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        yield from convalescence.due(now, rules)
        yield from convalescence.offers(now)
        yield from service.offers(now)

    def play(self, case: Case) -> dict[str, Any]:
        return pendragon.play(case)
