"""A named number, in the form in which the terminal and the reports show it."""

from __future__ import annotations

from dataclasses import dataclass

from symfm.algebra.reals import is_short, rounded
from symfm.algebra.surds import written_rational
from symfm.terms.tree import Term

_LONGEST_FRACTION, _LONGEST_FORMULA, _LONGEST_DECIMAL_FRACTION = 26, 52, 9


@dataclass(frozen=True)
class Quantity:
    """`brief` is an equal formula, to show when the value in lowest terms is too long."""

    symbol: Term
    meaning: str
    value: Term
    brief: Term | None = None

    @property
    def exact(self) -> Term | None:
        """The exact value, if it has a form that is worth reading beside the decimal."""
        if not is_short(self.value):
            return None
        if written_rational(self.value) is None:
            room = _LONGEST_FORMULA
        else:
            room = _LONGEST_DECIMAL_FRACTION if self.sign == "=" else _LONGEST_FRACTION
        if len(str(self.value)) <= room:
            return self.value
        return self.brief if self.brief and len(str(self.brief)) <= _LONGEST_FORMULA else None

    @property
    def needs_decimal(self) -> bool:
        return not self.exact or bool(self.exact.children)

    @property
    def sign(self) -> str:
        """What stands before the decimal: = if nothing was rounded away."""
        value = written_rational(self.value) if is_short(self.value) else None
        return "=" if value is not None and value == rounded(self.value) else "≈"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
