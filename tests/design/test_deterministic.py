from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from symfm.automata.analysis import analyze
from symfm.automata.problem import Problem
from symfm.design import deterministic, tables
from symfm.design.deterministic import design_deterministic
from symfm.design.task import Task

COIN = Problem.of("3/4", "1/4")


def every_table(space):
    parts = (piece for block in tables.blocks(space) for piece in tables.pieces(block))
    return np.concatenate([tables.expanded(space, piece) for piece in parts])


def brute_force(problem, states, samples):
    """Every labelled machine and start, by plain powers of the chain or of its lazy version."""
    alphabet = problem.alphabet()
    shape = -1, len(alphabet.symbols), states
    listed = np.array(list(product(range(states), repeat=shape[1] * states))).reshape(shape)
    laws = []
    for prior, law in (problem.prior, alphabet.h0), (1 - problem.prior, alphabet.h1):
        chains = np.einsum("x,bxij->bij", np.array(law, float), np.eye(states)[listed])
        chains = chains if samples else (chains + np.eye(states)) / 2
        laws.append(float(prior) * np.linalg.matrix_power(chains, samples or 2**16))
    return np.minimum(*laws).sum(axis=2).min()


@pytest.fixture
def no_heuristic(monkeypatch):
    def poor(space, *_):
        return np.zeros((1, space.symbols, space.states), dtype=np.uint8)

    monkeypatch.setattr(deterministic, "breed", poor)


@pytest.mark.parametrize(
    ("laws", "states", "count"),
    [(("3/4", "1/4"), 3, 216), (("3/4", "1/4"), 5, 160_675), (("0.5,0.3,0.2",) * 2, 3, 7965)],
)
def test_each_connected_machine_is_listed_once(laws, states, count):
    listed = every_table(Task(Problem.of(*laws), states, None).space)
    assert len(listed) == len({table.tobytes() for table in listed}) == count


@pytest.mark.parametrize("samples", [None, 6, 45])
@pytest.mark.parametrize(
    ("laws", "states"),
    [(("0.9", "0.7"), 4), (("0.3", "0.6", "0.7"), 3), (("0.5,0.3,0.2", "0.1,0.3,0.6", "0.4"), 3)],
)
def test_the_complete_search_agrees_with_brute_force(laws, states, samples, no_heuristic):
    problem = Problem.of(*laws)
    design = design_deterministic(problem, states, samples)
    assert design.optimality == "proved best"
    assert float(design.error) == pytest.approx(brute_force(problem, states, samples), rel=1e-9)
    again = analyze(design.to_json()["machine"], samples=samples)
    assert design.error.lower == (again.error_at_N.lower if samples else again.error)
    assert all(len(row) == 1 for rows in again.machine.on.values() for row in rows)


def test_pruning_drops_only_machines_over_the_ceiling():
    space = Task(Problem.of("0.8", "0.3", "0.4"), 4, 2000).space
    listed = every_table(space)
    full, pruned = tables.scores(space, 2000, listed), tables.scores(space, 2000, listed, 0.2)
    assert np.isinf(pruned).mean() > 0.5
    assert full[np.isinf(pruned)].min() > 0.2


@pytest.mark.parametrize(("states", "error"), [(4, "1/10"), (5, "17/242"), (6, "1/28")])
def test_long_run_optima_for_the_papers_coin(states, error):
    design = design_deterministic(COIN, states)
    assert (str(design.error), design.optimality) == (error, "proved best")
    assert "Randomisation saves" in " ".join(design.notes())


def test_near_ties_are_settled_exactly(no_heuristic):
    # A machine and its mirror image tie at equal priors. This prior parts them by about 1e-30.
    tilt = Fraction(1, 10**30)
    even = design_deterministic(COIN, 4, 16).error.lower
    for prior in Fraction(1, 2) + tilt, Fraction(1, 2) - tilt:
        design = design_deterministic(Problem.of("3/4", "1/4", prior), 4, 16)
        assert design.optimality == "proved best" and design.error.upper < even


def test_ties_that_only_enclosures_compare_are_not_called_proved():
    assert design_deterministic(COIN, 5, 10**9).optimality == "best to 18 digits"


def test_too_many_ties_are_not_called_proved(monkeypatch):
    monkeypatch.setattr(deterministic, "MAX_NEAR_TIES", 2)
    design = design_deterministic(COIN, 5)
    assert design.optimality == "best found" and "not settled" in design.notes()[0]


def test_past_the_limit_the_heuristic_says_so():
    design = design_deterministic(COIN, 8)
    assert design.optimality == "best found" and design.to_json()["search"] == "heuristic"
    assert "heuristic" in design.notes()[0]
    assert design.error.upper <= Fraction(1, 82)  # The plain counter's error.


@pytest.mark.parametrize("samples", [None, 7, 20, 1000])
def test_the_heuristic_finds_what_the_complete_search_does(samples, monkeypatch):
    with ThreadPoolExecutor(1) as executor:
        complete = design_deterministic(COIN, 5, samples, executor=executor)
    monkeypatch.setattr(deterministic, "MAX_EXAMINED", 0)
    assert float(design_deterministic(COIN, 5, samples).error) == float(complete.error)


def test_the_papers_classes():
    symmetric = design_deterministic(COIN, 5, 12, symmetric=True)
    middle = design_deterministic(COIN, 5, 12, middle=True)
    assert (symmetric.census.examined, middle.census.examined) == (120, 120**2)
    assert middle.error.upper <= symmetric.error.lower
    heads, tails = ([min(row) for row in symmetric.machine.on[x]] for x in "HT")
    assert tails == [4 - target for target in reversed(heads)]
    assert symmetric.machine.start == middle.machine.start == {2: 1}
