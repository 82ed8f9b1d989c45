"""The search for the machine with the least error at N: many starts, then the best improved."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from symfm.algebra.watch import Watch
from symfm.design.descent import descend, polish, pruned
from symfm.design.objective import Floats, Objective
from symfm.design.starts import counters, mutants, scattered

_ROUGH, _FINE = 1e-5, 1e-9
_MOST_GENERATIONS = 12

Found = tuple[float, Floats]


def search(objective: Objective, seed: int, effort: int, watch: Watch) -> Floats:
    """The best machine found. The work is counted, never timed, so a seed fixes the result."""
    space = objective.space
    random = np.random.default_rng(seed)
    # Few samples make a rugged landscape, but a cheap one.
    rugged = objective.samples <= 4 * space.states**2
    crowd = effort * int(np.clip(space.symbols * space.states**2 // (1 if rugged else 3), 24, 96))
    if space.states > 10 and not rugged:
        crowd = effort * 24

    moves, rule = counters(objective, crowd, random)
    moves = descend(objective, moves, 15, rule)[1]
    found = _finish(objective, *descend(objective, moves, 25), 3 * effort)
    values, moves = descend(objective, scattered(space, crowd, random), 45)
    found += _finish(objective, values, moves, 2 * effort, min(value for value, _ in found))
    if min(value for value, _ in found) > np.log(0.8 * space.priors.min()):
        found += _from_equal_priors(objective, crowd, random)

    patience = effort * ((6 if space.middle else 3) if rugged else 1)
    idle = 0
    for generation in range(effort * _MOST_GENERATIONS):
        watch.tick("improving the best, round", generation + 1, effort * _MOST_GENERATIONS)
        found = _distinct(found)[: 3 * effort]
        parents = np.array([machine for _, machine in [found[0], *found]])
        values, moves = descend(objective, mutants(objective, parents, crowd, random), 30)
        best = found[0][0]
        found += _finish(objective, values, moves, 2 * effort, best)
        idle = 0 if min(value for value, _ in found) < best - 10 * _ROUGH else idle + 1
        if idle >= patience:
            break
    found = _distinct(found)
    close = [machine for value, machine in found[:3] if value < found[0][0] + 100 * _ROUGH]
    return _distinct([polish(objective, machine, _FINE) for machine in close])[0][1]


def _from_equal_priors(objective: Objective, crowd: int, random: Generator) -> list[Found]:
    """Let the prior grow by stages: a strong one leaves most starts on a plateau, with no slope."""
    space = objective.space
    stages = [
        replace(objective, space=replace(space, priors=space.priors**power))
        for power in (0, 0.4, 0.7, 0.85, 0.95, 1)
    ]
    moves, rule = counters(stages[0], crowd, random)
    for stage in stages:
        values, moves = descend(stage, moves, 15, rule if stage is stages[0] else None)
    return _finish(objective, values, moves, 3)


def _finish(
    objective: Objective, values: Floats, moves: Floats, count: int, best: float = np.inf
) -> list[Found]:
    """Polish the leaders of a crowd, except those too far behind the best so far."""
    leaders = _distinct(list(zip(values, moves, strict=True)), 1e-4)[:count]
    close = [pruned(objective, machine) for value, machine in leaders if value < best + 0.2]
    return [polish(objective, machine, _ROUGH) for machine in close]


def _distinct(found: list[Found], gap: float = _ROUGH) -> list[Found]:
    """The best first, with one machine for each level of error."""
    kept: list[Found] = []
    for value, machine in sorted(found, key=lambda pair: pair[0]):
        if not kept or value > kept[-1][0] + gap:
            kept.append((value, machine))
    return kept
