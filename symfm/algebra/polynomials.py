"""FLINT's polynomials over the rationals: their factors, and the limits on their size."""

from fractions import Fraction
from functools import cache
from math import comb
from typing import Any, cast

from symfm.errors import InputError
from symfm.terms.evaluate import require_modest_power

MAX_DEGREE = 10_000
MAX_TERMS = 200_000
MAX_TERM_PAIRS = 5_000_000

_SHORT, _REMEMBERED = 40, 10_000
_factored: dict[tuple[Any, str], Any] = {}
TOO_MANY_TERMS = f"a formula expands past the limit of {MAX_TERMS:,} terms"


def factor(polynomial: Any) -> tuple[Any, list[tuple[Any, int]]]:
    """A proof factors the same few short polynomials, and their negatives, again and again."""
    if not 0 < len(polynomial) <= _SHORT:
        return cast(tuple[Any, list[tuple[Any, int]]], polynomial.factor())
    lead = polynomial.leading_coefficient()
    key = polynomial.context(), str(polynomial / lead)
    if key not in _factored:
        if len(_factored) >= _REMEMBERED:
            _factored.clear()
        _factored[key] = (polynomial / lead).factor()
    content, factors = _factored[key]
    return content * lead, factors


@cache
def generators(ring: Any) -> Any:
    return ring.gens()


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def require_modest_exponent(polynomial: Any, exponent: int) -> None:
    """Refuse a power before it is expanded."""
    degrees = [int(degree) * exponent for degree in polynomial.degrees() if degree > 0]
    if sum(degrees) and int(polynomial.total_degree()) * exponent > MAX_DEGREE:
        raise InputError(f"a power is past the limit of degree {MAX_DEGREE:,}")
    dense = (
        comb(int(polynomial.total_degree()) * exponent + len(degrees), len(degrees))
        if degrees
        else 1
    )
    if degrees and min(dense, comb(exponent + len(polynomial) - 1, exponent)) > MAX_TERMS:
        raise InputError(TOO_MANY_TERMS)
    height = max((int(c.height_bits()) for c in polynomial.coeffs()), default=1)
    require_modest_power(height - 1, exponent)
