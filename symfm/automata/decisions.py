"""The Bayes rule, the errors of a rule, and the least error that any machine of the size has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from symfm.algebra.field import Field, RationalFunction
from symfm.algebra.surds import lowest_terms
from symfm.algebra.values import Value
from symfm.automata.cases import Case
from symfm.automata.judge import Judge
from symfm.automata.machine import Machine
from symfm.automata.optimum import least_error_cases
from symfm.automata.parameters import simplified
from symfm.automata.region import Region
from symfm.automata.results import Quantity, readable
from symfm.errors import InputError
from symfm.markov.laws import Law
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import ZERO, Call, Pow, Rel, Sqrt, Sym, Term, total
from symfm.terms.walk import free_symbols

MAX_MINIMA = 24

Rule = tuple[str, ...]
"""The hypothesis that each state decides for."""

# No parsed name starts with "#".
_GAMMA = Sym("#gamma")


class Errors(NamedTuple):
    alpha: Value
    beta: Value
    error: Value


def bayes_rule(
    machine: Machine,
    ratios: Mapping[str, Quantity],
    compare: Callable[[Value, Value], int],
    unvisited: Mapping[str, str],
) -> Rule:
    """Decide H0 where the likelihood ratio is at least the prior odds against it.

    A state without long-run mass costs nothing either way; it follows `unvisited`, else the prior.
    """
    threshold = simplified((1 - machine.prior) / machine.prior)
    known: dict[Quantity, str] = {}

    def decision(ratio: Quantity) -> str:
        if ratio not in known:
            above = isinstance(ratio, Term) or (bool(ratio) and compare(ratio, threshold) >= 0)
            known[ratio] = "H0" if above else "H1"
        return known[ratio]

    return tuple(
        unvisited.get(name) or decision(ratios.get(name, Fraction(1))) for name in machine.states
    )


def deciding(rule: Rule, hypothesis: str) -> list[int]:
    return [state for state, decision in enumerate(rule) if decision == hypothesis]


def errors(rule: Rule, laws: tuple[Law, Law], prior: Value) -> Errors:
    alpha = simplified(laws[0].mass(deciding(rule, "H1")))
    beta = simplified(laws[1].mass(deciding(rule, "H0")))
    return Errors(alpha, beta, simplified(prior * alpha + (1 - prior) * beta))


def bayes_error_formula(laws: tuple[Law, Law], prior: Value) -> Term | None:
    """The Bayes error with no cases: each state errs by the smaller of its two masses."""
    if len(laws[0]) > MAX_MINIMA:
        return None
    masses = [(prior * laws[0][state], (1 - prior) * laws[1][state]) for state in laws[0]]
    return total(Call("min", tuple(map(readable, pair))) for pair in masses if all(pair))


def least_error(
    machine: Machine, gamma: Quantity, judge: Judge, region: Region
) -> list[Case[Quantity]]:
    """P* on a part of the range where γ has one formula. A symbolic prior adds cases of its own."""
    field, prior = region.field, readable(machine.prior)
    symbolic = isinstance(gamma, RationalFunction)
    found = least_error_cases(_GAMMA if symbolic else readable(gamma), len(machine.states), prior)
    root = _square_root(gamma, judge, region) if isinstance(gamma, RationalFunction) else None

    def filled(term: Term) -> Term:
        match term:
            case Sqrt(base) if root and base == _GAMMA:
                return readable(root)
            case Pow(base, exponent) if root and base == _GAMMA:
                return readable(root) ** (2 * evaluate(exponent))
        if term == _GAMMA:
            return readable(gamma)
        return term.rebuilt([filled(child) for child in term.children])

    cases: list[Case[Quantity]] = []
    for when, value in found:
        if isinstance(when, Rel) and not free_symbols(prior):
            # The two formulas agree where they meet, so it does not matter which takes the border.
            sides = (simplified(field.of(filled(side))) for side in when.children)
            if (judge.compare(next(sides), next(sides), region) > 0) != (when.op == ">"):
                continue
            when = None
        cases.append(Case(() if when is None else (filled(when),), exact(filled(value), field)))
    return cases


def difference(left: Value, right: Quantity, field: Field) -> Quantity:
    if not isinstance(right, Term):
        return simplified(left - right)
    term = readable(left) - right if left else ZERO - right
    return term if free_symbols(term) else exact(lowest_terms(term), field)


def exact(term: Term, field: Field) -> Quantity:
    """The term's value if it is rational and of a size to expand; otherwise the term."""
    try:
        return simplified(field.of(term)) if free_symbols(term) else evaluate(term)
    except InputError:
        return term


def _square_root(value: RationalFunction, judge: Judge, region: Region) -> Value | None:
    constant, factors = value.factors()
    scale = Fraction(isqrt(abs(constant.numerator)), isqrt(constant.denominator))
    if scale * scale != constant or any(power % 2 for _, power in factors):
        return None
    root = value.field.constant(scale)
    for factor, power in factors:
        root *= factor ** (power // 2)
    return root * judge.compare(root, Fraction(0), region)
