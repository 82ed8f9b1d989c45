"""The machine with the least error after N observations that a search can find."""

from collections.abc import Iterable, MutableMapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import cast

import numpy as np

from symfm.algebra.watch import Watch
from symfm.automata.constants import Number
from symfm.automata.loading import load
from symfm.automata.machine import Machine
from symfm.automata.problem import Problem
from symfm.design.found import Design
from symfm.design.objective import Floats, Objective
from symfm.design.rounding import as_floats, plainest, short_fractions, state_order
from symfm.design.search import search
from symfm.design.sweep import Progress, sweep
from symfm.design.task import MachineFile, Task
from symfm.design.unlimited import unlimited_error
from symfm.errors import InputError

MAX_SWEEP = 10_000


def design_for_samples(
    problem: Problem,
    states: Number,
    samples: Number,
    *,
    symmetric: bool = False,
    middle: bool = False,
    seed: int = 0,
    effort: int = 1,
    watch: Watch | None = None,
) -> Design:
    """The best machine found, over its moves, its start and its decision rule.

    `symmetric` and `middle` keep to Flower and Hellman's classes. `effort` multiplies the starts.
    """
    task = Task.of(problem, states, samples, symmetric, middle, seed, effort)
    return design_from(task, best_machine(task, watch))


def design_sweep(
    problem: Problem,
    states: Iterable[Number],
    samples: Iterable[Number],
    *,
    symmetric: bool = False,
    middle: bool = False,
    seed: int = 0,
    effort: int = 1,
    executor: Executor | None = None,
    finished: MutableMapping[str, MachineFile] | None = None,
    progress: Progress | None = None,
) -> list[Design]:
    """A design for each number of states and each number of samples, on all cores or `executor`.

    Machines go into `finished` as they arrive; pass it again to resume after an interruption.
    """
    sizes, counts = list(states), list(samples)
    if len(sizes) * len(counts) > MAX_SWEEP:
        raise InputError(f"the sweep is past the limit of {MAX_SWEEP:,} designs")
    tasks = [Task.of(problem, m, n, symmetric, middle, seed, effort) for m in sizes for n in counts]
    return designs_for(tasks, executor, finished, progress)


def designs_for(
    tasks: Sequence[Task],
    executor: Executor | None,
    finished: MutableMapping[str, MachineFile] | None,
    progress: Progress | None,
) -> list[Design]:
    jobs = {task.key: partial(best_machine, task) for task in tasks}
    files = sweep(jobs, executor=executor, finished=finished, progress=progress)
    return [design_from(task, files[task.key]) for task in tasks]


def design_from(task: Task, file: MachineFile) -> Design:
    """The design of a machine's moves, start and rule; the problem is always the task's own."""
    chosen = {key: file.get(key) for key in ("on", "start", "decide")}
    return Design(task, cast(Machine, load(task.idle_machine() | chosen)))


def best_machine(task: Task, watch: Watch | None = None) -> MachineFile:
    samples = task.samples or 0
    floor = unlimited_error(task.problem, samples).lower
    if task.states == 1 or floor >= min(task.priors):
        return task.idle_machine()
    objective = Objective(task.space, samples)
    machine = search(objective, float(floor), task.seed, task.effort, watch or Watch())
    return rounded_machine(task, machine)


def rounded_machine(task: Task, machine: Floats) -> MachineFile:
    """The file of a machine in floats, with short fractions, its best start and the Bayes rule."""
    objective = Objective(task.space, task.samples or 0)
    machine = plainest(objective, machine)
    _, masses = objective.outcome(machine)
    if task.space.is_even and (masses[0] > masses[1]).sum() > (masses[1] > masses[0]).sum():
        # Of two mirror images, always give the one with fewer states for H0.
        machine = machine[::-1, ::-1, ::-1]
    order = state_order(task.space, machine, *objective.outcome(machine))
    moves = short_fractions(objective, plainest(objective, machine[:, order][..., order]))
    start, (first, second) = objective.outcome(as_floats(moves))
    if np.all(first >= second) or np.all(second >= first):
        return task.idle_machine()
    return task.machine(moves, start, (first >= second * (1 - 1e-12)).tolist())
