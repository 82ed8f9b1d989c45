"""A derivation's results at given values of its parameters."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from symfm import kernel
from symfm.algebra.surds import lowest_terms
from symfm.errors import InputError
from symfm.proof.arranging import tidy
from symfm.proof.record import Case, Derivation, unfolded
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.evaluate import NotRational, Undefined, evaluate, holds, written_out
from symfm.terms.tree import FALSE, ONE, Infinity, Pow, Prop, Sym, Term, conjunction, number
from symfm.terms.walk import (
    atoms,
    conjuncts,
    free_symbols,
    is_atom,
    is_integer,
    literal,
    substitute,
    subterms,
)

MAX_INTEGER = 10_000


def evaluate_results(
    derivation: Derivation, settings: Mapping[str, Term] | None = None
) -> dict[str, list[Case]]:
    """The results in the parameters alone, without the cases that the settings rule out."""
    values = {
        Sym(name, name in derivation.integers): _checked(derivation, name, value)
        for name, value in (settings or {}).items()
        if name in derivation.parameters
    }
    found: dict[str, list[Case]] = {}
    broken = Counter[Term]()
    for name, cases in derivation.results.items():
        found[name] = []
        for case in cases:
            when, value = (unfolded(term, case.step.context) for term in (case.when, case.value))
            if values:
                when = _remaining(when, values, broken)
            if when != FALSE:
                moved = written_out(substitute(value, values))
                found[name].append(
                    Case(when, value if moved == value else _simplest(moved), case.step)
                )
    if found and not any(found.values()):
        needs = f": it needs {broken.most_common(1)[0][0]}" if broken else ""
        raise InputError(f"{derivation.name} has no result at these values{needs}")
    return found


def _checked(derivation: Derivation, name: str, value: Term) -> Term:
    if Infinity() in subterms(value):
        raise InputError(f"{name} must be finite here; symfm bound handles an infinite gamma")
    if not free_symbols(value):
        with suppress(NotRational):
            value = number(evaluate(value))
    if name in derivation.integers:
        value = substitute(value, {each: Sym(each.name, True) for each in free_symbols(value)})
        if not is_integer(value):
            raise InputError(f"{name} must be an integer, not {value}")
        if abs(literal(value) or 0) > MAX_INTEGER:
            raise InputError(
                f"{name} is past the limit of {MAX_INTEGER:,} here; symfm bound takes more states"
            )
    return value


def _remaining(when: Term, values: Mapping[Sym, Term], broken: Counter[Term]) -> Term:
    """What is left of a condition. Its parts are taken in order, as each may guard the next."""
    prover, left = Prover(), list[Term]()
    for part in conjuncts(when):
        claim = substitute(part, values)
        facts = [Fact(kernel.assume(each)) for each in left]
        try:
            true = holds(claim)
        except Undefined:
            true = False
        except NotRational:
            claim = claim if claim == part else _simplest(claim)
            true = not prover.attempt(FALSE, [*facts, Fact(kernel.assume(claim))], 2)
            if true and not prover.attempt(claim, facts, 2):
                left.append(claim)
        if not true:
            broken[part] += 1
            return FALSE
    return conjunction(left)


def _folded(term: Term) -> Term:
    """The term with its constant parts worked out."""
    if not free_symbols(term) and (short := lowest_terms(term)) is not term:
        return short
    term = term.rebuilt([_folded(child) for child in term.children])
    return ONE if isinstance(term, Pow) and term.base == ONE else term


def _simplest(term: Term) -> Term:
    if isinstance(term, Prop):
        return term.rebuilt([*map(_simplest, term.children)])
    term = _folded(term)
    if not free_symbols(term):
        return term
    inner = {atom: atom.rebuilt([*map(_simplest, atom.children)]) for atom in atoms(term)}
    return tidy(_replaced(term, inner))


def _replaced(term: Term, inner: Mapping[Term, Term]) -> Term:
    if is_atom(term):
        return inner[term]
    return term.rebuilt([_replaced(child, inner) for child in term.children])
