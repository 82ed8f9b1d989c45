"""Exact counterexamples to Flower and Hellman's conjectures, for their coin.

A better machine alone refutes nothing. Each function here also bounds every machine that obeys the
conjecture, in exact or ball arithmetic, and returns None if it cannot.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from symfm.algebra.enclosure import Enclosure
from symfm.automata.problem import Problem
from symfm.design.finite import best_machine, design_from
from symfm.design.found import Design, about
from symfm.design.task import Task
from symfm.markov.chain import Chain
from symfm.markov.finite_time import law_after

HEADS = Fraction(3, 4)
COIN = Problem.of(HEADS, 1 - HEADS)

_MOST_BOXES = 20_000

Table = Sequence[int]


@dataclass(frozen=True)
class Refutation:
    """`scope` says in which reading the conjecture is false."""

    scope: str
    argument: str
    witnesses: tuple[Design, ...] = ()


def refute_direction(states: int = 3) -> Refutation | None:
    """Conjecture 0, for an odd number of states: heads never move down, and tails never up."""
    middle, numbers = states // 2, range(states)
    rising = product(*(numbers[state:] for state in numbers))
    falling = product(*(numbers[: state + 1] for state in numbers))
    witness = _head_counter(states, start=middle)
    if not _beats_all(witness, product(rising, falling, [middle])):
        return None
    return Refutation(
        "with the paper's start in the middle",
        f"{_counting(witness)} No machine that starts in the middle and obeys the conjecture does "
        "so. Numbered from its start, the witness obeys it: the fault lies in the start and the "
        "conjecture together.",
        (witness,),
    )


def refute_symmetry(sizes: Sequence[int] = (3, 4)) -> Refutation | None:
    """Conjecture 2: tails do the mirror image of what heads do."""
    witnesses = []
    for states in sizes:
        witness = _head_counter(states, start=0)
        symmetric = (
            (heads, [states - 1 - target for target in reversed(heads)], start)
            for heads in product(range(states), repeat=states)
            for start in range(states)
        )
        if not _beats_all(witness, symmetric):
            return None
        witnesses.append(witness)
    return Refutation(
        "for an odd and for an even number of states, when the start is free",
        f"{' '.join(map(_counting, witnesses))} No symmetric machine does so, from any start.",
        tuple(witnesses),
    )


def refute_inward_randomisation(samples: int = 4096) -> Refutation | None:
    """Conjecture 3, on three states: only the moves towards the centre are randomised."""
    task = Task(COIN, 3, samples, middle=True, adjacent=True)
    witness = design_from(task, best_machine(task))
    outward = product((0, 1), repeat=2)
    if not all(_all_err_more(witness.error.upper, samples, *moves) for moves in outward):
        return None
    return Refutation(
        "within the paper's class (its start, and Conjectures 0 and 1)",
        f"With 3 states and N = {samples:,}, a machine of that class that randomises away from the "
        f"centre errs {about(witness.error)}. Every machine of the class that obeys the conjecture "
        "errs more, by rigorous bounds on boxes that cover its two free chances.",
        (witness,),
    )


def refute_monotony(states: int = 5, samples: int = 6) -> Refutation | None:
    """Conjecture 4, where only the ends randomise: the best δ never rises with N."""
    earlier, later = (_ends_only_errors(states, count) for count in (samples, samples + 1))
    (least, below), (then, above) = _least_on_grid(earlier), _least_on_grid(later)
    cut = (below + above) / 2
    if not (_exceed(earlier, least, cut, 1) and _exceed(later, then, 0, cut)):
        return None
    return Refutation(
        "for the paper's symmetric machines that randomise only at the ends",
        f"With {states} states, the best δ is below {cut} at N = {samples} and above it at "
        f"N = {samples + 1}, by counting the real roots of the errors' polynomials.",
    )


def _head_counter(states: int, start: int) -> Design:
    """Counts heads up to a majority of the samples, with its states renamed to begin at `start`."""
    name = [(start + count) % states for count in range(states)]
    heads = [{name[min(name.index(state) + 1, states - 1)]: Fraction(1)} for state in range(states)]
    tails = [{state: Fraction(1)} for state in range(states)]
    task = Task(COIN, states, 2 * states - 3)
    for_h0 = [state == name[-1] for state in range(states)]
    return design_from(task, task.machine([heads, tails], start, for_h0))


def _counting(witness: Design) -> str:
    return (
        f"With {witness.task.states} states and N = {witness.task.samples}, a machine that counts "
        f"heads always finds the majority, and errs {about(witness.error)}, "
        "as unlimited memory does."
    )


def _beats_all(witness: Design, rivals: Iterable[tuple[Table, Table, int]]) -> bool:
    """Whether the witness always finds the majority, while no mixture of the rivals' moves does.

    A random machine that never fails is as sure with any one choice among its moves, so the
    deterministic rivals stand for all. With N odd, any failure raises the error.
    """
    samples = witness.task.samples or 0
    for heads, tails, start in rivals:
        reached = {(start, 0)}
        for _ in range(samples):
            reached = {x for at, n in reached for x in ((heads[at], n + 1), (tails[at], n))}
        sides = [{at for at, n in reached if (2 * n > samples) == side} for side in (True, False)]
        if sides[0].isdisjoint(sides[1]):
            return False
    return witness.meets_limit


def _all_err_more(error: Fraction, samples: int, up: int, down: int) -> bool:
    """Whether all chances of leaving states 1 and 3 err more, given the moves out of state 2.

    Heads move up and tails down by one step, so the law at N rises stochastically with the first
    chance and falls with the second. A box's corners therefore bound each state's chance.
    """

    @cache
    def laws(first: Fraction, last: Fraction) -> list[list[Enclosure]]:
        def chain(p: Fraction) -> Chain:
            q = 1 - p
            centre = {0: q * down, 1: 1 - q * down - p * up, 2: p * up}
            rows = [{0: 1 - p * first, 1: p * first}, centre, {1: q * last, 2: 1 - q * last}]
            return Chain(rows, start=1)

        return [law_after(chain(p), samples) for p in (HEADS, 1 - HEADS)]

    whole = Fraction(0), Fraction(1)
    boxes = [(whole, whole)]
    for _ in range(_MOST_BOXES):
        if not boxes:
            return True
        first, last = boxes.pop()
        floors = [
            (high[0].lower, max(1 - low[0].upper - high[2].upper, Fraction(0)), low[2].lower)
            for low, high in zip(laws(first[0], last[1]), laws(first[1], last[0]), strict=True)
        ]
        if sum(map(min, *floors), Fraction(0)) / 2 > error:
            continue
        if _width(first, samples) > _width(last, samples):
            boxes += [(half, last) for half in _halves(*first)]
        else:
            boxes += [(first, half) for half in _halves(*last)]
    return False


def _width(span: tuple[Fraction, Fraction], samples: int) -> Fraction:
    return (span[1] - span[0]) / (span[1] + Fraction(1, samples))


def _halves(lower: Fraction, upper: Fraction) -> list[tuple[Fraction, Fraction]]:
    return [(lower, (lower + upper) / 2), ((lower + upper) / 2, upper)]


def _ends_only_errors(states: int, samples: int) -> list[Any]:
    """The error as a polynomial in δ, for each decision rule."""
    from sympy import QQ, Poly, Symbol

    delta = Poly(Symbol("delta"), domain=QQ)
    start = Task(COIN, states, samples, middle=True).start()
    law = [delta**0 * start.get(state, 0) for state in range(states)]
    ups = [delta * HEADS, *[delta**0 * HEADS] * (states - 2), 0]
    downs = [0, *[delta**0 * (1 - HEADS)] * (states - 2), delta * (1 - HEADS)]
    for _ in range(samples):
        law = [
            law[at] * (1 - ups[at] - downs[at])
            + law[at - 1] * ups[at - 1]
            + law[(at + 1) % states] * downs[(at + 1) % states]
            for at in range(states)
        ]
    # Under H1 the law is the mirror image.
    return [sum(wrong) * QQ(1, 2) for wrong in product(*zip(law, reversed(law), strict=True))]


def _least_on_grid(errors: list[Any]) -> tuple[Any, Fraction]:
    grid = (Fraction(step, 50) for step in range(51))
    return min((min(error.eval(delta) for error in errors), delta) for delta in grid)


def _exceed(errors: list[Any], level: Any, lower: Fraction | int, upper: Fraction | int) -> bool:
    gaps = (error - level for error in errors)
    return all(gap.eval(lower) > 0 and not gap.count_roots(lower, upper) for gap in gaps)


REFUTERS: dict[int, Callable[[], Refutation | None]] = {
    0: refute_direction,
    2: refute_symmetry,
    3: refute_inward_randomisation,
    4: refute_monotony,
}
