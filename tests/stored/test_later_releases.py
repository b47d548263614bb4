"""Changes that a later release might make, each made to a copy of the source and run for real."""

import shutil
import subprocess
import sys

import pytest

from tests.aftermath.server.server import ROOT, environment
from tests.stored.playing import unpacked

pytestmark = pytest.mark.slow

SOURCE = (
    "accounts",
    "aftermath",
    "campaign",
    "league",
    "recovery",
    "rosters",
    "rulesets",
    "static",
    "templates",
    "tests",
)
LAST_FIELD_OF_ITEM = 'came to its warband."""\n    kept_id: str = ""\n'
SITE = "v1/corrections"
PRELUDE = f"""
from aftermath.server.upgrade import upgrade
upgrade(say=print)
from aftermath.transfer.backups import restore
from campaign.models import *
from recovery.models import *
from tests.aftermath.transfer.files import bring_in
from tests.cast import *
from tests.moves import *
from tests.soundness import *
from tests.stored.state import *
site = {SITE!r}
"""


class Release:
    def __init__(self, folder, static_files):
        self.folder = folder
        for site in ("site", "old", "restored"):
            shutil.copytree(static_files, self.data_of(site) / "static")
        for name in SOURCE:
            shutil.copytree(ROOT / name, folder / name)
        for name in ("manage.py", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)

    def data_of(self, site):
        return self.folder / f"data-{site}"

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))

    def python(self, *arguments, site="site", answers=""):
        settings = {"AFTERMATH_DATA": self.data_of(site), "PYTHONPATH": self.folder}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=environment(settings),
            input=answers,
            capture_output=True,
            text=True,
            check=False,
        )

    def make_migrations(self):
        done = self.python("manage.py", "makemigrations", answers="y\n")
        assert "Migrations for" in done.stdout, done.stderr

    def run(self, code, site="site"):
        done = self.python("manage.py", "shell", "-c", PRELUDE + code, site=site)
        assert done.returncode == 0, done.stderr

    def opens_what_was_stored(self, then=""):
        """In place, from the backup, and from the exports. What it then stores opens too."""
        unpacked(SITE, self.data_of("old"))
        self.run("", "restored")  # Migrating an empty database is slow, so two sites share it.
        shutil.copytree(self.data_of("restored"), self.data_of("imported"))
        go_on = f"""
{then}
group = Group("necromunda")
group.battle(Tam=OUT)
group.finish()
for campaign in Campaign.objects.all():
    assert_sound_and_portable(campaign)
"""
        self.run("assert_site_as_expected(site)" + go_on, "old")
        self.run(
            "restore((STORED / site / 'site.backup').open('rb'))\nassert_site_as_expected(site)"
            + go_on,
            "restored",
        )
        imports = """
for number, expected in expected_of(site).items():
    member = bring_in((STORED / site / f"campaign-{number}.export").read_bytes(), UserFactory())
    assert_as_expected(Campaign.objects.get(pk=member.campaign_id), expected)
"""
        self.run(imports + go_on, "imported")


@pytest.fixture
def release(tmp_path, static_files):
    return Release(tmp_path, static_files)


def test_a_field_is_renamed_with_a_migration_and_one_upgrade_step(release):
    for file in (
        "campaign/models/battles.py",
        "campaign/schema/kinds.py",
        "recovery/wizard/progress.py",
        "recovery/battles/listing.py",
        "league/standings.py",
        "aftermath/pages/rating_chart.py",
    ):
        release.edit(file, "rating_after", "final_rating")
    step = 'Upgrade(renamed={"side": {"rating_after": "final_rating"}})'
    release.edit(
        "campaign/schema/upgrades.py", '\n]\n"""The upgrades', f'\n    {step},\n]\n"""The upgrades'
    )
    release.make_migrations()

    release.opens_what_was_stored(
        then="""
from recovery.corrections import voiding
side = Side.objects.filter(finished=True).latest("pk")
assert side.final_rating > 0
organiser = Member.objects.filter(campaign=side.campaign_id, organiser=True).last()
voiding.void(actor=Actor(organiser), subject=side.battle, reason="Again")
assert again(side).final_rating == 0
"""
    )


def test_a_default_is_changed_and_old_entries_keep_the_old_one(release):
    release.edit(
        "campaign/models/campaigns.py",
        "table_dice = models.BooleanField(default=True)",
        "table_dice = models.BooleanField(default=False)",
    )
    release.edit(
        "rulesets/core/features.py",
        '"flag", True, help=does',
        '"flag", name != "income", help=does',
    )
    release.make_migrations()

    release.opens_what_was_stored(
        then="""
old, new = Campaign.objects.earliest("pk"), Group("necromunda").campaign
assert (old.table_dice, old.rules["income"]) == (True, True)
assert (new.table_dice, new.rules["income"]) == (False, False)
"""
    )


def test_a_json_field_is_added_to_a_model_and_a_field_to_a_rulesets_value(release):
    release.edit(
        "campaign/models/warbands.py",
        "    talks_over = ",
        "    oaths = models.JSONField(default=dict)\n    talks_over = ",
    )
    release.edit(
        "campaign/schema/kinds.py", "    talks_over: ", "    oaths: v.Json = {}\n    talks_over: "
    )
    release.edit(
        "rulesets/core/fighters.py",
        LAST_FIELD_OF_ITEM,
        f"{LAST_FIELD_OF_ITEM}    keywords: tuple[str, ...] = ()\n",
    )
    release.make_migrations()

    release.opens_what_was_stored(
        then="""
from campaign.journal import writing
sworn = Group("grimdark")
with writing(sworn.owner) as journal, journal.entry("edit", "Swore") as entry:
    entry.set(sworn["Tam"], oaths={"revenge": ["Vex"]})
items = [item for step in Step.objects.all() for item in step.start.fighter.items]
assert {item.keywords for item in items} == {()}
"""
    )


HALF_ROLLED = """
group = Group("necromunda", INJURIES_ONLY)
group.battle(Tam=OUT, Wick=OUT, Pip=OUT)
group.roll("Tam", 2, 3)
group.roll("Pip", 2, 1, 1)
"""
AFTER_THE_SWAP = """
UserFactory.reset_sequence(100)
from campaign.services.rolls import odds_of
group = Group.__new__(Group)
group.campaign_id, group.latest = Campaign.objects.get().pk, Battle.objects.get()
group.roll("Tam", 1)
group.roll("Pip", 2, 3, 1)
group.roll("Wick", 2, 3, 1)
assert [group.conditions(name) for name in ("Tam", "Pip", "Wick")] == [["leg_wound:left"]] * 3
group.ours, group.theirs = group["Rats"], group["Crows"]
group.owner, group.rival = Actor(group.ours.owner), Actor(group.theirs.owner)
group.battle(Ash=OUT)
group.roll("Ash", 2, 3, 1)
assert group.conditions("Ash") == ["arm_wound:left"]
for name, label in (("Tam", "Leg Wound"), ("Wick", "Leg Wound"), ("Ash", "Arm Wound")):
    roll = Roll.objects.get(fighter__name=name, span="23")
    table = {odds.span: odds.label for odds in odds_of(roll, group.campaign.game)}
    assert table["23"] == roll.label == label
assert Notice.objects.filter(text="A new release changed the built-in tables").exists()
assert_sound_and_portable(group.campaign)
"""


def test_two_rows_of_a_built_in_table_are_swapped_under_open_steps(release):
    release.run(HALF_ROLLED)
    file = "rulesets/necromunda/injuries.py"
    lines = (release.folder / file).read_text().splitlines(keepends=True)
    leg, arm = (next(line for line in lines if f"Row({roll}, {roll}" in line) for roll in (23, 24))
    release.edit(file, leg + arm, arm.replace("24", "23") + leg.replace("23", "24"))

    release.run(AFTER_THE_SWAP)
    release.opens_what_was_stored()


def test_a_condition_is_renamed_and_a_test_fails(release):
    release.edit("rulesets/necromunda/gang.py", 'Kind("chest_wound"', 'Kind("torso_wound"')
    done = release.python("-m", "pytest", "tests/stored/test_names.py")
    assert done.returncode == 1
    assert "necromunda conditions chest_wound" in done.stdout


def test_a_characteristic_is_added_and_old_fighters_take_its_default(release):
    with (release.folder / "rulesets/necromunda/__init__.py").open("a") as file:
        file.write("from rulesets.core.parts import Stat\n")
        file.write('Necromunda.stats = {**gang.STATS, "cl": Stat("cl", "Cl", "Cool", default=6)}\n')

    release.run("""
restore((STORED / site / "site.backup").open("rb"))
for warband in Warband.objects.filter(campaign__ruleset="necromunda", owner__isnull=False):
    client = client_for(warband.owner.account)
    page = client.get(warband.get_absolute_url()).text
    assert page.count("<td>6</td></tr></table>") == page.count('title="Cool"') > 0
    for side in warband.sides.all():
        assert client.get(side.get_absolute_url()).status_code == 200
for campaign in Campaign.objects.all():
    assert_sound_and_portable(campaign)
""")
