"""Building a checked machine or chain from a file or from Python objects."""

from __future__ import annotations

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from symfm.algebra.values import Value
from symfm.automata.family import Family, M
from symfm.automata.fields import (
    States,
    at,
    keyed,
    listed,
    named_chances,
    read_facts,
    read_formula,
    shown,
    table,
    unknown,
)
from symfm.automata.files import read_file
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain, Row
from symfm.automata.objects import as_file, matrix_rows
from symfm.automata.parameters import Chance, Parameters, Settings, read_settings, simplified
from symfm.automata.sums import explain_rows, require_total
from symfm.errors import InputError
from symfm.markov.chain import Chain
from symfm.terms.evaluate import evaluate
from symfm.terms.walk import free_symbols

_MACHINE_KEYS = ("states", *HYPOTHESES, "on", "prior", "start", "decide", "assume", "title")
_CHAIN_KEYS = ("matrix", "rows", "states", "start", "assume", "title")
_ONE = Fraction(1)


def load(
    source: Any,
    values: Mapping[Any, object] | None = None,
    start: object = None,
    *,
    h0: object = None,
    h1: object = None,
    prior: object = None,
) -> Machine | PlainChain:
    """Read a machine or a plain chain, with `values` put in for its parameters.

    The source is a path, a mapping with a file's structure, a list of rows, a NumPy, SciPy or SymPy
    matrix, or a networkx graph. The other arguments replace the source's own keys.
    """
    found = load_any(source, values, {"start": start, "H0": h0, "H1": h1, "prior": prior})
    if isinstance(found, Family):
        raise InputError("this is a family of machines: choose one with --set m=5 or the like")
    return found


def load_any(
    source: Any, values: Mapping[Any, object] | None, changes: Mapping[str, object]
) -> Machine | PlainChain | Family:
    """As `load`, but a family whose m has no value comes back whole."""
    changes = {key: value for key, value in changes.items() if value is not None}
    if isinstance(source, Machine | PlainChain):
        if not (values or changes):
            return source
        from symfm.automata.writing import machine_mapping

        source = machine_mapping(source)
    settings = read_settings(values)
    if not isinstance(source, str | os.PathLike):
        return _built(read_structure(source, changes), settings)
    with at(os.fspath(source)):
        return _built(read_structure(source, changes), settings)


def read_structure(source: Any, changes: Mapping[str, object]) -> dict[str, Any]:
    """A file's keys, checked and with the changes made. `Family.read` takes this for a family."""
    if isinstance(source, str | os.PathLike):
        source = read_file(Path(source), has_laws="H0" in changes)
    file = as_file(source)
    if isinstance(file.get("machine"), Mapping):  # What `symfm design --json` prints.
        file = file["machine"]
    file = keyed(file, [*dict.fromkeys(_MACHINE_KEYS + _CHAIN_KEYS)])
    if "matrix" in file or "rows" in file:
        if stray := [key for key in [*file, *changes] if key not in _CHAIN_KEYS]:
            raise InputError(f"a plain chain takes no {stray[0]}: that belongs to a machine")
        return file | dict(changes)
    for key in "states", "on":
        if key not in file:
            raise InputError(f"the key {key} is missing (a plain chain needs matrix or rows)")
    with at("on"):
        inputs = list(table(file["on"]))
    for hypothesis in HYPOTHESES:
        option = f"--{hypothesis.lower()}"
        if hypothesis in changes:
            with at(option):
                symbols = list(table(file.get(hypothesis, {})))
                file[hypothesis] = _given_law(changes[hypothesis], symbols, inputs)
        elif hypothesis not in file:
            raise InputError(f"{hypothesis} is missing: give it in the file or with {option}")
    return file | {key: value for key, value in changes.items() if key not in HYPOTHESES}


def is_family(file: Mapping[str, Any]) -> bool:
    return "on" in file and isinstance(file["states"], str) and file["states"].strip() == "m"


def _given_law(raw: object, symbols: list[str], inputs: list[str]) -> object:
    """A law by name, `a=1/4,b=3/4`, or in the file's order; one number is the chance of heads."""
    if isinstance(raw, Mapping):
        return raw
    if isinstance(raw, str) and "=" in raw:
        return named_chances(raw)
    entries = raw.split(",") if isinstance(raw, str) else listed(raw)
    if set(symbols or inputs) <= {"H", "T"} and not (symbols and len(entries) > 1):
        symbols = ["H", "T"]
    if len(entries) == 1 and len(symbols) == 2:
        entries = [entries[0], 1 - read_formula(entries[0])]
    if len(entries) != len(symbols):
        example = ",".join(f"{symbol}=..." for symbol in (symbols or inputs)[:6])
        raise InputError(f"give each symbol its chance, as in {example}")
    return dict(zip(symbols, entries, strict=True))


def _built(file: Mapping[str, Any], settings: Settings) -> Machine | PlainChain | Family:
    if "on" not in file:
        return _chain(file, Parameters(settings))
    if not is_family(file):
        return _machine(file, Parameters(settings))
    family = Family.read(file)
    if M not in settings:
        known = family.parameters.union(*map(free_symbols, family.assume))
        for symbol in settings.keys() - known:
            error = unknown("parameter", symbol.name, sorted(map(str, known)))
            raise InputError(f"--set {symbol}: {error}")
        return family.with_values(settings)
    if not family.thresholds <= settings.keys():
        raise InputError("decide uses a threshold: choose it with --set t=2 or the like")
    known = family.parameters
    family = family.with_values({t: settings[t] for t in family.thresholds})
    with at("--set m"):
        count = evaluate(settings[M])
        if count.denominator != 1:
            raise InputError(f"the number of states must be whole, not {shown(settings[M])}")
    return _machine(family.member(int(count)), Parameters(settings, known))


def _chain(file: Mapping[str, Any], parameters: Parameters) -> PlainChain:
    states, written = _chain_rows(file)
    names, chance = states.names, parameters.chance
    chances = [
        {j: chance(raw, "row {}, column {}", name, names[j]) for j, raw in row.items()}
        for name, row in zip(names, written, strict=True)
    ]
    start = _start(file, states, parameters)
    _resolve(file, parameters)
    rows = [{j: entry.value for j, entry in row.items()} for row in chances]
    start_law = None if start is None else _law(start, "start")
    try:
        chain = Chain(rows, names, start_law)
    except InputError:
        explain_rows(rows, names)
        raise
    return PlainChain(chain, parameters.assumptions, parameters.region())


def _chain_rows(file: Mapping[str, Any]) -> tuple[States, list[dict[int, Any]]]:
    if "matrix" in file and "rows" in file:
        raise InputError("give either matrix or rows, not both")
    rows: Any = file.get("rows")
    if rows is None:
        rows = matrix_rows(file["matrix"])
    with at("states" if "states" in file else "rows"):
        rows = table(rows) if isinstance(rows, Mapping) else listed(rows)
        states = States(file.get("states", list(rows) if isinstance(rows, dict) else len(rows)))
    if isinstance(rows, dict):
        with at("rows"):
            placed = {states.find(name): row for name, row in rows.items()}
        rows = [placed.get(state, {}) for state in range(len(states.names))]
    if len(rows) != len(states.names):
        raise InputError(f"there are {len(states.names)} states but {len(rows)} rows")
    if "matrix" in file:
        return states, rows
    found = []
    for name, row in zip(states.names, rows, strict=True):
        try:
            found.append(_targets(row, states))
        except InputError as error:
            raise InputError(f"row {name}: {error}") from None
    return states, found


def _targets(row: object, states: States) -> dict[int, Any]:
    """A row by position. A lone state is a certain move."""
    if isinstance(row, list | tuple):
        raise InputError("a state or a table of states and chances belongs here, not a list")
    if not isinstance(row, dict | Mapping):
        return {states.find(row): 1}
    found = {states.find(name): raw for name, raw in row.items()}
    if len(found) < len(row):
        raise InputError("a state is given twice")
    return found


def _machine(file: Mapping[str, Any], parameters: Parameters) -> Machine:
    with at("states"):
        states = States(file["states"])
    laws = [_observations(file, hypothesis, parameters) for hypothesis in HYPOTHESES]
    symbols = list(laws[0] | laws[1])
    for symbol in laws[0].keys() - laws[1].keys():
        if symbol.casefold() in {other.casefold() for other in laws[1].keys() - laws[0].keys()}:
            raise InputError(f"H0 and H1 spell the symbol {shown(symbol)} in different cases")
    moves = {}
    for symbol, rows in table(file["on"]).items():
        if symbol not in symbols:
            misplaced = symbol.casefold() in map(str.casefold, _MACHINE_KEYS)
            error = _misplaced(symbol) if misplaced else unknown("symbol", symbol, symbols)
            raise InputError(f"on: {error}")
        moves[symbol] = _moves(rows, symbol, states, parameters)
    prior = parameters.chance(file.get("prior", Fraction(1, 2)), "prior")
    start = _start(file, states, parameters)
    with at("decide"):
        decide = _decisions(file["decide"], states) if "decide" in file else None
    _resolve(file, parameters)
    if isinstance(prior.value, Fraction) and not 0 < prior.value < 1:
        raise InputError(f"prior: {shown(prior.term)} is not strictly between 0 and 1")
    h0, h1 = (_law(law, hypothesis) for law, hypothesis in zip(laws, HYPOTHESES, strict=True))
    return Machine(
        states.names,
        ({x: h0.get(x, 0 * _ONE) for x in symbols}, {x: h1.get(x, 0 * _ONE) for x in symbols}),
        {x: _completed(moves.get(x, {}), x, states, parameters) for x in symbols},
        prior.value,
        None if start is None else _law(start, "start"),
        decide,
        parameters.assumptions,
        parameters.region(),
    )


def _misplaced(key: str) -> InputError:
    return InputError(f"the key {key} must come before the first [table] of the file")


def _observations(file: Mapping[str, Any], side: str, parameters: Parameters) -> dict[str, Chance]:
    with at(side):
        law = table(file[side])
        if stray := [key for key in law if key in ("prior", "decide", "assume")]:
            raise _misplaced(stray[0])
    return {symbol: parameters.chance(raw, "{}.{}", side, symbol) for symbol, raw in law.items()}


def _moves(
    raw: object, symbol: str, states: States, parameters: Parameters
) -> dict[int, dict[int, Chance]]:
    with at(f"on.{symbol}"):
        rows = table(raw)
    found, names = {}, states.names
    for name, row in rows.items():
        try:
            if name in _MACHINE_KEYS and name not in states.positions:
                raise _misplaced(name)
            state, targets = states.find(name), _targets(row, states)
        except InputError as error:
            raise InputError(f"on.{symbol}.{name}: {error}") from None
        found[state] = {
            target: parameters.chance(chance, "on.{}.{}.{}", symbol, name, names[target])
            for target, chance in targets.items()
        }
    return found


def _completed(
    moves: Mapping[int, Mapping[int, Chance]], symbol: str, states: States, parameters: Parameters
) -> tuple[Row, ...]:
    """Each state's row, with the chance that it leaves unassigned staying where it is."""
    rows: list[Row] = []
    remainders: dict[tuple[int, ...], Value] = {}
    for state, name in enumerate(states.names):
        written = moves.get(state, {})
        row = {target: chance.value for target, chance in written.items() if chance.value}
        key = (state in written, *map(id, written.values()))
        if key not in remainders:
            place = f"on.{symbol}.{name}"
            remainders[key] = rest = simplified(1 - sum(row.values(), Fraction(0)))
            if state in written or (isinstance(rest, Fraction) and rest < 0):
                require_total(row.values(), f"{place}: the row")
            elif not isinstance(rest, Fraction):
                parameters.keep_positive(rest, place)
        rows.append(row | {state: remainders[key]} if remainders[key] else row)
    return tuple(rows)


def _start(
    file: Mapping[str, Any], states: States, parameters: Parameters
) -> dict[int, Chance] | None:
    if "start" not in file:
        return None
    with at("start"):
        written = _targets(file["start"], states)
    return {i: parameters.chance(raw, "start.{}", states.names[i]) for i, raw in written.items()}


def _decisions(raw: object, states: States) -> tuple[str, ...]:
    """Each state's decision. If only one hypothesis is listed, the other takes the rest."""
    sides = keyed(raw, HYPOTHESES)
    chosen: dict[int, str] = {}
    for hypothesis, members in sides.items():
        for state in map(states.find, listed(members)):
            if chosen.setdefault(state, hypothesis) != hypothesis:
                raise InputError(f"state {states.names[state]} is under both H0 and H1")
    rest = [hypothesis for hypothesis in HYPOTHESES if hypothesis not in sides]
    if len(rest) != 1 and len(chosen) < len(states.names):
        name = next(name for state, name in enumerate(states.names) if state not in chosen)
        raise InputError(f"state {name} is under neither H0 nor H1")
    return tuple(chosen.get(state) or rest[0] for state in range(len(states.names)))


def _resolve(file: Mapping[str, Any], parameters: Parameters) -> None:
    with at("assume"):
        facts = read_facts(file.get("assume", ()))
    parameters.resolve(facts)


def _law(chances: Mapping[Any, Chance], place: str) -> dict[Any, Value]:
    law = {key: chance.value for key, chance in chances.items() if chance.value}
    require_total(law.values(), place)
    return law
