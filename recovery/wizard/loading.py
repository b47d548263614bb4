"""Reading a board from the database."""

from django.db.models import Exists, OuterRef, Q

from campaign.errors import Refused
from campaign.journal.reading import within
from campaign.models import Campaign, Conquest, Line, Side, Void, Warband, id_of, key_of
from campaign.queries.casualties import casualties
from campaign.queries.roster_rows import Rosters
from recovery.captives.captivity import for_sale
from recovery.models import Answer, Step
from recovery.wizard.board import Board, BoardCache

RECENT_STEPS = 30
CLAIMS = Conquest.objects.filter(state=Conquest.State.CLAIMED)
SIDES = Side.objects.select_related("battle", "warband", "muster").annotate(
    has_claims=Exists(CLAIMS.filter(battle=OuterRef("battle")))
)


def battle_board(campaign: Campaign, battle_id: int) -> Board:
    return _board_of(campaign, *_sides_of(campaign, battle_id))


def _sides_of(campaign: Campaign, battle_id: int) -> tuple[list[Side], list[Conquest]]:
    """Load a battle's sides, and its changes of territory that wait to be confirmed."""
    if not (sides := list(SIDES.filter(battle=battle_id, campaign=campaign).order_by("pk"))):
        raise Refused("That battle is no longer part of this campaign.")
    for side in sides:
        side.battle = sides[0].battle
    if not sides[0].has_claims:
        return list(sides), []
    claims = CLAIMS.filter(battle=battle_id).select_related("loser", "territory")
    return list(sides), list(claims.order_by("pk"))


def _board_of(campaign: Campaign, sides: list[Side], claims: list[Conquest]) -> Board:
    ids, rosters = [side.pk for side in sides], Rosters(campaign, [side.warband for side in sides])
    board = Board(
        campaign,
        sides,
        rosters,
        list(Line.objects.filter(side__in=ids).order_by("pk")),
        _with_open_steps(rosters, Q(side__in=ids)),
        claims,
    )
    return _with_answers(board)


def reload(board: Board) -> None:
    """Read a battle's board again, after its rows were changed. Its sides stay the same objects."""
    sides, board.claims = _sides_of(board.campaign, board.sides[0].battle_id)
    found = {side.pk: side for side in sides}
    board.sides[:] = (side for side in board.sides if side.pk in found)
    for side in board.sides:
        now = found[side.pk]
        for row, source in ((side, now), (side.warband, now.warband), (side.battle, now.battle)):
            for column in row._meta.concrete_fields:
                setattr(row, column.attname, getattr(source, column.attname))
        side.muster = now.muster
    fresh = _board_of(board.campaign, board.sides, board.claims)
    board.rosters, board.lines, board.steps = fresh.rosters, fresh.lines, fresh.steps
    board.answers, board.rewound, board.cache = fresh.answers, fresh.rewound, BoardCache()


def warband_board(campaign: Campaign, warband: Warband) -> Board:
    """Load the board for a warband's steps between battles."""
    rosters = Rosters(campaign, [warband])
    between = Step.objects.filter(warband=warband, side=None).order_by("-pk")
    board = Board(
        campaign,
        [],
        rosters,
        _still_in_a_battle(rosters),
        _with_open_steps(rosters, Q(pk__in=between.values("pk")[:RECENT_STEPS])),
        latest_battle=warband.latest_battle(),
        for_sale=for_sale(campaign.game, rosters.captives_of(warband)),
    )
    return _with_answers(board)


def _still_in_a_battle(rosters: Rosters) -> list[Line]:
    """The report lines of the fighters who still have a battle's step to play."""
    lines = casualties().filter(fighter__in=rosters.fighters.values())
    lines = lines.select_related("side__battle")
    if not rosters.game.calendar.is_kept:
        return list(lines.filter(resolved=False))
    # After first aid, one more step belongs to the battle.
    last_step = Step.objects.filter(
        side=OuterRef("side"),
        fighter=OuterRef("fighter"),
        line=None,
        done=True,
        pk__gt=OuterRef("pk"),
    )
    return list(lines.filter(~Exists(last_step)))


def _with_open_steps(rosters: Rosters, own: Q) -> list[Step]:
    """Load the steps that match `own`, and every open step of the rosters' known warbands."""
    # Each half says all that its index asks, or SQLite reads every step.
    wanted = (own & Q(void=False)) | Q(campaign=rosters.campaign.pk, void=False, done=False)
    steps = (
        step for step in Step.with_void.filter(wanted) if key_of(step.warband_id) in rosters.known
    )
    return sorted(steps, key=lambda step: step.pk)


def _with_answers(board: Board) -> Board:
    """Fill in the board's `answers` and `rewound`, and return it."""
    campaign, warbands = board.campaign, board.rosters.warbands
    own = [
        step for warband in warbands.values() for step in board.steps_of(warband) if not step.done
    ]
    board.answers = {step.key: [] for step in own}
    # Only up to the head that was read: a later answer may have finished the step.
    head = id_of(campaign.pk, campaign.head)
    given = Answer.objects.filter(step__in=own, entry__lte=head) if own else ()
    for answer in sorted(given, key=lambda answer: answer.position):
        board.answers[key_of(answer.step_id)].append(answer.as_given)
    since = within(campaign.pk, after=key_of(board.battle.opened_id) if board.battle else 0)
    board.rewound = Void.objects.filter(since, keeps_dice=True).exists()
    return board
