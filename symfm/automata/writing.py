"""Machines and chains as files. Reading one back gives the same model."""

from __future__ import annotations

import json
from typing import Any

from symfm.automata.json_form import sides
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain, Row
from symfm.automata.results import spelled
from symfm.errors import InputError

ENDINGS = (".toml", ".json", ".dot", ".pm")


def machine_mapping(model: Machine | PlainChain) -> dict[str, Any]:
    """The structure of the model's file."""
    names = model.states
    numbered = all(name == str(at) for at, name in enumerate(names, start=1))
    texts: dict[int, str] = {}

    def chances(row: Row, omit: int | None = None) -> dict[str, str]:
        for chance in row.values():
            if id(chance) not in texts:
                texts[id(chance)] = spelled(chance)
        return {names[state]: texts[id(x)] for state, x in sorted(row.items()) if state != omit}

    def targets(row: Row, omit: int | None = None) -> str | dict[str, str]:
        return names[next(iter(row))] if len(row) == 1 else chances(row, omit)

    file: dict[str, Any] = {"states": len(names) if numbered else list(names)}
    if model.start is not None:
        file["start"] = targets(model.start)
    if model.assume:
        file["assume"] = [str(fact) for fact in model.assume]
    if isinstance(model, PlainChain):
        return file | {"rows": dict(zip(names, map(chances, model.chain.rows), strict=True))}
    file["prior"] = spelled(model.prior)
    if model.decide:
        file["decide"] = sides(dict(zip(names, model.decide, strict=True)))
    for hypothesis, law in zip(HYPOTHESES, model.laws, strict=True):
        file[hypothesis] = {symbol: spelled(chance) for symbol, chance in law.items()}
    file["on"] = {
        symbol: {names[i]: targets(row, omit=i) for i, row in enumerate(rows) if row.keys() != {i}}
        for symbol, rows in model.on.items()
    }
    return file


def machine_text(model: Machine | PlainChain, name: str) -> str:
    """The text of a file, in the format that the end of its name (or a bare ending) says.

    A PRISM file holds both hypotheses, unless its name ends in H0.pm or H1.pm.
    """
    stem, dot, ending = name.lower().rpartition(".")
    match dot + ending:
        case ".json":
            return json.dumps(machine_mapping(model), indent=2, ensure_ascii=False) + "\n"
        case ".toml":
            return _toml(machine_mapping(model))
        case ".dot":
            from symfm.automata.dot_file import write_dot

            return write_dot(model)
        case ".pm":
            from symfm.automata.prism import write_prism

            return write_prism(model, {"h0": 0, "h1": 1}.get(stem[-2:]))
    raise InputError(f"{name}: a machine can be written as {', '.join(ENDINGS)}")


def _toml(file: dict[str, Any]) -> str:
    """One line for each state, which tomli-w's own layout would spread over many."""
    import tomli_w

    def key(name: str) -> str:
        return tomli_w.dumps({name: 0}).removesuffix(" = 0\n")

    def inline(value: Any) -> str:
        if isinstance(value, dict):
            return f"{{ {', '.join(lines(value))} }}"
        if isinstance(value, list):
            return f"[{', '.join(map(inline, value))}]"
        return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")

    def lines(table: dict[str, Any]) -> list[str]:
        return [f"{key(name)} = {inline(value)}" for name, value in table.items()]

    tables = {name: file.pop(name) for name in (*HYPOTHESES, "rows") if name in file}
    if "on" in file:
        tables |= {f"on.{key(symbol)}": rows for symbol, rows in file.pop("on").items()}
    blocks = [lines(file), *([f"[{name}]", *lines(table)] for name, table in tables.items())]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
