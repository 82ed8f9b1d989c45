"""Goals that are sums of constant multiples of the cited facts."""

import pytest

from symfm import kernel
from symfm.proof.search.addition import by_addition
from symfm.proof.search.facts import Fact
from symfm.terms.parser import parse_claim


def added(goal, *cited):
    facts = [Fact(kernel.assume(parse_claim(each))) for each in cited]
    return by_addition(parse_claim(goal), facts, {}, frozenset(fact.claim for fact in facts))


@pytest.mark.parametrize(
    ("goal", "cited"),
    [
        ("a*b <= exp(c)", ["a*b <= d^2", "2*d^2 <= 2*exp(c)"]),
        ("a < c", ["a <= b", "b < c"]),
        ("a < b + 1", ["a = b"]),
        ("a*b = c", ["a*b = d", "c = d", "a > 0"]),
    ],
)
def test_found(goal, cited):
    assert added(goal, *cited).claim == parse_claim(goal)


@pytest.mark.parametrize(
    ("goal", "cited"),
    [
        ("a < c", ["a <= b", "b <= c"]),
        ("a = b", ["a <= b"]),
        ("a*c <= b*c", ["a <= b"]),
        ("a <= 1", ["a <= x/x"]),
    ],
)
def test_not_found(goal, cited):
    assert added(goal, *cited) is None
