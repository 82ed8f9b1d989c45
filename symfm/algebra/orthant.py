"""Exact signs of polynomials on a range, by a change of variables onto the positive orthant.

With p = 1/(1+t), the range 0 < p < 1 becomes t > 0, where a polynomial whose coefficients agree
in sign has that sign. Each bound that is linear in some variable is absorbed in the same way.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

from flint import fmpq

from symfm.algebra.field import RationalFunction

# The test is skipped where the new polynomial could have more terms than this.
MAX_TERMS = 300_000

Signs: TypeAlias = frozenset[int]
"""The signs, among -1, 0 and 1, that a value may take."""

ANY: Signs = frozenset({-1, 0, 1})
POSITIVE: Signs = frozenset({1})
NEGATIVE: Signs = frozenset({-1})
NONNEGATIVE: Signs = frozenset({0, 1})

Point: TypeAlias = Sequence[Fraction]
"""A value for each generator of a field."""


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def value_at(value: RationalFunction, point: Point) -> Fraction | None:
    """The value at a point, or None at a pole."""
    arguments = [fmpq(x.numerator, x.denominator) for x in point]
    bottom = value.denominator(*arguments)
    if bottom == 0:
        return None
    quotient = value.numerator(*arguments) / bottom
    return Fraction(int(quotient.p), int(quotient.q))


def size(value: RationalFunction) -> int:
    """The number of terms above and below the line."""
    return len(value.numerator) + len(value.denominator)


@dataclass(frozen=True)
class _Change:
    """The variable at `position` becomes top/bottom, and bottom is positive."""

    position: int
    top: RationalFunction
    bottom: RationalFunction


@dataclass(frozen=True)
class Orthant:
    """A set of points, as the image of an orthant. It starts as the whole space.

    `strict` tells for each bounded variable whether it is positive or only nonnegative.
    """

    changes: tuple[_Change, ...] = ()
    strict: Mapping[int, bool] = field(default_factory=dict)

    def signs(self, polynomial: RationalFunction) -> Signs:
        """Every sign that the polynomial takes on the set, and perhaps others."""
        pulled = self._pulled_back(polynomial)
        return ANY if pulled is None else self._evident(pulled)

    def where(self, polynomial: RationalFunction, strict: bool) -> Orthant | None:
        """The part where the polynomial is positive (or nonnegative), if that is an orthant too."""
        pulled = self._pulled_back(polynomial)
        if not pulled:
            return None
        constant, factors = pulled.factors()
        bound = pulled.field.constant(constant)
        for factor, power in factors:
            signs = self._evident(factor)
            bound *= (min(signs) if signs in (POSITIVE, NEGATIVE) else factor) ** power
        linear = [at for at, degree in bound.degrees().items() if degree == 1]
        # An unbounded variable takes any bound; a later one tends to depend on the earlier ones.
        for position in sorted(linear, key=lambda at: (at in self.strict, -at)):
            if narrower := self._bounded(bound, position, strict):
                return narrower
        return None

    def image(self, coordinates: Point) -> Point:
        """The point that positive coordinates stand for."""
        point = list(coordinates)
        for change in reversed(self.changes):
            point[change.position] = value_at(change.top / change.bottom, point) or Fraction(0)
        return point

    def _bounded(self, bound: RationalFunction, position: int, strict: bool) -> Orthant | None:
        offset, slope = bound.coefficients(position)
        t = bound.field.generator(position)
        slopes, offsets = self._evident(slope), self._evident(offset)
        if slopes not in (POSITIVE, NEGATIVE):
            return None
        if position not in self.strict or (slopes, offsets) == (POSITIVE, NEGATIVE):
            top, bottom = (t - offset) * min(slopes), slope * min(slopes)
        elif (slopes, offsets) != (NEGATIVE, POSITIVE):
            return None
        elif self.strict[position]:
            top, bottom = offset, -slope * (1 + t)
        elif strict:
            top, bottom, strict = offset * t, -slope * (1 + t), False
        else:
            return None
        change = _Change(position, top, bottom)
        return Orthant((*self.changes, change), {**self.strict, position: strict})

    def _pulled_back(self, polynomial: RationalFunction) -> RationalFunction | None:
        """A polynomial in the orthant's coordinates that has the same sign at each point."""
        for change in self.changes:
            degrees = polynomial.degrees()
            if not (degree := degrees.get(change.position)):
                continue
            reach = dict(change.top.degrees())
            for at, power in change.bottom.degrees().items():
                reach[at] = max(power, reach.get(at, 0))
            del degrees[change.position]
            dense = prod(
                degrees.get(at, 0) + degree * reach.get(at, 0) + 1 for at in {*degrees, *reach}
            )
            sparse = size(polynomial) * (degree + 1) ** (size(change.top) + size(change.bottom) - 4)
            if min(dense, sparse) > MAX_TERMS:
                return None
            *lower, polynomial = polynomial.coefficients(change.position)
            scale = change.bottom
            for coefficient in reversed(lower):
                polynomial = polynomial * change.top + coefficient * scale
                scale *= change.bottom
        return polynomial

    def _evident(self, polynomial: RationalFunction) -> Signs:
        """The signs that the coefficients show, in the orthant's own coordinates."""
        if not polynomial:
            return frozenset({0})
        raw: Any = polynomial.numerator
        found = {1 if coefficient > 0 else -1 for coefficient in raw.coeffs()}
        if len(found) > 1:
            return ANY
        loose = [at for at in polynomial.degrees() if not self.strict.get(at)]
        if not loose:
            return frozenset(found)
        monomials = raw.monoms()
        if any(powers[at] % 2 for at in loose if at not in self.strict for powers in monomials):
            return ANY
        never_zero = any(not any(powers[at] for at in loose) for powers in monomials)
        return frozenset(found if never_zero else found | {0})
