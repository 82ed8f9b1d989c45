"""Sums written in p and 1-p, as a paper would, wherever that makes them shorter."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from math import comb

from symfm.algebra.field import Field, Monomial, factored
from symfm.terms.tree import Add, Neg, Term, total

# A longer formula is better left expanded: rewriting it is slow, and nobody reads it.
MAX_SHORTENED_TERMS = 200

# One exponent for each generator x, and then one for each 1-x.
_Polynomial = dict[Monomial, Fraction]


def with_complements(term: Term, field: Field) -> Term:
    """The formula with each of its sums shortened: 1 - 2p + 2p^2 becomes p^2 + (1-p)^2."""
    if not isinstance(term, Add):
        return term.rebuilt([with_complements(child, field) for child in term.children])
    count = len(field.generators)
    if max(field.of(term).degrees().values(), default=0) > MAX_SHORTENED_TERMS:
        return term
    polynomial = {powers + (0,) * count: x for powers, x in field.of(term).monomials()}
    for position in range(count):
        polynomial = _shortened(polynomial, position, count)
    paired = [at for at in range(count) if any(powers[count + at] for powers in polynomial)]
    is_clearer = min(polynomial.values()) > 0 or 3 * len(polynomial) <= 2 * len(term.terms)
    if not (paired and is_clearer) or len(polynomial) == 1:
        return term
    order = [at for at in range(count) if at not in paired]
    order += [place for at in paired for place in (at, count + at)]
    bases = [*field.generators, *(1 - x for x in field.generators)]
    ranked = sorted(polynomial, key=lambda powers: [-powers[at] for at in paired])
    summands = [factored(polynomial[x], ((bases[at], x[at]) for at in order)) for x in ranked]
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
