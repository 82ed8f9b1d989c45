"""Comparisons over the whole range of the parameters, with case splits and a time limit.

Sample points only guide or refute. A sign is accepted on an exact test of each factor's
coefficients or, failing that, on a certificate or on z3's word, which `trusts` then records.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cmp_to_key, partial
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Literal, TypeVar

from symfm.algebra.field import RationalFunction
from symfm.algebra.orthant import odd_factors, value_at
from symfm.algebra.values import Value
from symfm.automata.cases import Answer, Case, answer_from
from symfm.automata.region import Region
from symfm.errors import Undecided
from symfm.terms.tree import ZERO, Rel, Term, number

if TYPE_CHECKING:
    from symfm.proof.solver import Solver, Verdict

MAX_CASES = 64
# One step of polynomial arithmetic cannot be interrupted, so longer formulas are not compared.
MAX_TERMS = 20_000
# In z3's own steps, so that the cases do not depend on the speed of the computer.
_SIGN_EFFORT = 200_000
_CERTIFICATE_SECONDS = 1.0

T = TypeVar("T")
Status = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Check:
    """Whether a statement holds on the whole range; if not, `where` and at which point it fails."""

    status: Status
    where: str = ""
    counterexample: dict[str, Term] = field(default_factory=dict)
    trusts: tuple[str, ...] = ()


class Refuted(Exception):
    def __init__(self, where: str, counterexample: dict[str, Term]) -> None:
        self.check = Check("refuted", where, counterexample)


class _Split(Exception):
    """The polynomial takes both signs on the region, so each side needs a run of its own."""

    def __init__(self, factor: RationalFunction) -> None:
        self.factor = factor


class Judge:
    """Runs computations that compare values. Each gets half of the time that is left."""

    def __init__(self, region: Region, seconds: float) -> None:
        self.region = region
        self.trusts: set[str] = set()
        self._seconds_left = seconds
        self._deadline = 0.0
        self._solver: Solver | None = None
        self._factored: dict[RationalFunction, tuple[int, list[RationalFunction]]] = {}

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *_: object) -> None:
        if self._solver:
            self._solver.close()

    def parts(self, compute: Callable[[Region], T], split: bool = True) -> list[tuple[Region, T]]:
        """The computation's result on each part of the range, or nothing if it is undecided."""
        started = time.monotonic()
        self._deadline = started + self._seconds_left / 2
        try:
            return self._explore(self.region, compute, iter(range(2 * MAX_CASES if split else 1)))
        except Undecided:
            return []
        finally:
            self._seconds_left -= time.monotonic() - started

    def answer(self, compute: Callable[[Region], T]) -> Answer[T]:
        return answer_from([Case(part.when, value) for part, value in self.parts(compute)])

    def check(self, verify: Callable[[Region], None]) -> Check:
        """The status of a statement that `verify` spells out in calls to `require`."""
        try:
            proved = self.parts(verify)
            return Check("proved", trusts=tuple(self.trusts)) if proved else Check("unknown")
        except Refuted as refuted:
            return refuted.check

    def compare(self, left: Value, right: Value, region: Region) -> int:
        """1 if left >= right on the whole region, -1 if left <= right, 0 if they are the same."""
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return (left > right) - (left < right)
        sign, factors = self._difference(left, right)
        return sign * prod(self._sign(factor, region) for factor in factors)

    def is_evident(self, low: Value, high: Value, region: Region) -> bool:
        """Whether the coefficients alone show that low <= high on the whole region."""
        if isinstance(low, Fraction) and isinstance(high, Fraction):
            return low <= high
        sign, factors = self._difference(high, low)
        if any({-1, 1} <= region.signs(factor) for factor in factors):
            return False
        return sign * prod(_weak(region, factor) for factor in factors) >= 0

    def require(self, low: Value, high: Value, region: Region, where: str) -> None:
        """Show that low <= high on the whole region, or raise Refuted or Undecided."""
        if self.is_evident(low, high, region):
            return
        for point in region.points:
            if _at(low, point) > _at(high, point):
                raise Refuted(where, {k: number(x) for k, x in region.named(point).items()})
        margin = region.field.constant(0) + high - low
        verdict = self._ask(Rel(">=", margin.term(), ZERO), region)
        if verdict.status == "unknown" or verdict.undefined:
            raise Undecided(verdict.reason)
        if verdict.counterexample is not None:
            raise Refuted(where, verdict.counterexample)

    def ordered(self, values: Iterable[Value], region: Region) -> list[Value]:
        """The values in rising order."""
        guess = sorted(values, key=partial(sampled, region=region))
        if all(isinstance(value, Fraction) for value in guess):
            return guess
        return sorted(guess, key=cmp_to_key(partial(self.compare, region=region)))

    def is_rising(self, values: Iterable[Value], region: Region) -> bool:
        """Whether that is evident. Neighbours tend to differ by shorter formulas than others do."""
        return all(self.is_evident(low, high, region) for low, high in pairwise(values))

    def extremes(self, values: Sequence[Value], region: Region) -> tuple[Value, Value]:
        """The least and the greatest value."""
        guess = sorted(values, key=partial(sampled, region=region))
        least, greatest = guess[0], guess[-1]
        for value in () if self.is_rising(guess, region) else guess:
            least = value if self.compare(value, least, region) < 0 else least
            greatest = value if self.compare(value, greatest, region) > 0 else greatest
        return least, greatest

    def _explore(
        self, region: Region, compute: Callable[[Region], T], budget: Iterable[int]
    ) -> list[tuple[Region, T]]:
        if next(iter(budget), None) is None:
            raise Undecided(f"there are more than {MAX_CASES} cases")
        try:
            return [(region, compute(region))]
        except _Split as split:
            parts = region.split(split.factor)
        found = [case for part in parts for case in self._explore(part, compute, budget)]
        if all(value == found[0][1] for _, value in found[1:]):
            return [(region, found[0][1])]
        return found

    def _difference(self, left: Value, right: Value) -> tuple[int, list[RationalFunction]]:
        """A sign and polynomials whose product has the sign of left - right, or is 0."""
        if left == right:
            return 0, []
        if time.monotonic() > self._deadline:
            raise Undecided("out of time")
        zero = self.region.field.constant(0)
        left, right = zero + left, zero + right
        if left.size * right.size > 500 * MAX_TERMS:
            raise Undecided("the formulas are too long to compare")
        difference = left - right
        if difference not in self._factored:
            if difference.size > MAX_TERMS:
                raise Undecided("the formulas are too long to compare")
            self._factored[difference] = odd_factors(difference)
        return self._factored[difference]

    def _sign(self, factor: RationalFunction, region: Region) -> int:
        """1 if the factor is never negative on the region, -1 if it is never positive."""
        while {-1, 1} <= region.signs(factor):
            values = [_at(factor, point) for point in region.points]
            seen = {1 if value > 0 else -1 for value in values if value}
            if len(seen) == 2:
                raise _Split(factor)
            sign = next(iter(seen), 1)
            claim = Rel(">=" if sign > 0 else "<=", factor.term(), ZERO)
            verdict = self._ask(claim, region, _SIGN_EFFORT)
            if verdict.status == "proved":
                region.learn(factor, frozenset({0, sign}))
            elif not (verdict.counterexample and region.add_point(verdict.counterexample)):
                # Splitting is always sound. At worst it lists a case that never arises.
                raise _Split(factor)
        return _weak(region, factor)

    def _ask(self, claim: Term, region: Region, effort: int | None = None) -> Verdict:
        from symfm.proof.solver import Solver

        self._solver = self._solver or Solver(self._seconds_left)
        facts = [condition.fact for condition in region.conditions]
        verdict = self._solver.decide(claim, facts, self._deadline - time.monotonic(), effort)
        if verdict.status == "proved":
            seconds = min(_CERTIFICATE_SECONDS, (self._deadline - time.monotonic()) / 2)
            if not (self.trusts or self._solver.certify(claim, facts, seconds)):
                self.trusts.add("z3")
        elif time.monotonic() >= self._deadline:
            raise Undecided("out of time")
        return verdict


def _weak(region: Region, factor: RationalFunction) -> int:
    return -1 if -1 in region.signs(factor) else 1


def _at(value: Value, point: Sequence[Fraction]) -> Fraction:
    found = value if isinstance(value, Fraction) else value_at(value, point)
    if found is None:
        raise Undecided("a formula has a pole in the range")
    return found


def sampled(value: Value, region: Region) -> Fraction:
    """The value at one point of the region, as a guide to its size."""
    if isinstance(value, Fraction):
        return value
    return _at(value, region.points[0]) if region.points else Fraction(0)
