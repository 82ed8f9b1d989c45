"""Machines and plain chains with exact chances. `load` builds them and checks them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from symfm.algebra.values import Value
from symfm.automata.parameters import simplified
from symfm.automata.region import Region
from symfm.display import Displayed
from symfm.markov.chain import Chain
from symfm.terms.tree import Term

HYPOTHESES = ("H0", "H1")

Row = Mapping[int, Value]
"""The chance of each next state, by its position. It holds no zeros and sums to 1."""


@dataclass(frozen=True)
class Machine(Displayed):
    """A finite memory that moves on each observation, with the two hypotheses it is to tell apart.

    `laws` gives each symbol's chance under H0 and under H1, and `on[symbol][state]` the moves.
    `decide` is "H0" or "H1" for each state, or None for the Bayes rule.
    """

    states: tuple[str, ...]
    laws: tuple[dict[str, Value], dict[str, Value]]
    on: dict[str, tuple[Row, ...]]
    prior: Value
    start: Row | None
    decide: tuple[str, ...] | None
    assume: tuple[Term, ...]
    region: Region = field(compare=False, repr=False)

    @cached_property
    def chains(self) -> tuple[Chain, Chain]:
        """The Markov chains that the state follows under H0 and under H1."""
        return self._chain(self.laws[0]), self._chain(self.laws[1])

    def __repr__(self) -> str:
        return f"<Machine of {len(self.states)} states, on {len(self.on)} symbols>"

    def _chain(self, law: Mapping[str, Value]) -> Chain:
        # A large machine has few distinct chances, so each sum is made once and then shared.
        sums: dict[tuple[int, str, int], Value] = {}
        rows: list[dict[int, Value]] = [{} for _ in self.states]
        zero = Fraction(0)
        for symbol, weight in law.items():
            for row, moves in zip(rows, self.on[symbol], strict=True) if weight else ():
                for target, chance in moves.items():
                    before = row.get(target, zero)
                    key = id(before), symbol, id(chance)
                    if key not in sums:
                        sums[key] = simplified(before + weight * chance)
                    row[target] = sums[key]
        return Chain(rows, self.states, self.start)


@dataclass(frozen=True)
class PlainChain(Displayed):
    """A Markov chain with no hypotheses, and the range of its parameters."""

    chain: Chain
    assume: tuple[Term, ...]
    region: Region = field(compare=False, repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return tuple(self.chain.names)

    @property
    def start(self) -> Row | None:
        return self.chain.start
