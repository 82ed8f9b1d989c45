"""Exact values, which are fractions or rational functions, as text, terms and SymPy objects."""

from typing import Any

from symfm.algebra.field import RationalFunction
from symfm.algebra.ring import Ring, Value, over
from symfm.terms import tree

__all__ = ["Value", "as_sympy", "as_term", "formula"]


def formula(value: Value) -> str:
    """The expanded formula with integer coefficients, of any length, valid as input."""
    ring = Ring(value.field if isinstance(value, RationalFunction) else None)
    top, bottom = ring.signed(*ring.split(value))
    return over(str(top), str(bottom))


def as_term(value: Value) -> tree.Term:
    return value.term() if isinstance(value, RationalFunction) else tree.as_term(value)


def as_sympy(value: Value) -> Any:
    return as_term(value)._sympy_()
