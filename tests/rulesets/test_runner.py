from rulesets.core.notes import Note
from rulesets.core.procedures import side
from rulesets.core.questions import Answer, Reading
from rulesets.core.runner import Run, Scene


def test_a_recorded_reading_stands_whatever_the_faces_would_now_give():
    def rule(_scene):
        yield Note((yield from side()))

    for reading, expected in ((None, "left"), (Reading(1, "right", "Right"), "right")):
        run = Run(rule, Scene(None, None, {}, None))
        run.answer(Answer("side", [1], reading=reading))
        assert run.take_effects() == [Note(expected)]
