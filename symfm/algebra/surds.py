"""Exact arithmetic on sums of square roots, to put constants such as P* in lowest terms."""

from __future__ import annotations

import math
from collections import defaultdict
from fractions import Fraction
from functools import reduce

from flint import fmpz

from symfm.terms.tree import ONE, Add, Div, Mul, Neg, Num, Pow, Sqrt, Term, number, total

MAX_DIGITS = 4_000  # A longer value is left as the formula that gives it.
_WORKING_BITS = 10 * MAX_DIGITS
_FULLY_FACTORED_BITS, _PARTLY_FACTORED_BITS = 128, 2_000
_MOST_ROOTS = 3

Surd = dict[int, Fraction]  # From each radicand to its nonzero coefficient.


class _NoSurd(Exception):
    """The value is not a short sum of square roots of integers."""


def lowest_terms(term: Term) -> Term:
    """A constant as (a + b√c + ...)/d, or the term itself if it has no short form of that kind."""
    try:
        surd = _value(term)
    except _NoSurd:
        return term
    return _term(surd) if _bits(surd) * math.log10(2) <= MAX_DIGITS else term


def written_rational(term: Term) -> Fraction | None:
    """The value of a term that is written as an integer or a fraction."""
    match term:
        case Num(value):
            return Fraction(value)
        case Div(Num(numerator), Num(denominator)):
            return Fraction(numerator, denominator)
        case Neg(arg) if (size := written_rational(arg)) is not None:
            return -size
    return None


def _value(term: Term) -> Surd:
    match term:
        case Num(value):
            return _sum([(1, Fraction(value))])
        case Add(terms):
            return _sum([part for each in terms for part in _value(each).items()])
        case Neg(arg):
            return {radicand: -factor for radicand, factor in _value(arg).items()}
        case Mul(factors):
            return reduce(_product, map(_value, factors))
        case Div(numerator, denominator):
            return _product(_value(numerator), _inverse(_value(denominator)))
        case Sqrt(arg):
            return _root(_value(arg))
        case Pow(base, exponent):
            return _power(_value(base), _rational(_value(exponent)))
    raise _NoSurd


def _rational(surd: Surd) -> Fraction:
    if surd.keys() - {1}:
        raise _NoSurd
    return surd.get(1, Fraction(0))


def _bits(surd: Surd) -> int:
    sizes = (max(abs(c.numerator), c.denominator, radicand) for radicand, c in surd.items())
    return max(sizes, default=0).bit_length()


def _sum(parts: list[tuple[int, Fraction]]) -> Surd:
    total: Surd = defaultdict(Fraction)
    for radicand, factor in parts:
        total[radicand] += factor
    return {radicand: factor for radicand, factor in total.items() if factor}


def _product(left: Surd, right: Surd) -> Surd:
    parts = []
    for a, x in left.items():
        for b, y in right.items():
            shared = math.gcd(a, b)
            parts.append((a * b // shared**2, x * y * shared))
    return _sum(parts)


def _conjugate(surd: Surd) -> Surd:
    """Flip the sign of the root of a number that each radicand holds whole or not at all."""
    flipped = max(surd)
    for radicand in surd:
        if (shared := math.gcd(flipped, radicand)) > 1:
            flipped = shared
    return {radicand: x if radicand % flipped else -x for radicand, x in surd.items()}


def _inverse(surd: Surd) -> Surd:
    top: Surd = {1: Fraction(1)}
    for _ in range(_MOST_ROOTS):
        if surd.keys() - {1}:
            conjugate = _conjugate(surd)
            top, surd = _product(top, conjugate), _product(surd, conjugate)
    if not (bottom := _rational(surd)):
        raise _NoSurd
    return {radicand: factor / bottom for radicand, factor in top.items()}


def _power(base: Surd, exponent: Fraction) -> Surd:
    if exponent.denominator == 2:
        base, exponent = _root(base), 2 * exponent
    if exponent.denominator != 1:
        raise _NoSurd
    if exponent < 0:
        base = _inverse(base)
    result: Surd = {1: Fraction(1)}
    for bit in f"{abs(exponent.numerator):b}":
        result = _product(result, result)
        if bit == "1":
            result = _product(result, base)
        if _bits(result) > _WORKING_BITS:
            raise _NoSurd
    return result


def _root(surd: Surd) -> Surd:
    if not surd.keys() - {1}:
        return _rational_root(_rational(surd))
    if len(surd.keys() - {1}) > 1:
        raise _NoSurd
    # √(a ± b√d) = √((a + c)/2) ± √((a − c)/2) when c² = a² − b²d.
    c = _rational(_rational_root(_rational(_product(surd, _conjugate(surd)))))
    a, sign = surd.get(1, Fraction(0)), 1 if surd[max(surd)] > 0 else -1
    smaller = [(radicand, sign * x) for radicand, x in _rational_root((a - c) / 2).items()]
    return _sum([*_rational_root((a + c) / 2).items(), *smaller])


def _rational_root(value: Fraction) -> Surd:
    if value < 0:
        raise _NoSurd
    if not value:
        return {}
    return _product(_integer_root(value.numerator), _inverse(_integer_root(value.denominator)))


def _integer_root(whole: int) -> Surd:
    big, bits = fmpz(whole), whole.bit_length()
    if bits <= _FULLY_FACTORED_BITS:
        factors = big.factor()
    else:  # A square factor that is missed costs brevity, and never truth.
        factors = big.factor_smooth(20, 0) if bits <= _PARTLY_FACTORED_BITS else [(big, 1)]
    inside = outside = 1
    for factor, power in factors:
        if factor.is_square():
            factor, power = factor.isqrt(), 2 * power
        outside *= int(factor) ** (power // 2)
        inside *= int(factor) ** (power % 2)
    return {inside: Fraction(outside)}


def _term(surd: Surd) -> Term:
    if not surd.keys() - {1}:
        return number(_rational(surd))
    denominator = math.lcm(*(factor.denominator for factor in surd.values()))
    parts: list[Term] = []
    for radicand, factor in sorted(surd.items(), key=lambda item: (item[1] < 0, item[0])):
        size, root = number(abs(factor) * denominator), Sqrt(number(radicand))
        part = size if radicand == 1 else root if size == ONE else size * root
        parts.append(part if factor > 0 else Neg(part))
    return total(parts) if denominator == 1 else total(parts) / denominator
