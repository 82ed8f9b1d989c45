"""Exact solutions of sparse linear systems: the choice of a method, and the check of its result."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf, log2, prod
from time import thread_time
from typing import NamedTuple

from symfm.algebra.elimination import Elimination, Equations, primitive, too_large
from symfm.algebra.lifting import lift
from symfm.algebra.ordering import Pivot, pivots
from symfm.algebra.ring import Element, Ring
from symfm.algebra.watch import Watch
from symfm.errors import Undecided

MAX_CORE = 5_000
"""Unknowns left when sparse elimination of integers has done what it cheaply can."""
MAX_AXIS = 4096
MAX_GRID_VALUES = 20_000_000
MAX_POLYNOMIAL_UPDATES = 5_000_000
NUMPY_IMPORT_SECONDS = 0.05
DENSE_SHARE = 0.15
"""Updates, for each unknown that is left, past which a pivot costs more than it saves."""

Vector = dict[int, Element]


def null_vector(ring: Ring, equations: Equations, free: int, watch: Watch) -> Vector:
    """A solution of the homogeneous `equations` in which the unknown `free` is not zero.

    Every other unknown has an equation under its own key, and those form a matrix whose principal
    minors are all nonzero, as those of a chain that leaks are. An equation under `free` is only
    checked.
    """
    if not equations:
        return {free: ring.one}
    square = {own: equation for own, equation in equations.items() if own != free}
    method = _polynomial_candidates if ring.symbolic else _integer_candidates
    for candidate in method(ring, square, free, watch):
        if _solves(ring, equations, candidate, watch) and candidate[free]:
            return candidate
    raise ArithmeticError("a solution failed its check against the equations")


def _solves(ring: Ring, equations: Equations, values: Vector, watch: Watch) -> bool:
    for done, equation in enumerate(equations.values()):
        watch.tick("checking the balance", done, len(equations), symbolic=ring.symbolic)
        if ring.total(entry * values[key] for key, entry in equation.items()):
            return False
    return True


def _integer_candidates(ring: Ring, square: Equations, free: int, watch: Watch) -> Iterator[Vector]:
    """Eliminate while that is cheap, and solve the dense core that is left by p-adic lifting."""
    order: list[Pivot] = []
    for step in pivots(square):
        watch.tick("planning", len(order), len(square))
        if step.cost > 30 + DENSE_SHARE * min(len(square) - len(order), 2 * MAX_CORE):
            break
        order.append(step)
    if (core := len(square) - len(order)) > MAX_CORE:
        raise Undecided(
            f"{core:,} of the states are too tightly linked to solve for exactly: "
            f"the limit is {MAX_CORE:,}."
        )
    system = Elimination(ring, square, lambda done: watch.tick("solving", done, 2 * len(square)))
    for step in order:
        system.eliminate(step)
    yield from map(
        system.extend, lift(system.remaining, free, watch) if core else [{free: ring.one}]
    )


class _Grid(NamedTuple):
    """What interpolation would take. The last two are rough guesses."""

    shape: tuple[int, ...]
    bits: int
    seconds: float


class _OutOfPatience(Exception):
    pass


def _polynomial_candidates(
    ring: Ring, square: Equations, free: int, watch: Watch
) -> Iterator[Vector]:
    """Elimination wins while the polynomials stay sparse or few, and interpolation otherwise.

    Only the second's cost can be foreseen, so the first runs until it looks to be slower.
    Either way the solution is the same but for a common factor.
    """
    order: list[Pivot] = []
    updates = 0
    for step in pivots(square):
        watch.tick("planning", len(order), len(square), symbolic=True)
        order.append(step)
        if (updates := updates + step.cost) > MAX_POLYNOMIAL_UPDATES:
            raise too_large(ring)
    grid = _grid(ring, square, order)
    with suppress(_OutOfPatience):
        yield _eliminated(ring, square, order, free, watch, grid.seconds)
        return
    from symfm.algebra.interpolation import candidates

    def tick(bits: int) -> None:
        watch.tick("solving modulo primes", bits, max(grid.bits, bits + 27), symbolic=True)

    yield from map(primitive, candidates(ring, square, order, free, grid.shape, tick))
    yield _eliminated(ring, square, order, free, watch, inf)


def _eliminated(
    ring: Ring, square: Equations, order: Sequence[Pivot], free: int, watch: Watch, seconds: float
) -> Vector:
    began, work, reached = thread_time(), sum(step.cost for step in order) + 1, 1
    grace = 0.001 if "numpy" in sys.modules else NUMPY_IMPORT_SECONDS

    def tick(done: int) -> None:
        watch.tick("solving", done, 2 * len(square), symbolic=True)
        # Updates grow dearer, so the early ones must take well under their share of the time.
        if thread_time() - began > grace + seconds * min(max((reached / work) ** 3, 0.02), 0.1):
            raise _OutOfPatience

    system = Elimination(ring, square, tick)
    for step in order:
        reached += step.cost
        system.eliminate(step)
    return system.extend({free: ring.one})


def _grid(ring: Ring, square: Equations, order: Sequence[Pivot]) -> _Grid:
    none = [0] * ring.context.nvars()
    rows, columns, bits = [], defaultdict(list), 0.0
    for own, equation in square.items():
        rows.append([[*map(int, entry.degrees())] for entry in equation.values()])
        for unknown, degrees in zip(equation, rows[-1], strict=True):
            columns[unknown].append(degrees)
        bits += 0.7 * log2(int(sum(map(abs, equation[own].coeffs()))) + 1)
    # A minor takes one entry from each row, and at most one from each column.
    by_rows, by_columns = (
        map(sum, zip(none, *(map(max, none, *line) for line in lines), strict=True))
        for lines in (rows, columns.values())
    )
    shape = tuple(min(pair) + 1 for pair in zip(by_rows, by_columns, strict=True))
    points, updates = prod(shape), sum(step.cost for step in order)
    if max(shape) > MAX_AXIS or points * len(square) > MAX_GRID_VALUES:
        return _Grid(shape, int(bits), inf)
    per_prime = 1e-3 + len(square) * (7e-5 + 1e-7 * points) + 1.5e-9 * updates * points
    return _Grid(shape, int(bits), (bits / 27 + 1) * per_prime + 3e-7 * points * len(square))
