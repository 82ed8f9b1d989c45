"""A heuristic for machines without randomisation: grow the best small ones a state at a time."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from symfm.algebra.watch import Watch
from symfm.design.objective import Floats, Space
from symfm.design.tables import NEAR_TIE, Tables, mirrored, scores

_KEPT = 120
_BROOD = 3000
_MOST_GENERATIONS = 40


def breed(space: Space, samples: int | None, seed: int, effort: int, watch: Watch) -> Tables:
    """Good machines, the best first."""
    random = np.random.default_rng(seed)
    kept = np.zeros((0, space.symbols, 1), dtype=np.uint8)
    for m in [space.states] if space.middle else range(2, space.states + 1):
        watch.tick("adding states", m, space.states)
        smaller = replace(space, states=m)
        brood = _counters(smaller, effort * _BROOD, random)
        if len(kept):
            grown = np.pad(kept, ((0, 0), (0, 0), (0, 1)))[random.integers(len(kept), size=_BROOD)]
            _copy_state(grown, np.full(len(grown), m - 1), random)
            brood = np.concatenate([grown, _mutants(smaller, grown, _BROOD, random), brood])
        values, kept = _fittest(scores(smaller, samples, brood), brood, effort * _KEPT)
        idle = 0
        for _ in range(_MOST_GENERATIONS):
            best, brood = values[0], _mutants(smaller, kept, effort * _BROOD, random)
            values = np.concatenate([values, scores(smaller, samples, brood)])
            values, kept = _fittest(values, np.concatenate([kept, brood]), effort * _KEPT)
            idle = 0 if values[0] < best * (1 - NEAR_TIE) else idle + 1
            if idle == (6 if m == space.states else 2):
                break
    return kept


def _fittest(values: Floats, tables: Tables, count: int) -> tuple[Floats, Tables]:
    """One machine for each of the lowest errors, so that renamings do not crowd out the rest."""
    _, firsts = np.unique(np.log(values + 1e-300).round(10), return_index=True)
    return values[firsts[:count]], tables[firsts[:count]]


def _counters(space: Space, count: int, random: Generator) -> Tables:
    """Counters in which contrary evidence sends the states beyond a point back to that point."""
    m, symbols = space.states, space.symbols
    state, rank = np.arange(m), np.arange(symbols)[:, None]
    pivot, start = random.integers(m, size=(2, count, 1, 1))
    rise, fall = random.choice([0, 1, 1, 1, 2, 3], (2, count, 1, 1))
    *resets, hold_top, hold_bottom = random.integers(1, 4, (4, count, 1, 1))
    low, high = np.sort(random.integers(max(symbols - 1, 1), size=(2, count, 1, 1)), axis=0)
    up = np.where(resets[0] == 1, np.maximum(state + rise, pivot), state + rise)
    down = np.where(resets[1] == 1, np.minimum(state - fall, pivot), state - fall)
    tables = np.where(rank <= low, up, np.where(rank > high, down, state)).clip(0, m - 1)
    held = (state == m - 1) & (hold_top == 1) | (state == 0) & (hold_bottom == 1)
    tables = np.where(held, state, tables).astype(np.uint8)
    return mirrored(space, tables) if space.middle else _started_at(tables, start.ravel())


def _mutants(space: Space, parents: Tables, count: int, random: Generator) -> Tables:
    m = space.states
    tables = parents[(len(parents) * random.random(count) ** 2).astype(int)]
    copied = tables[: count // 4]
    _copy_state(copied, random.integers(m, size=len(copied)), random)
    for share in (0.9, 0.5, 0.2):
        each = np.flatnonzero(random.random(count) < share)
        state, target = random.integers(m, size=(2, len(each)))
        tables[each, random.integers(space.symbols, size=len(each)), state] = target
    if not space.middle:
        return _started_at(tables, random.integers(m, size=count) * (random.random(count) < 0.15))
    states = np.arange(m, dtype=np.uint8)
    legal = space.allowed[np.arange(space.symbols)[:, None], states, tables]
    return mirrored(space, np.where(legal, tables, states))


def _copy_state(tables: Tables, spare: np.ndarray, random: Generator) -> None:
    """Give each machine's spare state another's moves, and one of that other's arrivals."""
    count, symbols, m = tables.shape
    each, symbol = np.arange(count), random.integers(symbols, size=count)
    source = (spare + random.integers(1, m, size=count)) % m
    tables[each, :, spare] = tables[each, :, tables[each, symbol, source]]
    tables[each, symbol, source] = spare


def _started_at(tables: Tables, start: np.ndarray) -> Tables:
    """The same machines, with the names rotated so that each one's `start` is state 0."""
    m, shift = tables.shape[2], start[:, None, None]
    moved = np.take_along_axis(tables, (np.arange(m) + shift) % m, axis=2)
    renamed: Tables = ((moved - shift) % m).astype(np.uint8)
    return renamed
