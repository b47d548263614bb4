"""The app's dice, made to repeat. Django draws on the same source, so only ours is replaced."""

import random
from types import SimpleNamespace

from rulesets.core import dice


def seed_dice(monkeypatch, seed):
    monkeypatch.setattr(dice, "secrets", SimpleNamespace(randbelow=random.Random(seed).randrange))


def fix_dice(monkeypatch, faces):
    left = map(int, filter(str.isdigit, faces))
    monkeypatch.setattr(dice, "secrets", SimpleNamespace(randbelow=lambda _: next(left) - 1))
