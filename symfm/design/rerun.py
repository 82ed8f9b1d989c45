"""Flower and Hellman's computer search, run again: their Figs. 1 to 3 and their conjectures."""

from collections.abc import MutableMapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.reals import decimal_text
from symfm.automata.constants import Number, whole_number
from symfm.automata.problem import Problem
from symfm.design.conjectures import Grid, Verdict, chance, design_json, has_jumps, verdicts
from symfm.design.descent import polish
from symfm.design.finite import design_from, designs_for, rounded_machine
from symfm.design.found import Design
from symfm.design.objective import Objective
from symfm.design.refutations import COIN
from symfm.design.rounding import ExactMoves, as_floats
from symfm.design.sweep import Progress
from symfm.design.task import MachineFile, Task
from symfm.design.unlimited import unlimited_error
from symfm.markov.finite_time import MAX_STEPS
from symfm.terms.tree import number

PAPER_STATES = 7
PAPER_SAMPLES = 2**22
MAX_STATES = 8
LEAST_SAMPLES = 16

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Source = Literal["paper", "best found"]


@dataclass(frozen=True)
class Curve:
    name: str
    source: Source
    points: dict[int, Enclosure]

    @property
    def label(self) -> str:
        return self.name.translate(_SUBSCRIPTS) if self.name.startswith("p") else self.name


@dataclass(frozen=True)
class Figure:
    """`legend` says what the curves from each source are."""

    number: int
    title: str
    legend: dict[Source, str]
    curves: list[Curve]

    def tables(self) -> dict[str, list[list[str]]]:
        """For each source, a header and rounded values at every other number of samples."""
        counts = list(self.curves[0].points)[::-2][::-1]
        tables = {}
        for source, meaning in self.legend.items():
            curves = [curve for curve in self.curves if curve.source == source]
            rows = [[f"{n:,}", *(_rounded(curve.points[n]) for curve in curves)] for n in counts]
            tables[meaning] = [["N", *(curve.label for curve in curves)], *rows]
        return tables

    def to_json(self) -> dict[str, Any]:
        curves = [
            {
                "name": curve.name,
                "source": curve.source,
                "points": [{"samples": n, **x.as_json()} for n, x in curve.points.items()],
            }
            for curve in self.curves
        ]
        return {"number": self.number, "title": self.title, "legend": self.legend, "curves": curves}


@dataclass(frozen=True, repr=False)
class Rerun:
    """The best machines found in three classes, by (states, samples), and what they show."""

    symmetric: Grid
    middle: Grid
    free: Grid
    figures: list[Figure]
    verdicts: list[Verdict]

    @property
    def problem(self) -> Problem:
        return COIN

    def to_json(self) -> dict[str, Any]:
        grids = {"symmetric": self.symmetric, "middle": self.middle, "any_start": self.free}
        return {
            "problem": COIN.to_json(),
            "figures": [figure.to_json() for figure in self.figures],
            "conjectures": [verdict.to_json() for verdict in self.verdicts],
            "designs": {name: [*map(design_json, grid.values())] for name, grid in grids.items()},
        }

    def __repr__(self) -> str:
        states, samples = max(self.free)
        return f"<Rerun to {states} states and {samples:,} samples>"


def rerun_paper(
    states: Number = PAPER_STATES,
    samples: Number = PAPER_SAMPLES,
    *,
    executor: Executor | None = None,
    finished: MutableMapping[str, MachineFile] | None = None,
    progress: Progress | None = None,
) -> Rerun:
    """Search from 2 up to `states` states, at each power of two up to `samples`.

    The last three arguments are those of `design_sweep`.
    """
    most = whole_number(states, "the most states", 3, MAX_STATES)
    doublings = whole_number(samples, "the most samples", LEAST_SAMPLES, MAX_STEPS).bit_length()
    counts = [2**power for power in range(doublings)]
    free_tasks = [Task(COIN, m, n) for m in range(2, most + 1) for n in counts]
    tasks = [
        replace(task, symmetric=symmetric, middle=middle)
        for task in free_tasks
        for symmetric, middle in ((True, True), (False, True), (False, False))
    ]
    designs = designs_for(tasks, executor, finished, progress)
    symmetric, middle, free = (_grid(designs[kind::3]) for kind in range(3))
    again = [replace(each.task, adjacent=True) for each in middle.values() if has_jumps(each)]
    adjacent = _grid(designs_for(again, executor, finished, None))
    figures = [
        _first_figure(symmetric, middle, counts[2:]),
        _second_figure(symmetric, middle, most, counts[3:]),
        _third_figure(symmetric, free, most, counts),
    ]
    return Rerun(symmetric, middle, free, figures, verdicts(symmetric, middle, free, adjacent))


def _rounded(value: Enclosure) -> str:
    if value.lower:
        return decimal_text(number(value.upper), 4)
    return "0" if value.exact else f"< {value.bounds(1)[1]}"


def _grid(designs: list[Design]) -> Grid:
    return {(design.task.states, design.task.samples or 0): design for design in designs}


def _chances(source: Source, designs: dict[int, Design], symbol: str, i: int, j: int) -> Curve:
    points = {n: Enclosure.point(chance(design, symbol, i, j)) for n, design in designs.items()}
    return Curve(f"p{i}{j}({symbol})", source, points)


def _untied(symmetric: Design) -> Design:
    """The paper's kind of optimum: the nearest one when each random chance is tuned alone."""
    task = replace(symmetric.task, symmetric=False)
    machine = as_floats(cast(ExactMoves, [symmetric.machine.on[symbol] for symbol in "HT"]))
    _, tuned = polish(Objective(task.space, task.samples or 0), machine, 1e-12, exchange=False)
    return design_from(task, rounded_machine(task, tuned))


def _first_figure(symmetric: Grid, middle: Grid, counts: list[int]) -> Figure:
    paper, best = {n: _untied(symmetric[3, n]) for n in counts}, {n: middle[3, n] for n in counts}
    curves = [_chances("paper", paper, "H", 1, 2), _chances("paper", paper, "T", 3, 2)]
    moves = ("H", 1, 2), ("T", 3, 2), ("H", 2, 3)
    curves += [_chances("best found", best, *move) for move in moves]
    legend: dict[Source, str] = {
        "paper": "The paper's local optimum",
        "best found": "The best found, where state 3 may absorb",
    }
    return Figure(1, "random chances with 3 states, from the middle", legend, curves)


def _second_figure(symmetric: Grid, middle: Grid, states: int, counts: list[int]) -> Figure:
    paper, best = ({n: grid[states, n] for n in counts} for grid in (symmetric, middle))
    lower = range(1, (states + 1) // 2)
    curves = [_chances("paper", paper, "H", i, i + 1) for i in lower]
    curves += [_chances("best found", best, "H", i, i + 1) for i in (*lower, states - 1)]
    legend: dict[Source, str] = {
        "paper": "The best symmetric machine found",
        "best found": "The best found without symmetry",
    }
    return Figure(2, f"random chances with {states} states, from the middle", legend, curves)


def _third_figure(symmetric: Grid, free: Grid, most: int, counts: list[int]) -> Figure:
    grids: dict[Source, Grid] = {"paper": symmetric, "best found": free}
    curves = [
        Curve(f"m = {m}", source, {n: grid[m, n].error for n in counts})
        for source, grid in grids.items()
        for m in range(2, most + 1)
    ]
    unlimited = {n: unlimited_error(COIN, n) for n in counts}
    legend: dict[Source, str] = {
        "paper": "The best symmetric machines found, and unlimited memory",
        "best found": "The best machines found, from any start",
    }
    curves.append(Curve("unlimited", "paper", unlimited))
    return Figure(3, "the error after N samples", legend, curves)
