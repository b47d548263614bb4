"""Making export files, honest and forged."""

import io
import json
from itertools import product

from django.apps import apps

from aftermath.transfer import imports
from aftermath.transfer.journals import export
from aftermath.transfer.packing import EXPORT, pack, unpack
from campaign.schema.entries import seal
from recovery.corrections import voiding
from recovery.models import Step
from recovery.wizard.replay import peek
from rulesets.core.questions import Answer, Roll
from tests.games import casualty


def faces_that_lead_to_a_roll(board, task):
    question = peek(board, task).question
    for faces in product(*(range(sides, 0, -1) for sides in question.sides)):
        run = peek(board, task)
        run.answer(Answer(question.key, faces))
        if isinstance(run.question, Roll):
            return faces
    raise AssertionError(f"Nothing is ever rolled after {question.purpose}")


def leave_in_mid_play(group):
    """Void one step, and leave another open after its first roll."""
    hurt = casualty(group.campaign.game)
    group.battle(Tam=hurt, Rook=hurt)
    for name, warband in (("Rook", group.theirs), ("Tam", group.ours)):
        side = group.side(warband)
        task, run = group.asking(side, name)
        if options := getattr(run.question, "open", None):
            group.answer(side, name=name, pick=options[0].id)
        else:
            group.answer(side, *faces_that_lead_to_a_roll(group.tasks(side)[0], task), name=name)
    step = Step.objects.filter(fighter=group["Rook"]).earliest("pk")
    voiding.void(actor=group.organiser, subject=step, reason="Cocked dice")


def exported(campaign):
    return b"".join(export(campaign))


def bring_in(data, user, limits=imports.UPLOAD):
    return imports.import_campaign(user=user, file=io.BytesIO(data), limits=limits)


def every_row():
    """All but the campaigns' stamps, which a restore makes anew."""
    return {
        model._meta.label: [
            row | {"stamps": None} for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models()
        if model._meta.app_label in ("accounts", "campaign", "recovery")
    }


class Forgery:
    """An export taken apart. Packing it seals a new chain, as anyone could."""

    def __init__(self, data):
        (_, outside), *entries = unpack(io.BytesIO(data))
        self.outside = json.loads(outside)
        self.bodies = [json.loads(line.split("\t", 2)[2]) for _, line in entries]

    def created(self, kind):
        """The changes that create rows of this kind."""
        changes = (change for body in self.bodies for change in body.get("changes", ()))
        return [change for change in changes if change[:2] == ["create", kind]]

    def append(self, *changes, **parts):
        number = len(self.bodies) + 1
        first = {name: self.bodies[0][name] for name in ("v", "at", "actor", "text")}
        self.bodies.append({**first, "n": number, "action": "edit", "changes": changes, **parts})

    def packed(self):
        lines, previous = [], ""
        for text in map(json.dumps, self.bodies):
            previous = seal(previous, text)
            lines.append(("entry", f"{previous}\t\t{text}"))
        outside = self.outside | {"head": len(lines), "head_hash": previous}
        return b"".join(pack(EXPORT, [("campaign", json.dumps(outside)), *lines]))
