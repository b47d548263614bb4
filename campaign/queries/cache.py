"""Work that comes out the same for every member, done once at each revision of a campaign."""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from django.core.cache import caches

from campaign.models.campaigns import Stamp

Result = TypeVar("Result")
MISSING = object()

_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()


def cached(name: str, stamp: Stamp, work: Callable[[], Result]) -> Result:
    """Return a copy of `work()`, run once for each stamp. It must not depend on who asks."""
    key, cache = ":".join(map(str, (name, *stamp))), caches["campaigns"]
    # After a roll every screen asks at once, so the others wait for the first.
    with _locks.setdefault(key, Lock()):
        if (found := cache.get(key, MISSING)) is MISSING:
            found, last = work(), f"last:{name}:{stamp[0]}"
            cache.delete(cache.get(last, ""))  # Or a huge campaign would fill it with its past.
            cache.set_many({key: found, last: key})
        return cast(Result, found)
