"""Threads swap the interpreter quickly while a page is being made, and at no other time.

A page waits for the interpreter after each query, and by default a busy thread keeps it for 5 ms.
But swapping all the time slows the sending of a change to hundreds of screens.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

USUAL_SECONDS = sys.getswitchinterval()
QUICK_SECONDS = 0.0002
_pages: set[object] = set()


@contextmanager
def quick_switching() -> Iterator[None]:
    """Mark a page as being made. Only the event loop may call this."""
    _pages.add(page := object())
    sys.setswitchinterval(QUICK_SECONDS)
    try:
        yield
    finally:
        _pages.remove(page)
        if not _pages:
            sys.setswitchinterval(USUAL_SECONDS)
