"""Comparing a board that was kept with one that is freshly loaded."""

from recovery.battles.stages import stage_of
from recovery.tabletop.rout import latest_rout_rolls
from recovery.wizard.loading import battle_board
from recovery.wizard.markers import markers_of
from recovery.wizard.musters import as_played, muster_of, outcome_of
from recovery.wizard.planning import tasks_of


def columns(row):
    return row and {field.attname: getattr(row, field.attname) for field in row._meta.fields}


def contents(board):
    """All that a board holds, and what is worked out from it, as plain values."""
    rosters = board.rosters
    found = {
        "sides": [
            list(map(columns, (side, side.battle, side.warband, side.muster)))
            for side in board.sides
        ],
        "fighters": [columns(row) for row in rosters.fighters.values()],
        "known": {key: columns(row) for key, row in rosters.known.items()},
        "history": {key: own for key, own in rosters.history.items() if own},
        "held": {key: list(own.values()) for key, own in rosters.held.items() if own},
        "dead": {key for key in rosters.keys - rosters.known.keys() if rosters.is_dead(key)},
        "territories": list(map(columns, rosters.territories)),
        "lines": list(map(columns, board.lines)),
        "steps": list(map(columns, board.steps)),
        "claims": list(map(columns, board.claims)),
        "answers": {step.key: board.answers.get(step.key) for step in board.open_steps},
        "rewound": board.rewound,
        "markers": markers_of(board),
        "rout rolls": latest_rout_rolls(board),
    }
    for side in board.with_rosters:
        found |= {
            f"muster of {side}": muster_of(board, side),
            f"{side} as played": as_played(board, side),
            f"outcomes of {side}": [outcome_of(board, step) for step in board.recovery_steps(side)],
            f"tasks of {side}": tasks_of(board, side.warband),
            f"stage of {side}": stage_of(board, side),
        }
    return found


def assert_as_if_fresh(board):
    kept, fresh = contents(board), contents(battle_board(board.campaign, board.battle.pk))
    for part in kept:
        assert kept[part] == fresh[part], f"The kept board's {part} differ"
