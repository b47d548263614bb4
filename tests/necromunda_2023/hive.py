"""A campaign of Necromunda (2023) that is played through pages, and fighters for it."""

from datetime import timedelta

from campaign.journal import Actor
from campaign.models import Battle, Challenge, Territory
from campaign.services.hiring import Recruit, hire
from campaign.services.members import join
from campaign.services.territories import add_territory, give_up_territory
from campaign.services.warbands import adjust_counter, found_warband
from league.rounds import start_round
from recovery.corrections.correcting import correct_line, correct_result
from rulesets.necromunda_2023 import RULESET
from tests.cast import UserFactory, again, client_for
from tests.club import PlayedThroughPages, condition

LOSS, WIN = "1 1 1 2", "1 1 1 1 1 2"
"""The dice of a gang with only its Settlement: the rewards, 10 of income, and no recruit."""


def one(name, type_, *items, has=(), xp=0, cost=None, tracks=None, **stats):
    """A fighter, whose characteristics are the type's with the conditions applied."""
    kit = [RULESET.armoury.as_listed(item) for item in items]
    return Recruit(name, type_, stats, xp, cost, kit, [*map(condition, has)], tracks or {})


def boss(name="Ash", type_="Road Captain", *items, has=("skill=Regroup",), **more):
    """A leader or a champion who has had the free skill."""
    return one(name, type_, *items, has=has, **more)


class Hive(PlayedThroughPages):
    game = RULESET

    def gang(self, *fighters, credits=100, lands=(), reputation=0, stash=()):
        """Found a gang with its Settlement and these territories."""
        warband = self.found(*fighters, gold=credits, stash=stash)
        actor = self.player_of(warband)
        for name in ("Settlement", *lands):
            add_territory(actor=actor, warband=warband, name=name)
        if more := reputation and reputation - self.reputation(warband.name):
            adjust_counter(
                actor=actor, warband=warband, counter="reputation", amount=more, reason="So"
            )
        return warband

    def foes(self, *more, **options):
        return self.gang(boss("Vex", "Gang Queen"), one("Nib", "Sister"), *more, **options)

    def third_gang(self, credits=100):
        actor = Actor(join(user=UserFactory(), invitation=self.campaign.invitation))
        self.third = found_warband(actor=actor, name="Moles", faction="Goliath", credits=credits)
        hire(
            actor=actor,
            warband=self.third,
            recruits=[boss("Korg", "Forge Tyrant")],
            pay=False,
            reason="So",
        )
        self.clients["third"] = client_for(actor)
        return self.third

    def client(self, warband=None):
        return (
            self.clients["third"]
            if warband and warband.name == "Moles"
            else super().client(warband)
        )

    def reputation(self, name="Rats"):
        return RULESET.counters["reputation"].held_by(self.value(name))

    def worth(self, name):
        return self.value(name).value

    def unfit(self, name):
        return RULESET.unfit(self.value(name))

    def knows(self, name):
        return [had.about for had in self.value(name).conditions if had.name == "skill"]

    def lands(self, name="Rats"):
        return sorted(land.name for land in self.value(name).territories)

    def land(self, name):
        return Territory.objects.filter(campaign=self.campaign_id, name=name).earliest("pk")

    def unclaimed(self, name):
        """Put a territory in the campaign that nobody holds."""
        land = add_territory(actor=self.rival, warband=self.theirs, name=name)
        give_up_territory(actor=self.rival, territory=land, to=None)
        return again(land)

    def next_round(self):
        number = self.campaign.round.number + 1 if self.campaign.round else 1
        start_round(
            actor=self.organiser,
            number=number,
            last_day=self.campaign.today + timedelta(6),
            pairs=[],
        )

    def challenge(self, stake=None, by=None, to=None, page="new_challenge", **more):
        by = by or self.ours
        to = to or (self.theirs if by == self.ours else self.ours)
        self.post(page, by, to, by=by, **({"stake": stake.pk} if stake else {}), **more)
        return Challenge.objects.filter(campaign=self.campaign_id).order_by("pk").last()

    def meet_for(self, challenge, **more):
        """Accept a challenge, open its battle, and have the rival join."""
        self.post("accept_challenge", challenge, by=challenge.rival)
        self.post("play_challenge", challenge, by=challenge.challenger, **more)
        self.latest = Battle.objects.filter(campaign=self.campaign_id).latest("pk")
        self.post("join_battle", self.side(challenge.rival), by=challenge.rival)

    def report_side(self, sets, warband=None):
        warband = warband or self.ours
        self.post("mark_side", self.side(warband), by=warband, set=sets)

    def between(self, script, step, warband=None, **more):
        return self.play(script, warband, step=step, between=True, **more)

    def due_between(self, warband=None):
        return [
            task.name
            for task in self.tasks(again(warband or self.ours))[1]
            if not task.done and not task.waits
        ]

    def correct(self, name, battle=None, **facts):
        fighter = self[name]
        side = (battle or self.latest).sides.get(warband=fighter.warband)
        correct_line(
            actor=self.organiser, side=side, fighter=fighter, facts=facts, reason="Misheard"
        )

    def correct_winner(self, *winners, battle=None):
        keys = [warband.key for warband in winners]
        correct_result(
            actor=self.organiser, battle=battle or self.latest, winners=keys, reason="Misheard"
        )

    def capture(self, name="Tam"):
        """Lose a battle in which one of ours is taken, with both sides finished."""
        self.fight(**{name: "state=out"})
        self.ends(f"5 5 1 {LOSS}")
        self.ends(WIN, self.theirs)
