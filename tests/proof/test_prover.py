"""The prover finds each true claim, and fails once a hypothesis is dropped."""

import pytest

from symfm import kernel
from symfm.proof.search.deadline import OutOfTime, within
from symfm.proof.search.deduction import Missing, Stuck
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.parser import parse

# The first hypothesis of each is one that the claim needs.
TRUE = [
    ("1/(x*y) = 1/x/y", "x*y > 0"),
    ("1/x^2 > 0", "x != 0"),
    ("x > 0", "x + y > 0; x - y > 0"),
    ("x = y", "x <= y; y <= x"),
    ("false", "x != y; x <= y; y <= x"),
    ("x = 1 or x = 2", "x^2 + 2 = 3x"),
    ("n >= 2", "2n >= 3"),
    ("sqrt(x^2) = x", "x >= 0"),
    ("min(x, y) >= z", "x >= z; y >= z"),
    ("sqrt(G)*sqrt(b/a)*a = sqrt(a*b*G)", "a > 0; b > 0; a + b = 1; G > 1"),
    ("(2*sqrt(a*(1 - a)*G) - 1)/(G - 1) <= a", "G > 1; 0 < a < 1"),
    ("a + b >= 2/(1 + s)", "(1 - a)*(1 - b) <= s^2*a*b; s > 1; a >= 0; b >= 0"),
    ("(p/(1 - p))^(m - 1) > 1", "m >= 2; 1/2 < p < 1"),
    ("(p/q)^(2*(m - 1)) = (p^2/q^2)^(m - 1)", "q > 0; p > 0"),
    ("r^(m - n)*r^(n - 1) = r^(m - 1)", "r > 0"),
    ("r^((m - 1)/2) = sqrt(r^(m - 1))", "r > 0"),
    ("r^(m - 1) = 1", "r = 1"),
    ("0^m = 0", "m >= 1"),
    ("exp(x) = 1", "x = 0"),
    ("sum(f(i), i, 1, n + 1) = sum(f(j), j, 1, n) + f(n + 1)", "n >= 0"),
    ("sum(r^i, i, 0, n) = 1 + r + r^2", "n = 2"),
    (
        "sum(f(i)*g(i), i, 1, n) <= c*sum(g(i), i, 1, n)",
        "forall i in 1..n: g(i) >= 0; forall i: f(i) <= c",
    ),
    (
        "f(n + 1) = r^n*f(1)",
        "n < m; n >= 1; r > 0; f(n) = r^(n - 1)*f(1); forall i in 1..m - 1: f(i + 1) = r*f(i)",
    ),
]


def read(text):
    return parse(text, ["m", "n"], ["f", "g"])


def prove(goal, hypotheses, prover=None):
    facts = [Fact(kernel.assume(read(each))) for each in hypotheses]
    return (prover or Prover()).prove(read(goal), facts)


@pytest.mark.parametrize(("goal", "hypotheses"), TRUE)
def test_true_claim_and_its_false_variant(goal, hypotheses):
    prover, facts = Prover(), hypotheses.split(";")
    theorem = prove(goal, facts, prover)
    assert theorem.claim == read(goal)
    assert theorem.hypotheses <= set(map(read, facts))
    assert not theorem.trusts
    # The same prover, so that nothing remembered under the lost hypothesis may be reused.
    with pytest.raises(Stuck):
        prove(goal, facts[1:], prover)


@pytest.mark.parametrize(
    "goal",
    ["sqrt(2)*sqrt(3) = sqrt(6)", "(2 - sqrt(2))/4 > 1/7", "9^m = 3^(2m)", "x^2 + y^2 >= x*y"],
)
def test_claims_without_hypotheses(goal):
    assert not prove(goal, []).hypotheses


def test_the_missing_condition_is_named():
    with pytest.raises(Missing) as caught:
        prove("x/(x - 1) = 1 + 1/(x - 1)", ["x > 0"])
    assert caught.value.condition == read("x - 1 != 0")


def test_the_search_stops_at_its_deadline():
    with within(-1), pytest.raises(OutOfTime):
        prove("x > 0", ["x > 1"])
