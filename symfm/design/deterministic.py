"""The best machine without randomisation, in the long run or after N observations."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.watch import Watch
from symfm.automata.constants import Number
from symfm.automata.problem import Problem
from symfm.design.breeding import breed
from symfm.design.finite import best_machine, design_from
from symfm.design.found import Census, Design, Optimality
from symfm.design.objective import TINY, Floats, Space
from symfm.design.rounding import state_order
from symfm.design.sweep import sweep
from symfm.design.tables import (
    NEAR_TIE,
    NEGLIGIBLE,
    Block,
    Tables,
    blocks,
    expanded,
    pieces,
    scores,
    size,
)
from symfm.design.task import Task
from symfm.markov.chain import Chain
from symfm.markov.finite_time import law_after
from symfm.markov.laws import solve

MAX_EXAMINED = 10_000_000
"""Machines in a complete search, for each unit of effort."""
MAX_NEAR_TIES = 40_000

_SCREENED_IN_ONE_JOB = 300_000


class _Judged(NamedTuple):
    error: Enclosure
    table: Tables
    masses: list[list[Enclosure]]


def design_deterministic(
    problem: Problem,
    states: Number,
    samples: Number | None = None,
    *,
    symmetric: bool = False,
    middle: bool = False,
    seed: int = 0,
    effort: int = 1,
    executor: Executor | None = None,
    watch: Watch | None = None,
) -> Design:
    """The best machine by complete search if there are few enough, and else the best found."""
    task, watch = (
        Task.of(problem, states, samples, symmetric, middle, seed, effort),
        watch or Watch(),
    )
    best = replace(design_from(task, task.idle_machine()), census=Census(0, "best found"))
    if best.optimality == "proved best":
        return best
    bred = _judged(task, breed(task.space, task.samples, task.seed, task.effort, watch)[0])
    best = _better(best, bred)
    if best.optimality == "proved best":
        return best
    census = Census(0, "best found")
    if listed := _listing(task):
        best, optimality = _complete_search(best, listed, executor, watch)
        census = Census(sum(map(size, listed)), optimality)
    if task.samples is not None:
        census = replace(census, randomised=design_from(task, best_machine(task, watch)))
    return replace(best, census=census)


def _listing(task: Task) -> list[Block]:
    """The whole class, or nothing if it is too large to go through."""
    listed, total = [], 0
    for block in blocks(task.space):
        listed.append(block)
        if (total := total + size(block)) > MAX_EXAMINED * task.effort:
            return []
    return listed


def _complete_search(
    best: Design, listed: list[Block], executor: Executor | None, watch: Watch
) -> tuple[Design, Optimality]:
    task = best.task
    batches: list[list[Block]] = [[]]
    for piece in (piece for block in listed for piece in pieces(block)):
        if sum(map(size, batches[-1])) >= _SCREENED_IN_ONE_JOB:
            batches.append([])
        batches[-1].append(piece)
    screen = partial(_contenders, task.space, task.samples, float(best.error.upper))
    results = sweep(
        {at: partial(screen, batch) for at, batch in enumerate(batches)},
        executor=executor,
        progress=lambda done, total: watch.tick("screening machines, batch", done, total),
    )
    values, tables = map(np.concatenate, zip(*results.values(), strict=True))
    _, tables = _near_least(values, tables, math.inf)
    errors = []
    for done, table in enumerate(tables[:MAX_NEAR_TIES]):
        watch.tick("settling near ties", done, len(tables))
        judged = _judged(task, table)
        errors.append(judged.error)
        if (better := _better(best, judged)) is not best and (best := better).meets_limit:
            break
    return best, "best found" if len(tables) > MAX_NEAR_TIES else _optimality(best, errors)


def _optimality(best: Design, contenders: list[Enclosure]) -> Optimality:
    """How far the best is known to lead all that passed the screen, of which it is one."""
    task, error = best.task, best.error
    rarest = min(chance for law in (task.alphabet.h0, task.alphabet.h1) for chance in law if chance)
    if rarest ** (2 * task.states) * min(task.priors) < NEGLIGIBLE:
        return "best found"
    close = [other.lower for other in contenders if other.lower < error.upper]
    if any(error.upper > lower * (1 + Fraction(1, 10**18)) for lower in close):
        return "best found"
    # A gain over the prior can be too small for floats to show the screen.
    may_underflow = (task.samples or 0) * math.log2(rarest) < math.log2(TINY) / 2
    if may_underflow and error.upper >= min(task.priors):
        return "best to 18 digits"
    return "proved best" if len(close) <= (0 if error.exact else 1) else "best to 18 digits"


def _contenders(
    space: Space, samples: int | None, known: float, batch: list[Block]
) -> tuple[Floats, Tables]:
    tables = np.concatenate([expanded(space, piece) for piece in batch])
    return _near_least(scores(space, samples, tables, _widened(known)), tables, known)


def _near_least(values: Floats, tables: Tables, known: float) -> tuple[Floats, Tables]:
    """The machines that floats cannot rank below the best; one past the limit shows an overflow."""
    near = np.flatnonzero(values <= _widened(values.min(initial=known)))
    near = near[np.argsort(values[near], kind="stable")[: MAX_NEAR_TIES + 1]]
    return values[near], tables[near]


def _widened(error: float) -> float:
    return error * (1 + NEAR_TIE) + NEGLIGIBLE


def _judged(task: Task, table: Tables) -> _Judged:
    """The machine's error with the Bayes rule, exactly or enclosed."""
    masses = []
    for prior, law in zip(task.priors, (task.alphabet.h0, task.alphabet.h1), strict=True):
        rows: list[dict[int, Fraction]] = [{} for _ in range(task.states)]
        for symbol, targets in zip(task.ranked, table.tolist(), strict=True):
            for row, target in zip(rows, targets, strict=True):
                row[target] = row.get(target, 0) + law[symbol]
        chain = Chain(rows, start=task.start())
        if task.samples is None:
            long_run = cast(dict[int, Fraction], solve(chain).long_run)
            chances = [Enclosure.point(long_run[state]) for state in range(task.states)]
        else:
            chances = law_after(chain, task.samples)
        masses.append([chance * prior for chance in chances])
    smaller = (
        Enclosure(min(first.lower, second.lower), min(first.upper, second.upper))
        for first, second in zip(*masses, strict=True)
    )
    return _Judged(sum(smaller, Enclosure.point(0)), table, masses)


def _better(best: Design, rival: _Judged) -> Design:
    if rival.error.upper >= best.error.lower:
        return best
    task, masses = best.task, rival.masses
    machine = np.eye(task.states)[rival.table]
    order = state_order(task.space, machine, 0, np.array([[*map(float, each)] for each in masses]))
    name = np.argsort(order).tolist()
    moves = [[{name[row[state]]: Fraction(1)} for state in order] for row in rival.table]
    for_h0 = [masses[0][state].upper >= masses[1][state].upper for state in order]
    file = task.machine(moves, name[0], for_h0)
    return replace(design_from(task, file), census=best.census)
