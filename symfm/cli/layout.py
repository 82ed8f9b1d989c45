"""Values, tables and paragraphs laid out for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate

from symfm.algebra.complements import MAX_SHORTENED_TERMS
from symfm.algebra.enclosure import Enclosure
from symfm.algebra.field import RationalFunction
from symfm.algebra.reals import decimal_text
from symfm.automata.results import Quantity, readable
from symfm.cli import terminal
from symfm.terms.pretty import columns, pretty, pretty_lines
from symfm.terms.tree import Infinity, Num, Term
from symfm.terms.walk import free_symbols, subterms

MAX_SHOWN_STATES = 24
_MOST_NODES = 1_800
_INDENT = "  "
_TIE = "\0"


def heading(title: str) -> None:
    terminal.show(f"\n{title}".replace(_TIE, " "))


def paragraph(text: str) -> None:
    lines = textwrap.wrap(text, terminal.width() - len(_INDENT), break_on_hyphens=False)
    for line in lines:
        terminal.show(_INDENT + line.replace(_TIE, " "))


def tied(text: str) -> str:
    """A short formula that a paragraph keeps on one line."""
    return text.replace(" ", _TIE) if len(text) < 50 else text


def few(items: Sequence[str], most: int = 12) -> str:
    if len(items) <= most:
        return ", ".join(items)
    return f"{', '.join(items[: most - 2])}, … {items[-1]} ({len(items):,} in all)"


def facts(claims: Iterable[Term]) -> str:
    return few([tied(pretty(claim)) for claim in claims])


def cell(value: Quantity | Enclosure, digits: int = 20) -> str:
    """A value on one line: exact if it has few enough digits, and otherwise marked as rounded."""
    if isinstance(value, Enclosure):
        if not value.exact:
            tiny = not value.lower
            return f"{'<' if tiny else '≈'} {decimal_text(readable(value.upper))}"
        value = value.lower
    if isinstance(value, RationalFunction) and value.size > MAX_SHORTENED_TERMS:
        return f"({value.size:,} terms: see --json)"
    term = readable(value)
    if free_symbols(term) and sum(1 for _ in subterms(term)) > _MOST_NODES:
        return "(a long formula: see --json)"
    if _is_number(term) and _digits(term) > digits:
        return f"≈ {decimal_text(term)}"
    return pretty(term)


def equation(label: str, value: Quantity | Enclosure, note: str = "") -> None:
    """`label = value`, with a decimal beside a number and a long formula broken into lines."""
    room = terminal.width() - columns(label) - len(_INDENT) - 3
    if isinstance(value, Enclosure) and not value.exact:
        lines = [f"∈ {value}"]
    else:
        value = value.lower if isinstance(value, Enclosure) else value
        text = cell(value, digits=room - 20)
        if text.startswith("≈"):
            lines = [f"≈ {decimal_text(readable(value), 15)}"]
        elif columns(text) > room:
            first, *rest = pretty_lines(readable(value), room)
            lines = [f"= {first}", *rest]
        else:
            lines = [f"= {text}{_decimal(value)}"]
    terminal.show(f"{_INDENT}{label} {lines[0]}")
    for line in [*lines[1:], *textwrap.wrap(note, max(room, 20), break_on_hyphens=False)]:
        terminal.show(f"{_INDENT}{' ' * columns(label)}   {line}".replace(_TIE, " "))


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Print the table, in two parts if it is too wide for one, or nothing if it is for two.

    Each part starts with the first column. A row of one cell spans the table.
    """
    full = [row for row in (header, *rows) if len(row) > 1]
    widths = [max(columns(row[at]) for row in full) + 3 for at in range(len(header))]
    fitting = sum(used <= terminal.width() for used in accumulate(widths))
    if widths[0] + sum(widths[fitting:]) > terminal.width():
        return False
    parts = [[*range(fitting)], [0, *range(fitting, len(header))]]
    for part in parts[: 1 + (fitting < len(header))]:
        if part is parts[1]:
            terminal.show()
        for row in (header, *rows):
            cells = (
                row[at] + " " * (widths[at] - columns(row[at])) for at in part if at < len(row)
            )
            terminal.show(f"{_INDENT}{''.join(cells)}".rstrip())
    return True


def _is_number(term: Term) -> bool:
    return not free_symbols(term) and not isinstance(term, Infinity)


def _digits(term: Term) -> float:
    return sum(0.302 * node.value.bit_length() for node in subterms(term) if isinstance(node, Num))


def _decimal(value: Quantity) -> str:
    if isinstance(value, RationalFunction) or not _is_number(term := readable(value)):
        return ""
    if isinstance(value, Fraction) and value.denominator == 1:
        return ""
    text = decimal_text(term)
    is_exact = isinstance(value, Fraction) and "e" not in text and Fraction(text) == value
    return f" = {text.rstrip('0')}" if is_exact and "." in text else f" ≈ {text}"
