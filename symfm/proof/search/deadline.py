"""A time limit that the searches look at as they go."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from symfm.errors import Undecided

_END = ContextVar("end", default=inf)


class OutOfTime(Undecided):
    """Unlike `Stuck`, this ends the whole search and not just one attempt."""


@contextmanager
def within(seconds: float) -> Iterator[None]:
    token = _END.set(min(_END.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _END.reset(token)


def check_time() -> None:
    if time.monotonic() > _END.get():
        raise OutOfTime("the search for a proof ran out of time")
