"""A long request waits for short ones, on a clock that only its pauses move."""

from types import SimpleNamespace

import pytest

from campaign import giving_way
from campaign.giving_way import LONG_SECONDS, Work, give_way, working


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(giving_way, "time", clock)
    monkeypatch.setattr(giving_way, "connection", SimpleNamespace(vendor="postgresql"))
    return clock


def pause_beside(clock, monkeypatch, *, own_age, other):
    with working():
        clock.now = own_age
        monkeypatch.setitem(giving_way._work_by_thread, 0, other)
        give_way()
    return clock.now - own_age


@pytest.mark.parametrize(
    ("own_age", "other_began", "pause"),
    [(10, 10, LONG_SECONDS), (10, 1, 0), (LONG_SECONDS / 2, 0, 0)],
    ids=["until the other is long too", "not for a long one", "not while it is short itself"],
)
def test_a_request_waits(clock, monkeypatch, own_age, other_began, pause):
    paused = pause_beside(clock, monkeypatch, own_age=own_age, other=Work(other_began))
    assert paused == pytest.approx(pause, abs=0.005)


def test_endless_short_requests_take_only_half_of_its_time(clock, monkeypatch):
    paused = pause_beside(clock, monkeypatch, own_age=1, other=SimpleNamespace(age=0))
    assert paused == pytest.approx(1, abs=0.01)
