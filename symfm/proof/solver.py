"""Decisions by z3 under a hard time limit. z3 can overrun its own, so it runs in a subprocess."""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from symfm.terms.tree import FALSE, Term

Status: TypeAlias = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Verdict:
    """The answer about a claim. `proved` rests on z3's word, with no certificate.

    A claim is refuted where the assumptions hold and it is false or, if `undefined`, divides by
    zero or takes a negative root. `reason` says why an answer is unknown.
    """

    status: Status
    counterexample: dict[str, Term] | None = None
    undefined: bool = False
    reason: str = ""


_OUT_OF_TIME = Verdict("unknown", reason="z3 ran out of time")


class Solver:
    """Answers many questions within `seconds` in all. The child starts when first needed."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def decide(
        self,
        claim: Term,
        assumptions: Iterable[Term] = (),
        seconds: float | None = None,
        effort: int | None = None,
    ) -> Verdict:
        """Whether the claim is defined and true wherever the assumptions are.

        Contradictory assumptions prove anything: `witness` tells whether they are. `effort` limits
        z3's count of its own steps, which unlike time is the same on every run.
        """
        return self._asked(("decide", claim, tuple(assumptions), effort), seconds)

    def certify(self, claim: Term, assumptions: Iterable[Term], seconds: float) -> bool:
        """Whether symfm's own prover finds, in time, a certificate that the kernel accepts."""
        return self._asked(("certify", claim, tuple(assumptions)), seconds).status == "proved"

    def _asked(self, question: tuple[object, ...], seconds: float | None) -> Verdict:
        if self._child and self._child.poll() is not None:
            self.close()
        allowed = min(self.seconds_left, threading.TIMEOUT_MAX if seconds is None else seconds)
        if allowed <= 0:
            return _OUT_OF_TIME
        child = self._child = self._child or _start()
        if child.stdin is None or child.stdout is None:
            raise OSError("the solver's process has no pipes")
        alarm = threading.Timer(allowed, child.kill)
        alarm.daemon = True
        started = time.monotonic()
        try:
            alarm.start()
            pickle.dump(question, child.stdin)
            child.stdin.flush()
            verdict: Verdict = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            late = time.monotonic() - started >= allowed
            return _OUT_OF_TIME if late else Verdict("unknown", reason="z3 stopped unexpectedly")
        except BaseException:
            self.close()
            raise
        finally:
            alarm.cancel()
        return verdict

    def witness(self, facts: Iterable[Term], seconds: float | None = None) -> Verdict:
        """`refuted` with a point where the facts all hold, or `proved` if there is none."""
        return self.decide(FALSE, facts, seconds)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            # Leaving the block closes the pipes, one of which may be broken, and waits.
            with suppress(OSError), child:
                pass
            child.wait()


def decide(claim: Term, assumptions: Iterable[Term] = (), seconds: float = 10) -> Verdict:
    """One question, in a child process of its own."""
    with Solver(seconds) as solver:
        return solver.decide(claim, assumptions)


def _start() -> subprocess.Popen[bytes]:
    # -P keeps the user's folder off the import path. Its own session keeps Ctrl-C from the child,
    # which ends when its input closes, however this process ends.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "symfm.proof.z3_child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
