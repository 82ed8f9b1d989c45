"""The formulas that `bound` evaluates are those that the derivations prove."""

from fractions import Fraction as F
from itertools import product

import pytest

from symfm.algebra.reals import compare
from symfm.automata.problem import Problem
from symfm.catalogue import load
from symfm.design.bound import bound
from symfm.terms.evaluate import holds
from symfm.terms.tree import number
from symfm.terms.walk import free_symbols, substitute

COINS = [(F(3, 4), F(1, 4)), (F(2, 3), F(1, 2)), (F(99, 100), F(9, 10)), (F(1, 3), F(1, 3))]
PRIORS = [F(1, 2), F(1, 5), F(2, 3), F(9, 10), F(1, 100)]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("error-bound", "P_star"),
        ("error-bound", "alpha_star"),
        ("error-bound", "beta_star"),
        ("matching-factor", "k_star"),
    ],
)
def test_the_bound_agrees_with_every_case_of_its_derivation(name, key):
    derivation, met = load(name), set()
    assert derivation.status == "proved"
    for (p0, p1), prior, states in product(COINS, PRIORS, (2, 3, 4, 7)):
        odds = p0 / (1 - p0), p1 / (1 - p1)
        point = {"p0": p0, "p1": p1, "m": F(states), "pi0": prior, "pi1": 1 - prior}
        point |= {"gamma0": odds[0], "gamma1": odds[1], "gamma": odds[0] / odds[1]}
        [case] = [case for case in derivation.results[key] if holds(case.when, point)]
        values = {symbol: number(point[symbol.name]) for symbol in free_symbols(case.value)}
        found = getattr(bound(Problem.of(p0, p1, prior), states), key)
        assert compare(found, substitute(case.value, values)) == 0
        met.add(case.when)
    assert len(met) == len(derivation.results[key])
