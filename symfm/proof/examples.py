"""Points at which hypotheses hold, which show that what follows from them is not vacuous."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from symfm.proof.record import Example, Step, Table
from symfm.terms.evaluate import Point, evaluate, holds
from symfm.terms.tree import Sym, Term
from symfm.terms.walk import Lambda


def table(rows: Sequence[Any] | Table, read: Callable[[Any], Term]) -> Table:
    """Nested lists as a function of indices that count from 1."""
    if not isinstance(rows, Sequence):
        return rows
    found: dict[tuple[int, ...], Fraction] = {}
    for at, row in enumerate(rows, 1):
        inner = table(row, read) if isinstance(row, list) else {(): evaluate(read(row))}
        found |= {(at, *key): value for key, value in inner.items()}
    return found


def point(example: Example) -> dict[str, Any]:
    """The example in the form that `evaluate` takes."""
    found: dict[str, Any] = {}
    for name, value in example.items():
        found[name] = value if isinstance(value, Fraction) else partial(_call, value, found)
    return found


def _call(function: Table | Lambda, outer: Point, *args: int) -> Fraction:
    if not isinstance(function, Lambda):
        return function.get(args, Fraction(0))
    names = (parameter.name for parameter in function.parameters)
    return evaluate(function.body, {**outer, **dict(zip(names, args, strict=True))})


def extended(example: Example, hypothesis: Step) -> Example | None:
    """The example, with a value for a symbol that the step defines, if the step holds at it."""
    if hypothesis.kind == "definition":
        symbol, meaning = hypothesis.claim.children
        if isinstance(symbol, Sym):
            return {**example, symbol.name: evaluate(meaning, point(example))}
    return example if holds(hypothesis.claim, point(example)) else None
