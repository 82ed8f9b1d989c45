"""Reduce laws on the line to three symbols: H moves a counter up, T down, and S not at all."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from math import ceil, floor

from symfm.algebra.reals import compare, rounded
from symfm.algebra.surds import lowest_terms, written_rational
from symfm.automata.extremes import Extreme, Span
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
    """The set that is possible under one hypothesis only."""
    largest, smallest = bound.extremes.largest, bound.extremes.smallest
    rules_out_h1 = bool(largest and largest.is_decisive)
    span = _span(largest if rules_out_h1 else smallest)
    law = _laws(bound)[0 if rules_out_h1 else 1]
    if _too_rare(law, span):
        raise InputError(f"{span.describe(law.counts)} has a chance under 1e-{RAREST_EXPONENT}")
    chance = _chance(law, span, digits, ROUND_FLOOR)
    if rules_out_h1:
        return ObservationSets({"H": span}, Steps((chance, Fraction(0)), _NEVER))
    return ObservationSets({"T": span}, Steps(_NEVER, (Fraction(0), chance)))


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

    def sets(rung: int) -> ObservationSets | None:
        up, down = _spans(bound, rung)
        if _too_rare(laws[0], up) or _too_rare(laws[1], down):
            return None
        up0 = _chance(laws[0], up, digits, ROUND_FLOOR)
        down1 = _chance(laws[1], down, digits, ROUND_FLOOR)
        # For disjoint sets, the cap keeps each of these above the true chance too.
        up1 = min(misleading(laws[1], up, up0), 1 - down1)
        down0 = min(misleading(laws[0], down, down1), 1 - up0)
        return ObservationSets({"H": up, "T": down}, Steps((up0, up1), (down0, down1)))

    def far_enough(rung: int) -> bool:
        if not _disjoint(*_spans(bound, rung)):
            return False
        if (found := sets(rung)) is None:
            return True
        best = optimum_formulas(
            number(found.steps.gamma), bound.states, number(bound.problem.prior)
        )
        return compare(best.error, most) <= 0

    if found := sets(first_rung(far_enough)):
        return found
    raise InputError(
        f"the machine would wait for observations with a chance under 1e-{RAREST_EXPONENT}: "
        "allow more states or a larger epsilon"
    )


def _spans(bound: Bound, rung: int) -> tuple[Span, Span]:
    """The sets H and T, which close in on the extremes as the rung grows."""
    largest, smallest, laws = bound.extremes.largest, bound.extremes.smallest, _laws(bound)
    if isinstance(bound.gamma, Infinity):
        # If only one tail makes γ infinite, it is measured from the law that is thin there,
        # and all the rest of the line serves as the other set.
        if not (smallest and smallest.is_unbounded):
            return (up := _around(laws[1:], largest, rung)), _rest(up)
        if not (largest and largest.is_unbounded):
            return _rest(down := _around(laws[:1], smallest, rung)), down
    return _around(laws, largest, rung), _around(laws, smallest, rung)


def _around(laws: list[Named], extreme: Extreme | None, rung: int) -> Span:
    span = _span(extreme)
    if span.lower != span.upper:
        return span
    doublings, part = divmod(rung - 1, _RUNGS_PER_DOUBLING)
    reach = Fraction(2) ** (doublings - 3) * (1 + Fraction(part, _RUNGS_PER_DOUBLING))
    centres, scales = zip(*(law.bulk for law in laws), strict=True)
    if span.lower in (Infinity(), Neg(Infinity())):
        centre, distance = sum(centres) / len(laws), min(scales) * reach
        grid = Fraction(1) if laws[0].counts else _power_of_ten(distance / 10)
        if extreme and not extreme.is_unbounded and laws[0].family != "cauchy":
            # In exponential tails the ratio is within 1/reach of its limit after log(reach) scales.
            distance = max(centres) - centre + min(scales) * Fraction(rung, _RUNGS_PER_DOUBLING)
            grid = _power_of_ten(min(scales) / 10)
        if isinstance(span.lower, Infinity):
            return Span.between(ceil((centre + distance) / grid) * grid, None)
        return Span.between(None, floor((centre - distance) / grid) * grid)
    radius = (max(scales) + abs(centres[0] - centres[1])) / reach
    grid = _power_of_ten(radius / 10)
    digits = 3 + max(0, rounded(span.lower / grid, 1).adjusted())
    point = Fraction(rounded(span.lower, digits))
    return Span.between(*(round((point + side) / grid) * grid for side in (-radius, radius)))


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


def _span(extreme: Extreme | None) -> Span:
    if extreme is None or not isinstance(extreme.place, Span):
        raise ValueError("this extreme has no place on the line")
    return extreme.place
