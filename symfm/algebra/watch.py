"""Progress and a time limit for long computations."""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from symfm.algebra.alarm import finish_within
from symfm.errors import Undecided

Report = Callable[[str, int, int], object]
T = TypeVar("T")

REPORT_INTERVAL = 0.05
# Time to import what a stage needs, so that a small problem always reaches its next tick.
_LEAST_SECONDS = 1.5
USE_NUMBERS = "Give some of the parameters values with --set NAME=VALUE."
_MAKE_SMALLER = "Raise --timeout, or give any parameters values with --set NAME=VALUE."


class Watch:
    """Passes `(stage, done, total)` to `report`, and stops the work after `seconds`.

    The clock starts when the watch is made, so one watch can limit several calls together.
    An exception raised by `report` cancels the work.
    """

    def __init__(self, report: Report | None = None, seconds: float | None = None) -> None:
        self._report = report
        self._seconds = seconds
        self._began = monotonic()
        self._next_report = self._began

    def limit(self, stage: str, work: Callable[[], T], extra: float = 0) -> T:
        """Do work that may not tick, within the time that is left and `extra` seconds more."""
        if self._seconds is None:
            return work()
        left = max(_LEAST_SECONDS, self._began + self._seconds - monotonic())
        message = f"Stopped after {self._seconds + extra:g} s while {stage}."
        return finish_within(left + extra, work, f"{message} {_MAKE_SMALLER}")

    def tick(self, stage: str, done: int, total: int, *, symbolic: bool = False) -> None:
        """Mark a point at which the work can stop."""
        now = monotonic()
        if self._seconds is not None and now - self._began >= self._seconds:
            advice = f" {USE_NUMBERS}" if symbolic else ""
            raise Undecided(f"Stopped after {self._seconds:g} s while {stage}.{advice}")
        if self._report and now >= self._next_report:
            self._next_report = now + REPORT_INTERVAL
            self._report(stage, done, total)
