from tests.stored.names import current, recorded


def test_no_stored_name_or_default_has_gone():
    """Put it back. Or add an upgrade step and a migration, and then take it out of names.txt."""
    assert sorted(recorded() - current()) == []


def test_every_stored_name_is_on_the_list():
    """Run `python -m tests.stored.names`."""
    assert sorted(current() - recorded()) == []
