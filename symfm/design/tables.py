"""Machines without randomisation, as arrays `tables[machine, symbol, state]` of next states.

This module lists them and screens them in floats. They start as `space.starts[0]` says.
"""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import product

import numpy as np
from numpy.typing import NDArray

from symfm.design.objective import TINY, Floats, Objective, Space

Tables = NDArray[np.uint8]
Block = tuple[tuple[int, ...], ...]
"""The next states that each entry may take, state by state and within it symbol by symbol."""

NEAR_TIE = 1e-10
"""Errors this close, relatively, are not ranked in floats. Rounding moves them far less."""
RESTART = 1e-120
NEGLIGIBLE = 1e-60

_BLOCK_SIZE = 150_000
_ENTRIES_IN_CACHE = 80_000
_SQUARINGS_AT_CHECKS = (3, 5, 7, 10)


def blocks(space: Space) -> Iterator[Block]:
    """Disjoint blocks that together hold the whole class, up to the names of the states.

    With a free start, states are numbered in the order in which the table first mentions them.
    A smaller machine is there too, with one of its states doubled.
    """
    m, symbols = space.states, space.symbols
    if space.middle:
        rows = space.allowed.swapaxes(0, 1).reshape(m * symbols, m)
        free = (len(rows) + 1) // 2 if space.symmetric else len(rows)
        yield tuple(tuple(np.flatnonzero(row).tolist()) for row in rows[:free])
        return
    yield from _numbered_in_order(m, symbols, (), 1)


def _numbered_in_order(states: int, symbols: int, head: Block, known: int) -> Iterator[Block]:
    """The blocks that go on from `head`, which mentions so many states."""
    old = tuple(range(known))
    if known == states:
        yield (*head, *[old] * (states * symbols - len(head)))
        return
    for gap in range(known * symbols - len(head)):
        yield from _numbered_in_order(states, symbols, (*head, *[old] * gap, (known,)), known + 1)


def size(block: Block) -> int:
    return math.prod(map(len, block))


def pieces(block: Block) -> Iterator[Block]:
    """The block, cut into parts that each take a moment."""
    fixed = next(at for at in range(len(block) + 1) if size(block[at:]) <= _BLOCK_SIZE)
    for head in product(*block[:fixed]):
        yield (*((target,) for target in head), *block[fixed:])


def expanded(space: Space, block: Block) -> Tables:
    entries = np.zeros((space.states * space.symbols, size(block)), dtype=np.uint8)
    for at, choices in enumerate(block):
        entries[at].reshape(-1, len(choices), size(block[at + 1 :]))[:] = np.c_[list(choices)]
    return mirrored(space, entries.reshape(space.states, space.symbols, -1).T)


def mirrored(space: Space, tables: Tables) -> Tables:
    """In the symmetric class, the tables with their later entries set from the earlier ones."""
    if not space.symmetric:
        return tables
    m, symbols = space.states, space.symbols
    place = np.arange(m * symbols).reshape(m, symbols).T
    image = m - 1 - tables[:, ::-1, ::-1]
    # The middle state's move on a middle symbol is its own image, so it stays.
    result = np.where(place == place[::-1, ::-1], m // 2, tables)
    return np.where(place > place[::-1, ::-1], image, result).astype(np.uint8)


def scores(space: Space, samples: int | None, tables: Tables, ceiling: float = np.inf) -> Floats:
    """Each machine's error, or infinity for some of those whose error is over the ceiling.

    A machine that always decides alike scores more than the prior's error, by as much as it lacks
    to decide otherwise. That gives a heuristic a slope, and keeps millions of them from tying.
    """
    chunk = max(32, _ENTRIES_IN_CACHE // space.allowed.size)
    parts = np.array_split(tables, math.ceil(len(tables) / chunk))
    if samples is None:
        return np.concatenate([_score(space, _long_run(space, part), NEGLIGIBLE) for part in parts])
    hopeful = np.concatenate([_hopeful(space, samples, part, ceiling) for part in parts])
    result = np.full(len(tables), np.inf)
    objective = Objective(space, samples)
    for part in np.array_split(np.flatnonzero(hopeful), hopeful.sum() // chunk + 1):
        if len(part):
            masses = objective.masses(np.eye(space.states)[tables[part]])[:, :, 0]
            result[part] = _score(space, masses.T, TINY)
    return result


def _chains(space: Space, tables: Tables) -> Floats:
    """The transition matrices as [i, j, hypothesis, machine], which vectorises best."""
    hits = tables.T[:, None] == np.arange(space.states, dtype=np.uint8)[:, None, None]
    chains: Floats = space.chances @ hits.astype(np.float64)
    return chains


def _long_run(space: Space, tables: Tables) -> Floats:
    """The joint long-run chances [state, hypothesis, machine], by elimination without subtraction.

    A rare restart makes each chain irreducible, with the time average from the start as its law.
    """
    chains = _chains(space, tables)
    chains += (RESTART * space.starts[0] + RESTART**2)[:, None, None]
    for last in range(space.states - 1, 0, -1):
        chains[:last, last] /= chains[last, :last].sum(axis=0)
        chains[:last, :last] += chains[:last, last, None] * chains[last, :last]
    law = np.ones(chains.shape[1:])
    for state in range(1, space.states):
        law[state] = (law[:state] * chains[:state, state]).sum(axis=0)
    masses: Floats = law * (space.priors[:, None] / law.sum(axis=0))
    return masses


def _hopeful(space: Space, samples: int, tables: Tables, ceiling: float) -> NDArray[np.bool_]:
    """Which machines may err no more than the ceiling.

    For n ≤ N, a state's chance at N is at least the least entry in its column of the nth power.
    """
    hopeful = np.ones(len(tables), dtype=bool)
    checks = [count for count in _SQUARINGS_AT_CHECKS if 2**count <= samples]
    if not checks or ceiling >= space.priors.min():
        return hopeful
    power = _chains(space, tables)
    for count in range(1, checks[-1] + 1):
        power = np.einsum("ijhb,jkhb->ikhb", power, power)
        if count in checks:
            floors = reduce(np.minimum, power) * space.priors[:, None]
            kept = np.minimum(floors[:, 0], floors[:, 1]).sum(axis=0) <= ceiling
            hopeful[hopeful], power = kept, np.ascontiguousarray(power[..., kept])
    return hopeful


def _score(space: Space, masses: Floats, negligible: float) -> Floats:
    rare = int(space.priors.argmin())
    less, more = masses[:, rare], masses[:, 1 - rare]
    odds = (less / (more + negligible)).max(axis=0)
    errors = np.minimum(less, more).sum(axis=0)
    result: Floats = np.where(odds < 1, space.priors[rare] * (2 - odds), errors)
    return result
