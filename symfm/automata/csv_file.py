"""A square table of formulas, with or without state names, as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from typing import Any

from symfm.algebra.field import Field
from symfm.automata.fields import read_formula, shown
from symfm.errors import InputError
from symfm.terms.tree import total
from symfm.terms.walk import free_symbols

_DECLARED = re.compile(r'\s*"?sep=(.)"?[^\S\n]*\n', re.IGNORECASE)
# A spreadsheet's #N/A or #DIV/0! is a mistake to report, not a comment.
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")
# A name in front spoils a row's sum unless it is 0, so a few rows tell whether there are names.
_ROWS_TRIED = 3

Rows = list[list[str]]


def read_csv(text: str) -> dict[str, Any]:
    """The chain file that the table stands for. An empty cell is a zero."""
    rows = _without_captions(_cells(text))
    if not rows:
        raise InputError("the table is empty")
    height, width = len(rows), len(rows[0])
    if height > 1 and width == height - 1 and all(len(row) == height for row in rows[1:]):
        rows[0].insert(0, "")  # R leaves the corner out.
    for number, row in enumerate(rows[1:], start=2):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {number} of the table has {len(row)} cells, but row 1 has {len(rows[0])}"
                " (with decimal commas, separate the cells with semicolons)"
            )
    rows = _without_gaps(rows)
    height, width = len(rows), len(rows[0])
    if height == width + 1 and _may_be_names(rows[0]) and not all(map(_sums_to_one, rows)):
        return {"states": rows[0], "matrix": rows[1:]}
    names = [row[0] for row in rows]
    if width == height + 1 and _may_be_names(names) and not all(map(_sums_to_one, rows)):
        return {"states": names, "matrix": [row[1:] for row in rows]}
    if height != width:
        raise InputError(f"the table is not square: it has {height} rows and {width} columns")
    return {"matrix": rows} if all(map(_sums_to_one, rows[:_ROWS_TRIED])) else _with_names(rows)


def _with_names(rows: Rows) -> dict[str, Any]:
    """A square table that is no chain as it stands: it has names on two sides, or a mistake."""
    if _is_number(corner := rows[0][0]) or (corner and len(rows) < 3):
        return {"matrix": rows}
    columns, names = rows[0][1:], [row[0] for row in rows[1:]]
    for spelling in str, str.casefold:
        places = {spelling(name): at for at, name in enumerate(columns, start=1) if name}
        if names and len(places) == len(names) and places.keys() == set(map(spelling, names)):
            order = [places[spelling(name)] for name in names]
            return {"states": names, "matrix": [[row[at] for at in order] for row in rows[1:]]}
    if names and not _sums_to_one(rows[0]) and _sums_to_one(rows[1][1:]):
        if odd := [name for name in names if name not in columns]:
            raise InputError(f"the row name {shown(odd[0])} is not among the column names")
        raise InputError("the row names must be the column names, each once")
    if len(words := [cell for cell in rows[0] if cell]) > 1 and all(map(str.isidentifier, words)):
        raise InputError(
            "the first row holds names, so each other row must hold one chance for each name and "
            "nothing else, except perhaps its own name in front"
        )
    return {"matrix": rows}


def _cells(text: str) -> Rows:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        # No formula holds a semicolon, tab or bar, while a comma may be a decimal mark.
        lines = [line for line in text.splitlines() if line.strip() and line[0] != "#"]
        middle = lines[len(lines) // 2] if lines else ""
        separator = next((mark for mark in ";\t|" if mark in middle.strip(" ")), ",")
        if separator == "\t" and "," in middle and not re.search(r"[^,\s]\t+[^,\s]", middle):
            separator = ","
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
    try:
        rows = [list(map(str.strip, row)) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [row for row in rows if any(row) and not _COMMENT.match(row[0])]


def _without_captions(rows: Rows) -> Rows:
    """Drop the titles above the table and the notes below it: lone cells that are not a row."""

    def is_caption(row: list[str]) -> bool:
        return sum(map(bool, row)) == 1 and not _sums_to_one(row) and not _is_number("".join(row))

    if len(rows) <= 2:
        return rows
    first, last = 0, len(rows)
    while first < last and is_caption(rows[first]):
        first += 1
    while first < last and is_caption(rows[last - 1]):
        last -= 1
    return rows[first:last] or rows


def _without_gaps(rows: Rows) -> Rows:
    """Drop the empty columns that are no part of the matrix, such as one after the last."""
    height, width = len(rows), len(rows[0])
    if (
        width == height + 1
        and all(_sums_to_one(row[1:]) for row in rows)
        and all(row[0] for row in rows)
    ):
        return rows
    empty = [at for at in range(width) if not any(row[at] for row in rows)]
    # Without a header, an empty column may be a state that nothing leads to.
    if empty and (_sums_to_one(rows[0]) or not _may_be_names([*filter(None, rows[0])])):
        empty = empty[::-1][: max(0, width - height)]
    return [[x for at, x in enumerate(row) if at not in empty] for row in rows] if empty else rows


def _may_be_names(cells: list[str]) -> bool:
    """Whether the cells are all there and distinct. A name may be a number, but not a fraction."""
    if not all(cells) or len(set(cells)) < len(cells):
        return False
    return not all(_is_number(cell) for cell in cells) or all(map(str.isdigit, cells))


def _is_number(cell: str) -> bool:
    try:
        return not free_symbols(read_formula(cell))
    except InputError:
        return False


def _sums_to_one(cells: list[str]) -> bool:
    try:
        term = total(read_formula(cell) for cell in cells if cell and cell != "0")
        return Field(free_symbols(term)).of(term) == 1
    except InputError:
        return False
