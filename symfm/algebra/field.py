"""Rational functions of a list of terms, always in lowest terms."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from symfm.algebra import polynomials
from symfm.algebra.polynomials import (
    MAX_DEGREE,
    MAX_TERM_PAIRS,
    MAX_TERMS,
    TOO_MANY_TERMS,
    fraction,
)
from symfm.errors import InputError
from symfm.terms import tree
from symfm.terms.evaluate import NotRational, Undefined, evaluate, require_modest_power
from symfm.terms.tree import Add, Div, Mul, Neg, Num, Pow, Term
from symfm.terms.walk import literal

Monomial: TypeAlias = tuple[int, ...]
"""One exponent for each generator."""

Scalar: TypeAlias = "RationalFunction | int | Fraction"


class Field:
    """The rational functions of `generators`, each of which is treated as an unknown.

    `room` reserves places for generators that `adjoin` adds later.
    """

    def __init__(self, generators: Iterable[Term] = (), room: int = 0) -> None:
        self.generators = list(generators)
        self.ring: Any = fmpq_mpoly_ctx.get(("x", max(len(self.generators) + room, 1)), "deglex")
        self.unit: Any = self.ring.constant(1)
        self.values = {term: self.generator(at) for at, term in enumerate(self.generators)}

    def generator(self, position: int) -> RationalFunction:
        return RationalFunction(self, self.ring.gen(position), self.unit)

    def adjoin(self, term: Term) -> RationalFunction:
        if len(self.generators) == self.ring.nvars():
            raise OverflowError("the field has no room for another generator")
        self.generators.append(term)
        self.values[term] = self.generator(len(self.generators) - 1)
        return self.values[term]

    def constant(self, value: int | Fraction) -> RationalFunction:
        constant = self.ring.constant(fmpq(value.numerator, value.denominator))
        return RationalFunction(self, constant, self.unit)

    def point(self, values: Sequence[Fraction]) -> list[Any]:
        """Values for the generators, in the form that `sign_at` takes."""
        spare = [fmpq(1)] * (self.ring.nvars() - len(values))
        return [fmpq(value.numerator, value.denominator) for value in values] + spare

    def quotient(self, numerator: Any, denominator: Any) -> RationalFunction:
        """The quotient of two of the ring's polynomials, reduced."""
        if denominator.is_zero():
            raise ZeroDivisionError("the denominator is identically zero")
        if not denominator.is_constant():
            common = numerator.gcd(denominator)
            numerator, denominator = numerator / common, denominator / common
        lead = denominator.leading_coefficient()
        return RationalFunction(self, numerator / lead, denominator / lead)

    def of(self, term: Term) -> RationalFunction:
        """The value of a formula."""
        if term not in self.values:
            try:
                self.values[term] = self._arithmetic(term)
            except ZeroDivisionError:
                raise Undefined(f"{term} divides by zero") from None
        return self.values[term]

    def _arithmetic(self, term: Term) -> RationalFunction:
        match term:
            case Num(value):
                return self.constant(value)
            case Add((first, *rest)):
                result = self.of(first)
                for part in map(self.of, rest):
                    whole = result.is_polynomial and part.is_polynomial
                    result = result + part if whole else _bounded(operator.add, result, part)
                return result
            case Neg(arg):
                return -self.of(arg)
            case Mul((first, *rest)):
                result = self.of(first)
                for factor in map(self.of, rest):
                    result = _bounded(operator.mul, result, factor)
                return result
            case Div(numerator, denominator):
                return _bounded(operator.truediv, self.of(numerator), self.of(denominator))
            case Pow(base, Num(2)):
                return _bounded(lambda value, _: value**2, self.of(base), self.of(base))
            case Pow(base, exponent) if (power := literal(exponent)) is not None:
                return self.of(base) ** power
        return self.atom(term)

    def atom(self, term: Term) -> RationalFunction:
        """The value of a formula that is neither arithmetic nor a generator."""
        try:
            if isinstance(term, Pow) and (power := evaluate(term.exponent)).denominator == 1:
                return self.of(term.base) ** int(power)
            return self.constant(evaluate(term))
        except NotRational:
            raise NotRational(f"{term} is not a ratio of polynomials") from None


class RationalFunction:
    """A reduced quotient of flint polynomials whose denominator has leading coefficient 1."""

    __slots__ = ("_degrees", "denominator", "field", "numerator")

    def __init__(self, field: Field, numerator: Any, denominator: Any) -> None:
        self.field, self.numerator, self.denominator = field, numerator, denominator
        self._degrees: dict[int, int] | None = None

    def within(self, field: Field) -> RationalFunction:
        """The same value in a copy of its field, which may have adjoined more generators."""
        moved = RationalFunction(field, self.numerator, self.denominator)
        moved._degrees = self._degrees
        return moved

    def _lift(self, other: Scalar) -> RationalFunction:
        return other if isinstance(other, RationalFunction) else self.field.constant(other)

    def _polynomial(self, polynomial: Any) -> RationalFunction:
        return RationalFunction(self.field, polynomial, self.field.unit)

    def __add__(self, other: Scalar) -> RationalFunction:
        other = self._lift(other)
        if self.is_polynomial and other.is_polynomial:
            return self._polynomial(self.numerator + other.numerator)
        common = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator / common, other.denominator / common
        numerator = self.numerator * theirs + other.numerator * mine
        return self.field.quotient(numerator, self.denominator * theirs)

    def __neg__(self) -> RationalFunction:
        return RationalFunction(self.field, -self.numerator, self.denominator)

    def __sub__(self, other: Scalar) -> RationalFunction:
        return self + -other

    def __rsub__(self, other: Scalar) -> RationalFunction:
        return -self + other

    def __mul__(self, other: Scalar) -> RationalFunction:
        if not isinstance(other, RationalFunction) and other:
            scaled = self.numerator * fmpq(other.numerator, other.denominator)
            return RationalFunction(self.field, scaled, self.denominator)
        other = self._lift(other)
        numerator = self.numerator * other.numerator
        if self.is_polynomial and other.is_polynomial:
            return self._polynomial(numerator)
        return self.field.quotient(numerator, self.denominator * other.denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Scalar) -> RationalFunction:
        other = self._lift(other)
        numerator = self.numerator * other.denominator
        return self.field.quotient(numerator, self.denominator * other.numerator)

    def __rtruediv__(self, other: Scalar) -> RationalFunction:
        return self._lift(other) / self

    def __pow__(self, exponent: int) -> RationalFunction:
        if exponent < 0:
            return (1 / self) ** -exponent
        if exponent > 2:
            polynomials.require_modest_exponent(self.numerator, exponent)
            polynomials.require_modest_exponent(self.denominator, exponent)
        return RationalFunction(self.field, self.numerator**exponent, self.denominator**exponent)

    def __bool__(self) -> bool:
        return not self.numerator.is_zero()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction | int | Fraction):
            return NotImplemented
        other = self._lift(other)
        return bool(self.numerator == other.numerator and self.denominator == other.denominator)

    def __hash__(self) -> int:
        constant = self.constant
        return hash((str(self.numerator), len(self.denominator)) if constant is None else constant)

    def __repr__(self) -> str:
        return repr(self.term())

    def _sympy_(self) -> Any:
        return self.term()._sympy_()

    @property
    def is_polynomial(self) -> bool:
        return bool(self.denominator.is_one())

    @property
    def constant(self) -> Fraction | None:
        """The value, if it depends on no generator."""
        if self.is_polynomial and self.numerator.is_constant():
            return fraction(self.numerator.leading_coefficient())
        return None

    @property
    def top(self) -> RationalFunction:
        return self._polynomial(self.numerator)

    @property
    def bottom(self) -> RationalFunction:
        return self._polynomial(self.denominator)

    @property
    def size(self) -> int:
        return len(self.numerator) + len(self.denominator)

    @property
    def offset(self) -> Fraction:
        """The numerator's constant term."""
        return fraction(self.numerator[(0,) * self.field.ring.nvars()])

    @property
    def lead(self) -> Fraction:
        return fraction(self.numerator.leading_coefficient())

    @property
    def total_degree(self) -> int:
        return int(self.numerator.total_degree())

    def degrees(self) -> Mapping[int, int]:
        """The numerator's degree in each generator that it holds, by position."""
        if self._degrees is None:
            found = self.numerator.degrees()[: len(self.field.generators)]
            self._degrees = {at: int(degree) for at, degree in enumerate(found) if degree > 0}
        return self._degrees

    def monomials(self) -> Iterator[tuple[Monomial, Fraction]]:
        """The numerator's monomials with their coefficients, highest first."""
        used = len(self.field.generators)
        for exponents, coefficient in self.numerator.terms():
            yield tuple(map(int, exponents[:used])), fraction(coefficient)

    def coefficients(self, position: int) -> list[RationalFunction]:
        """The numerator as a polynomial in one generator, constant term first."""
        variable, rest, found = self.field.ring.gen(position), self.numerator, []
        while not rest.is_zero():
            rest, coefficient = divmod(rest, variable)
            found.append(self._polynomial(coefficient))
        return found

    def derivative(self, generator: Term) -> RationalFunction:
        at, top, bottom = self.field.generators.index(generator), self.numerator, self.denominator
        slope = top.derivative(at) * bottom - top * bottom.derivative(at)
        return self.field.quotient(slope, bottom * bottom)

    def substitute(self, values: Mapping[Term, Scalar]) -> RationalFunction:
        """Put values for generators, one after another."""
        result = self
        for generator, value in values.items():
            at = self.field.generators.index(generator)
            result = result.top._horner(at, value) / result.bottom._horner(at, value)
        return result

    def composed(self, values: Mapping[int, RationalFunction]) -> RationalFunction:
        """The numerator with polynomials for generators, by position, all at once."""
        moved = {at: values[at].numerator for at in self.degrees() if at in values}
        if all(len(new) == 1 and new == self.field.ring.gen(at) for at, new in moved.items()):
            return self.top
        images = [
            moved.get(at, old) for at, old in enumerate(polynomials.generators(self.field.ring))
        ]
        return self._polynomial(self.numerator.compose(*images))

    def sign_at(self, point: Sequence[Any]) -> int:
        """The numerator's sign at a point from `Field.point`."""
        value = self.numerator(*point)
        return int(value > 0) - int(value < 0)

    def _horner(self, position: int, value: Scalar) -> RationalFunction:
        result = self.field.constant(0)
        for coefficient in reversed(self.coefficients(position)):
            result = result * value + coefficient
        return result

    def factors(self) -> tuple[Fraction, list[tuple[RationalFunction, int]]]:
        """A constant, and irreducible polynomials with their exponents (negative below the line).

        Each factor has coprime integer coefficients, the leading one positive.
        """
        constant, found = Fraction(1), []
        if self.is_polynomial and self.total_degree == 1:
            constant = self.content if self.lead > 0 else -self.content
            return constant, [(self if constant == 1 else self * (1 / constant), 1)]
        for polynomial, side in (self.numerator, 1), (self.denominator, -1):
            if polynomial.is_one():
                continue
            content, factors = polynomials.factor(polynomial)
            constant *= fraction(content) ** side
            found += [(self._polynomial(factor), side * int(power)) for factor, power in factors]
        return constant, found

    def term(self) -> Term:
        """The expanded formula, with integer coefficients."""
        if not self or (self.is_polynomial and self.content.denominator == 1):
            return self._sum()
        ratio = self.content / self.bottom.content
        top = self.top * (ratio.numerator / self.content)
        bottom = self.bottom * (ratio.denominator / self.bottom.content)
        if bottom.reads_better_negated():
            top, bottom = -top, -bottom
        return _over(top._sum(), bottom._sum())

    def tidy(self) -> Term:
        """The factored formula, with signs placed as an author would: `1-p`, not `-(p-1)`."""
        constant, factors = self.factors()
        turned = []
        for factor, power in factors:
            if factor.reads_better_negated():
                factor, constant = -factor, -constant if power % 2 else constant
            turned.append((factor, power))
        turned.sort(key=lambda pair: (len(pair[0].numerator), list(pair[0].degrees())))
        mixed = [at for at, (f, power) in enumerate(turned) if power % 2 and f._has_both_signs()]
        if constant < 0 and mixed:
            at = min(mixed, key=lambda at: (turned[at][1] < 0, -len(turned[at][0].numerator)))
            constant, turned[at] = -constant, (-turned[at][0], turned[at][1])
        return factored(constant, [(factor._sum(), power) for factor, power in turned])

    @property
    def content(self) -> Fraction:
        """The greatest common divisor of the numerator's coefficients."""
        content = fmpq(0)
        for coefficient in self.numerator.coeffs():
            content = content.gcd(coefficient)
        return fraction(content)

    def _has_both_signs(self) -> bool:
        return len({coefficient > 0 for coefficient in self.numerator.coeffs()}) == 2

    def reads_better_negated(self) -> bool:
        # Chances are small, so the term of lowest degree tends to set the sign.
        return bool(self.numerator.coeffs()[-1] < 0)

    def _sum(self) -> Term:
        terms = [
            factored(coefficient, zip(self.field.generators, exponents, strict=True))
            for exponents, coefficient in self.monomials()
        ]
        if terms and isinstance(terms[0], Neg):
            terms.reverse()
        lead = next((at for at, term in enumerate(terms) if not isinstance(term, Neg)), 0)
        return tree.total([*terms[lead : lead + 1], *terms[:lead], *terms[lead + 1 :]])


def factored(constant: Fraction, factors: Iterable[tuple[Term, int]]) -> Term:
    """The formula for a constant times powers, negative ones going below the line."""
    sides: list[list[Term]] = [[Num(n)] if n != 1 else [] for n in abs(constant).as_integer_ratio()]
    for base, power in factors:
        if power:
            sides[power < 0].append(base if abs(power) == 1 else Pow(base, Num(abs(power))))
    size = _over(*map(tree.product, sides))
    return Neg(size) if constant < 0 else size


def _over(top: Term, bottom: Term) -> Term:
    if bottom == tree.ONE:
        return top
    return Neg(Div(top.arg, bottom)) if isinstance(top, Neg) else Div(top, bottom)


def _bounded(
    operation: Callable[[Any, Any], RationalFunction],
    left: RationalFunction,
    right: RationalFunction,
) -> RationalFunction:
    """One step of a written formula, which a short text can repeat until memory runs out."""
    if left.size * right.size > MAX_TERM_PAIRS:
        raise InputError(f"a product is past the limit of {MAX_TERM_PAIRS:,} pairs of terms")
    result = operation(left, right)
    if result.size > MAX_TERMS:
        raise InputError(TOO_MANY_TERMS)
    if max(result.numerator.total_degree(), result.denominator.total_degree()) > MAX_DEGREE:
        raise InputError(f"a formula is past the limit of degree {MAX_DEGREE:,}")
    require_modest_power(int(result.numerator.leading_coefficient().height_bits()), 1)
    return result
