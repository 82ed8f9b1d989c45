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

# The test is skipped where a change of variables could take more term operations than this.
MAX_WORK = 2_000_000
# Past these, only repeated factors are taken out, which is much faster than finding all.
_FACTORED_TERMS, _FACTORED_DEGREE = 1_000, 60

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


def is_small(value: RationalFunction) -> bool:
    """Whether the value is sure to factor quickly."""
    degree = max(value.numerator.total_degree(), value.denominator.total_degree())
    return bool(value.size <= _FACTORED_TERMS and degree <= _FACTORED_DEGREE)


def odd_factors(value: RationalFunction) -> tuple[int, list[RationalFunction]]:
    """A sign and some polynomials whose product has the value's sign wherever that is not 0."""
    sign, found, field = 1, [], value.field
    for side in value.top, value.bottom:
        raw = side.numerator
        content, factors = raw.factor() if is_small(side) else raw.factor_squarefree()
        sign *= 1 if content > 0 else -1
        found += [RationalFunction(field, x, field.unit) for x, power in factors if power % 2]
    return sign, found


@dataclass(frozen=True)
class _Change:
    """The variable at `position` becomes top/bottom, and bottom is positive."""

    position: int
    top: RationalFunction
    bottom: RationalFunction

    @property
    def variables(self) -> set[int]:
        return {self.position, *self.top.degrees(), *self.bottom.degrees()}

    def applied(self, polynomial: RationalFunction, degree: int) -> RationalFunction:
        """The polynomial after the change, times bottom^degree."""
        coefficients = polynomial.coefficients(self.position)
        zero = polynomial.field.constant(0)
        *lower, result = coefficients + [zero] * (degree + 1 - len(coefficients))
        scale = self.bottom
        for coefficient in reversed(lower):
            result = result * self.top + coefficient * scale
            scale *= self.bottom
        return result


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
        if not (pulled and is_small(pulled)):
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
        return Orthant(self._followed_by(change), {**self.strict, position: strict})

    def _followed_by(self, change: _Change) -> tuple[_Change, ...]:
        """Successive changes of one variable are made into one, so each test makes fewer passes."""
        for at in reversed(range(len(self.changes))):
            earlier = self.changes[at]
            if earlier.position == change.position:
                top, bottom = change.applied(earlier.top, 1), change.applied(earlier.bottom, 1)
                merged = _Change(change.position, top, bottom)
                return (*self.changes[:at], merged, *self.changes[at + 1 :])
            if earlier.variables & change.variables:
                break
        return (*self.changes, change)

    def _pulled_back(self, polynomial: RationalFunction) -> RationalFunction | None:
        """A polynomial in the orthant's coordinates that has the same sign at each point."""
        for change in self.changes:
            degrees = dict(polynomial.degrees())
            if not (degree := degrees.pop(change.position, 0)):
                continue
            reach = dict(change.top.degrees())
            for at, power in change.bottom.degrees().items():
                reach[at] = max(power, reach.get(at, 0))
            dense = prod(
                degrees.get(at, 0) + degree * reach.get(at, 0) + 1 for at in {*degrees, *reach}
            )
            sparse = polynomial.size * (degree + 1) ** (change.top.size + change.bottom.size - 4)
            if degree * min(dense, sparse) > MAX_WORK:
                return None
            polynomial = change.applied(polynomial, degree)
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
