from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symfm.algebra.reals import compare, rounded
from symfm.automata.analysis import analyze
from symfm.automata.problem import Problem
from symfm.design import epsilon as module
from symfm.design.counter import Counter
from symfm.design.epsilon import epsilon_design
from symfm.errors import InputError, Undecided
from symfm.markov.passage import passage_times
from symfm.terms.evaluate import evaluate

chances = st.fractions(F(1, 20), F(19, 20), max_denominator=20)


@settings(max_examples=60)
@given(chances, chances, chances, st.integers(1, 7), st.integers(1, 9))
def test_a_coin_design_is_valid_and_within_epsilon(p0, p1, prior, states, digits):
    epsilon = F(1, 10**digits)
    design = epsilon_design(Problem.of(p0, p1, prior), states, epsilon)
    error = evaluate(design.error)
    assert len(design.machine.states) == states
    assert analyze(design.to_json()["machine"]).error == error

    # P* ≤ error ≤ P* + ε, with the radical squared away.
    gamma = p0 * (1 - p1) / (p1 * (1 - p0))
    spread = max(gamma, 1 / gamma) ** (states - 1)
    if spread <= max(prior / (1 - prior), (1 - prior) / prior):
        assert error == min(prior, 1 - prior)
        return
    low, high = (max(0, value * (spread - 1) + 1) ** 2 for value in (error - epsilon, error))
    assert low <= 4 * prior * (1 - prior) * spread <= high

    counter = design.counter
    assert 0 < counter.delta <= 1 and 0 < counter.k * counter.delta <= 1
    assert evaluate(counter.error) == error
    under_h0, under_h1 = design.machine.chains
    times = passage_times(under_h0, [states - 1])[0], passage_times(under_h1, [0])[-1]
    assert design.escape_times == times


def test_delta_is_no_smaller_than_it_must_be():
    counter = epsilon_design(Problem.of("3/4", "1/4"), 5, "1e-3").counter
    faster = Counter(counter.steps, counter.prior, 5, counter.k, counter.delta * F(11, 10))
    assert counter.k == 1
    assert evaluate(counter.error) <= F(1, 82) + F(1, 1000) < evaluate(faster.error)


def test_two_states_attain_the_bound_with_a_valid_trap():
    design = epsilon_design(Problem.of("3/4", "1/4", "1/5"), 2, "1e-9")
    assert (design.counter.k, design.counter.delta) == (5, F(1, 5))
    assert design.error == design.bound.P_star


def test_only_the_extreme_symbols_move_the_counter():
    design = epsilon_design(Problem.of("0.1,0.2,0.4,0.3", "0.4,0.1,0.2,0.3"), 4, "1e-4")
    assert (design.up, design.down) == (("x2", "x3"), ("x1",))


@pytest.mark.parametrize(
    ("h0", "h1", "times"),
    [
        ("1/4", "0", (4, None)),
        ("1", "1/3", (None, F(3, 2))),
        ("uniform(0,1)", "uniform(0,3)", (None, F(3, 2))),
        ("geometric(1/2)", "binomial(2,1/2)", (8, None)),
    ],
)
@pytest.mark.parametrize("states", [2, 4])
def test_a_decisive_observation_gives_no_error(h0, h1, times, states):
    design = epsilon_design(Problem.of(h0, h1), states, "1e-9")
    assert evaluate(design.error) == 0 and design.escape_times == times


@pytest.mark.parametrize(
    ("h0", "h1", "peers"),
    [
        ("normal(1,1)", "normal(-1,1)", (stats.norm(1), stats.norm(-1))),
        ("normal(0,1)", "normal(0,2)", (stats.norm(), stats.norm(0, 2))),
        ("cauchy(1,1)", "cauchy(-1,1)", (stats.cauchy(1), stats.cauchy(-1))),
        ("cauchy(0,1)", "cauchy(0,3)", (stats.cauchy(), stats.cauchy(0, 3))),
        ("laplace(-1,1)", "laplace(1,1)", (stats.laplace(-1), stats.laplace(1))),
        ("logistic(1,1)", "laplace(0,1)", (stats.logistic(1), stats.laplace())),
        ("cauchy(0,1)", "normal(0,1)", (stats.cauchy(), stats.norm())),
        ("exponential(1)", "exponential(3)", (stats.expon(), stats.expon(0, 1 / 3))),
        ("poisson(1)", "poisson(4)", (stats.poisson(1), stats.poisson(4))),
    ],
)
@pytest.mark.parametrize(("states", "prior"), [(2, 0.5), (4, 0.7)])
def test_the_error_on_the_true_laws_is_no_more_than_is_reported(h0, h1, peers, states, prior):
    design = epsilon_design(Problem.of(h0, h1, prior), states, "1e-3")
    counter, wrong = design.counter, []
    for hypothesis, peer in enumerate(peers):
        up, down = (
            peer.sf(-np.inf if lower is None else float(lower))
            - peer.sf(np.inf if upper is None else float(upper))
            for lower, upper in (span.ends() for span in design.sets.spans.values())
        )
        weights = (up / down) ** np.arange(states) * float(counter.delta)
        weights[[0, -1]] /= float(counter.delta), float(counter.delta * counter.k)
        low = weights[: counter.threshold].sum() / weights.sum()
        wrong.append(1 - low if hypothesis else low)
    true_error = prior * wrong[0] + (1 - prior) * wrong[1]
    least, reported = (float(rounded(x, 15)) for x in (design.bound.P_star, design.error))
    assert least * (1 - 1e-9) <= true_error <= reported * (1 + 1e-9)
    assert true_error == pytest.approx(reported, rel=1e-4) and reported <= least + 1e-3


@pytest.mark.parametrize(
    ("h0", "h1"),
    [
        ("normal(0,1)", "normal(1000,1)"),
        ("normal(0,1e-50)", "normal(1,1)"),
        ("laplace(0,1)", "laplace(5000,1)"),
        ("uniform(1,3)", "normal(25,1/10)"),
        ("poisson(2)", "geometric(0.99)"),
    ],
)
def test_laws_far_apart_give_a_short_fast_machine(h0, h1):
    design = epsilon_design(Problem.of(h0, h1), 2, "1e-3")
    assert max(filter(None, design.escape_times)) < 10**5
    assert all(len(str(chance)) < 50 for law in design.machine.laws for chance in law.values())


def test_a_narrow_set_at_a_corner_does_not_push_the_tail_out_of_reach():
    design = epsilon_design(Problem.of("laplace(1,30)", "logistic(1,30)"), 2, "1e-7")
    assert max(design.escape_times) < 10**12


def test_the_prior_decides_alone_on_the_line():
    design = epsilon_design(Problem.of("cauchy(0,1)", "cauchy(0.1,1)", "0.1"), 3, "1e-3")
    assert evaluate(design.error) == F(1, 10) and set(design.machine.decide) == {"H1"}


def test_the_default_epsilon_is_small_beside_the_bound():
    design = epsilon_design(Problem.of("3/4", "1/4"), 9)
    assert compare(design.error, design.bound.P_star * F(101, 100)) <= 0


def test_a_badly_tuned_counter_is_not_passed_as_proved(monkeypatch):
    def untuned(steps, prior, states, most):
        return Counter(steps, prior, states, F(1), F(1))

    monkeypatch.setattr(module, "tuned_counter", untuned)
    with pytest.raises(Undecided):
        epsilon_design(Problem.of("3/4", "1/4"), 5, "1e-3")


@pytest.mark.parametrize(
    ("laws", "states", "epsilon", "message"),
    [
        (("3/4", "1/4"), 3, "0", "positive"),
        (("3/4", "1/4"), 3, "1e-400", "at least"),
        (("3/4", "1/4"), 10**10, "0.1", "limit"),
        (("0.5 + 1e-30", "0.5"), 2000, "0.1", "limit"),
        (("normal(0,1)", "normal(0.01,1)"), 2, "1e-3", "more states"),
    ],
)
def test_refusals(laws, states, epsilon, message):
    with pytest.raises(InputError, match=message):
        epsilon_design(Problem.of(*laws), states, epsilon)
