"""Whether two piecewise formulas mean the same, and if not, a point that tells them apart."""

from collections.abc import Iterator
from contextlib import suppress

from symfm.algebra.surds import lowest_terms
from symfm.errors import InputError, SymfmError
from symfm.proof.defined import conditions
from symfm.proof.judgement import Contradictory, Judgement, judge
from symfm.proof.refutation import Values, by_name
from symfm.proof.solver import Solver
from symfm.terms.tree import FALSE, Infinity, Rel, Term, conjunction, disjunction
from symfm.terms.walk import conjuncts, substitute
from symfm.testing.piecewise import Piece, Piecewise


def difference(actual: Piecewise, expected: Piecewise, seconds: float) -> str | None:
    """None if the two are proved to agree. Anything short of that is described."""
    with Solver(seconds) as solver:
        if all(_is_empty(piece, solver) for piece in actual):
            raise InputError("the conditions hold nowhere, so there is nothing to compare")
        return None if actual == expected else next(_differences(actual, expected, solver), None)


def _is_empty(piece: Piece, solver: Solver) -> bool:
    return _judged(conjunction([]), _domain(piece), solver) is None


def _differences(actual: Piecewise, expected: Piecewise, solver: Solver) -> Iterator[str]:
    for new in actual:
        for old in expected:
            if new.value != old.value:
                infinite = Infinity() in (new.value, old.value)
                claim = FALSE if infinite else Rel("=", new.value, old.value)
                found = _judged(claim, [*_domain(new), *_domain(old)], solver)
                if found and found.status != "proved":
                    yield _describe(
                        found, f"{new.value} and the expected {old.value} differ", new, old
                    )
    for own, other, what in (
        (actual, expected, "there is a value, where none was expected,"),
        (expected, actual, "there is no value, where one was expected,"),
    ):
        covered = disjunction(conjunction(_domain(piece)) for piece in other)
        for piece in own:
            if not any(set(_domain(each)) <= set(_domain(piece)) for each in other):
                found = _judged(covered, _domain(piece), solver)
                if found and found.status != "proved":
                    yield _describe(found, f"the conditions differ: {what}")


def _domain(piece: Piece) -> list[Term]:
    """Where the piece applies and has a value, each condition after those that guard it."""
    parts = [*conjuncts(piece.when), piece.value]
    return [each for part in parts for each in (*conditions(part), part)][:-1]


def _judged(claim: Term, facts: list[Term], solver: Solver) -> Judgement | None:
    with suppress(Contradictory):
        return judge(claim, facts, solver)
    return None


def _describe(found: Judgement, what: str, *pieces: Piece) -> str:
    if (point := found.counterexample) is None:
        return f"unknown whether {what.rstrip(',')}: {found.reason or 'no proof was found'}"
    where = ", ".join(f"{name} = {value}" for name, value in by_name(point).items())
    values = " against ".join(_value(piece, point) for piece in pieces)
    return what + (f" at {where}" if where else "") + (f": {values}" if where and values else "")


def _value(piece: Piece, point: Values) -> str:
    value = substitute(piece.value, point)
    with suppress(SymfmError):
        value = lowest_terms(value)
    return str(value)
