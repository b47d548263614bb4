import re
from datetime import date

from campaign.queries.roster_rows import Rosters
from campaign.services.warbands import appoint
from recovery.battles.calendar import move_date
from recovery.captives.offers import accept_offer
from recovery.history.careers import career_of, rivals_of
from recovery.history.tales import Weight
from recovery.models import Step
from tests.aftermath.pages.test_queries import count
from tests.cast import client_for
from tests.league.club import newcomer, play
from tests.moves import CAPTURED, DEAD, OUT, RECOVERS, last, offer, void
from tests.page_text import text_of, visit


def career(group, name):
    rosters = Rosters(group.campaign, [group[name].warband])
    return career_of(rosters.fighters[group[name].key], rosters)


def fight(group, faces, **more):
    group.battle(Tam=OUT, **more)
    group.roll("Tam", *faces)
    for name in more:
        group.roll(name, *DEAD)
    group.finish()


def test_a_whole_life_is_dated_and_leads_to_its_rolls(clock, gangs):
    fight(gangs, RECOVERS, Rook={**OUT, "attacker": gangs["Tam"].key})
    clock(days=1)
    play(gangs, "Rats", "Crows", Tam={"benched": True})
    fight(gangs, CAPTURED)
    clock(days=1)
    play(gangs, "Rats", "Crows")
    accept_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 60))
    clock(days=1)
    fight(gangs, DEAD)
    life = career(gangs, "Tam")
    assert [
        (chapter.date, chapter.title, [t.headline for t in chapter.tales])
        for chapter in life.chapters
    ] == [
        (date(2026, 3, 7), "Rats v Crows", ["Tam is dead"]),
        (date(2026, 3, 6), "Rats paid Crows 60 credits for Tam", []),
        (date(2026, 3, 5), "Rats v Crows", ["Tam is captured by Crows"]),
        (date(2026, 3, 4), "Rats v Crows", ["Tam makes a full recovery"]),
    ]
    assert (life.battles, life.kills) == (3, 1)
    page = visit(gangs.rival, "fighter", gangs["Tam"].pk)
    assert "Tam kills Rook of Crows" in text_of(page)
    assert "Full Recovery" in text_of(page)
    assert all(
        step.get_absolute_url() in page.text for step in Step.objects.filter(fighter=gangs["Tam"])
    )


def test_it_has_who_took_them_down_their_experience_and_their_rise_to_leader(new_group):
    group = new_group("necromunda", {"income": False, "advances": False})
    group.battle(Tam={**OUT, "attacker": group["Rook"].key})
    group.roll("Tam", *RECOVERS, 4)
    appoint(actor=group.owner, fighter=group["Tam"], post="leader")
    led, fought = career(group, "Tam").chapters
    assert led.title == "Tam is now leader of Rats"
    assert (fought.experience, fought.tales[0].details) == (4, ["Taken down by Rook"])


def test_a_tale_of_several_steps_leads_to_the_rolls_of_all(pendragon):
    pendragon.battle(Tam={"level": "wounded"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 15, 3)
    (tale,) = career(pendragon, "Tam").chapters[0].tales
    page = text_of(client_for(pendragon.rival).get(tale.link))
    assert ("First Aid · D20" in page, "CON · D20" in page) == (True, True)


def test_healing_is_not_told_as_a_new_wound(pendragon):
    pendragon.battle(pendragon.ours, Tam={"level": "mortal"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 5, 1)
    move_date(actor=pendragon.organiser, to=91)
    (tale,) = career(pendragon, "Tam").chapters[0].tales
    assert (tale.headline, tale.weight) == ("Tam improves, and is now wounded", Weight.SCRAPE)


def test_a_chapter_on_the_calendar_shows_its_date_once(pendragon):
    pendragon.battle(pendragon.ours, Tam={"level": "mortal"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 5, 1)
    move_date(actor=pendragon.organiser, to=91)
    pendragon.answer(pendragon.ours, name="Tam", rule="service", pick="excused")
    move_date(actor=pendragon.organiser, to=92)
    page = visit(pendragon.owner, "fighter", pendragon["Tam"].pk).text
    headings = re.findall(r"<b>[^<]*</b>\s*<small>[^<]*", page.partition('class="career')[2])
    chapters = career(pendragon, "Tam").chapters
    dates = [pendragon.campaign.date_of(chapter.day) for chapter in chapters]
    assert [chapter.title_has_date for chapter in chapters] == [False, True, False]
    assert [heading.count(day) for heading, day in zip(headings, dates, strict=True)] == [1, 1, 1]


def test_what_was_voided_is_no_part_of_it(gangs):
    fight(gangs, CAPTURED)
    accept_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 60))
    void(gangs, last(gangs, "ransom"))
    (only,) = career(gangs, "Tam").chapters
    assert [tale.headline for tale in only.tales] == ["Tam is captured by Crows"]


def test_a_long_career_takes_no_more_queries(gangs):
    def page():
        return visit(gangs.rival, "fighter", gangs["Tam"].pk)

    fight(gangs, (2, 2))
    short = count(page)
    for _ in range(3):
        fight(gangs, RECOVERS)
    assert count(page) == short


def test_a_gang_shows_its_rivals_and_its_fallen(gangs):
    newcomer(gangs, "Eels")
    play(gangs, "Eels", "Rats")
    fight(gangs, DEAD)
    play(gangs, "Rats", "Crows", winner=None)
    page = text_of(visit(gangs.rival, "warband", gangs.ours.pk))
    assert "Rivals Crows, Eels" in page
    assert "Crows Rats won 1, drew 1 and lost 0 Eels Rats won 0, drew 0 and lost 1" in page
    assert f"The fallen † Tam Ganger of Rats Rats v Crows, {gangs.latest.date:%-d %b %Y}" in page


def test_an_ally_is_no_rival(pendragon):
    play(pendragon, "Rats", "Crows", winner=None)
    assert rivals_of(pendragon.campaign, pendragon.ours) == []
