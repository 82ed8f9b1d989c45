"""A testing problem: the law of the observations under each hypothesis, and the prior."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from symfm.automata.constants import Number, read_number
from symfm.automata.observations import Law, LawSource, Named, Table, binomial_chances, read_law
from symfm.errors import InputError
from symfm.terms.tree import number


@dataclass(frozen=True)
class Alphabet:
    """Finitely many symbols, and the chance of each under H0 and under H1."""

    symbols: tuple[str, ...]
    h0: tuple[Fraction, ...]
    h1: tuple[Fraction, ...]


@dataclass(frozen=True)
class Problem:
    """Two laws on the same observations, and `prior`, the chance of H0."""

    h0: Law
    h1: Law
    prior: Fraction = Fraction(1, 2)

    @classmethod
    def of(cls, h0: LawSource, h1: LawSource, prior: Number = Fraction(1, 2)) -> Problem:
        """Read laws such as "3/4", [0.5, 0.3, 0.2], {"ok": 0.9, "bad": 0.1}, "normal(1,1)"."""
        return cls(*_aligned(_law("H0", h0), _law("H1", h1)), read_number(prior, "the prior"))

    def __post_init__(self) -> None:
        if not 0 < self.prior < 1:
            raise InputError(f"the prior {number(self.prior)} must be strictly between 0 and 1")
        kinds = _observations(self.h0), _observations(self.h1)
        if kinds[0] != kinds[1]:
            raise InputError(
                f"H0 gives {kinds[0]} and H1 gives {kinds[1]}; "
                "both laws must be on the same observations"
            )
        if _symbols(self.h0) != _symbols(self.h1):
            raise InputError("name the symbols in both laws or in neither")

    @property
    def is_finite(self) -> bool:
        return all(isinstance(law, Table) or law.family == "binomial" for law in (self.h0, self.h1))

    def alphabet(self) -> Alphabet:
        """Unless named: H and T for coins, x1, x2, ... for lists, x0 to xn for binomial laws."""
        if not self.is_finite:
            raise InputError(
                f"{self.h0} against {self.h1} has no finite alphabet; list the chances of a few "
                "ranges of the observation instead, or design with --epsilon"
            )
        if isinstance(self.h0, Table) and isinstance(self.h1, Table):
            size = len(self.h0.chances)
            symbols = ("H", "T") if size == 2 else tuple(f"x{i + 1}" for i in range(size))
            return Alphabet(self.h0.symbols or symbols, self.h0.chances, self.h1.chances)
        laws = (law for law in (self.h0, self.h1) if isinstance(law, Named))
        columns = (binomial_chances(*law.parameters) for law in laws)
        h0, h1 = zip(*zip_longest(*columns, fillvalue=Fraction(0)), strict=True)
        return Alphabet(tuple(f"x{i}" for i in range(len(h0))), h0, h1)

    def __str__(self) -> str:
        h0, h1 = (textwrap.shorten(str(law).replace(",", ", "), 80) for law in (self.h0, self.h1))
        is_coin = _observations(self.h0) == "2 symbols" and not _symbols(self.h0)
        coin = "a coin with heads " if is_coin else ""
        return f"H₀: {coin}{h0}, against H₁: {h1}, with prior π₀ = {number(self.prior)}"

    def __repr__(self) -> str:
        return f"Problem.of({', '.join(map(repr, self.to_json().values()))})"

    def to_json(self) -> dict[str, str]:
        return {"h0": str(self.h0), "h1": str(self.h1), "prior": str(number(self.prior))}


def _law(hypothesis: str, source: LawSource) -> Law:
    try:
        return read_law(source)
    except InputError as error:
        raise InputError(f"the law of {hypothesis}: {error}") from None


def _aligned(h0: Law, h1: Law) -> tuple[Law, Law]:
    """Laws by name in one order. As in a file, a symbol that one leaves out has chance 0."""
    if not (isinstance(h0, Table) and isinstance(h1, Table) and h0.symbols and h1.symbols):
        return h0, h1
    symbols = tuple(dict.fromkeys(h0.symbols + h1.symbols))

    def in_order(law: Table) -> Table:
        chances = dict(zip(law.symbols, law.chances, strict=True))
        return Table(tuple(chances.get(symbol, Fraction(0)) for symbol in symbols), symbols)

    return in_order(h0), in_order(h1)


def _symbols(law: Law) -> tuple[str, ...]:
    return law.symbols if isinstance(law, Table) else ()


def _observations(law: Law) -> str:
    if isinstance(law, Table):
        return f"{len(law.chances)} symbols"
    return "whole numbers" if law.counts else "real numbers"
