"""Limits and Laurent series of a rational function in one of its parameters."""

from fractions import Fraction

from symfm.algebra.field import RationalFunction
from symfm.algebra.values import Value
from symfm.errors import InputError

MAX_ORDER = 100


def limit(value: Value, name: str, at: Fraction | int = 0) -> Value | None:
    """The limit as the parameter `name` tends to `at`, or None at a pole.

    It holds wherever the other parameters leave its denominator nonzero.
    """
    coefficients = series(value, name, 0, at)
    return None if any(power < 0 for power in coefficients) else coefficients.get(0, Fraction(0))


def series(value: Value, name: str, order: int, at: Fraction | int = 0) -> dict[int, Value]:
    """The nonzero coefficients of the powers of (`name` - `at`), up to and including `order`."""
    if not 0 <= order <= MAX_ORDER:
        raise InputError(f"the order of a series must be from 0 to {MAX_ORDER}")
    if not value:
        return {}
    if not isinstance(value, RationalFunction):
        return {0: value}
    field = value.field
    place = next((n for n, term in enumerate(field.generators) if str(term) == name), None)
    if place is None:
        return {0: value}
    shifted = list(field.ring.gens())
    shifted[place] += field.constant(at).numerator
    sides = [
        side.compose(*shifted) if at else side for side in (value.numerator, value.denominator)
    ]
    top, bottom = (RationalFunction(field, side, field.unit).coefficients(place) for side in sides)
    top_zeros, bottom_zeros = (next(n for n, c in enumerate(side) if c) for side in (top, bottom))
    top, bottom, lowest = top[top_zeros:], bottom[bottom_zeros:], top_zeros - bottom_zeros
    found: list[RationalFunction] = []
    for n in range(order - lowest + 1):
        rest = top[n] if n < len(top) else field.constant(0)
        for lower, coefficient in zip(bottom[1:], reversed(found), strict=False):
            rest -= lower * coefficient
        found.append(rest / bottom[0])
    return {lowest + n: c.constant or c for n, c in enumerate(found) if c}
