"""A bound and an ε-optimal design, as text for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from symfm.algebra.reals import decimal_text
from symfm.cli import terminal
from symfm.terms.pretty import columns, pretty

if TYPE_CHECKING:
    from symfm.design.bound import Bound
    from symfm.design.epsilon import EpsilonDesign
    from symfm.design.quantity import Quantity


def show_bound(bound: Bound) -> None:
    _show(f"{bound.problem}\nThe limit with {bound.memory()}", bound.quantities(), bound.notes())


def show_epsilon(design: EpsilonDesign) -> None:
    _show(f"{design.problem}\n{design.title}", design.quantities(), design.notes())


def _show(title: str, quantities: Iterable[Quantity], notes: Iterable[str]) -> None:
    rows = []
    for quantity in quantities:
        exact = f" = {pretty(quantity.exact)}" if quantity.exact else ""
        decimal = (
            f" {quantity.sign} {decimal_text(quantity.value)}" if quantity.needs_decimal else ""
        )
        rows.append((pretty(quantity.symbol), exact + decimal, quantity.meaning))
    names, values = (max(columns(row[i]) for row in rows) for i in (0, 1))
    terminal.show(f"{title}\n")
    for name, value, meaning in rows:
        padding = " " * (names - columns(name))
        terminal.show(f"  {name}{padding}{value:<{values}}   {meaning}")
    terminal.show()
    for note in notes:
        terminal.show(textwrap.fill(note, terminal.width()))
