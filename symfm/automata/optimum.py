"""The least error of any m-state machine: P*, α*, β* and k* from γ and the prior.

The `error-bound` and `matching-factor` derivations prove these formulas. Here they are
evaluated, without the cost of the proofs.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from symfm.algebra.reals import compare
from symfm.algebra.surds import lowest_terms, written_rational
from symfm.terms.tree import ONE, ZERO, And, Call, Infinity, Rel, Sqrt, Term, number
from symfm.terms.walk import free_symbols

_HALF = number(Fraction(1, 2))


@dataclass(frozen=True)
class Optimum:
    """P*, α* and β*. Unless `regular`, no machine does better than the prior alone."""

    error: Term
    alpha: Term
    beta: Term
    regular: bool


def optimum(gamma: Term, states: int, prior: Term) -> Optimum:
    """The optimum in lowest terms, for a constant γ ≥ 1, which may be infinite."""
    best = optimum_formulas(gamma, states, prior)
    reduced = {term: lowest_terms(term) for term in {best.error, best.alpha, best.beta}}
    return Optimum(reduced[best.error], reduced[best.alpha], reduced[best.beta], best.regular)


def optimum_formulas(gamma: Term, states: int, prior: Term) -> Optimum:
    """As `optimum`, with powers left unexpanded, so that any number of states is cheap."""
    prior, other = lowest_terms(prior), lowest_terms(1 - prior)
    favours_h0 = compare(prior, other) >= 0
    odds = prior / other if favours_h0 else other / prior
    if states > 1 and isinstance(gamma, Infinity):
        return Optimum(ZERO, ZERO, ZERO, regular=True)
    if states > 1 and compare(spread_bound(gamma, states), odds) > 0:
        return _regular(gamma, states, prior)
    if prior == other:
        return Optimum(_HALF, _HALF, _HALF, regular=False)
    if favours_h0:
        return Optimum(other, ZERO, ONE, regular=False)
    return Optimum(prior, ONE, ZERO, regular=False)


def least_error_cases(
    gamma: Term, states: int | Term, prior: Term
) -> list[tuple[Term | None, Term]]:
    """P* as pairs (when, value), for any γ ≥ 1 and prior; `when` is None if one formula serves."""
    if isinstance(states, int) and not free_symbols(gamma) and not free_symbols(prior):
        return [(None, optimum(gamma, states, prior).error)]
    if states != 1 and isinstance(gamma, Infinity):
        return [(None, ZERO)]
    other = lowest_terms(1 - prior)
    if prior == other:
        return [(None, _HALF if states == 1 else _regular(gamma, states, prior).error)]
    spread = spread_bound(gamma, states)
    for_h0, for_h1 = lowest_terms(prior / other), lowest_terms(other / prior)
    if not free_symbols(prior):
        odds, smaller = (for_h0, other) if compare(prior, other) > 0 else (for_h1, prior)
        if states == 1:
            return [(None, smaller)]
        regular = Rel(">", spread, odds), _regular(gamma, states, prior).error
        return [regular, (Rel("<=", spread, odds), smaller)]
    cases: list[tuple[Term | None, Term]] = [
        (Rel("<=", spread, for_h0), other),
        (And((Rel("<=", spread, for_h1), Rel("<", prior, _HALF))), prior),
    ]
    if ONE in (spread, gamma):
        return cases
    outweighs = And((Rel(">", spread, for_h0), Rel(">", spread, for_h1)))
    return [(outweighs, _regular(gamma, states, prior).error), *cases]


def matching_factor(gamma: Term, states: int, prior: Term, drift: Term) -> Term:
    """k* for a finite γ, where `drift` is the chance of a step up over a step down under H0."""
    best = optimum_formulas(gamma, states, prior)
    if not best.regular:
        return {ZERO: ZERO, _HALF: ONE, ONE: Infinity()}[best.alpha]
    # The counter's α tends to k/(k + drift^(m−1)) as δ → 0, and k* makes that α*.
    growth = _power(drift, Fraction(states - 1))
    root = _power(gamma, Fraction(states - 1, 2))
    if lowest_terms(prior) == _HALF:
        return ONE if growth == root else lowest_terms(growth / root)
    rho = lowest_terms(Sqrt((1 - prior) / prior))
    ratio = (rho * root - 1) / (spread_bound(gamma, states) - rho * root)
    return lowest_terms(growth * ratio)


def least_beta(gamma: Term, states: int, alpha: Fraction) -> Term:
    """The β on the boundary (1 − α)(1 − β) = αβγ^(m−1), which no machine gets below."""
    if states > 1 and isinstance(gamma, Infinity):
        return ZERO
    if alpha in (0, 1):
        return number(1 - alpha)
    return lowest_terms(1 / (1 + _times(number(alpha / (1 - alpha)), spread_bound(gamma, states))))


def spread_bound(gamma: Term, states: int | Term) -> Term:
    """γ^(m−1), unexpanded."""
    return _power(gamma, Fraction(states - 1)) if isinstance(states, int) else gamma ** (states - 1)


def _regular(gamma: Term, states: int | Term, prior: Term) -> Optimum:
    if isinstance(states, int):
        root = _power(gamma, Fraction(states - 1, 2))
    else:
        root = gamma ** ((states - 1) / 2)
    if lowest_terms(prior) == _HALF:
        error = 1 / (1 + root)
        return Optimum(error, error, error, regular=True)
    other, excess = lowest_terms(1 - prior), spread_bound(gamma, states) - 1

    def share(factor: Term) -> Term:
        return (_times(lowest_terms(factor), root) - 1) / excess

    error = share(2 * Sqrt(prior * other))
    return Optimum(error, share(Sqrt(other / prior)), share(Sqrt(prior / other)), regular=True)


def _times(factor: Term, term: Term) -> Term:
    return term if factor == ONE else factor * term


def _power(base: Term, exponent: Fraction) -> Term:
    if exponent == 0 or base == ONE:
        return ONE
    match base:
        case Call("exp", (power,)):
            return Call("exp", (lowest_terms(power * exponent),))
        case _ if exponent.denominator == 2 and written_rational(root := lowest_terms(Sqrt(base))):
            return _power(root, 2 * exponent)
        case _ if exponent == Fraction(1, 2):
            return Sqrt(base)
    return base if exponent == 1 else base**exponent
