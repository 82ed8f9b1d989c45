"""The error after N observations, and its gradient, for many machines at once in floats.

A machine is an array `moves[x, i, j]`: the chance of going from state i to j on symbol x. Symbols
are ordered from the one that most favours H0 to the one that most favours H1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

TINY = 1e-300
# A row sum's rounding error doubles with each squaring, which is what ruins plain powers.
_PRODUCTS_BETWEEN_REPAIRS = 8


@dataclass(frozen=True)
class Space:
    """A problem in floats, and the class of machines to search."""

    chances: Floats  # [hypothesis, symbol]
    priors: Floats
    states: int
    middle: bool = False
    symmetric: bool = False
    adjacent: bool = False

    @property
    def symbols(self) -> int:
        return int(self.chances.shape[1])

    @property
    def is_even(self) -> bool:
        """Whether exchanging the hypotheses only mirrors the problem."""
        same_priors = self.priors[0] == self.priors[1]
        return bool(same_priors and np.array_equal(self.chances[0], self.chances[1, ::-1]))

    @cached_property
    def allowed(self) -> Flags:
        """Which moves the class has. Only Conjecture 0 gives the word "middle" a meaning."""
        allowed = np.ones((self.symbols, self.states, self.states), dtype=bool)
        if self.middle and self.symbols > 1:
            allowed[0], allowed[-1] = np.triu(allowed[0]), np.tril(allowed[-1])
        return np.triu(np.tril(allowed, 1), -1) if self.adjacent else allowed

    @cached_property
    def starts(self) -> Floats:
        """The starting laws to choose from. The error is linear in it, so mixing never helps."""
        each = np.eye(self.states)
        if not self.middle:
            return each
        return (each[[(self.states - 1) // 2]] + each[[self.states // 2]]) / 2

    def tied(self, table: Floats) -> Floats:
        """Average a table with its mirror image, if the class is symmetric."""
        return (table + table[..., ::-1, ::-1, ::-1]) / 2 if self.symmetric else table

    def largest(self, machine: Floats) -> NDArray[np.intp]:
        """Each row's likeliest next state, with ties broken alike in rows that are tied."""
        largest: NDArray[np.intp] = machine.argmax(axis=2)
        if not self.symmetric:
            return largest
        rows = np.arange(largest.size).reshape(largest.shape)
        return np.where(rows > rows[::-1, ::-1], self.states - 1 - largest[::-1, ::-1], largest)

    def chains(self, moves: Floats) -> Floats:
        """The transition matrices [machine, hypothesis, i, j]."""
        flat = self.chances @ moves.reshape(len(moves), self.symbols, -1)
        return flat.reshape(len(moves), 2, self.states, self.states)


@dataclass(frozen=True)
class Objective:
    """The logarithm of the error at N, with the best start and the Bayes rule."""

    space: Space
    samples: int

    def __call__(self, moves: Floats) -> Floats:
        return _log(self._errors_by_start(self.masses(moves)).min(axis=1))

    def masses(self, moves: Floats) -> Floats:
        """The joint chance of hypothesis and last state: [machine, hypothesis, start, state]."""
        return self._weigh(self._powers(self.space.chains(moves))[-1])

    def outcome(self, machine: Floats) -> tuple[int, Floats]:
        """One machine's best start, and its masses [hypothesis, state] from there."""
        masses = self.masses(machine[None])
        start = int(self._errors_by_start(masses)[0].argmin())
        return start, masses[0, :, start]

    def with_gradient(
        self, moves: Floats, rule: tuple[NDArray[np.intp], Flags] | None = None
    ) -> tuple[Floats, Floats]:
        """The values and their gradients, which hold up to a constant in each row.

        `rule` fixes each machine's start and the states where it decides H0.
        """
        space, each = self.space, np.arange(len(moves))
        powers = self._powers(space.chains(moves))
        masses = self._weigh(powers[-1])
        start = rule[0] if rule else self._errors_by_start(masses).argmin(axis=1)
        mass = masses[each, :, start]
        for_h0 = rule[1] if rule else mass[:, 0] >= mass[:, 1]
        wrong = np.stack([~for_h0, for_h0], axis=1)
        error = np.maximum((mass * wrong).sum(axis=(1, 2)), TINY)
        cost = wrong * space.priors[:, None]
        slope = self._pull_back(powers, cost[..., None] * space.starts[start][:, None, None, :])
        gradient = space.chances.T @ slope.swapaxes(2, 3).reshape(len(moves), 2, -1)
        scale = np.maximum(error, 1e-280)[:, None, None]
        return np.log(error), space.tied((gradient / scale).reshape(moves.shape))

    @cached_property
    def _squarings(self) -> list[bool]:
        """The products that raise P to N: True squares, False multiplies by P."""
        steps = ([True, False] if bit == "1" else [True] for bit in f"{self.samples:b}"[1:])
        return [step for group in steps for step in group]

    def _powers(self, chains: Floats) -> list[Floats]:
        """Every partial power. Nothing is subtracted, so tiny chances keep their digits."""
        powers = [chains]
        for count, squaring in enumerate(self._squarings, 1):
            power = powers[-1] @ (powers[-1] if squaring else chains)
            if count % _PRODUCTS_BETWEEN_REPAIRS == 0:
                power /= row_sums(power)
            powers.append(power)
        return powers

    def _pull_back(self, powers: list[Floats], slope: Floats) -> Floats:
        """Carry the transposed derivative from the last power back to P."""
        direct = np.zeros_like(slope)
        for count, (squaring, power) in enumerate(
            zip(self._squarings[::-1], powers[-2::-1], strict=True), 1
        ):
            if squaring:
                slope = power @ slope + slope @ power
            else:
                direct += slope @ power
                slope = powers[0] @ slope
            if count % _PRODUCTS_BETWEEN_REPAIRS == 0:
                # Constants in a row mean nothing, but would double until they drown the rest.
                slope -= slope.diagonal(axis1=2, axis2=3)[:, :, None, :].copy()
        return slope + direct

    def _weigh(self, power: Floats) -> Floats:
        laws = self.space.starts @ power if self.space.middle else power
        return laws * self.space.priors[:, None, None]

    @staticmethod
    def _errors_by_start(masses: Floats) -> Floats:
        return row_sums(np.minimum(masses[:, 0], masses[:, 1]))[..., 0]


def row_sums(table: Floats) -> Floats:
    """Sums over the last axis, kept. On short rows a product is several times faster than sum."""
    width = table.shape[-1]
    return (table.reshape(-1, width) @ np.ones(width)).reshape(*table.shape[:-1], 1)


def normalised(weights: Floats) -> Floats:
    return weights / row_sums(weights)


def _log(errors: Floats) -> Floats:
    return np.log(np.maximum(errors, TINY))
