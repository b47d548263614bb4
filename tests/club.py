"""A campaign whose rosters are set up by the services, and then played through pages."""

import re

from django.urls import reverse

from campaign.journal import Actor
from campaign.models import Battle, Item
from campaign.services.bargains import open_bargains_of
from campaign.services.campaigns import create_campaign
from campaign.services.hiring import hire
from campaign.services.members import join
from campaign.services.warbands import found_warband
from rulesets.core.fighters import Condition
from rulesets.core.questions import Roll
from tests.cast import Group, UserFactory, again, client_for
from tests.forms import mark_url, says, tap

OUT, NAMES = "state=out", ("Rats", "Crows")


def condition(text):
    """A condition from its name, or from a text such as "skill=Haggle"."""
    name, _, about = text.partition("=")
    return Condition(name, about=about)


def script_of(text):
    """Digits are faces and other words are picks: "3 4 ws". A pick that is a number is "=3"."""
    words = text.split()
    return [int(word) if word.isdigit() else word.removeprefix("=") for word in words]


def ids_picked(choice, word):
    """The ids that a word picks. It has ids or labels, with + between them and _ for a space."""
    known = {option.label.replace(" ", "_"): option.id for option in choice.options}
    return [known.get(part, part) for part in word.split("+")]


class PlayedThroughPages(Group):
    """The first warband to be founded is `ours`, and the second is `theirs`."""

    game = None
    """The ruleset, which a game's own club sets."""

    def __init__(self):
        organiser, *players = UserFactory.create_batch(3)
        founder = create_campaign(user=organiser, name="The Ruins", ruleset=self.game.id)
        self.campaign_id, self.organiser = founder.campaign_id, Actor(founder)
        invitation = founder.campaign.invitation
        self.owner, self.rival = (Actor(join(user=user, invitation=invitation)) for user in players)
        self.ours = self.theirs = self.asked = None
        self.clients, self.thrown = {}, []

    def found(self, *fighters, gold=100, stash=()):
        """Found a warband of the first fighter's kind. A list among the fighters is a group."""
        men = [man for unit in fighters for man in (unit if isinstance(unit, list) else [unit])]
        actor, name = (self.rival, "Crows") if self.ours else (self.owner, "Rats")
        faction = self.game.types[men[0].type].faction
        warband = found_warband(actor=actor, name=name, faction=faction, credits=gold)
        stash = [self.game.armoury.as_listed(item) for item in stash]
        hire(actor=actor, warband=warband, recruits=men, stash=stash, pay=False, reason="A test")
        setattr(self, "theirs" if self.ours else "ours", warband)
        return warband

    # Reading

    def profile(self, name):
        return " ".join(map(str, self.stats(name).values()))

    def kit(self, name):
        """The names of what a fighter carries, or of what is in a warband's stash."""
        value = self.value(name)
        return sorted(item.name for item in (value.stash if name in NAMES else value.items))

    def knows(self, name):
        conditions = self.value(name).conditions
        return [had.about for had in conditions if had.name in ("skill", "spell")]

    def experience(self, *names):
        return [self[name].experience for name in names]

    def counters(self, name="Rats"):
        return dict(self[name].counters)

    def dice_thrown(self, about=""):
        """How many dice have been thrown, in all or for the questions with these keys."""
        return sum(count for key, count in self.thrown if not about or key in about.split())

    def item(self, holder, name):
        held = {"warband": self[holder], "fighter": None}
        held = held if holder in NAMES else {"fighter": self[holder]}
        return Item.objects.filter(name=name, gone="", **held).earliest("pk")

    # Pages

    def client(self, warband=None):
        actor = self.rival if warband and warband == self.theirs else self.owner
        if actor.member.pk not in self.clients:
            self.clients[actor.member.pk] = client_for(actor)
        return self.clients[actor.member.pk]

    def post(self, page, *rows, by=None, refused=None, **data):
        """Send a form. It must be accepted, or else be `refused` in those words."""
        url = reverse(page, args=[row.pk for row in rows])
        return self._send(by, url, data, refused)

    def _send(self, by, url, data, refused=None):
        response = tap(self.client(by), url, data)
        context = response.context or {}
        errors = str(context["refusal"] or "") if "refusal" in context else ""
        if not errors and response.status_code >= 400:
            errors = str(context["form"].errors)
        assert refused in errors if refused else not errors, errors
        return response

    def hire(self, type_, **more):
        self.post("hire", self.ours, hire=f"{self.game.types[type_].price}:{type_}", **more)

    def buy(self, name, ware, price, page="buy", **more):
        self.post(page, self.ours, buy=f"{price}:{ware}", fighter=self[name].pk, **more)

    def sell(self, holder, name):
        """Sell an item at the price that its page proposes."""
        item = self.item(holder, name)
        price = self.client().get(reverse("sell", args=[item.pk])).context["form"].initial["price"]
        self.post("sell", item, price=price)
        return price

    def move(self, holder, name, to=None, **more):
        self.post("item", self.item(holder, name), to=self[to].pk if to else "", **more)

    def bargains(self):
        found = open_bargains_of(again(self.ours))
        return [(offer.bargain.name, offer.bargain.price) for offer in found]

    def take_bargain(self):
        self.post("buy", self.ours, offer=open_bargains_of(again(self.ours))[0].id)

    def meet(self, scenario="", *, briefed=False):
        """Open a battle, which both players join."""
        data = {"warbands": [self.ours.pk, self.theirs.pk], "scenario": scenario, "warned": ""}
        self.post("new_battle", self.campaign, **data, **({"briefed": ""} if briefed else {}))
        self.latest = Battle.objects.filter(campaign=self.campaign_id).latest("pk")
        self.post("join_battle", self.side(self.theirs), by=self.theirs)

    def report(self, *, won=False, **lines):
        """Say who won, and tap each fighter's line: `Tam="state=out"`, with ; between taps."""
        self.post("result", self.latest, winners=(self.ours if won else self.theirs).key)
        for word, taps in lines.items():
            name = word.replace("_", " ")
            for sets in taps.split(";"):
                self._send(self[name].warband, mark_url(self, name), {"set": sets})

    def fight(self, scenario="", **report):
        self.meet(scenario)
        self.report(**report)

    def offered(self, warband=None):
        """The steps that the wizard offers to a side that has finished."""
        warband = warband or self.ours
        page = self.client(warband).get(self.side(warband).get_absolute_url())
        return [offer.task.name for offer in page.context["offers"]]

    def play(self, script="", warband=None, *, step="", between=False, refused=None):
        """Answer the wizard from a `script_of`, and keep what it asks next in `asked`.

        `step` is part of the name of an optional step to begin with.
        """
        warband, left = warband or self.ours, script_of(script)
        place = reverse("between_battles", args=[warband.pk])
        url = place if between else self.side(warband).get_absolute_url()
        page = self.client(warband).get(url)
        if step:
            tasks = [offer.task for offer in page.context["offers"]]
            tasks += page.context["optional_tasks"] + page.context["due_tasks"]
            slots = [task.slot for task in tasks if step in task.name]
            assert slots, f"{step} is not among {[task.name for task in tasks]}"
            page = self.client(warband).get(url, {"step": slots[0]})
        while (ask := page.context["ask"]) and (left or not ask["question"]):
            form = page.text.partition('<form id="ask-')[2].partition("</form>")[0]
            data = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
            data |= self._answer_to(ask["question"], left)
            page = self._send(warband, url, data, None if left else refused)
        assert not left, f"Nothing asks for {left}"
        self.asked = ask and ask["question"]
        return says(page)

    def _answer_to(self, question, left):
        if not isinstance(question, Roll):
            return {"pick": ids_picked(question, str(left.pop(0)))} if question else {}
        faces, left[: len(question.sides)] = left[: len(question.sides)], []
        self.thrown.append((question.key, len(faces)))
        return {"face": faces}

    def ends(self, script="", warband=None, **more):
        """Play a script that must leave nothing to ask."""
        page = self.play(script, warband, **more)
        assert not self.asked, f"Still asks: {self.asked.purpose}"
        return page

    def choices(self):
        return [option.label for option in self.asked.open]
