"""Making and answering a challenge, and opening its battle."""

import datetime

from django.db import transaction
from django.utils.dateformat import format as in_words

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.writer import lock
from campaign.models import Battle, Challenge, Fighter, Territory, Warband
from campaign.queries.challenges import WAITING
from campaign.queries.roster_rows import Rosters
from campaign.services.restrictions import go_past
from campaign.services.status import change_status, require_no_open_step
from campaign.services.territories import hand_over
from league.challenge_rules import ChallengeRules
from recovery.battles.opening import open_battle
from recovery.captives.rescue_chances import Chance, still_to_rescue, with_chance
from recovery.wizard.automatic_steps import play_automatic_steps
from rulesets.core.fighters import Status

RELATED = ("challenger", "rival", "stake__warband", "battle")
MOST_WAITING = 10


def terms_of(challenge: Challenge) -> str:
    """A challenge in one sentence, with its stake and its date."""
    captivity, land = challenge.campaign.game.captives, challenge.stake
    text = f"{challenge.challenger} challenges {challenge.rival}"
    if challenge.rescue and captivity:
        text += f" to a {captivity.rescue}"
    if land:
        land.campaign = challenge.campaign
        text += f" for {land}"
    return text + (f", on {in_words(challenge.date, 'l j F')}" if challenge.date else "")


def make_challenge(
    *,
    actor: Actor,
    challenger: Warband,
    rival: Warband,
    stake: Territory | None = None,
    date: datetime.date | None = None,
    rescue: bool = False,
) -> Challenge:
    """Challenge a rival.

    A `rescue` has no stake, and is outside the season's turns. It is for everyone whom the rival
    holds, and takes the place of one that was made before the latest of them was captured.
    """
    with writing(actor) as journal:
        campaign = journal.campaign
        challenger, rival = journal.own(challenger), journal.fresh(rival)
        _require_able(journal, challenger, rival, rescue=rescue)
        if date and date < campaign.today:
            raise Refused("Propose today, or a later day.")
        rules = ChallengeRules(campaign)
        if not rescue:
            rules.require_allowed(challenger, rival, stake)
        elif not still_to_rescue(journal.game, challenger, rival):
            raise Refused(f"{rival} holds nobody whom {challenger} can still try to rescue.")
        rescues = Challenge.objects.filter(WAITING, challenger=challenger, rival=rival, rescue=True)
        replaced = list(rescues) if rescue else []
        with journal.entry("challenge", warband=challenger) as entry:
            challenge = entry.create(
                Challenge,
                challenger=challenger,
                rival=rival,
                made=entry.number,
                round=campaign.round,
                stake=None if rescue else stake,
                date=date,
                rescue=rescue,
                forfeits=bool(stake and not rescue and rules.would_forfeit(challenger, rival)),
            )
            for earlier in replaced:
                entry.set(earlier, state=Challenge.State.WITHDRAWN)
            challenge.campaign = campaign
            entry.body.text = terms_of(challenge)
            go_past(entry, [] if rescue else [rules.out_of_turn(challenger)], "Made out of turn")
    return challenge


def _require_able(journal: Journal, challenger: Warband, rival: Warband, *, rescue: bool) -> None:
    if rival == challenger or rival.disbanded or rival.outside or challenger.outside:
        raise Refused(f"Pick another {journal.game.words.warband} to challenge.")
    for warband in (challenger, rival):
        if warband.founding:
            raise Refused(f"{warband} is still being created.")
    waiting = list(Challenge.objects.filter(WAITING, challenger=challenger))
    for earlier in waiting:
        if earlier.rival_id == rival.pk and not (rescue or earlier.rescue):
            problem = f"{challenger} has challenged {rival} already. Play or withdraw that first."
            raise Refused(problem, earlier.get_absolute_url())
    if len(waiting) >= MOST_WAITING:
        raise Refused(f"{challenger} can have at most {MOST_WAITING} challenges waiting.")


def accept_challenge(*, actor: Actor, challenge: Challenge, stake: Territory | None = None) -> None:
    """Accept a challenge. A rival who has the right may name another `stake`."""
    with writing(actor) as journal:
        challenge = _waiting(journal, challenge)
        rival = journal.own(challenge.rival)
        if challenge.state != Challenge.State.OPEN:
            raise Refused("That challenge has been accepted already.")
        text = f"{rival} accepted the challenge from {challenge.challenger}"
        if stake and stake != challenge.stake:
            if stake not in ChallengeRules(journal.campaign).other_stakes(challenge):
                raise Refused(f"{rival} cannot make that the stake.")
            text += f", and made {stake} the stake"
        with journal.entry("challenge", text, warband=rival) as entry:
            entry.set(challenge, state=Challenge.State.ACCEPTED, stake=stake or challenge.stake_id)
        _tell(journal, challenge.challenger, challenge)


def decline_challenge(*, actor: Actor, challenge: Challenge) -> None:
    """Decline a challenge, even one that was accepted, and give up whatever that costs."""
    with writing(actor) as journal:
        challenge = _waiting(journal, challenge)
        challenger, rival = challenge.challenger, journal.own(challenge.rival)
        text = f"{rival} declined the challenge from {challenger}"
        held = list(challenger.fighters.filter(captor=rival)) if challenge.rescue else []
        asked_for = with_chance(journal.game, held, Chance.ASKED)
        with journal.entry("challenge", text, warband=rival) as entry:
            entry.set(challenge, state=Challenge.State.DECLINED)
            if land := forfeited(challenge):
                hand_over(entry, land, challenger)
                entry.body.text += f", which takes {land}"
        _tell(journal, challenger, challenge)
        if asked_for:
            _free_captives(journal, challenge, asked_for)
        for warband in challenge.parties if land else ():
            play_automatic_steps(journal, warband)


def forfeited(challenge: Challenge) -> Territory | None:
    """The territory that declining would give to the challenger."""
    land = challenge.stake
    return land if challenge.forfeits and land and land.holder in (None, challenge.rival) else None


def _free_captives(journal: Journal, challenge: Challenge, captives: list[Fighter]) -> None:
    owner, captor = challenge.parties
    rosters = Rosters(journal.campaign, [owner])
    for captive in rosters.fighters_of(owner):
        if captive in captives and captive.since < challenge.made:
            require_no_open_step(captive)
            text = f"{captive} goes free, as {captor} would not fight to keep them"
            with journal.entry("release", text, warband=captor, fighter=captive) as entry:
                entry.rely_on(challenge.key)
                change_status(entry, rosters, captive, Status.ACTIVE)


def withdraw_challenge(*, actor: Actor, challenge: Challenge) -> None:
    with writing(actor) as journal:
        challenge = _waiting(journal, challenge)
        challenger = journal.own(challenge.challenger)
        text = f"{challenger} withdrew its challenge to {challenge.rival}"
        with journal.entry("challenge", text, warband=challenger) as entry:
            entry.set(challenge, state=Challenge.State.WITHDRAWN)
        _tell(journal, challenge.rival, challenge)


def play_challenge(*, actor: Actor, challenge: Challenge, briefed: bool) -> Battle:
    """Open an accepted challenge's battle. Whoever taps second is given the same one."""
    with transaction.atomic():
        lock(challenge.campaign_id)
        challenge = Challenge.objects.select_related(*RELATED).get(pk=challenge.pk)
        if battle := challenge.fought_in:
            return battle
        if not (challenge.waits and challenge.state == Challenge.State.ACCEPTED):
            raise Refused("That challenge is not one to be played. Here is how it stands.")
        captivity = actor.member.campaign.game.captives
        return open_battle(
            actor=Actor(actor.member),
            warbands=challenge.parties,
            scenario=captivity.rescue if captivity and challenge.rescue else "",
            briefed=briefed,
            challenge=challenge,
        )


def _waiting(journal: Journal, challenge: Challenge) -> Challenge:
    challenge = journal.fresh(challenge, *RELATED)
    if not challenge.waits:
        raise Refused("That challenge no longer waits for anyone. Here is how it stands.")
    return challenge


def _tell(journal: Journal, warband: Warband, challenge: Challenge) -> None:
    """Send the latest entry's text to a warband's player."""
    journal.notify(warband.owner_id, str(journal.entries[-1]), challenge.get_absolute_url())
