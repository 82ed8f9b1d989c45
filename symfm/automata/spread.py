"""The spread of the state likelihood ratios, and the thesis's bounds on it.

Each bound is checked on the two solved chains, not quoted, so a γ that is too small is refuted.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

from symfm.algebra.values import Value
from symfm.algebra.watch import Watch
from symfm.automata.cases import Answer
from symfm.automata.judge import Check, Judge, sampled
from symfm.automata.parameters import simplified
from symfm.automata.region import Region
from symfm.automata.results import Bounds, ChainAnalysis, NamedLaw, Quantity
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


def check_bounds(
    h0: ChainAnalysis,
    h1: ChainAnalysis,
    ratios: dict[str, Quantity],
    observed: Ratios,
    judge: Judge,
    watch: Watch,
) -> Bounds:
    """Compare two chains and their long-run ratios with the observations' likelihood ratios."""
    held = Ratios(ratios.values())
    exponent = len(h0.states) - (1 if h0.irreducible and h1.irreducible else 2)
    owner = {value: name for name, value in reversed(ratios.items())}

    def bound(region: Region) -> Quantity:
        gamma = observed.span(judge, region)
        return gamma if isinstance(gamma, Term) else simplified(gamma**exponent)

    def within_bound(region: Region) -> None:
        gamma = observed.span(judge, region)
        if isinstance(gamma, Term):
            return
        if held.is_unbounded:
            judge.require(_ONE, _ZERO, region, "an infinite spread")
        guess, limit = sorted(held.finite, key=partial(sampled, region=region)), gamma**exponent
        # The order of the ratios may be out of reach, but any window that holds them all will do.
        floor = simplified(guess[len(guess) // 2] / gamma ** (exponent // 2))
        for low, high in (guess[0], guess[-1]), (floor, simplified(floor * limit)):
            sides = [
                (simplified(high / low), limit),
                *((low, x) for x in guess),
                *((x, high) for x in guess),
            ]
            if all(judge.is_evident(*side, region) for side in sides):
                return
        for low, high in product(guess, reversed(guess)):
            where = f"states {owner[high]} and {owner[low]}"
            judge.require(simplified(high / low), limit, region, where)

    def at_bound(region: Region) -> None:
        limit, found = bound(region), held.span(judge, region)
        if isinstance(limit, Term) or isinstance(found, Term):
            limit, found = _ONE, Fraction(limit == found)
        judge.require(limit, found, region, "")
        judge.require(found, limit, region, "")

    gamma = judge.answer(lambda region: observed.span(judge, region))
    check = judge.check(within_bound)
    spread: Answer[Quantity] = judge.answer(lambda region: held.span(judge, region))
    tight = judge.check(at_bound).status if spread else "unknown"
    same = h0.irreducible and h1.irreducible
    return Bounds(
        gamma,
        spread,
        exponent,
        judge.answer(bound),
        check,
        None if tight == "unknown" else tight == "proved",
        _lemma_1(h0, h1, observed, judge),
        _lemma_2([ratios] if same else _class_ratios(h0, h1, watch), observed, judge),
    )


def state_ratios(first: NamedLaw, second: NamedLaw, watch: Watch) -> dict[str, Quantity]:
    """The likelihood ratio of each state that has mass under either law."""
    ratios = {}
    for done, name in enumerate(first):
        watch.tick("forming the likelihood ratios", done, len(first))
        if first[name] or second[name]:
            ratios[name] = ratio(first[name], second[name])
    return ratios


def _class_ratios(h0: ChainAnalysis, h1: ChainAnalysis, watch: Watch) -> list[dict[str, Quantity]]:
    """The ratios of the stationary laws, in each class that is recurrent under both hypotheses."""
    others = {tuple(states): law for states, law in zip(h1.recurrent, h1.stationary, strict=True)}
    return [
        state_ratios(law, others[tuple(states)], watch)
        for states, law in zip(h0.recurrent, h0.stationary, strict=True)
        if tuple(states) in others
    ]


def _lemma_1(h0: ChainAnalysis, h1: ChainAnalysis, observed: Ratios, judge: Judge) -> Check:
    """Each move's likelihood ratio lies between the least and greatest of the observations'."""
    moves: dict[tuple[int, int], tuple[Value, Value, str]] = {}
    names, rows = h0.states, zip(h0.model.chain.rows, h1.model.chain.rows, strict=True)
    for name, (first, second) in zip(names, rows, strict=True):
        for target in first | second:
            pair = first.get(target, _ZERO), second.get(target, _ZERO)
            if (key := (id(pair[0]), id(pair[1]))) not in moves:
                moves[key] = *pair, f"the move from {name} to {names[target]}"

    def verify(region: Region) -> None:
        least, greatest = judge.extremes(observed.finite, region)
        for under_h0, under_h1, where in moves.values():
            judge.require(simplified(least * under_h1), under_h0, region, where)
            if not observed.has_infinity:
                judge.require(under_h0, simplified(greatest * under_h1), region, where)

    return judge.check(verify)


def _lemma_2(classes: list[dict[str, Quantity]], observed: Ratios, judge: Judge) -> Check:
    """Within a recurrent class, each ratio is at most γ times the next smaller one."""

    def verify(region: Region) -> None:
        gamma = observed.span(judge, region)
        if isinstance(gamma, Term):
            return
        for ratios in classes:
            owner = {x: name for name, x in reversed(ratios.items()) if not isinstance(x, Term)}
            for low, high in pairwise(judge.ordered(owner, region)):
                where = f"states {owner[low]} and {owner[high]}"
                judge.require(simplified(high / low), gamma, region, where)

    return judge.check(verify)
