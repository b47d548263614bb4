from django.urls import reverse

from campaign.models import Entry, Void
from campaign.services import campaigns, warbands
from recovery.models import Step
from tests.cast import client_for
from tests.page_text import text_of, visit


def digest(group, name, pk):
    return visit(group.organiser, name, pk).context["preview"].digest


def void(group, name, pk, who=None, **fields):
    """Send the form, expecting what its preview lists now."""
    if "seen" not in fields:
        fields["seen"] = digest(group, name, pk)
    data = {"reason": "A slip", "token": "t", **fields}
    return client_for(who or group.organiser).post(reverse(name, args=[pk]), data, follow=True)


def adjust(group, amount):
    warbands.adjust_credits(actor=group.owner, warband=group.ours, amount=amount, reason="Trade")
    return Entry.objects.latest("pk")


def test_the_preview_lists_what_goes_along_and_changes_nothing(hurt):
    hurt.roll("Tam", 2, 1, 1, 4, 4)
    hurt.roll("Rook", 4, 4)
    *tams, rooks = hurt.rolls()
    head = hurt.campaign.head

    page = visit(hurt.organiser, "void_entry", tams[0].pk).text

    assert all(roll.get_absolute_url() in page for roll in tams)
    assert rooks.get_absolute_url() not in page
    assert page.count("To be rolled again") == len(tams)
    assert (hurt.campaign.head, Void.objects.count()) == (head, 0)


def test_voiding_a_step_puts_its_fighter_back_once(hurt):
    hurt.roll("Tam", 1, 1)
    step = Step.objects.get()

    seen = digest(hurt, "void_step", step.pk)
    first, second = (text_of(void(hurt, "void_step", step.pk, seen=seen)) for _ in "ab")

    assert hurt["Tam"].status == "active"
    assert "What it voided" in first
    assert "Already done" in second
    assert "already been voided" in text_of(visit(hurt.organiser, "void_step", step.pk))


def test_dice_that_go_along_are_kept_unless_fresh_ones_are_chosen(hurt):
    for fresh, name in ((False, "Tam"), (True, "Rook")):
        hurt.roll(name, 1, 1)
        confirmed = Entry.objects.filter(action="confirm").latest("pk")
        assert "Keeps its dice" in text_of(visit(hurt.organiser, "void_entry", confirmed.pk))

        void(hurt, "void_entry", confirmed.pk, fresh_dice=fresh)

        assert Void.objects.get(pk=hurt.rolls()[-1].pk).keeps_dice is not fresh


def test_a_whole_recovery_can_be_voided(hurt):
    assert "Nothing has been rolled" in text_of(
        visit(hurt.organiser, "void_battle", hurt.latest.pk)
    )
    hurt.roll("Tam", 1, 1)
    hurt.roll("Rook", 1, 1)

    void(hurt, "void_battle", hurt.latest.pk)

    assert hurt["Tam"].status == hurt["Rook"].status == "active"


def test_a_stale_preview_is_refused_and_shown_afresh(hurt):
    hurt.roll("Tam", 2, 1)
    seen = digest(hurt, "void_entry", (first := hurt.rolls()[0].pk))
    hurt.roll("Tam", 1)

    page = void(hurt, "void_entry", first, seen=seen)

    assert "Nothing has changed yet" in text_of(page)
    assert "Void 2 entries" in page.text
    assert not Void.objects.exists()


def test_it_takes_a_reason_and_an_organiser(hurt):
    hurt.roll("Tam", 1, 1)
    pk = hurt.rolls()[0].pk

    assert "This field is required" in text_of(void(hurt, "void_entry", pk, reason=" "))
    assert void(hurt, "void_entry", pk, who=hurt.owner).status_code == 403
    subjects = {"void_entry": pk, "void_step": Step.objects.get().pk, "void_battle": hurt.latest.pk}
    assert {visit(hurt.owner, *subject).status_code for subject in subjects.items()} == {403}
    assert not Void.objects.exists()


def test_a_refusal_names_the_spending_in_the_way(group):
    gift, spending = adjust(group, 100), adjust(group, -550)

    page = visit(group.organiser, "void_entry", gift.pk)

    assert f"In the way: entry {spending.number}" in text_of(page)
    assert 'name="reason"' not in page.text


def test_an_archived_campaign_says_so(group):
    entry = adjust(group, 100)
    campaigns.set_archived(actor=group.organiser, archived=True)

    assert "An organiser can reopen it" in text_of(visit(group.organiser, "void_entry", entry.pk))
    assert "Void this" not in text_of(visit(group.organiser, "entry", entry.pk))
