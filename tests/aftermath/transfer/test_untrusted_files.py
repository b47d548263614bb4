import gzip
from dataclasses import replace

import pytest

from aftermath.transfer.imports import UPLOAD
from aftermath.transfer.inspection import FIELDS
from aftermath.transfer.packing import BACKUP, EXPORT, MB, pack
from aftermath.transfer.shapes import Shapes
from campaign.journal import Refused
from campaign.models.base import SPAN
from rulesets import RULESETS
from tests.aftermath.transfer.files import Forgery, bring_in, every_row, exported, leave_in_mid_play


@pytest.fixture
def refused(stranger):
    def check(data, message, **limits):
        before = every_row()
        with pytest.raises(Refused, match=message):
            bring_in(data, stranger, replace(UPLOAD, **limits))
        assert every_row() == before

    return check


@pytest.fixture
def honest(group):
    leave_in_mid_play(group)
    return exported(group.campaign)


def test_a_sound_journal_is_accepted_whoever_sealed_it(honest, stranger):
    forgery = Forgery(honest)
    forgery.append(["add", "warband", forgery.created("warband")[0][2], -500])

    assert bring_in(forgery.packed(), stranger).organiser


def test_a_field_of_the_wrong_shape_is_refused(honest, refused):
    a_member, nothing = 1, 99_999
    for kind, name, value in [
        ("warband", "name", "x" * 101),
        ("warband", "name", 7),
        ("warband", "credits", -1),
        ("warband", "outside", "no"),
        ("warband", "owner", nothing),
        ("warband", "owner", SPAN + 1),
        ("warband", "leader", a_member),
        ("fighter", "base", {"m": 4}),
        ("fighter", "base", []),
        ("fighter", "type", "Dragon"),
        ("fighter", "status", "asleep"),
        ("fighter", "cost", 2**31),
        ("fighter", "tracks", {"misses": "two"}),
        ("item", "modifiers", {"charm": 1}),
        ("battle", "date", 20240101),
        ("battle", "opened", nothing),
        ("side", "state", "lurking"),
        ("side", "fit", [nothing]),
        ("side", "before", {"Tam": {}}),
        ("line", "facts", {"state": ["out"]}),
        ("step", "snapshot", {"fighter": {}, "facts": {}}),
        ("step", "title", "x" * 10_001),
        ("answer", "faces", ["six"]),
        ("rules", "settings", {"income": "yes"}),
    ]:
        forgery = Forgery(honest)
        forgery.created(kind)[0][3][name] = value
        refused(forgery.packed(), f"its {kind}'s {name} is not")


def test_what_belongs_to_the_site_cannot_be_set(honest, refused, stranger):
    for kind, key, name, value in [
        ("member", 1, "account", stranger.pk),
        ("member", 1, "campaign", 1),
        ("member", 1, "id", 5),
        ("campaign", 0, "last_key", 0),
        ("campaign", 0, "invitation", "mine"),
    ]:
        forgery = Forgery(honest)
        forgery.append(["set", kind, key, {name: [None, value]}])
        refused(forgery.packed(), f"cannot give a {kind} “{name}”")
    for outside in [
        {"id": 1},
        {"public_link": "mine"},
        {"members": {key: {"name": "x", "account": stranger.pk} for key in "134"}},
        {"members": {}},
    ]:
        forgery = Forgery(honest)
        forgery.outside |= outside
        refused(forgery.packed(), "damaged")


def test_an_entry_that_does_not_hold_together_is_refused(honest, refused):
    warband = Forgery(honest).created("warband")[0][2]
    answer = Forgery(honest).created("answer")[0][2]
    roll = next(body["roll"] for body in Forgery(honest).bodies if "roll" in body)
    voided = next(body["voids"] for body in Forgery(honest).bodies if "voids" in body)
    for changes, parts, message in [
        ([["add", "warband", warband, -501]], {}, "purse below zero"),
        ([["set", "answer", answer, {"modifier": [0, 1]}]], {}, "its change to an answer"),
        ([["add", "member", 1, 5]], {}, "a change"),
        ([["create", "member", SPAN - 1, {}]], {}, "a row that it changes"),
        ([["create", "user", 500, {}]], {}, "a row that it changes"),
        ([["create", "member", 1, {}]], {}, "cannot create"),
        ([["create", "fighter", 500, {}]], {}, "has no base"),
        ([["set", "campaign", 0, {"ruleset": ["necromunda", "grimdark"]}]], {}, "ruleset"),
        ([["set", "campaign", 0, {"rules_version": [2, None]}]], {}, "house rules"),
        ([["create", "rules", 500, {"tables": {"darts": {}}}]], {}, "no table called"),
        ([], {"actor": warband}, "its actor"),
        ([], {"n": 1}, "its number"),
        ([], {"v": 2}, "newer Aftermath"),
        ([], {"at": "2024-01-01T10:00"}, "its at"),
        ([], {"text": "\x00"}, "cannot be stored"),
        ([], {"text": "\ud800"}, "cannot be stored"),
        ([], {"day": float("nan")}, "cannot be stored"),
        ([], {"flags": ["modifier"]}, "its flags"),
        ([], {"voids": [99_999]}, "its voids"),
        ([], {"voids": voided}, "contradicts itself"),
        ([], {"roll": roll | {"faces": [7]}}, "a face"),
        ([], {"roll": roll | {"odds": [["a", "b", "c", "1/0"]]}}, "odds"),
        ([], {"roll": roll | {"entry": 1}}, "cannot give a roll"),
        ([5], {}, "cannot be read"),
    ]:
        forgery = Forgery(honest)
        forgery.append(*changes, **parts)
        refused(forgery.packed(), message)


def test_an_unknown_game_is_named(honest, refused):
    forgery = Forgery(honest)
    forgery.bodies[0]["changes"][-1][3]["ruleset"][1] = "chess"

    refused(forgery.packed(), "no game called 'chess'")


def test_what_only_the_rules_can_judge_is_tried_on_them(honest, pendragon, refused):
    forgery = Forgery(honest)
    forgery.created("step")[-1][3]["snapshot"]["facts"] = {}
    refused(forgery.packed(), "cannot make sense of Rats v Crows")

    forgery = Forgery(exported(pendragon.campaign))
    _, _, key, values = forgery.created("fighter")[0]
    values["tracks"] = {"due": [{"day": "soon"}]}
    forgery.append(["create", "condition", 500, {"fighter": key, "cause": 1, "name": "wounded"}])
    refused(forgery.packed(), "cannot make sense of Rats")


def test_a_damaged_file_is_refused(honest, refused):
    text = gzip.decompress(honest)
    refused(honest[:-9], "cut short")
    refused(honest[:900] + bytes(8) + honest[908:], "damaged|altered|cannot be read")
    refused(gzip.compress(text[: text.rindex(b"entry\t")]), "cut short")
    refused(gzip.compress(text.replace(b"Founded Rats", b"Founded Cats")), "Entry 4 .* altered")
    refused(honest + honest, "damaged")
    refused(gzip.compress(text.replace(b"campaign\t1", b"campaign\t2", 1)), "newer Aftermath")
    refused(b"".join(pack(BACKUP, [])), "This is a backup")
    refused(b"".join(pack(EXPORT, [("campaign", "[" * 100_000)])), "damaged")


def test_a_file_past_a_limit_is_refused(honest, refused):
    refused(bytes(UPLOAD.packed + 1), "more than 10 MB")
    refused(gzip.compress(bytes(MB)) * 5000, "unpacks to more than 50 MB")
    refused(b"".join(pack(EXPORT, [("campaign", " " * UPLOAD.line)])), "line of more than 2 MB")
    refused(honest, "more than 10 rows", rows=10)
    refused(honest, "seconds to check", seconds=-1)


@pytest.mark.parametrize("kind", FIELDS)
def test_every_field_of_the_journal_has_a_shape(kind):
    shapes = Shapes(RULESETS["necromunda"], {}, bool)
    assert all(shapes.of(kind, field) for field in FIELDS[kind].values())
