"""Exact numbers from what a user types or passes."""

from __future__ import annotations

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction

from symfm.errors import InputError
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse_formula
from symfm.terms.tree import Term
from symfm.terms.walk import free_symbols

MAX_DIGITS = 4_000

Number = str | int | float | Fraction | Decimal | Term


def read_number(source: Number, name: str = "") -> Fraction:
    """A rational number; `name` leads the message if it is not one."""
    try:
        value = _value(source)
        if max(abs(value.numerator), value.denominator).bit_length() * math.log10(2) > MAX_DIGITS:
            raise InputError(f"a number is past the limit of {MAX_DIGITS:,} digits")
    except InputError as error:
        raise InputError(f"{name}: {error}" if name else str(error)) from None
    return value


def whole_number(source: Number, name: str, least: int, most: int) -> int:
    value = read_number(source, name)
    if value.denominator != 1 or not least <= value <= most:
        limit = "10^18" if most == 10**18 else f"{most:,}"
        raise InputError(f"{name} must be a whole number from {least} to {limit}")
    return int(value)


def simplest_fraction(value: float) -> Fraction:
    """The fraction of least denominator that rounds to the float."""
    if not math.isfinite(value):
        raise InputError(f"{value} is not a finite number")
    if value.is_integer():
        return Fraction(value)
    below, above = (Fraction(math.nextafter(value, end)) for end in (-math.inf, math.inf))
    return _simplest_between((below + Fraction(value)) / 2, (Fraction(value) + above) / 2)


def _simplest_between(lower: Fraction, upper: Fraction) -> Fraction:
    whole = math.floor(lower)
    if whole == lower or whole + 1 <= upper:
        return Fraction(math.ceil(lower))
    return whole + 1 / _simplest_between(1 / (upper - whole), 1 / (lower - whole))


def _value(source: object) -> Fraction:
    if isinstance(source, numbers.Rational) and not isinstance(source, bool):
        return Fraction(int(source.numerator), int(source.denominator))
    if isinstance(source, float):
        return simplest_fraction(source)
    if isinstance(source, str) and (percent := re.fullmatch(r"\s*([\d.]+)\s*%\s*", source)):
        return _value(percent[1]) / 100
    if isinstance(source, str | Decimal):
        source = parse_formula(str(source))
    if not isinstance(source, Term):
        raise InputError(f"{source!r} is not a number")
    if free_symbols(source):
        raise InputError(f"{source} is not a number: write one such as 3/4, 0.75 or 1e-6")
    return evaluate(source)
