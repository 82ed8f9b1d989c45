"""An analysis's formulas as a paper would give them: Z for a long denominator, errors by α, β."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from string import ascii_uppercase
from typing import TypeVar

from symfm.algebra.complements import merged
from symfm.algebra.field import Field, RationalFunction
from symfm.automata.cases import Answer, Cases
from symfm.automata.results import Analysis, Quantity, is_factored, readable
from symfm.terms.pretty import pretty
from symfm.terms.tree import Add, Div, Mul, Sym, Term, product

T = TypeVar("T")

_SHORT_FACTOR = 8  # Characters: a sum such as 1 - p is no part of a name.
_SHORT_DENOMINATOR = 24
_SHORT_ERROR = 60


class Shorthand:
    """Remembers the denominators that it has named, and uses them in every later formula."""

    def __init__(self, field: Field) -> None:
        self.letter = unused_letter("ZWVU", field.generators)
        self._field = field
        self._names: dict[tuple[Term, ...], Sym] = {}
        self._term = cache(lambda value: merged(readable(value), value.field))

    def learn(self, columns: Iterable[Iterable[object]]) -> dict[Sym, Term]:
        """Name the long denominator that each column's formulas share; return the new names."""
        groups: list[tuple[Term, ...]] = []
        for column in columns:
            known = {factor for group in (*self._names, *groups) for factor in group}
            terms = (self._term(value) for value in column if is_factored(value))
            below = Counter(tuple(x for x in _divisors(term) if x not in known) for term in terms)
            shared = (group for group, count in below.most_common() if group and count > 1)
            if len(pretty(product(group := next(shared, ())))) > _SHORT_DENOMINATOR:
                groups.append(group)
        alone = len(groups) == 1 and not self._names
        for group in groups:
            self._names[group] = Sym(self.letter if alone else f"{self.letter}{len(self._names)}")
        return {self._names[group]: product(group) for group in groups}

    def write(self, value: T) -> T | Term:
        """A formula with the names in it. Any other value comes back as it is."""
        return self._named(self._term(value)) if is_factored(value) else value

    def error(self, analysis: Analysis) -> Answer[Quantity]:
        """The error or, if that is a long formula, the mean of α and β that it equals."""
        error, prior = analysis.error, analysis.machine.prior
        clash = {Sym("alpha"), Sym("beta")} & set(self._field.generators)
        if clash or analysis.alpha is None or analysis.alpha == analysis.beta:
            return error
        if not isinstance(error, Cases) and not self.is_long(error, _SHORT_ERROR):
            return error
        alpha, beta = Sym("alpha"), Sym("beta")
        if prior == Fraction(1, 2):
            return (alpha + beta) / 2
        return readable(prior) * alpha + readable(1 - prior) * beta

    def is_long(self, value: object, room: int) -> bool:
        """Whether the value is a formula of more than so many characters."""
        if not isinstance(value, RationalFunction):
            return False
        return not is_factored(value) or len(pretty(self._named(self._term(value)))) > room

    def _named(self, term: Term) -> Term:
        if not isinstance(term, Add | Mul):
            return term.rebuilt([self._named(child) for child in term.children])
        factors = _factors(term)
        for group, name in self._names.items():
            if set(group) <= set(factors):
                factors = [*(factor for factor in factors if factor not in group), name]
        return product(factors)


def unused_letter(preferred: str, taken: Iterable[Term | str]) -> str:
    """A capital with which none of the taken names starts."""
    initials = {str(name)[0] for name in taken}
    free = (letter for letter in preferred + ascii_uppercase if letter not in initials)
    return next(free, f"Formula{preferred[0]}")


def _factors(term: Term) -> list[Term]:
    return list(term.factors) if isinstance(term, Mul) else [term]


def _divisors(term: Term) -> list[Term]:
    below = _factors(term.denominator) if isinstance(term, Div) else []
    return [x for x in below if isinstance(x, Add) and len(pretty(x)) > _SHORT_FACTOR]
