"""The spread of the state likelihood ratios, and the thesis's bounds on it.

Each bound is checked on the two solved chains, not quoted, so a γ that is too small is refuted.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise, product

from symfm.algebra.values import Value
from symfm.algebra.watch import Watch
from symfm.automata.judge import Judge, sampled
from symfm.automata.parameters import simplified
from symfm.automata.region import Region
from symfm.automata.results import ChainAnalysis, NamedLaw, Quantity
from symfm.terms.tree import Infinity, Term

INFINITY = Infinity()
_ZERO, _ONE = Fraction(0), Fraction(1)


def ratio(top: Quantity, bottom: Quantity) -> Quantity:
    """A quotient of nonnegative values, of which one at most is zero and one at most infinite."""
    if isinstance(top, Term) or not bottom:
        return INFINITY
    return _ZERO if isinstance(bottom, Term) else simplified(top / bottom)


class Ratios:
    """Nonnegative values, of which some may be infinite. A formula is positive on the range."""

    def __init__(self, values: Iterable[Quantity]) -> None:
        distinct = dict.fromkeys(values)
        self.has_infinity = INFINITY in distinct
        self.finite = [value for value in distinct if not isinstance(value, Term)]

    @classmethod
    def of_symbols(cls, laws: Sequence[Mapping[str, Value]]) -> Ratios:
        """The likelihood ratios of the observations that either hypothesis can produce."""
        return cls(
            ratio(x, laws[1][symbol]) for symbol, x in laws[0].items() if x or laws[1][symbol]
        )

    @property
    def is_unbounded(self) -> bool:
        return self.has_infinity or not all(self.finite)

    def span(self, judge: Judge, region: Region) -> Quantity:
        """The greatest over the least."""
        if self.is_unbounded:
            return INFINITY
        least, greatest = judge.extremes(self.finite, region)
        return ratio(greatest, least)


def _state_ratios(first: NamedLaw, second: NamedLaw, watch: Watch) -> dict[str, Quantity]:
    """The likelihood ratio of each state that has mass under either law."""
    ratios = {}
    for done, name in enumerate(first):
        watch.tick("forming the likelihood ratios", done, len(first))
        if first[name] or second[name]:
            ratios[name] = ratio(first[name], second[name])
    return ratios


class Bounds:
    """The bounds on two solved chains, given the likelihood ratios of the observations.

    Each method is a computation for a `Judge` to run on a part of the range.
    """

    def __init__(
        self, h0: ChainAnalysis, h1: ChainAnalysis, observed: Ratios, judge: Judge, watch: Watch
    ) -> None:
        if h0.long_run is None or h1.long_run is None:
            raise ValueError("the spread needs both long-run laws")
        self._h0, self._h1, self._observed, self._judge = h0, h1, observed, judge
        self.ratios = _state_ratios(h0.long_run, h1.long_run, watch)
        self.ergodic = h0.irreducible and h1.irreducible
        self.exponent = len(h0.states) - (1 if self.ergodic else 2)
        self._held = Ratios(self.ratios.values())
        self._by_class = [self.ratios] if self.ergodic else _class_ratios(h0, h1, watch)

    def gamma(self, region: Region) -> Quantity:
        return self._observed.span(self._judge, region)

    def spread(self, region: Region) -> Quantity:
        return self._held.span(self._judge, region)

    def bound(self, region: Region) -> Quantity:
        gamma = self.gamma(region)
        return gamma if isinstance(gamma, Term) else simplified(gamma**self.exponent)

    def within_bound(self, region: Region) -> None:
        judge, gamma = self._judge, self.gamma(region)
        if isinstance(gamma, Term):
            return
        if self._held.is_unbounded:
            judge.require(_ONE, _ZERO, region, "an infinite spread")
        guess = sorted(self._held.finite, key=partial(sampled, region=region))
        limit = simplified(gamma**self.exponent)
        pairs: Iterable[tuple[Value, Value]] = [(guess[0], guess[-1])]
        if not judge.is_rising(guess, region):
            # The order may be out of reach, but any window that holds all the ratios will do.
            low = simplified(guess[len(guess) // 2] / gamma ** (self.exponent // 2))
            high = simplified(low * limit)
            if all(judge.is_rising((low, value, high), region) for value in guess):
                return
            pairs = product(guess, reversed(guess))
        owner = _owners(self.ratios)
        for low, high in pairs:
            where = f"states {owner[high]} and {owner[low]}"
            judge.require(simplified(high / low), limit, region, where)

    def at_bound(self, region: Region) -> None:
        limit, found = self.bound(region), self.spread(region)
        if isinstance(limit, Term) or isinstance(found, Term):
            limit, found = _ONE, Fraction(limit == found)
        self._judge.require(limit, found, region, "a spread below the bound")
        self._judge.require(found, limit, region, "a spread above the bound")

    def lemma_1(self, region: Region) -> None:
        """Each move's likelihood ratio lies between the least and greatest of the observations'."""
        judge = self._judge
        least, greatest = judge.extremes(self._observed.finite, region)
        for under_h0, under_h1, where in self._distinct_moves:
            judge.require(simplified(least * under_h1), under_h0, region, where)
            if not self._observed.has_infinity:
                judge.require(under_h0, simplified(greatest * under_h1), region, where)

    def lemma_2(self, region: Region) -> None:
        """Within a recurrent class, each ratio is at most γ times the next smaller one."""
        gamma = self.gamma(region)
        if isinstance(gamma, Term):
            return
        for owner in map(_owners, self._by_class):
            for low, high in pairwise(self._judge.ordered(owner, region)):
                where = f"states {owner[low]} and {owner[high]}"
                self._judge.require(simplified(high / low), gamma, region, where)

    @cached_property
    def _distinct_moves(self) -> list[tuple[Value, Value, str]]:
        """Each pair of chances that a move has under H0 and H1, and the first move that has it."""
        moves: dict[tuple[int, int], tuple[Value, Value, str]] = {}
        names, rows = self._h0.states, (x.model.chain.rows for x in (self._h0, self._h1))
        for name, first, second in zip(names, *rows, strict=True):
            for target in first | second:
                pair = first.get(target, _ZERO), second.get(target, _ZERO)
                if (key := (id(pair[0]), id(pair[1]))) not in moves:
                    moves[key] = *pair, f"the move from {name} to {names[target]}"
        return list(moves.values())


def _owners(ratios: Mapping[str, Quantity]) -> dict[Value, str]:
    """The first state that has each finite ratio."""
    pairs = reversed(list(ratios.items()))
    return {value: name for name, value in pairs if not isinstance(value, Term)}


def _class_ratios(h0: ChainAnalysis, h1: ChainAnalysis, watch: Watch) -> list[dict[str, Quantity]]:
    """The ratios of the stationary laws, in each class that is recurrent under both hypotheses."""
    others = {tuple(states): law for states, law in zip(h1.recurrent, h1.stationary, strict=True)}
    return [
        _state_ratios(law, others[tuple(states)], watch)
        for states, law in zip(h0.recurrent, h0.stationary, strict=True)
        if tuple(states) in others
    ]
