"""Sparse elimination without fractions, which keeps every equation free of common factors."""

from collections.abc import Callable
from typing import TypeAlias

from symfm.algebra.ordering import Pivot
from symfm.algebra.ring import Element, Ring, common_factor
from symfm.algebra.watch import USE_NUMBERS
from symfm.errors import InputError, Undecided

MAX_TERM_PAIRS = 30_000_000
"""Pairs of terms in one product of polynomials, which flint cannot be asked to stop."""
MAX_TERMS = 20_000_000
MAX_BITS = 8_000_000_000
"""What the polynomials, or the integers, of one system or its solution may hold in all."""

Equation: TypeAlias = dict[int, Element]
"""The coefficient of each unknown in a sum that is zero."""
Equations: TypeAlias = dict[int, Equation]


class Elimination:
    """Equations, from which unknowns are removed and later recovered.

    `tick(done)` is called between short pieces of work, and may raise.
    """

    def __init__(self, ring: Ring, equations: Equations, tick: Callable[[int], None]) -> None:
        self.ring = ring
        self.remaining = {own: dict(equation) for own, equation in equations.items()}
        self._used: list[tuple[int, Element, Equation]] = []
        self._tick = tick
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
            self._tick(len(self._used))
            self._combine(user, step.unknown, pivot, source)

    def _combine(self, user: int, unknown: int, pivot: Element, source: Equation) -> None:
        target = self.remaining[user]
        weight = target.pop(unknown)
        common = pivot.gcd(weight)
        keep, take = pivot / common, -weight / common
        if self.ring.symbolic:
            self._require_modest_products(keep, target)
            self._require_modest_products(take, source)
        if keep != 1:
            target = {key: entry * keep for key, entry in target.items()}
        for key, entry in source.items():
            target[key] = target[key] + take * entry if key in target else take * entry
        self.remaining[user] = target = primitive(target)
        if self.ring.symbolic:
            self._hold(user, sum(map(len, target.values())))

    def extend(self, known: dict[int, Element]) -> dict[int, Element]:
        """A multiple of the solution, given a multiple of its part that was not eliminated."""
        # When a division is not exact, all earlier values owe a factor. Each pays when next used.
        values, paid = dict(known), dict.fromkeys(known, 0)
        owed: list[Element] = []
        for unknown, pivot, equation in reversed(self._used):
            self._tick(len(self._used) + len(values) - len(known))
            total = self.ring.zero
            for key, entry in equation.items():
                for factor in owed[paid[key] :]:
                    values[key] = values[key] * factor
                paid[key] = len(owed)
                if self.ring.symbolic:
                    self._require_modest_products(values[key], {key: entry})
                total -= entry * values[key]
            common = total.gcd(pivot)
            if (factor := pivot / common) == -1:
                common = pivot
            elif factor != 1:
                owed.append(factor)
            values[unknown], paid[unknown] = total / common, len(owed)
            self._hold(unknown, self._size(values[unknown]))
        debt = self.ring.one
        for key in sorted(values, key=paid.__getitem__, reverse=True):
            while len(owed) > paid[key]:
                debt = debt * owed.pop()
            if debt != 1:
                self._tick(2 * len(self._used))
                if self.ring.symbolic:
                    self._require_modest_products(debt, {key: values[key]})
                values[key] = values[key] * debt
                self._hold(key, self._size(values[key]))
        return values

    def _size(self, element: Element) -> int:
        return len(element) if self.ring.symbolic else int(element.bit_length())

    def _hold(self, key: int, size: int) -> None:
        self._held += size - self._sizes.get(key, 0)
        self._sizes[key] = size
        if self.ring.symbolic and self._held > MAX_TERMS:
            raise too_large()
        if self._held > MAX_BITS:
            raise Undecided(f"The exact answer is past the limit of {MAX_BITS // 8:,} bytes.")

    @staticmethod
    def _require_modest_products(factor: Element, equation: Equation) -> None:
        if len(factor) * max(map(len, equation.values()), default=0) > MAX_TERM_PAIRS:
            raise too_large()


def too_large() -> Undecided:
    return Undecided(f"The formulas grow too large to solve for. {USE_NUMBERS}")


def primitive(equation: Equation) -> Equation:
    common = common_factor(list(equation.values()))
    if common == 1 or not common:
        return equation
    return {key: entry / common for key, entry in equation.items()}
