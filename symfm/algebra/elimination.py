"""Sparse elimination without fractions, which keeps every equation free of common factors."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from flint.utils.flint_exceptions import DomainError

from symfm.algebra.ordering import Pivot
from symfm.algebra.ring import Element, Ring
from symfm.algebra.watch import USE_NUMBERS
from symfm.errors import InputError, Undecided

MAX_TERM_PAIRS = 30_000_000
MAX_TERMS = 1_000_000
"""Of one product of polynomials, since flint cannot be stopped while it works on one."""
MAX_BITS = 2_000_000_000
"""What the numbers or polynomials of one system, or of its solution, may hold in all."""
FEW_TERMS = 3

Equation: TypeAlias = dict[int, Element]
"""The coefficient of each unknown in a sum that is zero."""
Equations: TypeAlias = dict[int, Equation]


class Elimination:
    """Equations, from which unknowns are removed and later recovered.

    `tick(done)` is called between short pieces of work, and may raise. Each unknown counts as done
    twice: when it is removed and when it is recovered.
    """

    def __init__(self, ring: Ring, equations: Equations, tick: Callable[[int], None]) -> None:
        self.remaining = {own: dict(equation) for own, equation in equations.items()}
        self._ring = ring
        self._tick = tick
        self._done = 0
        self._used: list[tuple[int, Element, Equation]] = []
        self._multipliers: dict[int, list[Element]] = {}
        self._sizes: dict[int, int] = {}
        self._held = 0

    def eliminate(self, step: Pivot) -> None:
        source = self.remaining.pop(step.unknown)
        pivot = source.pop(step.unknown)
        if not pivot:
            raise InputError(
                "the chances of leaving some states add up to zero, "
                "so no values of the parameters make them all positive"
            )
        self._used.append((step.unknown, pivot, source))
        for user in step.users:
            self._tick(self._done)
            self._combine(user, step.unknown, pivot, source)
        self._done += 1

    def extend(self, known: dict[int, Element]) -> dict[int, Element]:
        """A multiple of the solution, given a multiple of its part that was not eliminated."""
        # When a division is not exact, all earlier values owe a factor. Each pays when next used.
        values, paid = dict(known), dict.fromkeys(known, 0)
        owed: list[Element] = []
        for unknown, pivot, equation in reversed(self._used):
            self._tick(self._done)
            total = self._ring.zero
            for key, entry in equation.items():
                for factor in owed[paid[key] :]:
                    values[key] = self._product(values[key], factor)
                paid[key] = len(owed)
                total -= self._product(entry, values[key])
            try:
                values[unknown] = total / pivot
            except DomainError:
                common = total.gcd(pivot)
                values[unknown] = total / common
                owed.append(pivot / common)
            paid[unknown] = len(owed)
            self._hold(unknown, self._ring.bits(values[unknown]))
            self._done += 1
        debt = self._ring.one
        for key in sorted(values, key=paid.__getitem__, reverse=True):
            while len(owed) > paid[key]:
                debt = self._product(debt, owed.pop())
            if debt != 1:
                self._tick(self._done)
                values[key] = self._product(values[key], debt)
                self._hold(key, self._ring.bits(values[key]))
        return values

    def _combine(self, user: int, unknown: int, pivot: Element, source: Equation) -> None:
        target = self.remaining[user]
        weight = target.pop(unknown)
        common = pivot.gcd(weight)
        keep, take = pivot / common, -weight / common
        if keep != 1:
            target = {key: self._product(entry, keep) for key, entry in target.items()}
        for key, entry in source.items():
            change = self._product(take, entry)
            target[key] = target[key] + change if key in target else change
        if self._ring.symbolic:
            target = self._without_old_pivots(user, target, keep)
        self.remaining[user] = target = primitive(target)
        self._hold(user, self._ring.bits(target[user]) * len(target))

    def _without_old_pivots(self, user: int, equation: Equation, newest: Element) -> Equation:
        """Earlier multipliers tend to divide out again, and trying is far cheaper than a gcd."""
        multipliers = self._multipliers.setdefault(user, [])
        for at in reversed(range(len(multipliers))):
            with suppress(DomainError):
                equation = {key: entry / multipliers[at] for key, entry in equation.items()}
                del multipliers[at]
        if len(newest) > FEW_TERMS:
            multipliers.append(newest)
        return equation

    def _product(self, left: Element, right: Element) -> Element:
        if not self._ring.symbolic or (pairs := len(left) * len(right)) < 10_000:
            return left * right
        self._tick(self._done)
        if pairs > MAX_TERM_PAIRS or len(product := left * right) > MAX_TERMS:
            raise too_large(self._ring)
        return product

    def _hold(self, key: int, bits: int) -> None:
        self._held += bits - self._sizes.get(key, 0)
        self._sizes[key] = bits
        if self._held > MAX_BITS:
            raise too_large(self._ring)


def too_large(ring: Ring) -> Undecided:
    if ring.symbolic:
        return Undecided(f"The formulas grow too large to solve for. {USE_NUMBERS}")
    return Undecided(f"The exact answer is past the limit of {MAX_BITS // 8_000_000} MB.")


def primitive(equation: Equation) -> Equation:
    """The entries without their greatest common divisor."""
    entries = [entry for entry in equation.values() if entry]
    if not entries:
        return equation
    common = entries[0].gcd(entries[-1])
    while common != 1:
        # Two entries mostly give the whole divisor, and a division is cheaper than a gcd.
        quotients = {}
        for key, entry in equation.items():
            try:
                quotients[key] = entry / common
            except DomainError:
                common = common.gcd(entry)
                break
        else:
            return quotients
    return equation
