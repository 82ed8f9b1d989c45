import pickle
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symfm.automata.constants import simplest_fraction
from symfm.automata.problem import Problem
from symfm.errors import InputError


@pytest.mark.parametrize(
    "law",
    [
        *(
            "3/4",
            "0.75",
            " 3 / 4 ",
            "3/4,1/4",
            "[0.75, 0.25]",
            "(3/4, 1/4)",
            "1 - 1/4",
            "75e-2",
            "75%",
        ),
        *("Bernoulli(3/4)", "sqrt(9/16)", 0.75, F(3, 4), [0.75, "1/4"], np.array([0.75, 0.25])),
        sympy.Rational(3, 4),
    ],
)
def test_ways_to_write_a_coin(law):
    alphabet = Problem.of(law, "1/4").alphabet()
    assert (alphabet.symbols, alphabet.h0) == (("H", "T"), (F(3, 4), F(1, 4)))


def test_families_ignore_case_and_spaces():
    assert Problem.of(" Normal (1, 1)", "normal(−1,1.0)") == Problem.of(
        "normal(1,1)", "normal(-1,1)"
    )


def test_binomial_laws_share_an_alphabet():
    alphabet = Problem.of("binomial(2,1/2)", "binomial(1,1/3)").alphabet()
    assert alphabet.symbols == ("x0", "x1", "x2")
    assert (alphabet.h0, alphabet.h1) == ((F(1, 4), F(1, 2), F(1, 4)), (F(2, 3), F(1, 3), 0))


def test_a_problem_survives_its_json_and_pickling():
    for laws in [("1/2,1/3,1/6", "0,0,1"), ("cauchy(-1/2,3)", "uniform(0,1)"), ("1", "0.1")]:
        problem = Problem.of(*laws, prior=0.3)
        assert Problem.of(**problem.to_json()) == problem == pickle.loads(pickle.dumps(problem))


@pytest.mark.parametrize(
    ("h0", "h1", "prior", "message"),
    [
        ("5/4", "1/4", "1/2", "H0.*not between 0 and 1"),
        ("3/4", "1/2,1/3", "1/2", "H1.*sum to 5/6"),
        ("0.333,0.333,0.333", "1,0,0", "1/2", "rounded"),
        ("0,75", "1/4", "1/2", "0.75 with a point"),
        ("p", "1/4", "1/2", "p is not a number"),
        ("", "1/4", "1/2", "empty"),
        ("3/4", "1/3,1/3,1/3", "1/2", "2 symbols.*3 symbols"),
        ("poisson(1)", "normal(0,1)", "1/2", "whole numbers.*real numbers"),
        ("normal(0,0)", "normal(0,1)", "1/2", "sd > 0"),
        ("normal(0,5,1)", "normal(0,1)", "1/2", r"normal\(mean,sd\)"),
        ("normal", "normal(0,1)", "1/2", "needs its parameters"),
        ("gumbel(0,1)", "normal(0,1)", "1/2", "the families are"),
        ("binomial(2.5,1/2)", "poisson(1)", "1/2", "whole n"),
        ("binomial(1000,1e-90)", "poisson(1)", "1/2", "limit"),
        ("normal(1e200,1)", "normal(0,1)", "1/2", "limit"),
        ("9^9^9^9", "1/4", "1/2", "limit"),
        ("1e-5000", "1/4", "1/2", "limit"),
        ("3/4", "1/4", "1", "strictly between"),
        ("3/4", "1/4", float("nan"), "not a finite number"),
    ],
)
def test_bad_problems_name_their_cause(h0, h1, prior, message):
    with pytest.raises(InputError, match=message):
        Problem.of(h0, h1, prior)


def test_laws_on_the_line_have_no_alphabet():
    with pytest.raises(InputError, match="no finite alphabet"):
        Problem.of("poisson(1)", "binomial(3,1/2)").alphabet()


@given(st.fractions(-5, 5, max_denominator=10**6))
def test_a_float_means_the_simplest_fraction(value):
    assert simplest_fraction(float(value)) == value


def test_symbols_may_be_named_in_any_order():
    typed = Problem.of("ok=0.7, slow=0.3", "fail=1/2,ok=1/4,slow=1/4")
    assert typed == Problem.of({"ok": 0.7, "slow": 0.3}, {"slow": 0.25, "ok": 0.25, "fail": 0.5})
    assert typed == Problem.of(**typed.to_json())
    named, listed = typed.alphabet(), Problem.of("0.7,0.3,0", "1/4,1/4,1/2").alphabet()
    assert (named.symbols, named.h0, named.h1) == (("ok", "slow", "fail"), listed.h0, listed.h1)


@pytest.mark.parametrize(
    ("h0", "h1", "message"),
    [
        ("a=1/2", "a=1/4", "sum to 1/2"),
        ("a=1/2,a=1/2", "a=1", "each symbol once"),
        ("a=1/2,b=1/2", "1/4", "both laws or in neither"),
    ],
)
def test_named_laws_are_never_guessed_at(h0, h1, message):
    with pytest.raises(InputError, match=message):
        Problem.of(h0, h1)
