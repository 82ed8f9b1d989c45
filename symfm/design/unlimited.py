"""The least error after N observations when all of them are remembered."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from symfm.algebra.balls import SMALLEST, Ball, ball, enclose, precision
from symfm.algebra.enclosure import Enclosure
from symfm.algebra.powers import MAX_EXACT_BITS
from symfm.automata.problem import Problem

MAX_EXACT_WORK = 60_000_000
"""The ways to count the symbols, times the bits of a chance."""
MAX_TAIL_TERMS = 30_000

Pair = tuple[Fraction, Fraction]


@lru_cache(maxsize=64)
def unlimited_error(problem: Problem, samples: int) -> Enclosure:
    """Exact if that is cheap; else to 20 digits for two symbols, or by Bhattacharyya's bounds."""
    priors = problem.prior, 1 - problem.prior
    kinds = _kinds(problem)
    if not samples or kinds == [(Fraction(1), Fraction(1))]:
        return Enclosure.point(min(priors))
    if not kinds:
        return Enclosure.point(0)
    scale = math.lcm(*(chance.denominator for kind in kinds for chance in kind))
    bits = samples * (scale - 1).bit_length()
    if bits <= MAX_EXACT_BITS and _ways(samples, len(kinds)) * (bits + 500) <= MAX_EXACT_WORK:
        whole = [(int(a * scale), int(b * scale)) for a, b in kinds]
        weights = problem.prior.numerator, problem.prior.denominator - problem.prior.numerator
        total = sum(_smaller_masses(whole, samples, *weights))
        return Enclosure.point(Fraction(total, problem.prior.denominator * scale**samples))
    with precision(256 + 4 * scale.bit_length()):
        affinity = sum((ball(a * b).sqrt() for a, b in kinds), ball(0)) ** samples
        both = ball(priors[0] * priors[1])
        lower, upper = enclose(both * affinity**2).lower, enclose(both.sqrt() * affinity).upper
        if upper > SMALLEST and (close := _summed(kinds, priors, samples)) is not None:
            return enclose(close)
    return Enclosure(max(lower, Fraction(0)), min(upper, *priors))


def _kinds(problem: Problem) -> list[Pair]:
    """The symbols merged by likelihood ratio, less those that settle the question outright."""
    alphabet = problem.alphabet()
    by_ratio: dict[Fraction, Fraction] = defaultdict(Fraction)
    for h0, h1 in zip(alphabet.h0, alphabet.h1, strict=True):
        if h0 and h1:
            by_ratio[h0 / h1] += h1
    return [(ratio * h1, h1) for ratio, h1 in sorted(by_ratio.items(), reverse=True)]


def _ways(samples: int, kinds: int) -> int:
    """The terms of the exact sum, and the partial products on the way to them."""
    return math.comb(samples + kinds, kinds - 1)


def _smaller_masses(
    kinds: list[tuple[int, int]], samples: int, first: int, second: int
) -> Iterator[int]:
    """For each way to count the symbols, the smaller of its two joint chances, scaled."""
    pending = [(0, samples, first, second)]
    while pending:
        at, left, first, second = pending.pop()
        a, b = kinds[at]
        if at == len(kinds) - 1 or not left:
            yield min(first * a**left, second * b**left)
            continue
        for count in range(left + 1):
            pending.append((at + 1, left - count, first, second))
            first, second = (x * (left - count) // (count + 1) for x in (first * a, second * b))


def _summed(kinds: list[Pair], priors: Pair, samples: int) -> Ball | None:
    """For one kind a power, and for two a pair of binomial tails; otherwise None."""
    if len(kinds) == 1:
        first, second = (
            ball(w) * ball(x) ** samples for w, x in zip(priors, kinds[0], strict=True)
        )
        return first.min(second)
    if len(kinds) > 2:
        return None
    (up0, up1), (down0, down1) = kinds
    # The likelier hypothesis changes where the count of the first kind crosses this point.
    gain, loss = ball(up0 / up1).log(), ball(down1 / down0).log()
    crossing = enclose((ball(priors[1] / priors[0]).log() + samples * loss) / (gain + loss))
    if crossing.upper - crossing.lower > Fraction(1, 4):
        return None
    count = min(max(round(crossing.lower), 0), samples)
    ways = ball(samples + 1).lgamma() - ball(count + 1).lgamma()
    ways = (ways - ball(samples - count + 1).lgamma()).exp()
    first = ways * ball(priors[0]) * ball(up0) ** count * ball(down0) ** (samples - count)
    second = ways * ball(priors[1]) * ball(up1) ** count * ball(down1) ** (samples - count)
    below = _tail(count, samples - count, ball(down0 / up0))
    above = _tail(samples - count, count, ball(up1 / down1))
    if below is None or above is None:
        return None
    return first * below + first.min(second) + second * above


def _tail(left: int, passed: int, odds: Ball) -> Ball | None:
    """The binomial terms beyond a given one, in units of it; None if too many of them matter."""
    term, total, small = ball(1), ball(0), ball(2) ** -80
    for step in range(min(left, MAX_TAIL_TERMS)):
        ratio = odds * (left - step) / (passed + step + 1)
        term *= ratio
        # The ratios only fall, so a geometric series bounds the rest.
        if ratio < 1 and (rest := term / (1 - ratio)) < total * small:
            return total.union(total + rest)
        total += term
    return total if left <= MAX_TAIL_TERMS else None
