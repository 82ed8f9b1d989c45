"""A named number, in the form in which the terminal and the reports show it."""

from __future__ import annotations

from dataclasses import dataclass

from symfm.algebra.reals import decimal_text, rounded
from symfm.algebra.surds import written_rational
from symfm.terms.tree import Sym, Term

_LONGEST_SHOWN = 60


@dataclass(frozen=True)
class Quantity:
    """`brief` is an equal formula, to show when the value in lowest terms is too long."""

    name: str
    meaning: str
    value: Term
    brief: Term | None = None

    @property
    def symbol(self) -> Term:
        return Sym(self.name)

    @property
    def exact(self) -> Term | None:
        """The exact value, if it has a form short enough to read."""
        forms = (form for form in (self.value, self.brief) if form)
        return next((form for form in forms if len(str(form)) <= _LONGEST_SHOWN), None)

    @property
    def decimal(self) -> str | None:
        """The rounded value, unless the exact one is as plain."""
        return None if self.exact and not self.exact.children else decimal_text(self.value)

    @property
    def sign(self) -> str:
        """What stands before the decimal: = if nothing was rounded away."""
        value = written_rational(self.value)
        return "=" if value is not None and value == rounded(self.value) else "≈"
