"""Building claims and products as an author would write them."""

from collections.abc import Iterable
from functools import reduce

from symfm.families.ladder import I
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, ZERO, Call, Div, ForAll, Implies, Rel, Sym, Term, between
from symfm.terms.walk import is_integer


def extreme(name: str, terms: Iterable[Term]) -> Term:
    """The min or max of any number of formulas."""
    return reduce(lambda first, second: Call(name, (first, second)), dict.fromkeys(terms))


def every(first: Term, last: Term, claim: Term, index: Sym = I) -> Term:
    return ForAll(index, Implies(between(standard(first), index, standard(last)), claim))


def equal(left: Term, right: Term) -> Term:
    return Rel("=", left, right)


def power(base: Term, exponent: Term) -> Term:
    exponent = standard(exponent) if is_integer(exponent) else exponent
    return ONE if exponent == ZERO else base if exponent == ONE else base**exponent


def times(scale: Term, term: Term) -> Term:
    """The product, as one fraction and without a factor 1."""
    if ONE in (scale, term):
        return term if scale == ONE else scale
    (top, below), (other, under) = _parts(scale), _parts(term)
    if below == under == ONE:
        return scale * term
    return times(top, other) / times(below, under)


def _parts(term: Term) -> tuple[Term, Term]:
    return (term.numerator, term.denominator) if isinstance(term, Div) else (term, ONE)
