"""Reading a board from the database."""

from django.db.models import Max, Q

from campaign.errors import Refused
from campaign.models import Campaign, Line, Side, Warband, id_of, key_of
from campaign.queries.cache import cached
from campaign.queries.casualties import casualties, unresolved
from campaign.queries.roster_rows import Rosters
from recovery.captives.captivity import for_sale
from recovery.models import Answer, Step
from recovery.wizard.board import Board
from recovery.wizard.kept_dice import KeptDice, kept_rolls

RECENT_STEPS = 30


def battle_board(campaign: Campaign, battle_id: int) -> Board:
    found = Side.objects.filter(battle=battle_id, campaign=campaign)
    if not (sides := list(found.select_related("battle", "warband").order_by("pk"))):
        raise Refused("That battle is no longer part of this campaign.")
    for side in sides:
        side.battle = sides[0].battle
    board = Board(campaign, sides, *_rows_of(campaign, sides))
    return _with_answers(board)


def reload(board: Board) -> None:
    """For a battle's board, after another has changed its fighters or steps."""
    board.rosters, board.lines, board.steps = _rows_of(board.campaign, board.sides)
    _with_answers(board)


def board_to_show(campaign: Campaign, battle_id: int) -> Board:
    return cached(f"board:{battle_id}", campaign.stamp, lambda: battle_board(campaign, battle_id))


def warband_board(campaign: Campaign, warband: Warband) -> Board:
    rosters = Rosters(campaign, [warband])
    # After first aid, the rest of a casualty's recovery still belongs to the battle.
    lines = casualties() if campaign.game.report.live else unresolved()
    between = Step.objects.filter(warband=warband, side=None).order_by("-pk")
    latest = warband.sides.filter(fixed=True).aggregate(battle=Max("battle"))["battle"]
    board = Board(
        campaign,
        [],
        rosters,
        list(lines.filter(fighter__in=rosters.fighters.values())),
        _with_open_steps(campaign, Q(pk__in=between.values("pk")[:RECENT_STEPS])),
        latest_battle=key_of(latest or 0),
        for_sale=for_sale(campaign.game, rosters.captives_of(warband)),
    )
    return _with_answers(board)


def _rows_of(campaign: Campaign, sides: list[Side]) -> tuple[Rosters, list[Line], list[Step]]:
    ids = [side.pk for side in sides]
    return (
        Rosters(campaign, [side.warband for side in sides]),
        list(Line.objects.filter(side__in=ids).order_by("pk")),
        _with_open_steps(campaign, Q(side__in=ids)),
    )


def _with_open_steps(campaign: Campaign, own: Q) -> list[Step]:
    # Each half says all that its index asks, or SQLite reads every step.
    wanted = (own & Q(void=False)) | Q(campaign=campaign.pk, void=False, done=False)
    return sorted(Step.with_void.filter(wanted), key=lambda step: step.pk)


def _with_answers(board: Board) -> Board:
    campaign, warbands = board.campaign, board.rosters.warbands
    own = [step for each in warbands.values() for step in board.steps_of(each) if not step.done]
    board.answers = {step.key: [] for step in own}
    # Only up to the head that was read: a later answer may have finished the step.
    given = (
        Answer.objects.filter(step__in=own, entry__lte=id_of(campaign.pk, campaign.head))
        if own
        else ()
    )
    for answer in sorted(given, key=lambda answer: answer.position):
        board.answers[key_of(answer.step_id)].append(answer.as_given)
    kept = kept_rolls(campaign.pk, board.battle)
    board.kept_dice = {
        key: KeptDice(each, board.battle, board.lines, kept) for key, each in warbands.items()
    }
    return board
