"""The search for the machine with the least error at N: many starts, then the best improved."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from symfm.algebra.watch import Watch
from symfm.design.descent import descend, polish, pruned
from symfm.design.objective import TINY, Floats, Objective
from symfm.design.starts import absorbers, counters, mutants, scattered

_ROUGH, _FINE = 1e-5, 1e-9
_MOST_GENERATIONS = 24

Found = list[tuple[float, Floats]]
"""Machines with the logarithms of their errors, the best first."""


def search(objective: Objective, floor: float, seed: int, effort: int, watch: Watch) -> Floats:
    """The best machine found, stopping early at an error of `floor`, which none can beat.

    The work is counted, never timed, so the seed fixes the result.
    """
    space, random = objective.space, np.random.default_rng(seed)
    crowd, patience = (effort * each for each in _budget(objective))

    moves, rule = counters(objective, crowd, random)
    moves = descend(objective, moves, 12, rule)[1]
    values, moves = descend(objective, np.concatenate([moves, scattered(space, crowd, random)]), 28)
    found = _joined(objective, [], values[:crowd], moves[:crowd], 2 * effort)
    # An absorbing end looks worse than it is until it is polished, so each end gets its turn.
    for end in (1, space.states - 1):
        group = np.flatnonzero(rule[1].sum(axis=1) == end)
        if len(group) and values[group].min() > values[:crowd].min():
            found = _joined(objective, found, values[group], moves[group], effort, lag=1)
    found = _joined(objective, found, values[crowd:], moves[crowd:], 2 * effort)
    if found[0][0] > np.log(0.8 * space.priors.min()) and space.priors[0] != space.priors[1]:
        found = _joined(objective, found, *_from_equal_priors(objective, 2 * crowd, random), 3)
        # Not yet being absorbed is evidence without bound, so it can outweigh any prior.
        moves = absorbers(objective)
        found = _joined(objective, found, objective(moves), moves, 2)

    idle = 0
    for generation in range(effort * _MOST_GENERATIONS):
        best = found[0][0]
        if idle == patience or best < np.log(max(floor, TINY)) + 1e-12:
            break
        watch.tick("improving the best, round", generation + 1, effort * _MOST_GENERATIONS)
        parents = np.array([machine for _, machine in [found[0], *found[: 3 * effort]]])
        values, moves = descend(objective, mutants(objective, parents, crowd, random), 25)
        found = _joined(objective, found, values, moves, 2 * effort)
        idle = 0 if found[0][0] < best - 10 * _ROUGH else idle + 1

    close = [machine for value, machine in found[:3] if value < found[0][0] + 100 * _ROUGH]
    best_value, winner = polish(objective, close[0], _FINE)
    for machine in close[1:]:
        value, machine = polish(objective, machine, _FINE, rival=best_value)
        if value < best_value:
            best_value, winner = value, machine
    return winner


def _budget(objective: Objective) -> tuple[int, int]:
    """The machines in a crowd, and the rounds without progress after which to stop."""
    space = objective.space
    size = space.symbols * space.states**2 // (4 if space.symmetric else 1)
    # Few samples make a rugged landscape, but a cheap one.
    if objective.samples <= 4 * space.states**2:
        patience = (6 if space.middle and not space.symmetric else 3) * (1 if space.is_even else 2)
        return int(np.clip(size, 16, 128)), patience
    return int(np.clip(size // 4, 8 if space.symmetric else 14, 32)), 1


def _from_equal_priors(
    objective: Objective, crowd: int, random: Generator
) -> tuple[Floats, Floats]:
    """Let the prior grow by stages: a strong one leaves most starts on a plateau, with no slope."""
    space = objective.space
    stages = [
        replace(objective, space=replace(space, priors=space.priors**power))
        for power in (0, 0.4, 0.7, 0.85, 0.95, 1)
    ]
    moves, rule = counters(stages[0], crowd, random)
    for stage in stages:
        values, moves = descend(stage, moves, 15, rule if stage is stages[0] else None)
    return values, moves


def _joined(
    objective: Objective, found: Found, values: Floats, moves: Floats, count: int, lag: float = 0.2
) -> Found:
    """Add the leaders of a crowd, polished, except those too far behind the best so far."""
    ceiling = found[0][0] + lag if found else np.inf
    for value, machine in _distinct(list(zip(values, moves, strict=True)), 1e-4)[:count]:
        if value < ceiling:
            rival = found[0][0] if found else np.inf
            polished = polish(objective, pruned(objective, machine), _ROUGH, rival=rival)
            found = _distinct([*found, polished], _ROUGH)
    return found


def _distinct(found: Found, gap: float) -> Found:
    """The best first, with one machine for each level of error."""
    kept: Found = []
    for value, machine in sorted(found, key=lambda pair: pair[0]):
        if not kept or value > kept[-1][0] + gap:
            kept.append((value, machine))
    return kept
