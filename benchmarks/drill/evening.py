"""Two players who fight battle after battle, and ransom their captives, by the site's own forms."""

import asyncio
from random import Random

from benchmarks.cast import Table
from benchmarks.drill.faults import Faults, UnluckyPlayer
from benchmarks.drill.ledger import Ledger
from benchmarks.page import PageError
from benchmarks.player import ROLL, ROLL_THE_REST, next_move

CAPTURED = [("face", "6"), ("face", "1")]
FEWEST_FIGHTERS = 5


class Pair:
    def __init__(self, table: Table, faults: Faults, ledger: Ledger, seed: str) -> None:
        self.table, self.faults, self.ledger, self.random = table, faults, ledger, Random(seed)
        self.players = [
            UnluckyPlayer(seat["session"], faults, ledger, f"{seed} {seat['key']}")
            for seat in table["seats"]
        ]

    async def play_on(self) -> None:
        while not self.faults.over:
            await self.battle()

    async def battle(self) -> None:
        """Play one battle, from the form that opens it to the last ransom."""
        (host, guest), seats = self.players, self.table["seats"]
        page = await host.open(f"/campaigns/{self.table['campaign']}/battles/new/")
        gangs = [("warbands", str(seat["warband"])) for seat in seats]
        page = await host.submit(page.form(":has([name=warbands])"), *gangs)
        if not page.forms("#result"):
            # A form that was sent again may lead elsewhere. The battle then waits on the home page.
            page = await host.open(max((await host.open("/")).links(r"/battles/\d+/")))
        self.ledger.battles.append(battle := page.path)
        winner = str(self.random.choice(seats)["key"])
        await host.submit(page.form("#result"), ("winners", winner))
        await guest.submit((await guest.open(battle)).form("[id^=join-]"))
        # The loser of this toss enters table dice that get a fighter captured.
        unlucky = self.random.choice(self.players)
        async with asyncio.TaskGroup() as group:
            for player in self.players:
                random = Random(self.random.random())
                group.create_task(self._recover(player, battle, random, capture=player is unlucky))
        for captor in (0, 1):
            await self._ransom(captor, 1 - captor)

    async def _recover(
        self, player: UnluckyPlayer, battle: str, random: Random, *, capture: bool
    ) -> None:
        page = await player.open(battle)
        wizard = page.tree.css(".dock a")[0].attrs["href"] or ""
        fighters = [
            form for form in page.forms(':has([value="state=out"])') if wizard in form.action
        ]
        # Nobody is hired, so a gang that has worn thin gives up only the captive.
        casualties = 3 if len(fighters) > FEWEST_FIGHTERS else int(capture)
        for form in random.sample(fighters, casualties):
            await player.submit(form, ("set", "state=out"))
        page = await player.open(wizard)
        while move := next_move(page, random):
            form, press = move
            asked = dict(form.fields)
            if press == [ROLL]:
                self.ledger.rolled.append((wizard, asked["slot"], int(asked["position"])))
                if capture:
                    press, capture = CAPTURED, False
                elif ROLL_THE_REST in form.buttons and random.random() < 0.1:
                    press = [ROLL_THE_REST]
            page = await player.submit(form, *press)
        if "has finished" not in page.tree.css("h1")[0].text():
            raise PageError(f"{wizard} asks nothing more, and has not finished")

    async def _ransom(self, captor: int, owner: int) -> None:
        """The captor asks, the owner offers less, and the captor takes that."""
        asker, payer = self.players[captor], self.players[owner]
        captor_gang, owner_gang = (self.table["seats"][seat]["warband"] for seat in (captor, owner))
        talks, price = f"/talks/{captor_gang}/{owner_gang}/", self.random.randint(5, 30)
        for form in (await asker.open(talks)).forms("#offer"):
            await asker.submit(form, ("credits", str(2 * price)))
            await payer.submit((await payer.open(talks)).form("#offer"), ("credits", str(price)))
            counter_offer = await asker.open(talks)
            await asker.submit(counter_offer.form(":has([value=accept])"), ("reply", "accept"))
            self.ledger.ransoms.append((owner_gang, captor_gang, price))
