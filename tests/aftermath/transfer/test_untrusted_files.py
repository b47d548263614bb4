import gzip
import json
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest

from aftermath.transfer import imports
from aftermath.transfer.imports import UPLOAD
from aftermath.transfer.packing import BACKUP, EXPORT, MB, pack
from campaign.errors import Refused
from campaign.schema.upgrades import VERSION
from campaign.schema.values import SPAN
from recovery.models import Step
from tests.aftermath.transfer.files import Forgery, bring_in, every_row, exported, leave_in_mid_play
from tests.cast import client_for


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
        ("fighter", "base", {"charm": 4}),
        ("fighter", "base", []),
        ("fighter", "type", "Dragon" * 20),
        ("fighter", "status", "asleep"),
        ("fighter", "cost", 2**31),
        ("fighter", "tracks", {"misses": "two"}),
        ("item", "modifiers", {"charm": 1}),
        ("battle", "date", 20240101),
        ("battle", "opened", nothing),
        ("side", "state", "lurking"),
        ("muster", "fit", [nothing]),
        ("line", "facts", {"state": ["out"]}),
        ("step", "snapshot", {"fighter": {"cost": "free"}, "facts": {}}),
        ("step", "slot", "x" * 501),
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
        refused(forgery.packed(), f"cannot set “{name}” on its {kind}")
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
    fighter, deep = Forgery(honest).created("fighter")[0][2], {"x": json.loads("[" * 99 + "]" * 99)}
    roll = next(body["roll"] for body in Forgery(honest).bodies if "roll" in body)
    voided = next(body["voids"] for body in Forgery(honest).bodies if "voids" in body)
    for changes, parts, message in [
        ([["add", "warband", warband, -501]], {}, "purse below zero"),
        (
            [["set", "answer", answer, {"modifier": [0, 1]}]],
            {},
            "cannot set “modifier” on its answer",
        ),
        ([["add", "member", 1, 5]], {}, "Invalid enum value 'member'"),
        ([["create", "member", SPAN // 2, {}]], {}, "too few keys"),
        ([["create", "user", 500, {}]], {}, "no rows of the kind “user”"),
        ([["create", "member", 1, {}]], {}, "cannot create"),
        ([["create", "fighter", 500, {}]], {}, "has no warband"),
        ([["set", "campaign", 0, {"ruleset": ["necromunda", "grimdark"]}]], {}, "ruleset"),
        ([["set", "campaign", 0, {"rules_version": [2, None]}]], {}, "house rules"),
        ([["create", "rules", 500, {"tables": {"darts": {}}}]], {}, "no table called"),
        ([["set", "fighter", fighter, {"tracks": [{}, deep]}]], {}, "nested too deep"),
        ([], {"actor": warband}, "its actor"),
        ([], {"n": 1}, "its number"),
        ([], {"v": VERSION + 1}, "newer Aftermath"),
        ([], {"at": "2024-01-01T10:00:00"}, "timezone"),
        ([], {"at": "0001-01-01T00:00:00Z"}, "its at"),
        ([], {"text": "\x00"}, "cannot be stored"),
        ([], {"text": "\ud800"}, "cannot be read"),
        ([], {"day": float("nan")}, "cannot be read"),
        ([], {"flags": ["modifier"]}, "its flag “modifier”"),
        ([], {"voids": [99_999]}, "its voids"),
        ([], {"voids": voided}, "contradicts itself"),
        ([], {"roll": roll | {"faces": [7]}}, "a face"),
        ([], {"roll": roll | {"odds": [["a", "b", "c", "1/0"]]}}, "odds"),
        ([], {"roll": roll | {"entry": 1}}, "unknown field `entry`"),
        ([5], {}, "Expected `array`"),
    ]:
        forgery = Forgery(honest)
        forgery.append(*changes, **parts)
        refused(forgery.packed(), message)


def test_an_unknown_game_is_named(honest, refused):
    forgery = Forgery(honest)
    forgery.bodies[0]["changes"][-1][3]["ruleset"][1] = "chess"

    refused(forgery.packed(), "no game called 'chess'")


def test_what_only_a_games_rules_read_is_held_to_its_shapes(honest, pendragon, refused):
    forgery = Forgery(honest)
    forgery.created("step")[-1][3]["snapshot"]["facts"] = {}
    refused(forgery.packed(), "cannot make sense of its step .*suspects")

    forgery = Forgery(honest)
    answer = forgery.created("answer")[-1][3]
    answer |= {"question": "attacker", "value": {"key": "Vex"}}
    del answer["faces"]
    refused(forgery.packed(), "cannot make sense of its answer")

    forgery = Forgery(honest)
    forgery.append(["set", "step", forgery.created("step")[-1][2], {"rule": ["injury", "income"]}])
    refused(forgery.packed(), "cannot set “rule” on its step")

    forgery = Forgery(exported(pendragon.campaign))
    forgery.created("fighter")[0][3]["tracks"] = {"due": [{"day": "soon"}]}
    refused(forgery.packed(), "its fighter's tracks is not valid")


def test_a_damaged_file_is_refused(honest, refused):
    text = gzip.decompress(honest)
    refused(honest[:-9], "cut short")
    refused(honest[:900] + bytes(8) + honest[908:], "damaged|altered|cannot be read")
    refused(gzip.compress(text[: text.rindex(b"entry\t")]), "cut short")
    refused(gzip.compress(text.replace(b"Created Rats", b"Created Cats")), "Entry 4 .* altered")
    refused(honest + honest, "damaged")
    refused(gzip.compress(text.replace(b"campaign\t", b"campaign\t9", 1)), "newer Aftermath")
    refused(b"".join(pack(BACKUP, [])), "This is a backup")
    refused(b"".join(pack(EXPORT, [("campaign", "[" * 100_000)])), "damaged")


def test_a_file_past_a_limit_is_refused(honest, refused):
    refused(bytes(UPLOAD.packed + 1), "more than 19 MB")
    refused(
        b"".join(pack(EXPORT, [])) + gzip.compress(bytes(MB)) * 5000, "unpacks to more than 62 MB"
    )
    refused(b"".join(pack(EXPORT, [("campaign", " " * UPLOAD.line)])), "entry of more than 10 MB")
    refused(honest, "more than 10 rows", rows=10)
    refused(honest, "seconds to check", seconds=-1)


def test_a_step_that_trips_its_rule_arrives_for_the_organiser_to_close(honest, stranger):
    forgery = Forgery(honest)
    forgery.created("answer")[-1][3]["reading"]["result"] = "eaten"
    importer = bring_in(forgery.packed(), stranger)

    step = Step.objects.get(campaign=importer.campaign_id, done=False)
    assert "Close it" in client_for(stranger).get(step.question_url).text


def test_the_time_limit_holds_inside_one_entry(honest, refused, monkeypatch):
    forgery = Forgery(honest)
    forgery.append(*[["set", "campaign", 0, {}]] * 1000, ["create", "user", 500, {}])
    clock = count()
    with monkeypatch.context() as patch:
        patch.setattr(imports, "time", SimpleNamespace(monotonic=lambda: next(clock)))
        refused(forgery.packed(), "seconds to check", seconds=500)
