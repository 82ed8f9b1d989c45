"""The saturable counter with traps: its exact error and escape times, and how to tune it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import ceil

from symfm.algebra.reals import compare, rounded
from symfm.algebra.surds import written_rational
from symfm.automata.optimum import matching_factor, optimum_formulas
from symfm.terms.tree import ZERO, Term, number

_SHORT = 10**4


@dataclass(frozen=True)
class Steps:
    """The chances of an observation that moves the counter up, and down, under H0 and H1."""

    up: tuple[Fraction, Fraction]
    down: tuple[Fraction, Fraction]

    def drift(self, hypothesis: int) -> Fraction:
        return self.up[hypothesis] / self.down[hypothesis]

    @property
    def gamma(self) -> Fraction:
        return self.drift(0) / self.drift(1)


@dataclass(frozen=True)
class Counter:
    """It leaves state 1 with chance δ on a step up, and state m with chance kδ on a step down."""

    steps: Steps
    prior: Fraction
    states: int
    k: Fraction
    delta: Fraction

    @cached_property
    def threshold(self) -> int:
        """The last state that decides H1, by the Bayes rule. Any choice gives a true `error`."""
        odds = self._total(0) / self._total(1) * ((1 - self.prior) / self.prior)
        per_state = rounded(number(self.steps.gamma), 100).ln() or 1
        return min(max(ceil(rounded(odds, 100).ln() / per_state), 1), self.states - 1)

    @property
    def error(self) -> Term:
        """The long-run error. The stationary weights are 1, δr, δr², ..., and r^(m−1)/k."""
        alpha = (1 + self._inner(0, 1, self.threshold)) / self._total(0)
        beta = (self._inner(1, self.threshold, self.states - 1) + self._top(1)) / self._total(1)
        return number(self.prior) * alpha + number(1 - self.prior) * beta

    def escape_time(self, hypothesis: int) -> Fraction:
        """The mean number of observations from the wrong end to the right one."""
        p, q, trap = self.steps.up[hypothesis], self.steps.down[hypothesis], self.delta
        if hypothesis == 1:
            p, q, trap = q, p, self.k * trap
        n = self.states - 1
        if p == q:
            return (n * (1 / trap - 1) + n * (n + 1) // 2) / p
        w = 1 - (q / p) ** n
        return (w * (1 / trap - 1) + n) / (p - q) - q * w / (p - q) ** 2

    def _total(self, hypothesis: int) -> Term:
        return 1 + self._inner(hypothesis, 1, self.states - 1) + self._top(hypothesis)

    def _top(self, hypothesis: int) -> Term:
        return number(self.steps.drift(hypothesis)) ** (self.states - 1) / self.k

    def _inner(self, hypothesis: int, first: int, stop: int) -> Term:
        """δ times the sum of r^j for first ≤ j < stop."""
        r = self.steps.drift(hypothesis)
        if first == stop:
            return ZERO
        if r == 1:
            return number(self.delta * (stop - first))
        return (number(r) ** stop - number(r) ** first) * (self.delta / (r - 1))


def tuned_counter(steps: Steps, prior: Fraction, states: int, most: Term) -> Counter:
    """A counter with short k and δ that errs at most `most`, which must exceed P* for its steps."""
    k = _short_factor(steps, prior, states, most)
    if states == 2:  # With no inner state, δ only slows the machine down.
        return Counter(steps, prior, states, k, min(Fraction(1), 1 / k))

    def counter(rung: int) -> Counter:
        return Counter(steps, prior, states, k, Fraction(1, _two_digits(rung)))

    def good(rung: int) -> bool:
        return k <= _two_digits(rung) and compare(counter(rung).error, most) <= 0

    return counter(first_rung(good))


def first_rung(good: Callable[[int], bool]) -> int:
    """A positive integer that is good: the least one, if all after it are good too."""
    high = 1
    while not good(high):
        high *= 2
    return bisect_left(range(high), True, high // 2 + 1, key=good)


def _two_digits(rung: int) -> int:
    """1, 2, ..., 99, 100, 110, ..., 990, 1000, 1100, ..."""
    decade, step = divmod(rung - 10, 90)
    return rung if rung < 10 else int((10 + step) * 10**decade)


def _short_factor(steps: Steps, prior: Fraction, states: int, most: Term) -> Fraction:
    gamma = number(steps.gamma)
    best = matching_factor(gamma, states, number(prior), number(steps.drift(0)))
    exact = written_rational(best)
    if exact and max(exact.numerator, exact.denominator) <= _SHORT:
        return exact
    # Rounding k takes a tenth of the allowance, and leaves the rest to buy a larger δ.
    allowed = (9 * optimum_formulas(gamma, states, number(prior)).error + most) / 10

    def near_enough(k: Fraction) -> bool:
        return compare(Counter(steps, prior, states, k, Fraction(0)).error, allowed) <= 0

    return next(filter(near_enough, (Fraction(rounded(best, digits)) for digits in count(1))))
