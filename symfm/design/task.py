"""What a search is asked for, in exact numbers, and its translation to and from arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symfm.algebra.values import formula
from symfm.automata.constants import Number, whole_number
from symfm.automata.problem import Alphabet, Problem
from symfm.design.objective import Space
from symfm.errors import InputError
from symfm.markov.finite_time import MAX_STEPS

MAX_STATES = 40
MAX_CHANCES = 30_000
"""Symbols times states squared."""
MAX_EFFORT = 100

MachineFile = dict[str, Any]
Rows = Sequence[Mapping[int, Fraction]]


@dataclass(frozen=True)
class Task:
    """`samples` is None for the long run. `symmetric` and `adjacent` narrow the `middle` class."""

    problem: Problem
    states: int
    samples: int | None
    symmetric: bool = False
    middle: bool = False
    seed: int = 0
    effort: int = 1
    adjacent: bool = False

    @classmethod
    def of(
        cls,
        problem: Problem,
        states: Number,
        samples: Number | None,
        symmetric: bool = False,
        middle: bool = False,
        seed: int = 0,
        effort: int = 1,
    ) -> Task:
        task = cls(
            problem,
            whole_number(states, "the number of states to search", 1, MAX_STATES),
            None if samples is None else whole_number(samples, "the samples", 0, MAX_STEPS),
            symmetric,
            middle or symmetric,
            whole_number(seed, "the seed", 0, MAX_STEPS),
            whole_number(effort, "the effort", 1, MAX_EFFORT),
        )
        symbols = len(task.alphabet.symbols)
        if symbols * task.states**2 > MAX_CHANCES:
            raise InputError(
                f"{symbols:,} symbols on {task.states} states are past the limit of "
                f"{MAX_CHANCES:,} chances (symbols times states squared): merge some symbols"
            )
        return task

    @cached_property
    def alphabet(self) -> Alphabet:
        return self.problem.alphabet()

    @cached_property
    def ranked(self) -> list[int]:
        """The symbols that occur, from the one that most favours H0."""
        h0, h1 = self.alphabet.h0, self.alphabet.h1
        occurring = (at for at in range(len(h0)) if h0[at] or h1[at])
        return sorted(occurring, key=lambda at: h1[at] / (h0[at] + h1[at]))

    @cached_property
    def space(self) -> Space:
        laws = np.array([self.alphabet.h0, self.alphabet.h1], dtype=float)[:, self.ranked]
        priors = np.array(self.priors, dtype=float).clip(min=1e-300)
        return Space(laws, priors, self.states, self.middle, self.symmetric, self.adjacent)

    @property
    def priors(self) -> tuple[Fraction, Fraction]:
        return self.problem.prior, 1 - self.problem.prior

    def start(self, choice: int = 0) -> dict[int, Fraction]:
        law = self.space.starts[choice]
        return {int(state): Fraction(law[state]) for state in np.flatnonzero(law)}

    def machine(self, moves: Sequence[Rows], start: int, for_h0: Sequence[bool]) -> MachineFile:
        """The file of a machine, given its rows for each ranked symbol."""

        def named(row: Mapping[int, Fraction]) -> dict[str, str]:
            return {str(state + 1): formula(chance) for state, chance in row.items()}

        symbols = self.alphabet.symbols
        on: dict[str, Any] = {symbol: {} for symbol in symbols}
        for at, rows in zip(self.ranked, moves, strict=True):
            on[symbols[at]] = {str(state + 1): named(row) for state, row in enumerate(rows)}
        return {
            "states": self.states,
            "prior": formula(self.problem.prior),
            "start": named(self.start(start)),
            "decide": {
                name: [str(state + 1) for state, said in enumerate(for_h0) if said == side]
                for name, side in (("H0", True), ("H1", False))
            },
            "H0": dict(zip(symbols, map(formula, self.alphabet.h0), strict=True)),
            "H1": dict(zip(symbols, map(formula, self.alphabet.h1), strict=True)),
            "on": on,
        }

    def idle_machine(self) -> MachineFile:
        """The machine that never moves, and goes by the prior."""
        rows = [{state: Fraction(1)} for state in range(self.states)]
        for_h0 = self.priors[0] >= self.priors[1]
        return self.machine([rows] * len(self.ranked), 0, [for_h0] * self.states)

    @property
    def kind(self) -> str:
        if self.symmetric or self.adjacent:
            return "symmetric machine" if self.symmetric else "adjacent-move machine"
        return "middle-start machine" if self.middle else "machine"

    @property
    def key(self) -> str:
        """Names the task among the finished parts of a sweep."""
        laws = " ".join(self.problem.to_json().values())
        return f"{laws} m={self.states} N={self.samples} {self.kind} {self.seed} {self.effort}"
