import io

import pytest
from django.core.management import CommandError, call_command
from django.db.models import QuerySet

from campaign.models import Campaign, Entry, Roll, Warband
from campaign.schema.entries import seal
from campaign.services.rolls import free_roll
from tests.cast import drop_triggers
from tests.page_text import text_of, visit


@pytest.fixture
def rolls(group):
    return [free_roll(actor=group.owner, label="Loot", dice="D6", faces=[1]).entry for _ in "abc"]


def command(group, receipt=""):
    """Whether `aftermath verify` passed, and what it printed."""
    out = io.StringIO()
    try:
        call_command("verify", *(["--receipt", receipt] if receipt else []), stdout=out)
    except CommandError:
        return False, out.getvalue()
    return True, out.getvalue()


def page(group, receipt=""):
    return text_of(visit(group.rival, "verify", group.campaign_id, receipt=receipt))


def assert_sound(group, receipt=""):
    assert command(group, receipt) == (
        True,
        f"{group.campaign_id} The Sump: {group.campaign.head} entries, all sound.\n",
    )
    assert "All sound" in page(group, receipt)


def assert_caught(group, entry, problem, receipt=""):
    passed, said = command(group, receipt)
    assert not passed
    assert f"Entry {entry.number}: {problem}" in said
    assert f"fails at entry {entry.number}: {problem}" in page(group, receipt)


def remove(entry):
    drop_triggers()
    QuerySet(Roll).filter(pk=entry.pk).delete()
    QuerySet(Entry).filter(pk=entry.pk).delete()


def test_an_untouched_record_is_sound_and_its_receipt_matches(group, rolls):
    assert_sound(group)
    assert_sound(group, rolls[1].receipt)
    assert "The receipt matches" in page(group, f" {rolls[1].receipt} ")


def test_nothing_is_checked_until_it_is_asked_for(group):
    assert "All sound" not in text_of(visit(group.rival, "verify", group.campaign_id))


def test_a_mistyped_receipt_is_explained(group):
    for receipt in ("12", "1-" + "a" * 17, "x1-" + "a" * 16):
        assert "A receipt looks like" in page(group, receipt)
        assert not command(group, receipt)[0]


@pytest.mark.tampers
def test_a_face_edited_in_its_roll_is_caught(group, rolls):
    drop_triggers()
    QuerySet(Roll).filter(pk=rolls[1].pk).update(faces=[6])

    assert_caught(group, rolls[1], "its roll has been altered")


@pytest.mark.tampers
def test_faces_edited_in_their_entries_too_are_caught_at_the_first(group, rolls):
    drop_triggers()
    for entry in rolls[1:]:
        QuerySet(Roll).filter(pk=entry.pk).update(faces=[6])
        QuerySet(Entry).filter(pk=entry.pk).update(body=entry.body.replace("[1]", "[6]"))

    assert_caught(group, rolls[1], "its hash does not match")


@pytest.mark.tampers
def test_a_deleted_row_is_caught(group, rolls):
    remove(rolls[1])

    assert_caught(group, rolls[1], "it is missing")


@pytest.mark.tampers
def test_a_cut_off_tail_is_caught_by_a_receipt(group, rolls):
    remove(rolls[2])
    assert_caught(group, rolls[2], "the journal does not end where it should")

    QuerySet(Campaign).update(head=rolls[1].number, head_hash=rolls[1].hash)

    assert_sound(group)
    assert_caught(group, rolls[2], "the receipt names it", rolls[2].receipt)


@pytest.mark.tampers
def test_a_chain_rewritten_from_the_start_is_caught_by_a_receipt(group, rolls):
    drop_triggers()
    previous = ""
    for entry in Entry.objects.order_by("pk"):
        body = entry.body.replace("Started the", "Began the").replace('"faces":[1]', '"faces":[6]')
        previous = seal(previous, body)
        QuerySet(Entry).filter(pk=entry.pk).update(body=body, hash=previous)
    QuerySet(Roll).update(faces=[6])
    QuerySet(Campaign).update(head_hash=previous)

    assert_sound(group)
    assert_caught(group, rolls[0], "it does not match the receipt", rolls[0].receipt)


@pytest.mark.tampers
def test_an_edited_purse_is_caught(group):
    QuerySet(Warband).filter(pk=group.ours.pk).update(credits=501)

    wrong = "it leaves “Rats” with credits 500, but the site has 501"
    passed, said = command(group)
    assert not passed
    assert wrong in said
    assert wrong in page(group)
