"""Rigorous comparison, enclosure and rounding of constant terms, in ball arithmetic."""

from __future__ import annotations

import decimal
import math
import re
from collections.abc import Callable
from decimal import Decimal

from flint import arb, ctx

from symfm.algebra.surds import lowest_terms, written_rational
from symfm.errors import InputError, Undecided
from symfm.terms.tree import Add, Call, Div, Mul, Neg, Num, Pow, Sqrt, Term
from symfm.terms.walk import subterms

MAX_BITS = 1 << 16
_FIRST_BITS = 256
_SHORT_BITS = 20_000

_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "exp": arb.exp,
    "log": arb.log,
    "atan": arb.atan,
    "erfc": arb.erfc,
    "poisson_cdf": lambda count, mean: mean.gamma_upper(count + 1, regularized=1),
}


def compare(left: Term, right: Term) -> int:
    """-1, 0 or 1 as left is below, equal to or above right. Raises Undecided rather than guess."""
    if left == right:
        return 0
    difference = _accurate(Add((left, Neg(right))), bits=1)
    return 1 if difference > 0 else -1 if difference < 0 else 0


def rounded(term: Term, digits: int = 6, rounding: str = decimal.ROUND_HALF_EVEN) -> Decimal:
    """The value to so many significant digits. ROUND_FLOOR and ROUND_CEILING give true bounds."""
    context = decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX)
    if is_short(term) and (value := written_rational(term)) is not None:
        return context.divide(Decimal(value.numerator), Decimal(value.denominator))
    middle, radius, exponent = _accurate(term, 4 * digits + 40).mid_rad_10exp(digits + 10)
    if abs(exponent) > decimal.MAX_EMAX // 2:
        raise InputError("a result has an exponent of over 17 digits, too long to print")
    side = {decimal.ROUND_FLOOR: -1, decimal.ROUND_CEILING: 1}.get(rounding, 0)
    return context.scaleb(Decimal(int(middle + side * radius)), int(exponent))


def decimal_text(term: Term, digits: int = 6) -> str:
    """The value rounded for people, such as 0.0121951 or 3.81e-9."""
    value = rounded(term, digits)
    if not value or -5 < value.adjusted() < digits:
        return f"{value:f}"
    return re.sub(r"\.?0*e\+?", "e", f"{value:e}")


def is_short(term: Term) -> bool:
    """Python converts a long integer to decimal in quadratic time, where a ball takes none."""
    return all(x.value.bit_length() < _SHORT_BITS for x in subterms(term) if isinstance(x, Num))


def _accurate(term: Term, bits: int) -> arb:
    """A ball around the value that is exactly zero or has so many correct leading bits."""
    precision = _FIRST_BITS
    while precision <= MAX_BITS:
        with ctx.workprec(precision + bits):
            ball = _ball(term)
        if ball.is_finite() and (ball.is_zero() or ball.rel_accuracy_bits() > bits):
            return ball
        if precision == _FIRST_BITS:
            term = lowest_terms(term)  # Balls alone never show that a difference is zero.
        precision *= 4
    raise Undecided(f"two numbers agree to {MAX_BITS} bits, and could not be told apart")


def _ball(term: Term) -> arb:
    match term:
        case Num(value):
            return arb(value)
        case Add(terms):
            return sum(map(_ball, terms), arb(0))
        case Neg(arg):
            return -_ball(arg)
        case Mul(factors):
            return math.prod(map(_ball, factors), start=arb(1))
        case Div(numerator, denominator):
            return _ball(numerator) / _ball(denominator)
        case Pow(base, exponent):
            return _ball(base) ** _ball(exponent)
        case Sqrt(arg):
            return _ball(arg).sqrt()
        case Call(name, args) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_ball, args))
    raise InputError(f"{term} is not a finite number")
