"""Progress and a time limit for long computations."""

from collections.abc import Callable
from time import monotonic

from symfm.errors import Undecided

Report = Callable[[str, int, int], object]

REPORT_INTERVAL = 0.05
USE_NUMBERS = "Give some of the parameters values with --set NAME=VALUE."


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

    def tick(self, stage: str, done: int, total: int, *, symbolic: bool = False) -> None:
        """Mark a point at which the work can stop."""
        now = monotonic()
        if self._seconds is not None and now - self._began >= self._seconds:
            advice = f" {USE_NUMBERS}" if symbolic else ""
            raise Undecided(f"Stopped after {self._seconds:g} s while {stage}.{advice}")
        if self._report and now >= self._next_report:
            self._next_report = now + REPORT_INTERVAL
            self._report(stage, done, total)
