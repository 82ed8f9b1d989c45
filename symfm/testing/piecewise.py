"""One form for everything that a test may compare: values, each with its condition."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symfm.automata.fields import read_formula
from symfm.proof.record import Derivation
from symfm.proof.results import evaluate_results
from symfm.terms.parser import parse_claim, parse_formula, parse_name
from symfm.terms.tree import TRUE, Term, conjunction
from symfm.terms.walk import conjuncts, free_symbols


@dataclass(frozen=True)
class Piece:
    when: Term
    value: Term


Piecewise = list[Piece]


def piecewise(
    value: Any, assume: str | Sequence[Any] = (), integers: Collection[str] = ()
) -> Piecewise:
    """From a formula, a number, a SymPy expression, or cases with `when` and `value`."""
    several = isinstance(value, Iterable) and not isinstance(value, str)
    facts = [assume] if isinstance(assume, str) else list(assume)
    found = [_case(each) for each in value] if several else [([], value)]
    written = [([*facts, *when], _formula(each)) for when, each in found]
    terms = [
        each for when, formula in written for each in (*when, formula) if isinstance(each, Term)
    ]
    whole = {"m", *map(parse_name, integers)}
    whole.update(symbol.name for term in terms for symbol in free_symbols(term) if symbol.integer)
    return [
        Piece(
            conjunction(part for fact in when for part in conjuncts(parse_claim(str(fact), whole))),
            parse_formula(str(formula), whole),
        )
        for when, formula in written
    ]


def named(value: Any) -> dict[str, Any]:
    """The things to pin, by name: a derivation's results, a mapping's entries, or the one value."""
    if isinstance(value, Derivation):
        if value.status != "proved" or not value.results:
            raise AssertionError(
                f"{value.name} is {value.status}, with {len(value.results)} results"
            )
        return dict(evaluate_results(value))
    if not isinstance(value, Mapping):
        return {"": value}
    return {
        f"{key}.{inner}" if inner else str(key): each
        for key, entry in value.items()
        for inner, each in named(entry).items()
    }


def _case(case: Any) -> tuple[list[Any], Any]:
    when, value = case if isinstance(case, tuple | list) else (case.when, case.value)
    return list(when) if isinstance(when, tuple | list) else [when or TRUE], value


def _formula(value: Any) -> str | Term:
    if value is None:
        raise AssertionError("there is no value to compare: it is undecided or missing")
    if isinstance(value, str | Term):
        return value
    return value.term() if hasattr(value, "term") else read_formula(value)
