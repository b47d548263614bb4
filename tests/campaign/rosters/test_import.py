import io

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import rosters
from campaign.models import Fighter
from rulesets.core.fighters import Status
from tests.cast import client_for
from tests.roster_pages import Page
from tests.rosters.files import CSV, GRIMDARK, ROWS, as_book, as_csv, saved
from tests.rosters.test_battlescribe import PUBLIC

HEAD = "Name,Type,M,WS,BS,S,T,W,I,A,Ld,Equipment,Injuries\n"


def sheet(*injuries):
    rows = (
        f'F{n},Ganger,4,3,3,3,3,1,3,1,7,Knife,"{injury}"\n' for n, injury in enumerate(injuries)
    )
    return HEAD + "".join(rows)


def names(group):
    return [fighter.name for fighter in group.value("Newcomers").members]


def test_a_gang_comes_in_as_it_stands_and_pays_nothing(group, importer):
    importer.enter(CSV)
    assert names(group) == [row[0] for row in ROWS[1:]]
    renee = group.stats("Renée Slag")
    assert (group.stats("Big Tam")["m"], renee["bs"], renee["t"]) == (3, 2, 2)
    assert (group["Newcomers"].credits, group["Newcomers"].leader) == (500, group["Mother Ash"])


def test_an_imported_blind_eye_counts_towards_retiring(group, importer):
    importer.enter(CSV)
    group.battle(importer.warband, group.theirs, **{"Renée Slag": {"state": "out"}})
    group.roll("Renée Slag", 2, 6, 1)
    assert "blinded_eye:left" in group.conditions("Renée Slag")
    assert group["Renée Slag"].status == Status.RETIRED


def test_advances_already_earned_are_not_due_again(group, importer):
    importer.enter(CSV)
    assert group.tasks(importer.warband)[1] == []
    group.battle(importer.warband, group.theirs, winner=None)
    group.roll("Big Tam", 1)
    assert group["Big Tam"].experience == 67
    tasks = group.tasks(group.side(importer.warband))[1]
    assert [task for task in tasks if task.fighter == group["Big Tam"]] == []


def test_missing_experience_is_the_types_and_is_not_rolled_for(group, importer):
    importer.enter(sheet(""))
    assert (group["F0"].experience, group.tasks(importer.warband)[1]) == (20, [])


def test_a_preview_keeps_nothing_on_the_server(group, importer):
    def kept():
        return group.campaign.head, list(Session.objects.values_list("session_data"))

    before = kept()
    assert importer.upload(CSV).fields["f1-name"] == ["Big Tam"]
    assert kept() == before


def test_pasted_cells_preview_as_the_file_does(importer):
    pasted = Page(importer.client.post(importer.url, {"pasted": as_csv(ROWS, "\t")}))
    assert pasted.text == importer.upload(CSV).text


def test_only_rows_that_need_attention_are_open(importer):
    rows = "A,Wyrd,4,3,3,3,3,1,3,1,7\nB,Juve,4,3\nC,Juve,0,3,3,3,3,1,3,1,7"
    page = importer.upload(sheet("Chest Wound", "Leg Wound", "") + rows)
    assert (page.status, page.opened) == (200, ["f1", "f3", "f4", "f5"])
    assert "The file has “Wyrd”" in page.text


def test_a_second_import_flags_names_already_there(importer):
    importer.enter(sheet(""))
    assert importer.upload(sheet("", "")).opened == ["f0"]


def test_everything_can_be_mended(group, importer):
    importer.enter(
        sheet("", "Nonsense"),
        f0_name="Yorl",
        f0_type="Heavy",
        f0_t="2",
        f0_experience="70",
        f0_cost="61",
        f0_equipment="Flamer (40)",
        f0_conditions="chest wound",
        f1_out="on",
        stash="Rope (5)",
        pay="on",
    )
    (yorl,) = group.value("Newcomers").members
    assert (yorl.name, yorl.type, yorl.experience, yorl.value) == ("Yorl", "Heavy", 70, 101)
    assert (yorl.base["t"], group.stats("Yorl")["t"]) == (3, 2)
    assert [item.name for item in group.value("Newcomers").stash] == ["Rope"]
    assert group["Newcomers"].credits == 500 - 106


def test_an_injury_is_settled_kept_or_dropped_but_never_passed_over(group, importer):
    page = importer.upload(sheet("Leg Wound, Sump cough, Sad"))
    assert importer.confirm(page, f0_settle0="leg_wound:right", f0_settle1="keep").status == 422
    assert names(group) == []
    importer.confirm(page, f0_settle0="leg_wound:right", f0_settle1="keep", f0_settle2="drop")
    labels = map(group.campaign.game.label, group.value("F0").conditions)
    assert (list(labels), group.stats("F0")["m"]) == (["Leg Wound (right)", "Sump cough"], 4)


@pytest.mark.parametrize(
    ("mended", "message"),
    [
        ({"f0_name": ""}, "Fill this in"),
        ({"f0_name": "x" * 101}, "at most 100"),
        ({"f0_type": "Wyrd"}, "valid choice"),
        ({"f0_m": "four"}, "M: Enter a whole number"),
        ({"f0_equipment": "Gun (25"}, "never closed"),
        ({"f0_equipment": "Gun," * 101}, "100 items"),
        ({"f0_equipment": "x" * 101}, "100 characters"),
        ({"f0_conditions": "Leg wound"}, "Leg Wound (left) or Leg Wound (right)"),
        ({"stash": "Gun (25"}, "never closed"),
        ({"f0_out": "on"}, "nothing to import"),
        ({"rows": "many"}, "nothing to import"),
        ({"f0_cost": "501", "pay": "on"}, "That costs 501"),
    ],
)
def test_a_bad_mend_is_explained_and_saves_nothing(group, importer, mended, message):
    page = importer.confirm(importer.upload(sheet("")), **mended)
    assert (page.status, names(group)) == (422, [])
    assert message in page.text


@pytest.mark.slow
def test_two_hundred_fighters_lose_nothing_to_an_error(group, importer):
    preview = importer.upload(sheet(*["Shell Shock, Leg Wound"] * 200) + "Stash,,,,,,,,,,,Rope\n")
    mended = {f"f{n}_settle0": "leg_wound:left" for n in range(200)}
    refused = importer.confirm(preview, **mended, f7_name="Yorl", f199_m="x")
    assert (refused.status, refused.opened, names(group)) == (422, ["f199"], [])
    assert importer.confirm(refused, f199_m="2").status == 302
    gang = group.value("Newcomers")
    assert (len(gang.members), gang.members[7].name, len(gang.stash)) == (200, "Yorl", 1)
    assert {len(fighter.conditions) for fighter in gang.members} == {2}


def test_a_full_warband_refuses_and_gives_the_form_back(group, importer, monkeypatch):
    monkeypatch.setattr("campaign.services.hiring.MOST_FIGHTERS", 4)
    refused = importer.confirm(importer.upload(CSV), f0_name="Yorl")
    assert (refused.status, names(group)) == (422, [])
    importer.confirm(refused, f4_out="on")
    assert names(group) == ["Yorl", "Big Tam", "Renée Slag", "Wick"]


def test_a_second_tap_imports_once(group, importer):
    page = importer.upload(CSV)
    assert [importer.confirm(page).status for _ in "ab"] == [302, 302]
    assert len(names(group)) == 5


def test_a_hatred_finds_the_one_enemy_of_that_name(group, importer):
    group.warband(group.rival, "Moths", ["Nib"])
    hatreds = "Hates the attacker: vex, Hates a gang: Crows, Hates the attacker: Nib, Skill: Rook"
    importer.enter(sheet(f"{hatreds}, Hatred (Moths)"), f0_settle0="hates:gang")
    targets = [condition.target for condition in group.value("F0").conditions]
    assert targets == [group["Vex"].key, group.theirs.key, None, None, group["Moths"].key]


def test_a_grudge_finds_nobody_in_another_campaign(new_group, grimdark, importer_in):
    elsewhere = new_group("grimdark")
    elsewhere.warband(elsewhere.owner, "Far", ["Yorl"])
    stats = {f"f0_{name}": "4" for name in GRIMDARK.stats}
    importer_in(grimdark).enter(
        'Name,Type,Injuries\nF0,Fighter,"Grudge: Vex, Grudge: Yorl"', **stats
    )
    assert [condition.target for condition in grimdark.value("F0").conditions] == [
        grimdark["Vex"].key,
        None,
    ]


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="The players' own roster files are not here.")
@pytest.mark.parametrize(
    "file",
    [
        "hh3-newrecruit.rosz",
        "killteam2018-devoted-sons.ros",
        "wh40k9-battlescribe-custom-names.rosz",
    ],
)
def test_another_games_file_gives_names_and_equipment_and_asks_for_the_rest(
    grimdark, importer_in, file
):
    importer, content = importer_in(grimdark), (PUBLIC / file).read_bytes()
    wanted = rosters.read(content, GRIMDARK).fighters
    page = importer.upload(content)
    assert len(page.opened) == len(wanted)
    assert "Fill in WS, BS, Str" in importer.confirm(page).text
    filled = {**dict.fromkeys(GRIMDARK.stats, "4"), "type": "Fighter"}
    mended = {f"f{n}_{name}": to for n in range(len(wanted)) for name, to in filled.items()}
    assert importer.confirm(page, **mended).status == 302
    assert [
        (fighter.name, [(item.name, item.cost) for item in fighter.items])
        for fighter in grimdark.value("Newcomers").members
    ] == [
        (fighter.name, [(item.name, item.cost) for item in fighter.equipment]) for fighter in wanted
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\0\0", "seems to be a picture"),
        (b"", "empty"),
        (sheet(*[""] * 201), "200 fighters"),
        (sheet(*["Sad x99"] * 11), "1,000 injuries were not understood"),
        (b"x" * (rosters.MOST_BYTES + 1), "2 MB"),
    ],
    ids=["image", "empty", "too many", "gibberish", "too large"],
)
def test_a_file_that_cannot_be_read_is_explained(importer, content, message):
    page = importer.upload(content)
    assert page.status == 422
    assert message in page.text


def test_a_roster_too_wordy_to_confirm_is_refused_before_it_is_mended(importer):
    rule = f"Rot [house rule: rot; text: {'x' * 4000}]"
    rows = [[f"F{n}", ", ".join([rule] * 4)] for n in range(200)]
    page = importer.upload(saved(as_book([["Name", "Injuries"], *rows])))
    assert "Import it in parts" in page.text


def test_an_oversized_upload_is_refused_unread(importer):
    body = io.BytesIO(b"x" * 3_000_000)
    importer.client.handler.enforce_csrf_checks = True
    importer.client.get(importer.url)
    response = importer.client.post(importer.url, CONTENT_LENGTH="3000000", **{"wsgi.input": body})
    assert (response.status_code, body.tell()) == (422, 0)
    assert "limit of 2 MB" in response.text


def test_an_upload_still_needs_its_csrf_token(importer):
    importer.client.handler.enforce_csrf_checks = True
    assert importer.upload(CSV).status == 403


@pytest.mark.parametrize("both", [False, True])
def test_it_takes_a_file_or_cells(importer, both):
    given = {"pasted": CSV, "file": SimpleUploadedFile("r", CSV.encode())} if both else {}
    assert "Either choose a file" in importer.client.post(importer.url, given).text


@pytest.mark.parametrize("name", ["import_roster", "confirm_roster"])
def test_only_its_player_imports(group, importer, stranger, name):
    url, fields = reverse(name, args=[importer.warband.pk]), importer.upload(CSV).fields
    statuses = [client_for(who).post(url, fields).status_code for who in (group.rival, stranger)]
    assert statuses == [403, 404]
    assert not Fighter.objects.filter(warband=importer.warband)
