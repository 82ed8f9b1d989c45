"""Keeps formulas short enough for a table: long numbers are rounded, and long sums are named."""

from __future__ import annotations

from collections.abc import Iterable

from symfm.algebra.field import Field
from symfm.algebra.reals import decimal_text, is_short, rounded
from symfm.algebra.surds import written_rational
from symfm.algebra.values import Value
from symfm.automata.results import readable
from symfm.design.quantity import Quantity
from symfm.export.results.blocks import Block, Formula, Heading, Paragraph, Table, Text
from symfm.export.results.shorthand import Shorthand, unused_letter
from symfm.terms.pretty import pretty
from symfm.terms.tree import Add, Div, Prop, Sym, Term, number
from symfm.terms.walk import free_symbols

CELL, LINE = 26, 110  # Characters that fit in a table's cell, and in a displayed formula.
MAX_PRINTED = 2_500  # Characters; a longer formula is only named.

_MAX_DEFINITIONS = 60
_SHORTEST_NAMED = 12
_SHORT_DENOMINATOR = 10_000


class Glossary:
    """Names F1, F2, ... for the long parts of a report's formulas."""

    def __init__(self, field: Field) -> None:
        self.shorthand = Shorthand(field)
        self._letter = unused_letter("FG", [*field.generators, self.shorthand.letter])
        self.names: dict[Term, Sym] = {}

    def cell(self, value: Value | Term, room: int = CELL, digits: int = 6) -> Text:
        """The value in about so many characters; a rounded number is marked with ≈."""
        term = readable(self.shorthand.write(value))
        if free_symbols(term):
            return [self.short(term, room)]
        exact = written_rational(term) if is_short(term) else None
        if exact and exact.denominator > _SHORT_DENOMINATOR and exact == rounded(term, 2 * digits):
            return decimal(term, 2 * digits)
        return [term] if _length(term) <= room else ["≈\xa0", *decimal(term, digits)]

    def short(self, term: Term, room: int = LINE) -> Term:
        """The term, with its longest sums named until it fits."""
        term = _replaced(term, self.names)
        if _length(term) <= room:
            return term
        sums = sorted(dict.fromkeys(_outer_sums(term)), key=_length, reverse=True)
        for count in range(1, len(sums) + 1):
            if _length(_replaced(term, dict.fromkeys(sums[:count], Sym("F10")))) <= room:
                return _replaced(term, {part: self._name(part) for part in sums[:count]})
        if not sums and room >= CELL and _length(term) <= room * 3 // 2:
            return term
        if isinstance(term, Div) and room >= CELL:
            return Div(*(self.short(side, room // 2) for side in term.children))
        return self._name(term)

    def condition(self, claim: Term) -> Term:
        """The claim, with each side of its comparisons kept short."""
        parts = (
            self.condition(x) if isinstance(x, Prop) else self.short(x, CELL)
            for x in claim.children
        )
        return claim.rebuilt(list(parts))

    def blocks(self) -> list[Block]:
        """The definitions of the names that were handed out."""
        if not self.names:
            return []
        fitting = [term for term in self.names if _length(term) <= MAX_PRINTED][:_MAX_DEFINITIONS]
        found: list[Block] = [Heading("Named formulas")]
        found += [Formula(self.names[term], [((), term)]) for term in fitting]
        if len(fitting) < len(self.names):
            left = "Those not given here are too long or too many to print; --json has them all."
            found.append(Paragraph([left]))
        return found

    def _name(self, term: Term) -> Sym:
        return self.names.setdefault(term, Sym(f"{self._letter}_{len(self.names) + 1}"))


def decimal(term: Term, digits: int = 6) -> Text:
    """A constant rounded for people, as 0.0121951 or 3.81 × 10⁻⁹."""
    figures, _, exponent = decimal_text(term, digits).partition("e")
    figures = figures.replace("-", "−")
    return [figures, "×", number(10) ** int(exponent)] if exponent else [figures]


def quantity_table(quantities: Iterable[Quantity]) -> Table:
    def value(each: Quantity) -> Text:
        digits = [f" {each.sign} ", *decimal(each.value)] if each.needs_decimal else []
        return [each.exact, *digits] if each.exact else digits[each.sign == "=" :]

    rows: list[list[Text]] = [[[each.symbol], value(each), [each.meaning]] for each in quantities]
    return Table([["quantity"], ["value"], ["meaning"]], rows)


def _length(term: Term) -> int:
    if not is_short(term):
        return 2 * MAX_PRINTED
    text = str(term)
    return len(text) if len(text) > 2 * MAX_PRINTED else len(pretty(term))


def _outer_sums(term: Term) -> list[Term]:
    if isinstance(term, Add):
        return [term] if _length(term) >= _SHORTEST_NAMED else []
    return [found for child in term.children for found in _outer_sums(child)]


def _replaced(term: Term, names: dict[Term, Sym]) -> Term:
    return names.get(term) or term.rebuilt([_replaced(child, names) for child in term.children])
