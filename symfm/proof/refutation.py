"""Exact points: where assumptions hold, and where a claim fails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random
from typing import TypeAlias

from symfm.algebra.reals import compare
from symfm.algebra.surds import lowest_terms
from symfm.errors import SymfmError
from symfm.proof.defined import conditions
from symfm.proof.search.deadline import check_time
from symfm.proof.solver import Solver
from symfm.terms.evaluate import COMPARISONS, NotRational, Undefined, evaluate, holds, written_out
from symfm.terms.tree import And, Implies, Or, Rel, Sym, Term, number
from symfm.terms.walk import free_symbols, substitute

Values: TypeAlias = Mapping[Sym, Term]

_TRIES = 400
_INTEGERS = "2 3 1 4 5 0 6 7 -1 10 -2"
_REALS = "1/2 2 1/4 3/4 4 9 0 1 -1 3 9/10 1/10 9/4 1/3 -1/2 1/100 99/100 100 11/10 -3"


def truth(claim: Term, values: Values) -> bool | None:
    """Whether the claim holds at the point; None if it is undefined there, or cannot be told."""
    with suppress(SymfmError):
        return _truth(substitute(claim, values))
    return None


def _truth(claim: Term) -> bool:
    with suppress(NotRational):
        return holds(claim)
    match claim:
        case And(parts):
            return all(map(_truth, parts))
        case Or(parts):
            return any(map(_truth, parts))
        case Implies(premise, conclusion):
            return not _truth(premise) or _truth(conclusion)
        case Rel(op, left, right):
            left, right = written_out(left), written_out(right)
            if not all(map(_truth, conditions(left - right))):
                raise Undefined(f"{claim} is undefined")
            return bool(COMPARISONS[op](compare(left, right), 0))
    raise NotRational(f"{claim} cannot be checked at a point")


def symbols_of(terms: Iterable[Term]) -> list[Sym]:
    return sorted(frozenset[Sym]().union(*map(free_symbols, terms)), key=lambda each: each.name)


def simple_points(symbols: Sequence[Sym], assumptions: Sequence[Term]) -> Iterator[Values]:
    """Points with short coordinates at which the assumptions hold, always in the same order."""
    solved = _solved(assumptions)
    free = [symbol for symbol in symbols if symbol not in solved]
    ranges = [_allowed(symbol, assumptions) for symbol in free]
    random, seen = Random(0), set()
    for attempt in range(_TRIES if all(ranges) else 0):
        check_time()
        choice = tuple(random.choice(values[: 1 + attempt // 4]) for values in ranges)
        if choice not in seen:
            seen.add(choice)
            values = dict(zip(free, choice, strict=True))
            with suppress(SymfmError):
                for symbol, formula in solved.items():
                    values[symbol] = lowest_terms(written_out(substitute(formula, values)))
                if all(truth(fact, values) for fact in assumptions):
                    yield values


def _solved(assumptions: Sequence[Term]) -> dict[Sym, Term]:
    """The real symbols that equations give in terms of the others."""
    solved: dict[Sym, Term] = {}
    for fact in assumptions:
        match fact:
            case Rel("=", Sym(integer=False) as symbol, formula) if symbol not in solved:
                formula = substitute(formula, solved)
                if symbol not in free_symbols(formula):
                    solved = {
                        key: substitute(old, {symbol: formula}) for key, old in solved.items()
                    }
                    solved[symbol] = formula
    return solved


def _allowed(symbol: Sym, assumptions: Sequence[Term]) -> list[Term]:
    own = [fact for fact in assumptions if free_symbols(fact) == {symbol}]
    values = [Fraction(text) for text in (_INTEGERS if symbol.integer else _REALS).split()]
    if symbol.integer:
        edges = (side for fact in own for side in fact.children if not free_symbols(side))
        with suppress(SymfmError):
            values += [
                Fraction(int(evaluate(edge)) + step) for edge in edges for step in (0, 1, -1)
            ]
    terms = map(number, dict.fromkeys(values))
    return [term for term in terms if all(truth(fact, {symbol: term}) for fact in own)]


def solver_point(claim: Term, assumptions: Sequence[Term], solver: Solver) -> Values | None:
    """A counterexample from z3, with small values for the integers, since it cannot vary powers."""
    symbols = symbols_of([claim, *assumptions])
    integers = [symbol for symbol in symbols if symbol.integer]
    choices = product(*(_allowed(symbol, assumptions)[:4] for symbol in integers))
    for _, choice in zip(range(8), choices, strict=False):
        fixed = dict(zip(integers, choice, strict=True))
        goal, *facts = (substitute(each, fixed) for each in (claim, *assumptions))
        with suppress(SymfmError):
            goal, *facts = map(written_out, (goal, *facts))
        found = solver.decide(goal, facts, seconds=solver.seconds_left / 3).counterexample
        if found is not None:
            values = {s: fixed.get(s) or found.get(s.name, number(0)) for s in symbols}
            if truth(claim, values) is False and all(truth(fact, values) for fact in assumptions):
                return values
    return None


def counterexample(claim: Term, assumptions: Sequence[Term], seconds: float) -> Values | None:
    """A point at which the assumptions hold and the claim is defined but false."""
    for values in simple_points(symbols_of([claim, *assumptions]), assumptions):
        if truth(claim, values) is False:
            return values
    with Solver(seconds) as solver:
        return solver_point(claim, [*assumptions, *conditions(claim)], solver)


def by_name(values: Values) -> dict[str, Term]:
    return {symbol.name: values[symbol] for symbol in symbols_of(values)}
