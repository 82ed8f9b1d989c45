"""A number that is known to lie between two rationals."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from symfm.algebra.values import formula

DIGITS = 20


@dataclass(frozen=True)
class Enclosure:
    """The closed interval from `lower` to `upper`, which is a point if the number is exact."""

    lower: Fraction
    upper: Fraction

    def __post_init__(self) -> None:
        if self.lower > self.upper:
            raise ValueError("an enclosure's lower end lies above its upper end")

    @classmethod
    def point(cls, value: Fraction | int) -> Enclosure:
        return cls(Fraction(value), Fraction(value))

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    def __contains__(self, value: Fraction | int) -> bool:
        return self.lower <= value <= self.upper

    def __add__(self, other: Enclosure) -> Enclosure:
        return Enclosure(self.lower + other.lower, self.upper + other.upper)

    def __mul__(self, factor: Fraction | int) -> Enclosure:
        return Enclosure(*sorted((self.lower * factor, self.upper * factor)))

    __rmul__ = __mul__

    def __float__(self) -> float:
        return float((self.lower + self.upper) / 2)

    def bounds(self, digits: int = DIGITS) -> tuple[str, str]:
        """Both ends as formulas: the exact value twice, or decimals that are rounded outward."""
        if self.exact:
            return (formula(self.lower),) * 2
        lower = _rounded(self.lower, digits, ROUND_FLOOR)
        return lower, _rounded(self.upper, digits, ROUND_CEILING)

    def as_json(self) -> dict[str, str]:
        lower, upper = self.bounds()
        return {"lower": lower, "upper": upper}

    def __str__(self) -> str:
        lower, upper = self.bounds()
        return lower if self.exact else f"[{lower}, {upper}]"

    def __repr__(self) -> str:
        return f"<Enclosure {self}>"


def _rounded(value: Fraction, digits: int, rounding: str) -> str:
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    if not -6 <= number.adjusted() < digits:
        return f"{context.normalize(number):e}".replace("e+", "e")
    return f"{number:f}"
