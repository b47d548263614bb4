"""Work that comes out the same for every member, done once at each revision of a campaign."""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from django.core.cache import caches

from campaign.models.campaigns import Stamp

Result = TypeVar("Result")

_turns: WeakValueDictionary[str, Lock] = WeakValueDictionary()


def cached(name: str, stamp: Stamp, work: Callable[[], Result]) -> Result:
    """`stamp` is the campaign's. Each caller gets a copy, which must not depend on who they are."""
    key = ":".join(map(str, (name, *stamp)))
    # After a roll every screen asks at once, so the others wait for the first.
    with _turns.setdefault(key, Lock()):
        return cast(Result, caches["campaigns"].get_or_set(key, work))
