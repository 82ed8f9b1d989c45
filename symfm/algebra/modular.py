"""One sparse elimination, run at many points at once in NumPy modulo a prime."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symfm.algebra.ordering import Pivot

Residues: TypeAlias = NDArray[np.int64]

CACHE_ENTRIES = 1 << 16
SHORT = 48


class UnluckyPrime(ArithmeticError):
    """A pivot vanished at one of the points."""


class _Step(NamedTuple):
    unknown: int
    others: Residues
    pivot: int
    row: Residues
    column: Residues
    targets: Residues


class Program:
    """An elimination as index arrays into a table, which has a line for each entry of the system.

    The table's first lines are `entries`, the pairs (equation, unknown); the rest fill in later.
    Results have a line for each of `unknowns`.
    """

    def __init__(self, entries: Iterable[tuple[int, int]], order: Sequence[Pivot], free: int):
        self.unknowns = [*(step.unknown for step in order), free]
        places = {unknown: at for at, unknown in enumerate(self.unknowns)}
        lines = {entry: at for at, entry in enumerate(entries)}

        def find(equations: Iterable[int], unknowns: Iterable[int]) -> Residues:
            found = [lines.setdefault((j, i), len(lines)) for j in equations for i in unknowns]
            return np.array(found, dtype=np.int64)

        self._steps = [
            _Step(
                places[own],
                np.array([places[other] for other in others], dtype=np.int64),
                lines[own, own],
                find([own], others),
                find(users, [own]),
                find(users, others).reshape(len(users), len(others)),
            )
            for own, others, users in order
        ]
        self.lines = len(lines)
        # Products pile up unreduced: on an entry, at most one for each other entry of its equation.
        met = np.bincount([places[equation] for equation, _ in lines])
        self.largest_prime = int((2**63 / (met.max() + 1)) ** 0.5)

    def run(self, entries: Residues, prime: int, tick: Callable[[], None]) -> Residues:
        """Cramer's solution, in which the free unknown is the determinant, at each point."""
        points = entries.shape[1]
        table = np.zeros((self.lines, points), dtype=np.int64)
        table[: len(entries)] = entries
        determinant = np.ones(points, dtype=np.int64)
        rows = []
        # Many pivots are untouched entries of the system, and those repeat.
        negated_inverses: dict[bytes, Residues] = {}
        for step in self._steps:
            tick()
            pivot = table[step.pivot] % prime
            determinant = determinant * pivot % prime
            if (key := pivot.tobytes()) not in negated_inverses:
                negated_inverses[key] = prime - inverses(pivot, prime)
            row = reduced(reduced(table[step.row], prime) * negated_inverses[key], prime)
            column = reduced(table[step.column], prime)[:, None]
            batch = max(CACHE_ENTRIES // max(row.size, 1), 1)
            for at in range(0, len(column), batch):
                table[step.targets[at : at + batch]] += column[at : at + batch] * row
            rows.append(row)
        solution = np.empty((len(self.unknowns), points), dtype=np.int64)
        solution[-1] = determinant
        for step, row in zip(reversed(self._steps), reversed(rows), strict=True):
            solution[step.unknown] = (row * solution[step.others]).sum(axis=0) % prime
        return solution


def reduced(values: Residues, prime: int) -> Residues:
    """`values % prime`, faster on long arrays, since NumPy vectorises only the division."""
    return values % prime if values.size < 500 else values - values // prime * prime


def inverses(values: Residues, prime: int) -> Residues:
    """Every inverse from one, by Montgomery's trick: halving long arrays, then in a loop."""
    if len(values) > SHORT:
        half = (len(values) + 1) // 2
        left, right = values[:half], values[-half:]
        both = inverses(reduced(left * right, prime), prime)
        result = np.empty_like(values)
        result[:half], result[-half:] = both * right, both * left
        return reduced(result, prime)
    numbers, before, product = values.tolist(), [], 1
    for number in numbers:
        before.append(product)
        product = product * number % prime
    if product == 0:
        raise UnluckyPrime
    inverse = pow(product, -1, prime)
    for at in reversed(range(len(numbers))):
        before[at], inverse = before[at] * inverse % prime, inverse * numbers[at] % prime
    return np.array(before, dtype=np.int64)
