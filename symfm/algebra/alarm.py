"""A time limit for Python code that never looks at the clock."""

import signal
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from symfm.errors import Undecided

# Code that does watch the clock gets this long to stop by itself, and can say more.
GRACE_SECONDS = 0.3
FATAL_GRACE_SECONDS = 1.5

IS_FATAL = ContextVar("is_fatal", default=False)
"""Whether SIGALRM may end a process that overruns, because its parent will report that."""

T = TypeVar("T")


def finish_within(seconds: float, work: Callable[[], T], message: str) -> T:
    """Do the work, or interrupt it as Ctrl-C would and raise `Undecided`.

    Unlike a signal, this serves any thread and platform. A call into FLINT runs to its end first.
    """
    seconds = min(seconds, 1e8)  # The system's timers hold no more.
    if not IS_FATAL.get():
        return _interrupted(seconds, work, message)
    outermost = IS_FATAL.set(False)
    signal.setitimer(signal.ITIMER_REAL, seconds + FATAL_GRACE_SECONDS)
    try:
        return _interrupted(seconds, work, message)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        IS_FATAL.reset(outermost)


def _interrupted(seconds: float, work: Callable[[], T], message: str) -> T:
    import ctypes

    class Overdue(BaseException):
        """Passes every handler of ordinary failures, and any limit further in."""

    thread = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    # Whichever takes this first, the timer or the finished work, wins.
    race = threading.Lock()

    def ring() -> None:
        if race.acquire(blocking=False):
            interrupt(thread, ctypes.py_object(Overdue))

    timer = threading.Timer(seconds + GRACE_SECONDS, ring)
    timer.daemon = True
    try:
        try:
            timer.start()
            return work()
        finally:
            timer.cancel()
            if not race.acquire(blocking=False):
                timer.join()  # The exception must arrive here, and not in the caller.
    except Overdue:
        raise Undecided(message) from None
