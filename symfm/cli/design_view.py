"""A searched machine, and a sweep of them, as text for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symfm.cli import layout, terminal
from symfm.design.quantity import counted
from symfm.export.results.wording import HYPOTHESES

if TYPE_CHECKING:
    from symfm.automata.machine import Machine, Row
    from symfm.design.found import Design


def show_design(design: Design) -> None:
    terminal.show(f"{design.problem}\n{design.title}\n")
    _show_moves(design.machine)
    terminal.show()
    samples = design.task.samples
    layout.equation(
        "error" if samples is None else f"error after {counted(samples, 'sample')}", design.error
    )
    layout.equation("long-run limit P*", design.P_star)
    for note in design.notes():
        terminal.show()
        layout.paragraph(note)


def show_sweep(designs: Sequence[Design]) -> None:
    terminal.show(f"{designs[0].problem}\nThe error of the best {designs[0].task.kind} found\n")
    rows = [
        [
            str(design.task.states),
            f"{design.task.samples:,}",
            layout.cell(design.error, 10),
            design.standing,
        ]
        for design in designs
    ]
    show_table(["states", "samples", "error", "status"], rows)


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A table, or a paragraph for each row if the terminal is too narrow."""
    if not layout.table(header, rows):
        for row in rows:
            layout.paragraph("; ".join(f"{x}: {y}" for x, y in zip(header, row, strict=True) if y))


def _show_moves(machine: Machine) -> None:
    names = machine.states

    def moves(state: int, row: Row) -> str:
        targets = (
            f"→ {names[to]}" + ("" if chance == 1 else f" ({layout.cell(chance, 60)})")
            for to, chance in sorted(row.items())
            if to != state
        )
        return ", ".join(targets) or "stays"

    rows = [
        [name, HYPOTHESES[said], *(moves(state, rows[state]) for rows in machine.on.values())]
        for state, (name, said) in enumerate(zip(names, machine.decide or (), strict=True))
    ]
    if not layout.table(["state", "decides", *(f"on {symbol}" for symbol in machine.on)], rows):
        for name, said, *cells in rows:
            symbols: dict[str, list[str]] = {}
            for symbol, cell in zip(machine.on, cells, strict=True):
                symbols.setdefault(cell, []).append(symbol)
            symbols.pop("stays", None)
            layout.paragraph(f"State {name} decides {said}.")
            for cell, group in symbols.items():
                layout.paragraph(f"  on {', '.join(group)}: {cell}")
    starts = [names[state] for state in machine.start or ()]
    start = f"It starts in state {' or '.join(starts)}{', equally often' * (len(starts) > 1)}."
    random = any(len(row) > 1 for rows in machine.on.values() for row in rows)
    terminal.show()
    layout.paragraph(start + " A move has the chance in brackets; else the machine stays." * random)
