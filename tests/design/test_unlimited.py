import math
from fractions import Fraction
from itertools import product

import pytest

from symfm.automata.problem import Problem
from symfm.design import unlimited
from symfm.design.unlimited import unlimited_error

PROBLEMS = [
    ("3/4", "1/4", "1/2"),
    ("0.7", "0.9", "0.2"),
    ("0.6", "0.4", "0.999"),
    ("1", "1/2", "1/3"),
    ("1/2,1/4,1/4,0", "1/4,1/8,1/8,1/2", "1/2"),
    ("1/2,1/3,1/6", "1/6,1/3,1/2", "0.7"),
]


@pytest.mark.parametrize("laws", PROBLEMS)
def test_against_every_sequence(laws):
    problem = Problem.of(*laws)
    alphabet, priors = problem.alphabet(), (problem.prior, 1 - problem.prior)
    sequences = product(zip(alphabet.h0, alphabet.h1, strict=True), repeat=5)
    total = sum(min(map(math.prod, zip(priors, *each, strict=True))) for each in sequences)
    error = unlimited_error(problem, 5)
    assert error.lower == error.upper == total


@pytest.mark.parametrize("samples", [1, 6, 75, 200])
@pytest.mark.parametrize("laws", PROBLEMS)
def test_enclosures_hold_the_exact_value(laws, samples, monkeypatch):
    problem = Problem.of(*laws)
    exact = unlimited_error(problem, samples)
    monkeypatch.setattr(unlimited, "MAX_EXACT_WORK", 0)
    enclosed = unlimited_error.__wrapped__(problem, samples)
    assert exact.exact and exact.lower in enclosed
    if laws != PROBLEMS[-1]:
        assert enclosed.upper < enclosed.lower * (1 + Fraction(1, 10**20))


def test_huge_numbers_of_samples():
    assert unlimited_error(Problem.of("3/4", "1/4"), 10**18).upper == Fraction(1, 10**1000)
    # The normal approximation gives Φ(−1) for both.
    for samples, gap in (10**6, "1e-3"), (10**12, "1e-6"):
        error = unlimited_error(Problem.of(f"(1+{gap})/2", f"(1-{gap})/2"), samples)
        assert error.lower < 0.15866 and error.upper > 0.15865
