"""The integers, or integer polynomials, in which linear systems are solved without fractions."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, cast

from flint import fmpq_mpoly, fmpz, fmpz_mpoly_ctx

from symfm.algebra.field import Field, RationalFunction
from symfm.terms.tree import Sym

Value: TypeAlias = Fraction | RationalFunction
Element: TypeAlias = Any
"""A flint integer or integer polynomial. Both have `gcd`, and `/` is exact division."""


class _Coprime(NamedTuple):
    """`Fraction` copies a registered rational as it is, which saves a second, slower gcd."""

    numerator: int
    denominator: int


numbers.Rational.register(_Coprime)


class Ring:
    """The polynomials whose quotients make up `field`, or the integers if there is no field."""

    def __init__(self, field: Field | None) -> None:
        self.field = field
        self.symbolic = field is not None
        self.context: Any = None
        self.one: Element = fmpz(1)
        if field is not None:
            names = [str(g) if isinstance(g, Sym) else f"({g})" for g in field.generators]
            names += [f"_{place}" for place in range(len(names), field.ring.nvars())]
            self.context = fmpz_mpoly_ctx.get(tuple(names), field.ring.ordering())
            self.one = self.context.constant(1)
        self.zero: Element = self.one * 0

    def split(self, value: Value) -> tuple[Element, Element]:
        """A coprime numerator and denominator."""
        if not isinstance(value, RationalFunction):
            return self.one * value.numerator, self.one * value.denominator
        sides = value.numerator, value.denominator
        coefficients = [side.coeffs() for side in sides]
        scale = fmpz(1)
        for denominator in {c.q for side in coefficients for c in side}:
            scale = scale.lcm(denominator)
        top, bottom = (
            self.context.from_dict(
                {monomial: (c * scale).p for monomial, c in zip(side.monoms(), cs, strict=True)}
            )
            for side, cs in zip(sides, coefficients, strict=True)
        )
        return top, bottom

    def clear(self, values: Iterable[Value]) -> tuple[list[Element], Element]:
        """Numerators over the least common denominator, and that denominator."""
        pairs = [self.split(value) for value in values]
        common = self.one
        for _, denominator in pairs:
            common *= denominator / denominator.gcd(common)
        return [top * (common / bottom) for top, bottom in pairs], common

    def reduce(self, top: Element, bottom: Element) -> tuple[Element, Element]:
        """The same quotient in lowest terms."""
        common = top.gcd(bottom)
        return self.signed(top / common, bottom / common)

    def signed(self, top: Element, bottom: Element) -> tuple[Element, Element]:
        """The same quotient, with the denominator's term of lowest degree positive."""
        lowest = bottom.coefficient(len(bottom) - 1) if self.symbolic else bottom
        return (-top, -bottom) if lowest < 0 else (top, bottom)

    def quotient(self, top: Element, bottom: Element) -> Value:
        return self.value(*self.reduce(top, bottom))

    def value(self, top: Element, bottom: Element) -> Value:
        """The quotient of a pair that `reduce` gave. A constant is always a `Fraction`."""
        if self.field is not None:
            if not (top.is_constant() and bottom.is_constant()):
                lead, ring = bottom.leading_coefficient(), self.field.ring
                sides = (fmpq_mpoly(side, ring) / lead for side in (top, bottom))
                return RationalFunction(self.field, *sides)
            top, bottom = top.leading_coefficient(), bottom.leading_coefficient()
        return Fraction(cast(numbers.Rational, _Coprime(int(top), int(bottom))))

    def bits(self, element: Element) -> int:
        """Roughly how much memory an element takes."""
        if not self.symbolic:
            return int(element.bit_length())
        terms = len(element)
        return terms and terms * (128 + int(element.coefficient(terms // 2).bit_length()))

    def total(self, elements: Iterable[Element]) -> Element:
        return sum(elements, self.zero)


def over(top: str, bottom: str) -> str:
    """The formula for a quotient, given flint's text for each side."""
    if bottom == "1":
        return top
    if " " in top:
        top = f"({top})"
    return f"{top}/({bottom})" if " " in bottom or "*" in bottom else f"{top}/{bottom}"
