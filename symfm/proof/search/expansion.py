"""The quick tests of a polynomial's sign: a known fact, or an expansion about the bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from symfm.algebra.field import RationalFunction
from symfm.proof.search.ledger import Sign, Summand

_MOST_SUMMANDS = 2000


@dataclass(frozen=True)
class Bound:
    """A constant bound on one unknown, and the sign of the distance from it."""

    at: Fraction
    distance: Sign


@dataclass(frozen=True)
class Box:
    """The constant bounds on the unknowns, by position."""

    lower: Mapping[int, Bound]
    upper: Mapping[int, Bound]


def box(known: Sequence[Sign]) -> Box:
    lower: dict[int, Bound] = {}
    upper: dict[int, Bound] = {}
    for sign in known:
        degrees = sign.value.degrees()
        if list(degrees.values()) == [1]:
            (position,) = degrees
            offset, slope = sign.value.offset, sign.value.lead
            side, at = (lower, -offset) if slope > 0 else (upper, offset)
            best = side.get(position)
            if not best or (slope * at, sign.strict) > (slope * best.at, best.distance.strict):
                side[position] = Bound(at, sign)
    return Box(lower, upper)


def from_known(value: RationalFunction, known: Sequence[Sign]) -> list[list[Summand]]:
    """The ways to write the value as a multiple of one known sign plus a nonnegative constant."""
    found = []
    degrees, size = value.degrees(), len(value.numerator)
    for sign in known:
        if sign.value.degrees() == degrees and abs(len(sign.value.numerator) - size) <= 1:
            scale = value.lead / sign.value.lead
            if (
                scale > 0
                and (rest := (value - sign.value * scale).constant) is not None
                and rest >= 0
            ):
                found.append([Summand(scale, (sign,)), *([Summand(rest)] if rest else [])])
    return found


def expand(
    value: RationalFunction, bounds: Box, known: Sequence[Sign], both_ends: bool
) -> list[Summand] | None:
    """The value as a positive combination of products of distances from the bounds."""
    if (constant := value.constant) is not None:
        return None if constant < 0 else [Summand(constant)] if constant else []
    bounded = [at for at in value.degrees() if at in bounds.lower or at in bounds.upper]
    parts = _in_distances(value, bounded[0], bounds, both_ends) if bounded else None
    found: list[Summand] = []
    for distances, coefficient in parts or ():
        inner = expand(coefficient, bounds, known, both_ends)
        if inner is None or len(found) > _MOST_SUMMANDS:
            break
        found += [Summand(each.coefficient, distances + each.factors) for each in inner]
    else:
        if parts:
            return found
    return next(iter(from_known(value, known)), None)


def _in_distances(
    value: RationalFunction, position: int, bounds: Box, both_ends: bool
) -> list[tuple[tuple[Sign, ...], RationalFunction]]:
    lower, upper = bounds.lower.get(position), bounds.upper.get(position)
    near = lower or bounds.upper[position]
    variable = value.field.generator(position)
    moved = value
    if near.at or not lower:
        moved = value.composed({position: variable + near.at if lower else near.at - variable})
    taylor = moved.coefficients(position)
    if not (both_ends and lower and upper and lower.at < upper.at):
        return [((near.distance,) * power, part) for power, part in enumerate(taylor)]
    # Bernstein's basis: the two distances sum to the width, which makes the value homogeneous.
    degree, width = len(taylor) - 1, upper.at - lower.at
    return [
        (
            (lower.distance,) * power + (upper.distance,) * (degree - power),
            sum(
                (
                    part * (comb(degree - low, power - low) / width ** (degree - low))
                    for low, part in enumerate(taylor[: power + 1])
                ),
                value.field.constant(0),
            ),
        )
        for power in range(degree + 1)
    ]
