from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from symfm.algebra.reals import rounded
from symfm.automata.extremes import extremes
from symfm.automata.observations import read_law
from symfm.automata.problem import Problem
from symfm.terms.tree import Infinity

ON_THE_LINE = {
    "normal(1,1)": stats.norm(1, 1),
    "normal(-1,2)": stats.norm(-1, 2),
    "cauchy(1,1)": stats.cauchy(1, 1),
    "cauchy(1/4,5/2)": stats.cauchy(0.25, 2.5),
    "laplace(1,2)": stats.laplace(1, 2),
    "laplace(-1,2)": stats.laplace(-1, 2),
    "laplace(0,1)": stats.laplace(0, 1),
    "logistic(0,2)": stats.logistic(0, 2),
    "logistic(5/2,2)": stats.logistic(2.5, 2),
    "exponential(1)": stats.expon(scale=1),
    "exponential(2)": stats.expon(scale=0.5),
    "uniform(-1/2,2)": stats.uniform(-0.5, 2.5),
}
ON_THE_COUNTS = {
    "poisson(1)": stats.poisson(1),
    "poisson(5/2)": stats.poisson(2.5),
    "geometric(1/2)": stats.geom(0.5, loc=-1),
    "geometric(1/5)": stats.geom(0.2, loc=-1),
    "binomial(5,1/3)": stats.binom(5, 1 / 3),
}


def log_density(name):
    if name in ON_THE_COUNTS:
        return ON_THE_COUNTS[name].logpmf(np.arange(2000))
    near = np.arange(-40, 40, 1 / 512)
    return ON_THE_LINE[name].logpdf(np.concatenate([near + 1e-9, near - 1e-9, near * 16]))


@pytest.mark.parametrize(
    ("h0", "h1"), [*permutations(ON_THE_LINE, 2), *permutations(ON_THE_COUNTS, 2)]
)
def test_extremes_agree_with_scipy_on_a_grid(h0, h1):
    with np.errstate(invalid="ignore"):
        level = log_density(h0) - log_density(h1)
    found = extremes(Problem.of(h0, h1))
    for extreme, seen in ((found.largest, np.nanmax(level)), (found.smallest, np.nanmin(level))):
        if extreme is None:
            assert found.gamma == Infinity() and abs(seen) < 20
        elif extreme.is_unbounded:
            assert abs(seen) > 50
            assert extreme.has_chance == np.isinf(seen)
        else:
            assert float(rounded(extreme.value, 12).ln()) == pytest.approx(seen, abs=1e-4)
    if found.gamma != Infinity():
        width = np.nanmax(level) - np.nanmin(level)
        assert float(rounded(found.gamma, 12).ln()) == pytest.approx(width, abs=1e-4)


@pytest.mark.parametrize(("name", "peer"), [*ON_THE_LINE.items(), *ON_THE_COUNTS.items()])
def test_chances_of_intervals_agree_with_scipy(name, peer):
    law = read_law(name)
    for lower, upper in [(-3, 1), (Fraction(1, 2), 4), (1, None), (None, 0), (None, None)]:
        expected = peer.cdf(np.inf if upper is None else upper)
        expected -= 0 if lower is None else peer.cdf(float(lower))
        ends = (None if end is None else Fraction(end) for end in (lower, upper))
        assert float(rounded(law.chance_between(*ends), 14)) == pytest.approx(expected, abs=1e-12)


def test_an_alphabet_groups_equal_ratios_and_ignores_impossible_symbols():
    found = extremes(Problem.of("0.2,0.4,0,0.3,0.1", "0.1,0.2,0,0.3,0.4"))
    assert (found.largest.place, found.smallest.place) == (("x1", "x2"), ("x5",))
    assert str(found.gamma) == "8"


@pytest.mark.parametrize(
    ("h0", "h1", "gamma"),
    [
        ("cauchy(0,1)", "cauchy(0,3)", "9"),
        ("logistic(1000/7,1/3)", "logistic(0,1/3)", "exp(6000/7)"),
        ("laplace(1e-50,1)", "laplace(0,1)", f"exp(1/{5 * 10**49})"),
        ("normal(1e-90,1)", "normal(0,1)", "inf"),
        ("poisson(1e9)", "geometric(1/2)", "inf"),
        ("binomial(3,3/4)", "binomial(3,1/4)", "729"),
        ("uniform(0,1)", "uniform(0,1)", "1"),
    ],
)
def test_awkward_parameters(h0, h1, gamma):
    assert str(extremes(Problem.of(h0, h1)).gamma) == gamma
