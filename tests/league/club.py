"""A league's moves, through the services."""

from datetime import timedelta

from campaign.journal import Actor
from campaign.models import Round
from campaign.services.members import join
from league import rounds
from league.fixtures import open_schedule
from league.proposals import propose, regulars
from league.standings import standings
from recovery.battles import opening, reports
from tests.cast import UserFactory


def newcomer(group, name):
    """A player of their own, with a gang of one."""
    actor = Actor(join(user=UserFactory(), invitation=group.campaign.invitation))
    return group.warband(actor, name, [f"{name} boss"], "Goliath")


def play(group, one, other, winner="first", **casualties):
    """By name, and rolled to the end."""
    both = group[one], group[other]
    battle = group.battle(*both, winner=winner, **casualties)
    group.finish(*both)
    return battle


def keys(group, *pairs):
    return [[group[name].key for name in pair.split()] for pair in pairs]


def start(group, *pairs):
    """The next round: as proposed, or with these fixtures, such as "Rats Crows"."""
    campaign = group.campaign
    return rounds.start_round(
        actor=group.organiser,
        number=Round.objects.filter(campaign=campaign).count() + 1,
        last_day=campaign.today + timedelta(days=6),
        pairs=keys(group, *pairs) or propose(campaign, regulars(campaign)),
    )


def fixtures(group):
    return list(map(str, open_schedule(group.campaign).fixtures))


def table(group):
    return [
        (row.warband.name, row.played, row.won, row.drawn, row.lost, row.points)
        for row in standings(group.campaign)
    ]


def claim(group, *others, winner=None):
    """Rats name Crows in a battle, and say who won. Returns the side of Crows."""
    warbands = [group.ours, group.theirs, *others]
    group.latest = opening.open_battle(actor=group.owner, warbands=warbands)
    winners = [(winner or group.ours).key]
    reports.record_result(actor=group.owner, battle=group.latest, winners=winners)
    return group.side(group.theirs)
