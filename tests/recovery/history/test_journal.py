from campaign.models import Entry
from campaign.services import members, warbands
from recovery.corrections import closing, voiding
from recovery.history.paging import PAGE
from recovery.models import Step
from tests.page_text import rolls_on, text_of, visit


def adjust(group, reason):
    warbands.adjust_credits(actor=group.owner, warband=group.ours, amount=5, reason=reason)
    return Entry.objects.latest("pk")


def test_the_journal_has_all_but_rolls_with_names_reasons_and_voids(hurt):
    hurt.roll("Tam", 1, 1)
    entry = adjust(hurt, "<b>A bet</b>")
    voiding.void(actor=hurt.organiser, subject=entry, reason="No betting")
    members.set_organiser(actor=hurt.organiser, member=hurt.rival.member, organiser=True)

    page = visit(hurt.owner, "journal", hurt.campaign_id)

    assert f"{Entry.objects.latest('pk')} {hurt.rival.member}" in text_of(page)
    assert "&lt;b&gt;A bet" in page.text
    assert page.text.count("<s>") == 1
    assert f"<s>{entry}</s>" in page.text
    assert hurt.rolls()[0].get_absolute_url() not in page.text


def test_the_journal_pages_back_to_its_start(group):
    for _ in range(PAGE):
        adjust(group, "Rent")

    newest = visit(group.owner, "journal", group.campaign_id)
    oldest = visit(group.owner, "journal", group.campaign_id, before=newest.context["page"].older)

    numbers = [line.entry.number for page in (newest, oldest) for line in page.context["lines"]]
    assert numbers == list(range(group.campaign.head, 0, -1))
    assert "Older" not in text_of(oldest)


def test_a_roll_opens_to_its_full_record(hurt):
    hurt.roll("Tam", 1, 4, actor=hurt.organiser)
    (roll,) = hurt.rolls()

    page = visit(hurt.rival, "entry", roll.pk)

    said = (
        f"{hurt.organiser.member}, on behalf of Rats",
        "1, 4, read as 14",
        *roll.changed,
        roll.entry.hash,
        roll.entry.receipt,
    )
    assert [sentence for sentence in said if sentence not in text_of(page)] == []
    assert '<trclass="hit"><td>11–16</td><td>Dead' in page.text.replace(" ", "")
    assert "Void this" not in page.text
    assert "Void this roll" in visit(hurt.organiser, "entry", roll.pk).text


def test_a_void_and_its_rewind_name_each_other(hurt):
    hurt.roll("Tam", 1, 1)
    (roll,) = hurt.rolls()
    voiding.void(actor=hurt.organiser, subject=roll.entry, reason="Wrong fighter")
    rewind = Entry.objects.latest("pk")

    for name, pk in (("entry", roll.pk), ("step", Step.with_void.get().pk)):
        page = text_of(visit(hurt.organiser, name, pk))
        assert f"voided this in entry {rewind.number} : “Wrong fighter”" in page
        assert "Void this" not in page
    page = visit(hurt.organiser, "entry", rewind.pk).text
    assert roll.get_absolute_url() in page
    assert "Void this" not in page


def test_a_step_tells_its_own_rolls_and_the_ruling_that_closed_it(hurt):
    hurt.roll("Tam", 2, 1)
    hurt.roll("Wick", 4, 4)
    step = Step.objects.get(fighter=hurt["Tam"])
    assert "still open" in text_of(visit(hurt.rival, "step", step.pk))
    closing.close_step(actor=hurt.organiser, step=step, reason="Gone home")

    page = visit(hurt.rival, "step", step.pk)

    assert rolls_on(page) == [hurt.rolls()[0].pk]
    assert "Gone home" in text_of(page)


def test_a_step_tells_its_choices(hurt):
    hurt.roll("Tam", 5, 6, 1)
    hurt.answer(hurt.side(hurt.ours), name="Tam", pick="unknown")
    choice = Entry.objects.get(action="choice")

    step = visit(hurt.rival, "entry", choice.pk).context["step"]

    page = text_of(visit(hurt.rival, "step", step.pk))
    assert page.index("Bitter Enmity") < page.index("Who did it? Nobody knows")


def test_a_stranger_finds_none_of_it(hurt, stranger):
    hurt.roll("Tam", 1, 1)
    pages = {
        hurt.campaign_id: ("rolls", "rolls_csv", "free_roll", "journal", "fairness", "verify"),
        hurt.rolls()[0].pk: ("entry", "void_entry"),
        Step.objects.get().pk: ("step", "void_step"),
        10**30: ("entry", "step", "void_step", "void_battle"),
    }
    found = {visit(stranger, name, pk).status_code for pk in pages for name in pages[pk]}
    assert found == {404}
