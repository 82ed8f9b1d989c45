import math
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from symfm.algebra.reals import compare, rounded
from symfm.automata.optimum import least_error_cases, optimum
from symfm.automata.problem import Problem
from symfm.design.bound import bound
from symfm.errors import InputError
from symfm.terms.evaluate import holds
from symfm.terms.parser import parse
from symfm.terms.tree import Sym, number
from symfm.terms.walk import substitute

chances = st.fractions(F(1, 20), F(19, 20), max_denominator=20)


def keys(h0, h1, states=None, prior="1/2", **options):
    return bound(Problem.of(h0, h1, prior), states, **options).to_json()


def test_example_1():
    assert keys("0.99", "0.90", 5)["P_star"] == "1/122"
    assert float(F(keys("1 - 1e-12", "1 - 1e-11", 5)["P_star"])) == pytest.approx(1 / 101)
    assert keys("3/4", "1/4", 5).items() >= {"gamma": "9", "P_star": "1/82", "k_star": "1"}.items()
    assert round(float(F(keys("0.501", "0.499", 5)["P_star"])), 3) == 0.496
    assert round(float(F(keys("0.501", "0.499", 500)["P_star"])), 5) == 0.11962
    assert keys("0.501", "0.499", error="0.01").items() >= {"states": 1150, "bits": 11}.items()


def test_example_2():
    found = keys("normal(1,1)", "normal(-1,1)", 2)
    assert (found["gamma"], found["P_star"], found["attained"]) == ("inf", "0", False)


def test_example_3():
    found = keys("cauchy(1,1)", "cauchy(-1,1)", 2)
    assert (found["gamma"], found["P_star"]) == ("17 + 12*sqrt(2)", "(2 - sqrt(2))/4")
    assert not found["attained"]


@pytest.mark.parametrize(
    ("h0", "h1", "states", "prior", "expected"),
    [
        ("3/4", "1/4", 2, "1/2", ("1/4", "1/4", "1/4", "1", True)),
        ("3/4", "1/4", 2, "1/5", ("7/40", "5/8", "1/16", "5", True)),
        ("3/4", "1/4", 3, "1/2", ("1/10", "1/10", "1/10", "1", False)),
        ("3/5", "2/5", 2, "9/10", ("1/10", "0", "1", "0", True)),
        ("3/5", "2/5", 2, "1/10", ("1/10", "1", "0", "inf", True)),
        ("3/4", "1/4", 2, "9/10", ("1/10", "0", "1", "0", True)),
        ("1/3", "1/3", 7, "1/2", ("1/2", "1/2", "1/2", "1", True)),
        ("1", "1/2", 1, "1/3", ("1/3", "1", "0", "inf", True)),
        ("1", "1/2", 2, "1/3", ("0", "0", "0", None, True)),
        ("uniform(0,1)", "uniform(0,2)", 2, "1/2", ("0", "0", "0", None, True)),
        ("poisson(1)", "poisson(2)", 3, "1/2", ("0", "0", "0", None, False)),
        ("logistic(1,1)", "logistic(0,1)", 2, "1/2", (*["1/(1 + exp(1))"] * 3, None, False)),
    ],
)
def test_edge_cases(h0, h1, states, prior, expected):
    found = keys(h0, h1, states, prior)
    names = "P_star", "alpha_star", "beta_star", "k_star", "attained"
    assert tuple(found[name] for name in names) == expected


def test_two_states_attain_the_bound_on_laplace_laws():
    found = bound(Problem.of("laplace(1,1)", "laplace(-1,1)"), 2)
    assert found.attained and rounded(found.k_star, 30) == 1


@given(chances, chances, chances, st.integers(1, 6))
def test_the_optimum_is_the_least_point_of_the_boundary(p0, p1, prior, states):
    found = bound(Problem.of(p0, p1, prior), states)
    gamma = p0 * (1 - p1) / (p1 * (1 - p0))
    spread = float(max(gamma, 1 / gamma)) ** (states - 1)

    def error(log_odds):
        odds = math.exp(log_odds)
        return prior * odds / (1 + odds) + (1 - prior) / (1 + spread * odds)

    start = min(range(-60, 60), key=error)
    least = minimize_scalar(error, bounds=(start - 1, start + 1), method="bounded").fun
    assert float(rounded(found.P_star, 15)) == pytest.approx(least, rel=1e-7)
    assert compare(prior * found.alpha_star + (1 - prior) * found.beta_star, found.P_star) == 0


@given(chances, chances, chances, st.integers(1, 6))
def test_hypotheses_may_come_in_either_order(p0, p1, prior, states):
    one, other = keys(p0, p1, states, prior), keys(p1, p0, states, 1 - prior)
    assert (one["gamma"], one["P_star"]) == (other["gamma"], other["P_star"])
    assert one["alpha_star"] == other["beta_star"]


@given(st.fractions(1, 6, max_denominator=4), chances, st.integers(1, 4), st.booleans())
def test_cases_with_parameters_cover_each_point_once(gamma, prior, states, symbolic_prior):
    point = {Sym("g"): number(gamma), Sym("w"): number(prior), Sym("m"): number(states)}
    for size in (states, Sym("m")):
        cases = least_error_cases(Sym("g"), size, Sym("w") if symbolic_prior else number(prior))
        [value] = [value for when, value in cases if not when or holds(substitute(when, point))]
        expected = optimum(number(gamma), states, number(prior)).error
        assert compare(substitute(value, point), expected) == 0


def test_radicals_are_in_lowest_terms_and_convert_to_sympy():
    found = bound(Problem.of("2/3", "1/2", "2/5"), 4)
    assert str(found.P_star) == "(8*sqrt(3) - 5)/35"
    assert sympy.sympify(found.P_star) == (8 * sympy.sqrt(3) - 5) / 35


@pytest.mark.parametrize(
    ("h0", "h1", "error", "states"),
    [
        ("3/4", "1/4", "1/2", 1),
        ("3/4", "1/4", "1/4", 2),
        ("3/4", "1/4", "1/82 + 1e-60", 5),
        ("3/4", "1/4", "1/82", 6),
        ("1", "1/2", "0", 2),
        ("normal(1,1)", "normal(0,1)", "1e-100", 2),
        ("0.5 + 1e-9", "0.5", "0.01", 2_297_559_927),
    ],
)
def test_states_needed(h0, h1, error, states):
    assert keys(h0, h1, error=error)["states"] == states


def test_least_beta_lies_on_the_boundary():
    beta = F(keys("3/4", "1/4", 3, alpha="0.05")["least_beta"])
    assert (1 - F(1, 20)) * (1 - beta) == 81 * F(1, 20) * beta
    assert [keys("3/4", "1/4", 3, alpha=a)["least_beta"] for a in (0, 1)] == ["1", "0"]


def test_a_huge_memory_keeps_an_exact_formula():
    assert parse(keys("3/4", "1/4", 10**9)["P_star"]) == parse("1/(1 + 3^999999999)")


@pytest.mark.parametrize(
    ("laws", "options", "message"),
    [
        (("3/4", "1/4"), {}, "either"),
        (("3/4", "1/4"), {"states": 3, "error": "0.1"}, "either"),
        (("3/4", "1/4"), {"states": 0}, "from 1 to"),
        (("3/4", "1/4"), {"states": 10**10}, "from 1 to"),
        (("3/4", "1/4"), {"error": "-1"}, "between 0 and 1"),
        (("3/4", "1/4"), {"error": "0"}, "no memory"),
        (("3/4", "3/4"), {"error": "0.1"}, "the same"),
        (("0.5 + 1e-40", "0.5"), {"error": "0.1"}, "limit"),
    ],
)
def test_refusals(laws, options, message):
    with pytest.raises(InputError, match=message):
        keys(*laws, **options)
