"""Machines from which to start a search: counters, random ones, and good ones altered."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symfm.design.objective import Flags, Floats, Objective, Space, normalised, row_sums

Rule = tuple[NDArray[np.intp], Flags]


def counters(objective: Objective, count: int, random: Generator) -> tuple[Floats, Rule]:
    """Counters that are slow to move towards the line between their two decisions.

    A line next to an end makes that end absorbing. Each comes with a start and a decision rule.
    """
    space, m = objective.space, objective.space.states
    draws = 6
    lines = np.resize([1, m - 1, *range(1, m)], count)
    if count <= m:
        lines[2:] = np.linspace(1, m - 1, count - 2).round()
    if space.symmetric:
        lines[:] = m // 2
    line = np.repeat(lines, draws)[:, None]
    size, state = len(line), np.arange(m)
    low = state < line
    # Crossing from either side should take about N steps.
    slowness = np.log(objective.samples) * random.uniform(0.3, 1.1, (size, 2))
    ends_only = random.random((size, 1)) < 0.3
    up = np.exp(-slowness[:, :1] * np.where(ends_only, state == 0, low / line))
    down = np.exp(-slowness[:, 1:] * np.where(ends_only, state == m - 1, ~low / (m - line)))
    absorbing = np.repeat(np.arange(count) % (m + 1) < 2, draws)
    up[absorbing & (line[:, 0] == 1), 0] = 0
    down[absorbing & (line[:, 0] == m - 1), -1] = 0

    rank, last = np.arange(space.symbols), space.symbols - 1
    cut = np.sort(random.integers(0, max(last, 1), (size, 2)), axis=1)
    cut[random.random(size) < 0.4] = 0, last - 1
    rising, falling = rank <= cut[:, :1], rank > cut[:, 1:]
    # Slow the commoner direction, so that the two hypotheses drift opposite ways.
    rates = [np.prod(used @ space.chances.T + 1e-30, axis=1) for used in (rising, falling)]
    tilt = ((rates[0] / rates[1]) ** random.uniform(0, 0.5, size))[:, None]
    up, down = up / np.maximum(tilt, 1), down * np.minimum(tilt, 1)

    moves = _counting(
        space, 0.9 * rising[..., None] * up[:, None], 0.9 * falling[..., None] * down[:, None]
    )
    masses = objective.masses(moves)
    errors = np.where(low[:, None, :], masses[:, 0], masses[:, 1]).sum(axis=2)
    start = np.repeat(random.integers(0, len(space.starts), count), draws)
    chosen = errors[np.arange(size), start].reshape(count, draws).argmin(axis=1)
    chosen += draws * np.arange(count)
    return moves[chosen], (start[chosen], ~low[chosen])


def absorbers(objective: Objective) -> Floats:
    """Counters on the two extreme symbols, with one absorbing end, over a fine range of speeds."""
    space, m = objective.space, objective.space.states
    towards = np.exp(-np.linspace(0, 4 + np.log(objective.samples) / (m - 1), 96))
    up, down = np.zeros((2, len(towards), space.symbols, m))
    up[:, 0], down[:, -1, :-1] = towards[:, None], 1
    moves = _counting(space, up, down)
    return np.concatenate([moves, moves[:, ::-1, ::-1, ::-1]])


def _counting(space: Space, up: Floats, down: Floats) -> Floats:
    """The machines with these chances [machine, symbol, state] of a step up and of a step down."""
    state = np.arange(space.states)
    moves = np.zeros((*up.shape, space.states))
    moves[..., state[:-1], state[1:]] = up[..., :-1]
    moves[..., state[1:], state[:-1]] = down[..., 1:]
    moves[..., state, state] = 1 - row_sums(moves)[..., 0]
    return space.tied(moves)


def scattered(space: Space, count: int, random: Generator) -> Floats:
    """Random machines; half of them lean upwards on evidence for H0 and downwards otherwise."""
    m = space.states
    logs = random.normal(0, 1.5, (count, space.symbols, m, m))
    offset = np.arange(m) - np.arange(m)[:, None]
    lean = np.linspace(1, -1, space.symbols)[:, None, None]
    logs[::2] -= 1.5 * np.abs(offset - lean)
    return normalised(space.tied(np.exp(logs)) * space.allowed)


def mutants(objective: Objective, parents: Floats, count: int, random: Generator) -> Floats:
    """Good machines with a move redirected, or with one state made a copy of another."""
    space, m = objective.space, objective.space.states
    moves = parents[np.arange(count) % len(parents)].copy()
    for machine in moves:
        kind, symbol = random.random(), random.integers(space.symbols)
        state, other = random.permutation(m)[:2]
        if kind < 0.35:
            machine[symbol, state] *= 0.1
            machine[symbol, state, random.integers(m)] += 0.9
        elif kind < 0.85:
            # Hand the state's arrivals to its successors, then let it share another's work.
            onward = space.chances.sum(axis=0) @ machine[:, state] + 1e-30
            onward[state] = 0
            machine += machine[:, :, state, None] * onward / onward.sum()
            machine[:, :, state] = machine[:, :, other] * random.random((space.symbols, m))
            machine[:, :, other] -= machine[:, :, state]
            machine[:, state] = machine[:, other]
            if space.middle:
                order = np.delete(np.arange(m), state)
                order = np.insert(order, other - (other > state), state)
                machine[:] = machine[:, order][:, :, order]
        else:
            machine *= np.exp(random.normal(0, 1, machine.shape))
    blur = random.choice([0.3, 0.03], (count, 1, 1, 1)) / objective.samples
    return normalised(space.tied(moves + blur * random.random(moves.shape)) * space.allowed)
