"""Saying why chances do not sum to 1. They are never rescaled."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from symfm.algebra.values import Value, as_term, formula
from symfm.automata.fields import shown
from symfm.automata.parameters import simplified
from symfm.errors import InputError


def require_total(chances: Collection[Value], subject: str) -> None:
    total = _total(chances)
    if total != 1:
        raise InputError(
            f"{subject} sums to {shown(as_term(total))}, not 1{_cause(chances, total)}"
        )


def explain_rows(rows: Sequence[Mapping[int, Value]], names: Sequence[str]) -> None:
    """Raise for the first row that does not sum to 1, if there is one."""
    columns: list[list[Value]] = [[] for _ in rows]
    for row in rows:
        for column, chance in row.items():
            columns[column].append(chance)
    for name, row in zip(names, rows, strict=True):
        try:
            require_total(row.values(), f"row {name}")
        except InputError as error:
            if all(_total(column) == 1 for column in columns):
                advice = "The columns sum to 1, so transpose the matrix: rows are the present state"
                raise InputError(f"{error}. {advice}") from None
            raise


def _total(chances: Iterable[Value]) -> Value:
    return simplified(sum(chances, Fraction(0)))


def _cause(chances: Collection[Value], total: Value) -> str:
    if not isinstance(total, Fraction):
        return ""
    if total == 100:
        return ". If these are percentages, write each with a % sign"
    if abs(total - 1) > Fraction(1, 50):
        return ""
    numbers = [chance for chance in chances if isinstance(chance, Fraction)]
    for chance in numbers:
        near = chance.limit_denominator(30)
        if near and 0 < abs(near - chance) < Fraction(1, 200):
            return f". If {float(chance)!r} is rounded, write it exactly, as in {formula(near)}"
    return ". If the chances are rounded, write them as exact fractions"
