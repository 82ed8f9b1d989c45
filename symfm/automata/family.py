"""A machine for every number of states m, as a file with `states = "m"` describes it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from symfm.algebra.field import Field
from symfm.automata.fields import (
    at,
    keyed,
    listed,
    read_facts,
    read_formula,
    require_count,
    shown,
    table,
)
from symfm.errors import InputError
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import ONE, Sym, Term, number
from symfm.terms.walk import free_symbols, substitute

M, I, T = Sym("m"), Sym("i"), Sym("t")  # noqa: E741


@dataclass(frozen=True)
class Position:
    """The state `offset`, `m + offset` or `i + offset`, where i is the state that moves."""

    anchor: Literal["", "m", "i"]
    offset: int

    def state(self, m: int, i: int = 0) -> int:
        return {"": 0, "m": m, "i": i}[self.anchor] + self.offset

    def __str__(self) -> str:
        if not self.anchor:
            return str(self.offset)
        return f"{self.anchor}{self.offset:+}" if self.offset else self.anchor


EVERY_OTHER = Position("i", 0)


@dataclass(frozen=True)
class Family:
    """The file's formulas as written. Chances may use m, and those of moves i too.

    `on[symbol][key][target]` is the chance of a move, and the key `EVERY_OTHER` stands for each
    state that no other key names. `start` maps formulas in m to chances, and `decide` gives each
    hypothesis the ranges (first, last) of its states, which may also use a threshold t.
    """

    laws: tuple[dict[str, Term], dict[str, Term]]
    on: dict[str, dict[Position, dict[Position, Term]]]
    prior: Term
    assume: tuple[Term, ...]
    start: dict[Term, Term] | None
    decide: dict[str, list[tuple[Term, Term]]] | None

    @classmethod
    def read(cls, file: Mapping[str, Any]) -> Family:
        """The family in a machine file whose keys are already checked."""
        with at("on"):
            moves = table(file["on"])
        with at("prior"):
            prior = read_formula(file.get("prior", Fraction(1, 2)))
        with at("assume"):
            assume = tuple(read_facts(file.get("assume", ())))
        with at("start"):
            start = _start(file["start"]) if "start" in file else None
        with at("decide"):
            decide = _decide(file["decide"]) if "decide" in file else None
        on = {symbol: _rows(rows, f"on.{symbol}") for symbol, rows in moves.items()}
        return cls((_law(file, "H0"), _law(file, "H1")), on, prior, assume, start, decide)

    @property
    def formulas(self) -> list[Term]:
        """Every chance but those of the start."""
        chances = [self.prior, *(x for law in self.laws for x in law.values())]
        rows = (row for rows in self.on.values() for row in rows.values())
        return chances + [x for row in rows for x in row.values()]

    @property
    def thresholds(self) -> set[Sym]:
        """t, if the rule uses it."""
        ends = (end for spans in (self.decide or {}).values() for span in spans for end in span)
        return {T for end in ends if T in free_symbols(end)}

    @property
    def parameters(self) -> set[Sym]:
        return {M}.union(self.thresholds, *map(free_symbols, self.formulas)) - {I}

    def mapped(self, change: Callable[[Term], Term]) -> Family:
        """The family with each of its formulas and facts changed."""

        def each(chances: Mapping[Any, Term]) -> dict[Any, Term]:
            return {key: change(chance) for key, chance in chances.items()}

        return Family(
            (each(self.laws[0]), each(self.laws[1])),
            {x: {key: each(row) for key, row in rows.items()} for x, rows in self.on.items()},
            change(self.prior),
            tuple(map(change, self.assume)),
            None if self.start is None else {change(x): y for x, y in each(self.start).items()},
            None
            if self.decide is None
            else {h: [(change(a), change(b)) for a, b in x] for h, x in self.decide.items()},
        )

    def with_values(self, values: Mapping[Sym, Term]) -> Family:
        return self.mapped(lambda term: substitute(term, values))

    def member(self, m: int) -> dict[str, Any]:
        """The machine file for m states. Its formulas still hold the symbol m."""
        file: dict[str, Any] = {
            "states": require_count(m),
            "H0": self.laws[0],
            "H1": self.laws[1],
            "on": {symbol: _member_rows(rows, m, symbol) for symbol, rows in self.on.items()},
            "prior": self.prior,
            "assume": self.assume,
        }
        if self.start is not None:
            file["start"] = {}
            for term, chance in self.start.items():
                with at("start"):
                    _add(file["start"], _whole(term, m), chance)
        if self.decide is not None:
            with at("decide"):
                file["decide"] = {
                    hypothesis: [state for span in spans for state in _span(*span, m)]
                    for hypothesis, spans in self.decide.items()
                }
        return file


def _member_rows(
    rows: Mapping[Position, Mapping[Position, Term]], m: int, symbol: str
) -> dict[int, dict[int, Term]]:
    found: dict[int, dict[int, Term]] = {}
    keys: dict[int, Position] = {}
    for key, row in rows.items():
        if key == EVERY_OTHER:
            continue
        state = key.state(m)
        if not 1 <= state <= m:
            raise InputError(f"on.{symbol}: with m = {m} there is no state {key}")
        moves = _member_row(key, row, m, state)
        if found.setdefault(state, moves) != moves:
            raise InputError(f"on.{symbol}: with m = {m}, {keys[state]} and {key} are one state")
        keys[state] = key
    if EVERY_OTHER in rows:
        others = (state for state in range(1, m + 1) if state not in keys)
        found |= {state: _member_row(EVERY_OTHER, rows[EVERY_OTHER], m, state) for state in others}
    return found


def _member_row(key: Position, row: Mapping[Position, Term], m: int, i: int) -> dict[int, Term]:
    # Only a row that names its own state has to sum to 1, so no other may gain an entry for it.
    complete = key in row or EVERY_OTHER in row
    moves: dict[int, Term] = {}
    for target, chance in row.items():
        state = target.state(m, i)
        state = state if 1 <= state <= m else i
        if complete or state != i:
            uses_i = I in free_symbols(chance)
            _add(moves, state, substitute(chance, {I: number(i)}) if uses_i else chance)
    return moves


def _add(row: dict[int, Term], state: int, chance: Term) -> None:
    row[state] = row[state] + chance if state in row else chance


def _whole(term: Term, m: int) -> int:
    value = evaluate(term, {"m": m})
    if value.denominator != 1:
        raise InputError(f"with m = {m}, {term} is not a whole number")
    return int(value)


def _span(first: Term, last: Term, m: int) -> range:
    if first == last:
        return range(_whole(first, m), _whole(first, m) + 1)
    low, high = evaluate(first, {"m": m}), evaluate(last, {"m": m})
    return range(max(math.ceil(low), 1), min(math.floor(high), m) + 1)


def _law(file: Mapping[str, Any], hypothesis: str) -> dict[str, Term]:
    with at(hypothesis):
        return {symbol: read_formula(raw) for symbol, raw in table(file[hypothesis]).items()}


def _rows(raw: object, place: str) -> dict[Position, dict[Position, Term]]:
    rows: dict[Position, dict[Position, Term]] = {}
    with at(place):
        written = table(raw)
    for name, row in written.items():
        with at(f"{place}.{name}"):
            key = _position(name)
            if key.anchor == "i" and key.offset:
                raise InputError("i stands for every other state, and takes no offset as a key")
            if key in rows:
                raise InputError(f"{key} is given twice")
            rows[key] = {}
            for target, chance in table(row).items() if isinstance(row, Mapping) else [(row, 1)]:
                if (position := _position(target)) in rows[key]:
                    raise InputError(f"{position} is given twice")
                rows[key][position] = read_formula(chance)
    return rows


def _position(raw: object) -> Position:
    field, term = Field([M, I]), read_formula(raw)
    if free_symbols(term) <= {M, I}:
        value = field.of(term)
        anchors: list[Literal["", "m", "i"]] = ["", "m", "i"]
        for anchor in anchors:
            offset = (value - field.of(Sym(anchor)) if anchor else value).constant
            if offset is not None and offset.denominator == 1:
                return Position(anchor, int(offset))
    raise InputError(f"{shown(raw)} is not a state of a family: write 1, 2, m, m-1, i, i+1 or i-1")


def _in_m(raw: object, *others: Sym) -> Term:
    term = read_formula(raw)
    if not free_symbols(term) <= {M, *others}:
        raise InputError(f"{shown(raw)} is not a state: write a formula in m, such as (m+1)/2")
    return term


def _start(raw: object) -> dict[Term, Term]:
    if not isinstance(raw, Mapping):
        return {_in_m(raw): ONE}
    return {_in_m(name): read_formula(chance) for name, chance in table(raw).items()}


def _decide(raw: object) -> dict[str, list[tuple[Term, Term]]]:
    def span(item: object) -> tuple[Term, Term]:
        ends = item.split("..", 1) if isinstance(item, str) else [item]
        return _in_m(ends[0], T), _in_m(ends[-1], T)

    sides = keyed(raw, ("H0", "H1"))
    return {hypothesis: [*map(span, listed(items))] for hypothesis, items in sides.items()}
