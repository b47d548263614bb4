"""Work that comes out the same for every member, done once at each revision of a campaign."""

from collections.abc import Callable, Collection, Mapping
from threading import Lock
from typing import TypeVar
from weakref import WeakValueDictionary

from django.core.cache import caches

from campaign.models import Campaign, Warband
from campaign.models.campaigns import Stamp

Result = TypeVar("Result")

_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()


def cached(name: str, stamp: Stamp, work: Callable[[], Result]) -> Result:
    """Return a copy of `work()`, run once for each stamp. It must not depend on who asks."""
    return cached_for_all(name, [stamp], lambda _: {stamp[0]: work()})[stamp[0]]


def cached_for_all(
    name: str, stamps: Collection[Stamp], work: Callable[[list[Stamp]], Mapping[int, Result]]
) -> dict[int, Result]:
    """Return results by campaign id. `work` is run once, with all the stamps that have none yet."""
    keys = {stamp: ":".join(map(str, (name, *stamp))) for stamp in stamps}
    cache = caches["campaigns"]
    # After a roll every screen asks at once, so the others wait for the first.
    with _locks.setdefault(" ".join(keys.values()), Lock()):
        found = cache.get_many(keys.values())
        missing = [stamp for stamp, key in keys.items() if key not in found]
        results = work(missing) if missing else {}
        for stamp in missing:
            key, last = keys[stamp], f"last:{name}:{stamp[0]}"
            found[key] = results[stamp[0]]
            cache.delete(cache.get(last, ""))  # Or a huge campaign would fill it with its past.
            cache.set_many({key: found[key], last: key})
    return {stamp[0]: found[key] for stamp, key in keys.items()}


def cached_by_warband(
    name: str,
    campaign: Campaign,
    warbands: Collection[Warband],
    work: Callable[[Campaign, list[Warband]], Mapping[int, Result]],
) -> dict[int, Result]:
    """Return results by warband id. `work` is run for those that have changed since it last was."""
    cache, key = caches["campaigns"], f"by_warband:{name}:{campaign.pk}"
    stamps = {warband.pk: campaign.stamp_of([warband.key]) for warband in warbands}
    kept = {pk: result for pk, stamp, result in cache.get(key, ()) if stamps.get(pk) == stamp}
    if changed := [warband for warband in warbands if warband.pk not in kept]:
        kept |= work(campaign, changed)
        cache.set(key, [(pk, stamp, kept[pk]) for pk, stamp in stamps.items()])
    return {pk: kept[pk] for pk in stamps}
