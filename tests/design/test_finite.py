from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize

from symfm.automata.analysis import analyze
from symfm.automata.problem import Problem
from symfm.design.deterministic import design_deterministic
from symfm.design.finite import design_for_samples
from symfm.errors import InputError

COIN = Problem.of("3/4", "1/4")

# Errors that a multistart search over adjacent moves reaches: symmetric, from the middle, any.
KNOWN = {
    (3, 16): (0.1393925, 0.1375501, 0.1371356),
    (3, 256): (0.1046645, 0.103023, 0.0969376),
    (3, 2**22): (0.1000007, 0.07607324, 0.07602173),
    (4, 16): (0.07478612, 0.07478612, 0.06915123),
    (4, 4096): (0.03609832, 0.01813546, 0.01640279),
    (5, 16): (0.05064331, 0.04858235, 0.03861415),
    (5, 256): (0.01592706, 0.01013696, 0.007454868),
    (7, 16): (0.02615792, 0.02520095, 0.02520095),
    (7, 256): (0.002675076, 0.001390276, 0.0006171312),
    (7, 2**22): (0.001370033, 3.912318e-05, 3.807241e-05),
}


def stepped_error(machine, samples):
    """The error by plain steps in fractions, from the machine's own rows."""
    total = 0
    for side, prior, law in zip(
        ("H0", "H1"), (machine.prior, 1 - machine.prior), machine.laws, strict=True
    ):
        mass = dict(machine.start)
        for _ in range(samples):
            before, mass = mass, dict.fromkeys(range(len(machine.states)), 0)
            for symbol, chance in law.items():
                for state, weight in before.items():
                    for target, move in machine.on[symbol][state].items():
                        mass[target] += weight * chance * move
        total += prior * sum(x for state, x in mass.items() if machine.decide[state] != side)
    return total


def adjacent_multistart(problem, states, samples):
    """An independent search: SciPy's, over the logarithms of a coin counter's chances."""
    heads = [float(law[0]) for law in (problem.alphabet().h0, problem.alphabet().h1)]

    def error(logs):
        up, down = np.exp(logs).reshape(2, -1)
        laws = []
        for p, prior in zip(heads, (problem.prior, 1 - problem.prior), strict=True):
            chain = np.diag(p * up, 1) + np.diag((1 - p) * down, -1)
            chain += np.diag(1 - chain.sum(axis=1))
            laws.append(float(prior) * np.linalg.matrix_power(chain, samples))
        return np.log(np.minimum(*laws).sum(axis=1).min())

    starts = np.random.default_rng(0).uniform(-4, 0, (8, 2 * states - 2))
    starts[:2, 0], starts[2:4, -1] = -30, -30
    return np.exp(min(minimize(error, x, bounds=[(-30, 0)] * len(x)).fun for x in starts))


@pytest.mark.parametrize(("states", "samples"), KNOWN)
def test_known_errors_are_matched_or_beaten(states, samples):
    classes = {"symmetric": True}, {"middle": True}, {}
    for wishes, known in zip(classes, KNOWN[states, samples], strict=True):
        assert design_for_samples(COIN, states, samples, **wishes).error.upper <= known * 1.000002


@pytest.mark.parametrize(
    ("h0", "h1", "prior", "states", "samples"),
    [("0.9", "0.7", "1/2", 4, 300), ("0.6", "0.4", "0.8", 3, 2000), ("0.3", "0.05", "0.3", 4, 25)],
)
def test_other_coins_do_as_well_as_other_searches(h0, h1, prior, states, samples):
    problem = Problem.of(h0, h1, prior)
    error = design_for_samples(problem, states, samples).error.upper
    assert error <= adjacent_multistart(problem, states, samples) * 1.000001
    assert error <= design_deterministic(problem, states, samples).error.upper * 1.000001


@pytest.mark.parametrize("wishes", [{}, {"middle": True}, {"symmetric": True}])
@pytest.mark.parametrize("laws", [("1/4", "2/3"), ("1/6,1/2,0,1/3", "1/2,1/6,0,1/3")])
def test_the_reported_error_is_the_saved_machines(laws, wishes):
    design = design_for_samples(Problem.of(*laws, "2/5"), 5, 21, **wishes)
    again = analyze(design.to_json()["machine"], samples=21)
    assert again.error_at_N == design.error
    assert design.error.lower == design.error.upper == stepped_error(again.machine, 21)
    assert design.unlimited_error.upper < design.error.lower
    assert design.optimality == "best found"


@pytest.mark.parametrize("states", [4, 5])
def test_the_symmetric_class_is_the_papers(states):
    machine = design_for_samples(COIN, states, 500, symmetric=True).machine
    last = states - 1
    assert set(machine.start) == {last // 2, states // 2}
    for state, row in enumerate(machine.on["H"]):
        assert min(row) >= state
        assert {last - to: x for to, x in row.items()} == machine.on["T"][last - state]


def test_an_absorbing_end_beats_the_long_run_limit_and_says_so():
    design = design_for_samples(COIN, 7, 2**22)
    assert design.absorbing == ["7"] and design.tuned_to_N
    assert 35 * design.error.upper < Fraction(1, 730)
    assert all(error.lower > design.error.upper for error in design.nearby_errors.values())
    text = " ".join(design.notes())
    assert all(x in text for x in ("not proved", "tuned to N", "2,097,152", "8,388,608"))
    chances = [x for rows in design.machine.on.values() for row in rows for x in row.values()]
    assert max(x.denominator for x in chances) < 10**6


def test_sixteen_states_and_a_trillion_samples():
    error = design_for_samples(COIN, 16, 10**12).error
    ratio = 3**29  # Of the two rates of absorption, which sets the family's limit as N grows.
    limit = (1 + np.log(float(ratio))) / ratio / 2
    assert limit < error.lower <= error.upper < limit * 1.001


def test_a_strong_prior_leaves_a_gain_to_find():
    assert design_for_samples(Problem.of("3/4", "1/4", "0.999"), 3, 100).error.upper < 0.00059
    # In the long run, two states cannot outweigh this prior.
    problem = Problem.of("0.4", "0.2", "0.2")
    assert design_for_samples(problem, 2, 2**22, middle=True).error.upper < 0.19984


@pytest.mark.parametrize(
    ("laws", "states", "samples", "error"),
    [
        (("3/4", "1/4"), 3, 3, "5/32"),
        (("3/4", "1/4"), 1, 50, "1/2"),
        (("3/4", "1/4", "1/3"), 3, 0, "1/3"),
        (("1/2", "1/2", "1/3"), 3, 10, "1/3"),
        (("3/4", "1/4", "99/100"), 4, 4, "1/100"),
        (("1", "1/2"), 3, 10, "1/2048"),
        (("0", "1"), 2, 5, "0"),
    ],
)
def test_proved_best_only_at_a_proved_floor(laws, states, samples, error):
    design = design_for_samples(Problem.of(*laws), states, samples)
    assert (design.optimality, str(design.error)) == ("proved best", error)


def test_a_seed_fixes_the_machine():
    first, second = (design_for_samples(COIN, 5, 40, seed=3).machine for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("laws", "states", "samples", "message"),
    [
        (("3/4", "1/4"), 0, 5, "from 1 to 40"),
        (("3/4", "1/4"), 10**10, 5, "from 1 to 40"),
        (("3/4", "1/4"), 3, "1e19", "from 0 to 10"),
        (("3/4", "1/4"), 3, "2.5", "whole number"),
        (("normal(0,1)", "normal(1,1)"), 3, 5, "no finite alphabet"),
        (("binomial(100,0.4)", "binomial(100,0.6)"), 30, 5, "merge some symbols"),
    ],
)
def test_refusals(laws, states, samples, message):
    with pytest.raises(InputError, match=message):
        design_for_samples(Problem.of(*laws), states, samples)
