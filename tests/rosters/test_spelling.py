import pytest

from rosters.spelling import key, phrase, words


@pytest.mark.parametrize(("one", "other"), [("กิน", "กัน"), ("ปืน", "ปีน"), ("किला", "केला")])
def test_a_vowel_mark_is_part_of_its_word(one, other):
    assert words(f"{one}, {other} 2") == [one, other, "2"]
    assert key(one) != key(other)
    assert phrase(one) != phrase(other)
