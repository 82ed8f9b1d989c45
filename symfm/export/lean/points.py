"""Finds a rational point, with a table for each function, at which claims hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from symfm.errors import InputError
from symfm.export.lean.text import functions, symbols
from symfm.proof.examples import point
from symfm.proof.record import Example, Table
from symfm.proof.refutation import simple_points
from symfm.proof.solver import Solver
from symfm.terms.evaluate import evaluate, holds, written_out
from symfm.terms.tree import BUILTINS, FALSE, And, Call, ForAll, Sym, Term, number
from symfm.terms.walk import conjuncts, index_range, substitute

MAX_SOLVER_SECONDS = 20
MAX_INDEX_VALUES = 12
_STARTS = 3
# Counted in z3's own steps, so that the same point is found on every run.
_EFFORT = 500_000


def satisfies(example: Example, claims: Sequence[Term]) -> bool:
    """A symbol that the claims never come to evaluate still needs a value of its kind."""
    values = point(example)
    try:
        return (
            all(callable(values.get(name)) for name, _ in functions(claims))
            and not any(callable(values.get(x.name)) for x in symbols(claims))
            and all(evaluate(x, values).denominator == 1 or not x.integer for x in symbols(claims))
            and all(holds(claim, values) for claim in claims)
        )
    except InputError:
        return False


def rational_point(claims: Sequence[Term], hint: Example) -> Example | None:
    """The hint if it will do, as it may not where a root is irrational."""
    blank: dict[str, Fraction | Table] = {name: {} for name, _ in functions(claims)}
    blank |= {x.name: Fraction(1) for x in symbols(claims)}
    if satisfies(given := {**blank, **hint}, claims):
        return given
    scalar = [part for claim in claims for part in conjuncts(claim) if not functions([part])]
    starts = list(islice(_starts(scalar, given, symbols(claims)), _STARTS))
    if found := next((start for start in starts if satisfies(start, claims)), None):
        return found
    integers = [x for x in symbols(claims) if x.integer]
    with Solver(MAX_SOLVER_SECONDS) as solver:
        for fixed in [*integers, *symbols(scalar)], integers:
            for start in starts:
                with suppress(InputError):
                    solved = {**blank, **_solved(claims, start, fixed, solver)}
                    if satisfies(solved, claims):
                        return solved
    return None


def _starts(scalar: Sequence[Term], given: Example, free: Sequence[Sym]) -> Iterator[Example]:
    """Points at which the claims without functions hold."""
    if satisfies(given, scalar):
        yield given
    for values in simple_points(free, scalar):
        with suppress(InputError):
            start = {**given, **{x.name: evaluate(value) for x, value in values.items()}}
            if satisfies(start, scalar):
                yield start


def _solved(
    claims: Sequence[Term], start: Example, fixed: Sequence[Sym], solver: Solver
) -> Example:
    """With the integers fixed, each value of a function is one more real unknown."""
    pinned = {x: evaluate(x, point(start)) for x in fixed}
    entries: dict[str, tuple[str, tuple[int, ...]]] = {}

    def ground(term: Term) -> Term:
        if isinstance(term, Call) and term.name not in BUILTINS:
            key = tuple(int(evaluate(arg)) for arg in term.args)
            entries[name := f"{term.name}{key}"] = term.name, key
            return Sym(name)
        if isinstance(term, ForAll):
            return And(tuple(ground(written_out(each)) for each in _instances(term)))
        return term.rebuilt([ground(child) for child in term.children])

    numbers = {x: number(value) for x, value in pinned.items()}
    facts = [ground(written_out(substitute(claim, numbers))) for claim in claims]
    scalars = {x.name: value for x, value in pinned.items()}
    tables: dict[str, dict[tuple[int, ...], Fraction]] = {}
    for name, value in (solver.decide(FALSE, facts, effort=_EFFORT).counterexample or {}).items():
        if name in entries:
            tables.setdefault(entries[name][0], {})[entries[name][1]] = evaluate(value)
        else:
            scalars[name] = evaluate(value)
    return {**scalars, **tables}


def _instances(claim: ForAll) -> list[Term]:
    if ranged := index_range(claim):
        indices = range(int(evaluate(ranged[0])), int(evaluate(ranged[1])) + 1)
        if len(indices) <= MAX_INDEX_VALUES:
            return [substitute(ranged[2], {claim.index: number(at)}) for at in indices]
    raise InputError(f"{claim.index} has too many values to write out")
