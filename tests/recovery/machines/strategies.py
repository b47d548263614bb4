"""What can be reported in each game."""

from hypothesis import strategies as st

from tests.recovery.machines.table import OURS, THEIRS

NAMES = st.sampled_from(OURS + THEIRS)
PARTS = st.lists(
    st.sampled_from(["head", "lung", "gut", "arm:left", "flesh"]), min_size=1, max_size=2
)
FACTS = {
    "necromunda": st.fixed_dictionaries(
        {"state": st.sampled_from(["out", "down", ""])}, optional={"hits": st.integers(1, 3)}
    ),
    "grimdark": st.fixed_dictionaries(
        {"damage": st.integers(0, 3)}, optional={"injuries": PARTS, "dragged_off": st.just(True)}
    ),
    "pendragon": st.fixed_dictionaries(
        {"level": st.sampled_from(["wounded", "mortal", "injured", ""])}
    ),
}


def reports_of(ruleset):
    return st.dictionaries(NAMES, FACTS[ruleset], min_size=2, max_size=5)
