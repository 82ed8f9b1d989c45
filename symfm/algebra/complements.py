"""Sums written in p and 1-p, as a paper would, wherever that makes them shorter."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from math import comb, prod

from symfm.algebra.field import Field, Monomial, factored
from symfm.terms.tree import ONE, Add, Div, Mul, Neg, Num, Pow, Sym, Term, product, total

# A longer formula is better left expanded: rewriting it is slow, and nobody reads it.
MAX_SHORTENED_TERMS = 200

# One exponent for each generator x, and then one for each 1-x.
_Polynomial = dict[Monomial, Fraction]


def with_complements(term: Term, field: Field) -> Term:
    """A factored formula with its sums shortened: 1 - 2p + 2p^2 becomes p^2 + (1-p)^2."""
    sign, rewritten = _rewritten(term, field)
    return rewritten if sign > 0 else _negated(rewritten) or Neg(rewritten)


def merged(term: Term, field: Field) -> Term:
    """Undo the factoring that made a formula longer: (a + b)(a^2 - ab + b^2) is a^3 + b^3."""
    if not isinstance(term, Mul):
        inner = isinstance(term, Div | Neg)
        return term.rebuilt([merged(child, field) for child in term.children]) if inner else term
    sums = [factor for factor in term.factors if isinstance(factor, Add)]
    for one, other in combinations(sums, 2):
        whole = with_complements(field.of(one * other).term(), field)
        # A difference stays factored, as its factors show where it changes sign.
        is_sum = isinstance(whole, Add) and not any(isinstance(x, Neg) for x in whole.terms)
        if is_sum and len(whole.children) < max(len(one.terms), len(other.terms)):
            rest = [factor for factor in term.factors if factor not in (one, other)]
            return merged(product([*rest, whole]), field)
    return term


def _rewritten(term: Term, field: Field) -> tuple[int, Term]:
    """A sign, and a formula in which no sum is negative throughout."""
    match term:
        case Add():
            return _sum(term, field)
        case Neg(arg):
            sign, rewritten = _rewritten(arg, field)
            return -sign, rewritten
        case Pow(base, Num(power) as exponent):
            sign, rewritten = _rewritten(base, field)
            return sign ** (power % 2), Pow(rewritten, exponent)
    parts = [_rewritten(child, field) for child in term.children]
    return prod(sign for sign, _ in parts), term.rebuilt([part for _, part in parts])


def _negated(term: Term) -> Term | None:
    """The negative of a product, if one of its factors is a difference that can be turned round."""
    if isinstance(term, Add):
        turned = [x.arg if isinstance(x, Neg) else Neg(x) for x in term.terms]
        is_complement = term.terms[0] == ONE and isinstance(turned[-1], Sym)
        return None if is_complement or all(isinstance(x, Neg) for x in turned) else _total(turned)
    for at, factor in enumerate(term.children) if isinstance(term, Mul | Div) else ():
        if negated := _negated(factor):
            return term.rebuilt([*term.children[:at], negated, *term.children[at + 1 :]])
    return None


def _sum(term: Add, field: Field) -> tuple[int, Term]:
    count, value = len(field.generators), field.of(term)
    if max(value.degrees().values(), default=0) > MAX_SHORTENED_TERMS:
        return 1, term
    polynomial = {powers + (0,) * count: x for powers, x in value.monomials()}
    for position in range(count):
        polynomial = _shortened(polynomial, position, count)
    paired = [at for at in range(count) if any(powers[count + at] for powers in polynomial)]
    signs = {1 if coefficient > 0 else -1 for coefficient in polynomial.values()}
    is_clearer = len(signs) == 1 or 3 * len(polynomial) <= 2 * len(term.terms)
    if not (paired and is_clearer) or len(polynomial) == 1:
        return 1, term
    order = [at for at in range(count) if at not in paired]
    order += [place for at in paired for place in (at, count + at)]
    bases = [*field.generators, *(1 - x for x in field.generators)]
    ranked = sorted(polynomial, key=lambda powers: [-powers[at] for at in paired])
    sign = max(signs)
    return sign, _total(
        [factored(sign * polynomial[x], ((bases[at], x[at]) for at in order)) for x in ranked]
    )


def _total(summands: list[Term]) -> Term:
    return total(sorted(summands, key=lambda summand: isinstance(summand, Neg)))


def _shortened(polynomial: _Polynomial, position: int, count: int) -> _Polynomial:
    """Make each coefficient of the other variables homogeneous in x and 1-x, if that is shorter."""
    groups: dict[Monomial, dict[int, Fraction]] = defaultdict(dict)
    for powers, coefficient in polynomial.items():
        groups[(*powers[:position], 0, *powers[position + 1 :])][powers[position]] = coefficient
    found: _Polynomial = {}
    for rest, group in groups.items():
        plain = {(power, 0): coefficient for power, coefficient in group.items()}
        # In x^5 + (1-x)^5 the highest powers cancel, so one degree more is worth a try.
        forms = [plain, _homogeneous(group, max(group)), _homogeneous(group, max(group) + 1)]
        for (own, other), coefficient in min(forms, key=len).items():
            exponents = list(rest)
            exponents[position], exponents[count + position] = own, other
            found[tuple(exponents)] = coefficient
    return found


def _homogeneous(group: dict[int, Fraction], degree: int) -> dict[tuple[int, int], Fraction]:
    found: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for low, coefficient in group.items():
        for power in range(low, degree + 1):
            found[power, degree - power] += coefficient * comb(degree - low, power - low)
    return {powers: coefficient for powers, coefficient in found.items() if coefficient}
