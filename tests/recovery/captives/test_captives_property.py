"""Whatever two players try, nothing appears or vanishes but by the rules."""

from collections import Counter
from random import Random

import pytest

from campaign.errors import Refused
from campaign.models import Fighter, Item
from campaign.queries.roster_rows import Rosters
from campaign.services import equipment, rulings
from campaign.services.warbands import adjust_credits
from recovery.battles import opening, reports
from recovery.captives import captors, deals, offers
from recovery.models import Deal, Offer
from tests.cast import again
from tests.moves import capture, on_offer, state


class Table:
    """Each move may be refused. `credits` and `items` are what there should be in all."""

    def __init__(self, group, seed):
        self.group, self.random = group, Random(seed)
        self.credits, self.items = 1000, 8

    def pick(self, rows):
        if not (rows := list(rows.order_by("pk"))):
            raise Refused("There is none.")
        return self.random.choice(rows)

    def captive(self):
        captive = self.pick(Fighter.objects.filter(status="captured"))
        return {"actor": self.group.player_of(captive.captor), "captive": captive}

    def recent_offer(self):
        return self.pick(
            Offer.objects.filter(pk__in=Offer.objects.order_by("-pk")[:2].values("pk"))
        )

    def capture(self):
        fighter = self.pick(Fighter.objects.filter(status="active"))
        ours = fighter.warband == self.group.ours
        capture(self.group, fighter.name, by=self.group.theirs if ours else self.group.ours)

    def offer(self):
        first = self.captive()["captive"]
        others = Fighter.objects.filter(captor=first.captor).exclude(pk=first.pk).order_by("pk")
        sender = self.random.choice([first.captor, first.warband])
        offers.make_offer(
            actor=self.group.player_of(sender),
            sender=sender,
            captives=[first, *(other for other in others if self.random.random() < 0.3)],
            credits=self.random.randint(0, 300),
            with_equipment=self.random.random() < 0.6,
        )

    def accept(self):
        offer = self.recent_offer()
        offers.accept_offer(actor=self.group.player_of(offer.recipient), offer=offer)

    def decline(self):
        offer = self.recent_offer()
        offers.decline_offer(actor=self.group.player_of(offer.recipient), offer=offer)

    def withdraw(self):
        offer = self.recent_offer()
        offers.withdraw_offer(actor=self.group.player_of(offer.sender), offer=offer)

    def sell(self):
        captor, face = self.captive()["captive"].captor, self.random.randint(1, 6)
        if not on_offer(self.group, captor):
            raise Refused("Nobody is for sale.")
        self.group.answer(captor, face, rule="sale")
        self.credits += 5 * face

    def loot(self):
        held = self.captive()
        captors.loot(**held, items=[self.pick(held["captive"].items.filter(gone="")).key])

    def kill(self):
        captive = self.captive()["captive"]
        if f"{captive}: Kill" not in on_offer(self.group, captive.captor):
            raise Refused("They cannot be killed yet.")
        self.group.answer(captive.captor, name=captive.name, rule="kill")

    def release(self):
        captors.release(**self.captive())

    def die(self):
        captive = self.captive()["captive"]
        carried = captive.items.filter(gone="").count()
        rulings.set_status(
            actor=self.group.organiser, fighter=captive, status="dead", reason="Fever"
        )
        self.items -= carried * (self.group.campaign.ruleset == "necromunda")

    def revive(self):
        fighter = self.pick(Fighter.objects.filter(status__in=["dead", "sold"]))
        rulings.set_status(
            actor=self.group.organiser, fighter=fighter, status="active", reason="Twin"
        )

    def spend(self):
        warband, amount = (
            self.random.choice([self.group.ours, self.group.theirs]),
            self.random.randint(-250, 250),
        )
        adjust_credits(
            actor=self.group.player_of(warband), warband=warband, amount=amount, reason="Trade"
        )
        self.credits += amount

    def rearm(self):
        item = self.pick(Item.objects.all())
        to = self.pick(item.warband.fighters.all())
        equipment.move(actor=self.group.player_of(item.warband), item=item, to=to)

    def settle(self):
        deal, group = self.pick(Deal.objects.filter(ended=False)), self.group
        if not deal.battle:
            battle = opening.open_battle(actor=group.owner, warbands=[group.ours, group.theirs])
            reports.record_result(actor=group.owner, battle=battle, winners=[])
        ending = deals.outcome(
            credits_to=self.random.choice(["captor", "owner"]),
            fates={key: self.random.choice(list(deals.FATES)) for key in deal.captives},
        )
        deals.propose_ending(actor=group.organiser, deal=deal, ending=ending)

    def check(self):
        warbands = [again(self.group.ours), again(self.group.theirs)]
        aside = sum(deal.credits for deal in Deal.objects.filter(ended=False))
        assert min(warband.credits for warband in warbands) >= 0
        assert sum(warband.credits for warband in warbands) + aside == self.credits
        rosters = Rosters(self.group.campaign, warbands)
        places, items = Counter(), []
        for warband in warbands:
            own = rosters.warband(warband)
            here = [*own.present, *map(rosters.fighter, rosters.captives_of(warband))]
            places.update(fighter.key for fighter in [*here, *(f for f in own.fighters if f.gone)])
            items += [*own.stash, *(item for fighter in here for item in fighter.items)]
        assert list(places.values()) == [1] * 8
        assert len(items) == len({item.key for item in items}) == self.items


SHARED = ["capture", "offer", "offer", "offer", "accept", "decline", "withdraw", "release"]
SHARED += ["capture", "accept", "die", "revive", "spend", "rearm"]
MOVES = {
    "necromunda": [*SHARED, "decline", "sell", "sell"],
    "grimdark": [*SHARED, "loot", "kill", "settle"],
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("system", MOVES)
def test_credits_and_items_are_conserved_and_everyone_is_in_one_place(new_group, system, seed):
    table, made = Table(new_group(system), seed), set()
    for move in table.random.choices(MOVES[system], k=200):
        before = state(table.group)
        try:
            getattr(table, move)()
        except Refused:
            assert state(table.group) == before
        else:
            made.add(move)
            table.check()
    assert made == set(MOVES[system])
