"""The largest and smallest likelihood ratio of a problem, where they occur, and their ratio γ."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from symfm.algebra.reals import decimal_text
from symfm.algebra.surds import written_rational
from symfm.automata.observations import Named
from symfm.automata.problem import Alphabet, Problem
from symfm.terms.pretty import pretty
from symfm.terms.tree import ONE, ZERO, Infinity, Neg, Term, number


@dataclass(frozen=True)
class Span:
    """The observations lower < x ≤ upper. Equal ends mean a point, or a limit at infinity."""

    lower: Term
    upper: Term

    @classmethod
    def between(cls, lower: Fraction | None, upper: Fraction | None) -> Span:
        return cls(
            Neg(Infinity()) if lower is None else number(lower),
            Infinity() if upper is None else number(upper),
        )

    def ends(self) -> tuple[Fraction | None, Fraction | None]:
        """The rational ends of an interval, with None for an infinite one."""
        return written_rational(self.lower), written_rational(self.upper)

    def describe(self, counts: bool = False) -> str:
        """In words, for whole numbers if `counts`."""
        if self.lower == self.upper:
            point = pretty(self.lower)
            return f"x → {point}" if len(point) < 25 else f"x → about {decimal_text(self.lower)}"
        lower, upper = self.ends()
        if counts and lower is not None:
            if upper == lower + 1:
                return f"x = {upper}"
            return f"x ≥ {lower + 1}" if upper is None else f"{lower + 1} ≤ x ≤ {upper}"
        if upper is None:
            return "every x" if lower is None else f"x > {_short(lower)}"
        return f"x ≤ {_short(upper)}" if lower is None else f"{_short(lower)} < x ≤ {_short(upper)}"


@dataclass(frozen=True)
class Extreme:
    """One end of the likelihood ratio's range, and whether it occurs with positive chance."""

    value: Term
    place: tuple[str, ...] | Span
    has_chance: bool

    @property
    def is_unbounded(self) -> bool:
        return self.value in (Infinity(), ZERO)

    @property
    def is_decisive(self) -> bool:
        return self.has_chance and self.is_unbounded

    def chance(self, problem: Problem) -> tuple[Term, Term]:
        """How likely this extreme is under H0 and under H1, given that it `has_chance`."""
        if isinstance(self.place, Span):
            laws = (law for law in (problem.h0, problem.h1) if isinstance(law, Named))
            h0, h1 = (law.chance_between(*self.place.ends()) for law in laws)
            return h0, h1
        alphabet, inside = problem.alphabet(), set(self.place)
        h0, h1 = (
            number(sum(p for x, p in zip(alphabet.symbols, law, strict=True) if x in inside))
            for law in (alphabet.h0, alphabet.h1)
        )
        return h0, h1


@dataclass(frozen=True)
class Extremes:
    """When γ is infinite, the extreme that does not make it so is None if it has no closed form."""

    gamma: Term
    largest: Extreme | None
    smallest: Extreme | None

    @property
    def both_occur(self) -> bool:
        return all(x and x.has_chance for x in (self.largest, self.smallest))

    @property
    def decisive(self) -> bool:
        """Whether some observations of positive chance rule a hypothesis out."""
        return any(x and x.is_decisive for x in (self.largest, self.smallest))


def extremes(problem: Problem) -> Extremes:
    """The essential supremum and infimum of f0/f1."""
    h0, h1 = problem.h0, problem.h1
    if problem.is_finite or not (isinstance(h0, Named) and isinstance(h1, Named)):
        return _of_alphabet(problem.alphabet())
    if h0 == h1:
        level = Extreme(ONE, Span.between(*h0.support), has_chance=True)
        return Extremes(level.value, level, level)
    from symfm.automata.densities import density_extremes  # Only these laws need SymPy.

    return density_extremes(h0, h1)


def _short(end: Fraction) -> str:
    """The exact value, as a decimal if it is one."""
    for digits in (6, 20, 60, 400):
        if Fraction(text := decimal_text(number(end), digits)) == end:
            return text.replace("-", "−")
    return pretty(number(end))


def _of_alphabet(alphabet: Alphabet) -> Extremes:
    # f0/(f0 + f1) is in the order of the likelihood ratio, and is never infinite.
    rows = zip(alphabet.symbols, alphabet.h0, alphabet.h1, strict=True)
    shares = {symbol: p0 / (p0 + p1) for symbol, p0, p1 in rows if p0 or p1}

    def extreme(share: Fraction) -> Extreme:
        symbols = tuple(symbol for symbol, each in shares.items() if each == share)
        return Extreme(Infinity() if share == 1 else number(share / (1 - share)), symbols, True)

    high, low = max(shares.values()), min(shares.values())
    gamma = Infinity() if high == 1 or low == 0 else number(high * (1 - low) / (low * (1 - high)))
    return Extremes(gamma, extreme(high), extreme(low))
