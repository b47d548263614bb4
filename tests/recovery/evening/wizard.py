"""The wizard, as a browser uses it."""

import re

from django.urls import reverse

from tests.cast import client_for
from tests.forms import question_on, tap
from tests.page_text import text_of


class Wizard:
    """For a gang in the latest battle, or with `between` outside one."""

    def __init__(self, group, warband=None, *, between=False):
        warband = warband or group.ours
        self.group, self.client = group, client_for(group.player_of(warband))
        self.url = (
            reverse("between_battles", args=[warband.pk])
            if between
            else group.side(warband).get_absolute_url()
        )
        self.step = ""

    def at(self, rule, name=None, mark=""):
        self.step = f"{rule}:{self.group[name].key if name else ''}:{mark}"
        return self

    @property
    def page(self):
        return self.client.get(self.url, {"step": self.step})

    @property
    def text(self):
        return text_of(self.page)

    @property
    def question(self):
        ask = self.page.context["ask"]
        return ask["question"] if ask else None

    @property
    def options(self):
        return [option.label for option in self.question.open]

    def send(self, **data):
        response = tap(self.client, self.url, question_on(self.client, self.url, self.step) | data)
        assert response.status_code == 200, re.findall(r"data-refusal>(.*?)<", response.text)
        return response

    def play(self, *answers):
        """Faces for a roll, a label for a choice, or a list of labels for several."""
        left = list(answers)
        while left:
            question = self.question
            assert question, f"Nothing is asked, with {left} to spare"
            if hasattr(question, "sides"):
                self.send(face=[left.pop(0) for _ in question.sides])
                continue
            labels = left.pop(0)
            ids = {option.label: option.id for option in reversed(question.options)}
            self.send(
                pick=[ids[label] for label in ([labels] if isinstance(labels, str) else labels)]
            )
        return self


def profit(group, name="Rats"):
    return group[name].credits - 500
