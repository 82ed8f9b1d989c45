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
    terminal.show(f"{bound.problem}\nThe limit with {bound.memory()}\n")
    _show(bound.quantities(), bound.notes())


def show_epsilon(design: EpsilonDesign) -> None:
    terminal.show(f"{design.problem}\n{design.title}\n")
    _show(design.quantities(), design.notes())


def _show(quantities: Iterable[Quantity], notes: Iterable[str]) -> None:
    rows = []
    for quantity in quantities:
        exact = f" = {pretty(quantity.exact)}" if quantity.exact else ""
        decimal = (
            f" {quantity.sign} {decimal_text(quantity.value)}" if quantity.needs_decimal else ""
        )
        rows.append((pretty(quantity.symbol), exact + decimal, quantity.meaning))
    names, values = (max(columns(row[i]) for row in rows) for i in (0, 1))
    for name, value, meaning in rows:
        padding = " " * (names - columns(name))
        terminal.show(f"  {name}{padding}{value:<{values}}   {meaning}")
    terminal.show()
    for note in notes:
        terminal.show(textwrap.fill(note, terminal.width()))
