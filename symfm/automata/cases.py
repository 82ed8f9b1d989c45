"""Answers whose formula depends on where the parameters lie."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from symfm.terms.tree import Term, conjunction

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Case(Generic[T_co]):
    """A value, which holds on the part of the range where every fact in `when` is true."""

    when: tuple[Term, ...]
    value: T_co


@dataclass(frozen=True)
class Cases(Generic[T_co]):
    """Cases that between them cover the range. SymPy reads them as a `Piecewise`."""

    cases: tuple[Case[T_co], ...]

    def __iter__(self) -> Iterator[Case[T_co]]:
        return iter(self.cases)

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Piecewise(
            *((sympy.S(case.value), conjunction(case.when)._sympy_()) for case in self)
        )


Answer: TypeAlias = T | Cases[T] | None
"""One value for the whole range, a value for each case, or None if undecided."""


def cases_of(answer: Answer[T]) -> list[Case[T]]:
    if answer is None:
        return []
    return list(answer) if isinstance(answer, Cases) else [Case((), answer)]


def answer_from(cases: list[Case[T]]) -> Answer[T]:
    """The plain value if all cases agree, and None if there are no cases."""
    if all(case.value == cases[0].value for case in cases[1:]):
        return cases[0].value if cases else None
    return Cases(tuple(cases))
