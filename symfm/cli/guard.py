"""The command in a child process, since nothing inside a process can stop a call into FLINT."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from symfm.algebra import alarm
from symfm.errors import Undecided

# How long the child may take to tidy up, once it is asked to stop.
_GRACE_SECONDS = 1.5


def continue_in_child() -> None:
    """Return in a fork. The parent ends as that does, or raises the reason why it was killed."""
    if sys.platform == "win32":
        return
    import fcntl

    # A signal that the caller ignores, as nohup does, stays ignored.
    stops = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    heeded = [number for number in stops if signal.getsignal(number) != signal.SIG_IGN]
    lifeline, held = os.pipe()
    if child := os.fork():
        _wait_for(child, heeded)
    os.close(held)
    # SIGIO, which is fatal on Linux, arrives even if the parent is killed outright.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    for number in {signal.SIGINT}.intersection(heeded) | {signal.SIGUSR1}:
        signal.signal(number, _interrupt_once)
    alarm.IS_FATAL.set(True)


def _interrupt_once(*_: object) -> None:
    # Ctrl-C comes from the terminal and again from the parent, and must not cut the tidying short.
    for number in signal.SIGINT, signal.SIGUSR1:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _wait_for(child: int, heeded: list[signal.Signals]) -> NoReturn:
    received: list[int] = []

    def relay(number: int, _: FrameType | None) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL if number == signal.SIGALRM else signal.SIGUSR1)
        if not received:
            signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS)
        received.append(number)

    for number in *heeded, signal.SIGALRM:
        signal.signal(number, relay)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if received:
        os._exit(128 + received[0])
    if -status == signal.SIGALRM:
        raise Undecided("stopped at the time limit: raise --timeout, or give parameters values")
    if -status in (signal.SIGABRT, signal.SIGKILL):  # FLINT's and Linux's answers to full memory.
        raise MemoryError
    os._exit(status if status >= 0 else 128 - status)
