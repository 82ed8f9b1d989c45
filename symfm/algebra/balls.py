"""Ball arithmetic: real numbers with rigorous error bounds.

A comparison of balls is true only when it is certain, so never negate one.
"""

from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from symfm.algebra.enclosure import Enclosure

Ball: TypeAlias = Any
"""flint's `arb`, with arithmetic and the methods sqrt, log, exp, lgamma and so on."""

ACCURATE_BITS = 80
SMALLEST = Fraction(1, 10**1000)
"""Ends nearer to zero than this are moved outward, since they could not be written as fractions."""


def precision(bits: int) -> AbstractContextManager[Any]:
    """A block in which balls are computed with this many bits."""
    manager: AbstractContextManager[Any] = ctx.workprec(bits)
    return manager


def ball(value: Fraction | int) -> Ball:
    return arb(fmpq(value.numerator, value.denominator))


def enclose(number: Ball) -> Enclosure:
    """Rational ends for a finite ball. Call it at the precision that made the ball."""
    return Enclosure(_below(number.lower()), -_below(-number.upper()))


def is_accurate(number: Ball) -> bool:
    """Whether a ball has 24 correct digits, or is too small for `enclose` to show any."""
    return bool(number.rel_accuracy_bits() >= ACCURATE_BITS or abs(number) < _smallest())


def _smallest() -> Ball:
    return arb(2) ** -SMALLEST.denominator.bit_length()


def _below(end: Ball) -> Fraction:
    if abs(end) < _smallest():
        return -SMALLEST if end < 0 else Fraction(0)
    mantissa, exponent = end.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
