"""Reduce laws on the line to three symbols: H moves a counter up, T down, and S not at all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import partial
from math import ceil, floor

from symfm.algebra.reals import compare, rounded
from symfm.algebra.surds import lowest_terms, written_rational
from symfm.automata.extremes import Span
from symfm.automata.observations import Named
from symfm.automata.optimum import optimum_formulas
from symfm.automata.problem import Alphabet
from symfm.design.bound import Bound
from symfm.design.counter import Steps, first_rung
from symfm.errors import InputError
from symfm.terms.tree import Infinity, Neg, number

RAREST_EXPONENT = 1_000  # A set must have a chance of at least 10^−1000.
MAX_POISSON_MEAN = 100_000

_RUNGS_PER_DOUBLING = 8
_NEVER = Fraction(0), Fraction(0)
_TOO_RARE = f"a chance under 1e-{RAREST_EXPONENT}"

Plan = Callable[[int], tuple[Span, Span]]
"""The sets H and T, which close in on the extremes of the ratio as a rung grows."""


@dataclass(frozen=True)
class ObservationSets:
    """The sets H and T, with their chances rounded in the direction that adds to the error.

    A counter's α falls as its drift under H0 grows, and its β grows with its drift under H1.
    So its error on the true laws is at most its error on `steps`.
    """

    spans: dict[str, Span]
    steps: Steps

    def alphabet(self) -> Alphabet:
        columns = zip(self.steps.up, self.steps.down, strict=True)
        h0, h1 = ((up, down, 1 - up - down) for up, down in columns)
        used = [row for row in zip("HTS", h0, h1, strict=True) if any(row[1:])]
        return Alphabet(*zip(*used, strict=True))


def decisive_set(bound: Bound, digits: int) -> ObservationSets:
    """The likeliest interval that is possible under one hypothesis only."""
    laws, found = _laws(bound), []
    for hypothesis, law in enumerate(laws):
        lower, upper = laws[1 - hypothesis].support
        for ends in {(None, lower), (upper, None)} - {(None, None)}:
            if not _too_rare(law, span := Span.between(*ends)):
                chance = _chance(law, span, digits, ROUND_FLOOR)
                found.append((chance, -hypothesis, ends[0] is None, span))
    if not found:
        raise InputError(f"the observations that rule a hypothesis out have {_TOO_RARE}")
    chance, under_h1, _, span = max(found, key=lambda each: each[:3])
    if under_h1:
        return ObservationSets({"T": span}, Steps(_NEVER, (Fraction(0), chance)))
    return ObservationSets({"H": span}, Steps((chance, Fraction(0)), _NEVER))


def observation_sets(bound: Bound, allowance: Fraction) -> ObservationSets:
    """Wide sets around the extremes of the ratio, which raise P* by at most the allowance."""
    laws, most = _laws(bound), bound.P_star + allowance
    digits = max(6, 4 + rounded(most * (bound.states / allowance), 1).adjusted())
    ample = _power_of_ten(allowance) ** -2 * 100  # A larger ratio would only lengthen the file.

    def misleading(law: Named, span: Span, helpful: Fraction) -> Fraction:
        least = _power_of_ten(helpful / ample)
        if compare(law.chance_between(*span.ends()), number(least)) < 0:
            return least
        return _chance(law, span, digits, ROUND_CEILING)

    def sets(up: Span, down: Span) -> ObservationSets | None:
        if _too_rare(laws[0], up) or _too_rare(laws[1], down):
            return None
        up0 = _chance(laws[0], up, digits, ROUND_FLOOR)
        down1 = _chance(laws[1], down, digits, ROUND_FLOOR)
        # For disjoint sets, the cap keeps each of these above the true chance too.
        up1 = min(misleading(laws[1], up, up0), 1 - down1)
        down0 = min(misleading(laws[0], down, down1), 1 - up0)
        return ObservationSets({"H": up, "T": down}, Steps((up0, up1), (down0, down1)))

    def far_enough(plan: Plan, rung: int) -> bool:
        if not _disjoint(*plan(rung)):
            return False
        if (found := sets(*plan(rung))) is None:
            return True
        if found.steps.gamma <= 1:
            return False
        gamma, prior = number(found.steps.gamma), number(bound.problem.prior)
        return compare(optimum_formulas(gamma, bound.states, prior).error, most) <= 0

    tried = (sets(*plan(first_rung(partial(far_enough, plan)))) for plan in _plans(bound))
    if usable := [found for found in tried if found]:
        return max(usable, key=lambda found: min(found.steps.up[0], found.steps.down[1]))
    raise InputError(
        f"the machine would wait for observations that have {_TOO_RARE}: "
        "allow more states or a larger epsilon"
    )


def _plans(bound: Bound) -> list[Plan]:
    laws, ends = _laws(bound), (bound.extremes.largest, bound.extremes.smallest)
    if not isinstance(bound.gamma, Infinity):
        up, down = (end.place for end in ends if end and isinstance(end.place, Span))
        return [lambda rung: (_near(laws, up, rung), _near(laws, down, rung))]

    # A tail makes γ infinite, but the ratio may be ample much sooner in the other tail, or the
    # other way round. So each is tried, against the opposite tail and against all the rest.
    def two_tails(side: int, rung: int) -> tuple[Span, Span]:
        return _tail(laws, side, rung), _tail(laws, -side, rung)

    def tail_up(side: int, rung: int) -> tuple[Span, Span]:
        return (up := _tail(laws[1:], side, rung)), _rest(up)

    def tail_down(side: int, rung: int) -> tuple[Span, Span]:
        return _rest(down := _tail(laws[:1], side, rung)), down

    return [partial(plan, side) for plan in (two_tails, tail_up, tail_down) for side in (1, -1)]


def _near(laws: list[Named], place: Span, rung: int) -> Span:
    """A set on which the ratio is near the finite extreme that it has at the place."""
    if place.lower != place.upper:
        return place
    centres, scales = zip(*(law.bulk for law in laws), strict=True)
    if side := {Infinity(): 1, Neg(Infinity()): -1}.get(place.lower):
        if laws[0].family == "cauchy":
            return _tail(laws, side, rung)
        # In exponential tails the ratio is within 1/reach of its limit after log(reach) scales.
        edge = max(centres) if side > 0 else min(centres)
        distance = min(scales) * Fraction(rung, _RUNGS_PER_DOUBLING)
        return _beyond(edge + side * distance, side, _power_of_ten(min(scales) / 10))
    radius = (max(scales) + abs(centres[0] - centres[1])) / _reach(rung)
    grid = _power_of_ten(radius / 10)
    digits = 3 + max(0, rounded(place.lower / grid, 1).adjusted())
    point = Fraction(rounded(place.lower, digits))
    return Span.between(*(round((point + way) / grid) * grid for way in (-radius, radius)))


def _tail(laws: list[Named], side: int, rung: int) -> Span:
    """The observations far to the right (1) or the left (−1) of the laws' bulk."""
    centres, scales = zip(*(law.bulk for law in laws), strict=True)
    distance = min(scales) * _reach(rung)
    grid = Fraction(1) if laws[0].counts else _power_of_ten(distance / 10)
    return _beyond(sum(centres) / len(laws) + side * distance, side, grid)


def _beyond(edge: Fraction, side: int, grid: Fraction) -> Span:
    if side > 0:
        return Span.between(ceil(edge / grid) * grid, None)
    return Span.between(None, floor(edge / grid) * grid)


def _reach(rung: int) -> Fraction:
    doublings, part = divmod(rung - 1, _RUNGS_PER_DOUBLING)
    return Fraction(2) ** (doublings - 3) * (1 + Fraction(part, _RUNGS_PER_DOUBLING))


def _rest(tail: Span) -> Span:
    return Span.between(*reversed(tail.ends()))


def _disjoint(first: Span, second: Span) -> bool:
    pairs = (first.ends()[1], second.ends()[0]), (second.ends()[1], first.ends()[0])
    return any(upper is not None and lower is not None and upper <= lower for upper, lower in pairs)


def _power_of_ten(size: Fraction) -> Fraction:
    return Fraction(10) ** rounded(number(size), 1, ROUND_FLOOR).adjusted()


def _chance(law: Named, span: Span, digits: int, rounding: str) -> Fraction:
    chance = lowest_terms(law.chance_between(*span.ends()))
    exact = written_rational(chance)
    if exact and exact.denominator < 10**digits:
        return exact
    return Fraction(rounded(chance, digits, rounding))


def _too_rare(law: Named, span: Span) -> bool:
    return compare(law.chance_between(*span.ends()), number(10) ** -RAREST_EXPONENT) < 0


def _laws(bound: Bound) -> list[Named]:
    laws = [law for law in (bound.problem.h0, bound.problem.h1) if isinstance(law, Named)]
    if any(law.family == "poisson" and law.parameters[0] > MAX_POISSON_MEAN for law in laws):
        raise InputError(f"a Poisson mean is past the limit of {MAX_POISSON_MEAN:,} for a design")
    return laws
