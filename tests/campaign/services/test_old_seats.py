"""A campaign is imported, and its players come back to it."""

import gzip

import pytest
from django.urls import reverse

from accounts.models import User
from aftermath.pages.account import erase_account
from campaign.journal import Actor
from campaign.journal.verify import verify
from campaign.models import Campaign, Member, Warband
from campaign.queries.old_seats import old_seats_of, waiting_seats
from campaign.schema.upgrades import upgrade_row
from campaign.services.handing_over import give_old_seat, hand_over
from campaign.services.leaving import leave
from campaign.services.members import join, seat
from campaign.services.rolls import free_roll
from campaign.services.warbands import found_warband
from tests.aftermath.transfer.files import bring_in, exported
from tests.cast import UserFactory, again, client_for
from tests.moves import last, refused, void, waiting
from tests.page_text import rolls_on, streamed, text_of, visit
from tests.roster_pages import Page


class Moved:
    """Wilhelmina ran Rats, and made one roll."""

    def __init__(self, group):
        seat(group.owner.member, User.objects.create_user("Wilhelmina"))
        free_roll(actor=group.owner, label="Loot", dice="D6")
        file = exported(group.campaign)
        erase_account(user=group.owner.member.account)
        self.organiser = Actor(bring_in(file, group.organiser.member.account))
        self.campaign_id = self.organiser.member.campaign_id
        self.rats = Warband.objects.get(campaign=self.campaign_id, name="Rats")
        self.old = self.rats.owner

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.campaign_id)

    def joins(self, name):
        return Actor(join(user=UserFactory(username=name), invitation=self.campaign.invitation))

    def hand_over(self, **changes):
        client, link = client_for(self.organiser), reverse("hand_over", args=[self.rats.pk])
        assert client.post(link, {**Page(client.get(link)).fields, **changes}).status_code == 302

    def reads(self, page, **query):
        return visit(self.organiser, page, self.campaign_id, **query)

    def all_that_is_shown(self):
        pages = [self.reads(page).text for page in ("members", "rolls", "journal", "fairness")]
        files = [streamed(self.reads("rolls_csv")), gzip.decompress(exported(self.campaign))]
        return " ".join([*pages, *(file.decode() for file in files)]).lower()


@pytest.fixture
def moved(group):
    return Moved(group)


def test_a_returning_player_is_told_to_wait_and_is_proposed_by_name(moved):
    back = moved.joins("wilhelmina")
    assert "Wait for it" in visit(back, "campaign", moved.campaign_id).text
    assert "wilhelmina is back. Hand them their old seat" in waiting(moved.organiser, "notice")

    moved.hand_over()

    old = again(moved.old)
    assert (old.account, again(moved.rats).owner) == (back.member.account, old)
    assert text_of(moved.reads("members")).lower().count("wilhelmina") == 1
    assert "Wait for it" not in visit(back, "campaign", moved.campaign_id).text
    assert "gave you your old seat back" in waiting(back, "notice")[0]
    assert "is back" not in str(waiting(moved.organiser, "notice"))


@pytest.mark.parametrize(
    ("name", "changes"), [("wilhelmina", {}), ("Billie", {"renamed": "on"}), ("wilhelmina", None)]
)
def test_deleting_the_account_takes_the_name_off_the_old_seat_too(moved, name, changes):
    back = moved.joins(name)
    free_roll(actor=back, label="While waiting", dice="D6")
    if changes is not None:
        moved.hand_over(member=back.member.pk, **changes)
    assert name.lower() in moved.all_that_is_shown()

    erase_account(user=back.member.account)

    assert "wilhelmina" not in (shown := moved.all_that_is_shown())
    assert "billie" not in shown


def test_someone_new_gets_the_gang_and_not_the_old_rolls(moved):
    newcomer = moved.joins("Billie")
    assert "Billie has joined. Is one" in waiting(moved.organiser, "notice")[0]
    moved.hand_over(member=newcomer.member.pk)

    assert again(moved.rats).owner == newcomer.member
    assert (again(moved.old).name, again(moved.old).account) == ("Wilhelmina", None)


def test_what_they_did_while_waiting_goes_with_them(moved):
    back = moved.joins("wilhelmina")
    gang = found_warband(actor=back, name="Stopgaps")
    free_roll(actor=back, label="While waiting", dice="D6")

    moved.hand_over()

    assert again(gang).owner == moved.old
    assert len(rolls_on(moved.reads("rolls", player=moved.old.pk))) == 2
    assert "wilhelmina App dice: 2 rolls" in (fairness := text_of(moved.reads("fairness")))
    assert fairness.count("wilhelmina") == 1


def test_the_importer_takes_their_own_seat_in_one_tap_and_a_second_does_no_harm(moved):
    importer, client = moved.organiser.member, client_for(moved.organiser)
    page = Page(moved.reads("bring_players"))
    own = Member.objects.get(campaign=moved.campaign_id, name=importer.name, account=None)
    link = reverse("give_old_seat", args=[own.pk])
    assert f'value="{importer.pk}" selected' in page.html.partition(link)[2].partition("</form")[0]

    for _ in "12":
        page = client.post(link, {"member": importer.pk, "token": "t"}, follow=True)
        assert "error" not in page.text.partition("<main")[2]

    assert text_of(moved.reads("members")).count(importer.name) == 1
    assert (again(own).account, again(own).organiser) == (importer.account, True)


def test_a_seat_is_given_once(moved):
    first, second = moved.joins("wilhelmina"), moved.joins("Billie")
    give_old_seat(actor=moved.organiser, old=moved.old, member=first.member)

    with refused(moved, "not waiting"):
        give_old_seat(actor=moved.organiser, old=moved.old, member=second.member)


def test_a_hand_over_from_before_the_seat_was_given_can_be_voided(moved):
    back, crows = (
        moved.joins("wilhelmina"),
        Warband.objects.get(campaign=moved.campaign_id, name="Crows"),
    )
    hand_over(actor=moved.organiser, warband=crows, member=back.member)
    handed = last(moved)
    moved.hand_over()

    void(moved, handed)

    assert again(crows).owner == crows.owner
    assert verify(moved.campaign) is None


def test_a_namesake_who_comes_and_goes_does_not_use_the_seat_up(moved):
    erase_account(user=moved.joins("wilhelmina").member.account)
    real = moved.joins("Billie")

    assert reverse("give_old_seat", args=[moved.old.pk]) in moved.reads("bring_players").text
    give_old_seat(actor=moved.organiser, old=moved.old, member=real.member)
    assert again(moved.rats).owner.account == real.member.account


def test_one_who_had_left_before_the_move_can_come_back_to_their_seat(group):
    leave(actor=group.rival)
    importer = bring_in(exported(group.campaign), group.organiser.member.account)
    back = join(user=group.rival.member.account, invitation=again(importer.campaign).invitation)
    [old] = old_seats_of(back)

    give_old_seat(actor=Actor(importer), old=old, member=back)

    crows = Warband.objects.get(campaign=importer.campaign_id, name="Crows")
    assert crows.owner.account == group.rival.member.account
    mine = visit(group.rival, "campaign", importer.campaign_id).context["mine"]
    assert [standing.warband for standing in mine] == [crows]


def test_a_forgotten_seat_waits_for_nobody_whatever_it_is_called(moved):
    erase_account(user=moved.joins("Wilhelmina").member.account)
    Member.objects.filter(pk=moved.old.pk).update(name="Ancien joueur")
    importer = bring_in(exported(moved.campaign), moved.organiser.member.account)
    for campaign_id in (moved.campaign_id, importer.campaign_id):
        names = [seat.name for seat in waiting_seats(campaign_id)]
        assert names
        assert "Ancien joueur" not in names


def test_a_version_2_file_tells_a_forgotten_seat_by_its_name():
    heading = {"members": {"1": {"name": "Former player 1"}, "2": {"name": "Ada"}}}
    members = upgrade_row("campaign", heading, 2)["members"]
    assert [member["forgotten"] for member in members.values()] == [True, False]
