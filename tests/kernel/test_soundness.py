"""Attempts to get a claim past the kernel that exact evaluation shows false at some point."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symfm import kernel
from symfm.kernel import LAWS, Certificate, Product, Rejected
from symfm.proof.search.deduction import Stuck
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.evaluate import NotRational, Undefined, holds
from symfm.terms.parser import parse
from symfm.terms.symbolic import to_sympy
from symfm.terms.walk import free_symbols

REALS = [Fraction(value) for value in ("-4", "-1", "-1/4", "0", "1/4", "1/2", "1", "2", "4")]
GRID = [{"x": x, "y": y, "n": n} for x, y, n in product(REALS, REALS, (-1, 0, 1, 2))]
ANALYTIC = {"exp_positive", "exp_add", "exp_tangent", "exp_log", "log_exp", "real_power"}


@pytest.mark.parametrize("name", sorted(LAWS.keys() - ANALYTIC))
def test_each_law_holds_at_exact_points(name):
    claim, random, checked = kernel.law(name).claim, Random(name), 0
    for _ in range(600):
        point = {
            s.name: random.randint(-2, 3) if s.integer else random.choice(REALS)
            for s in sorted(free_symbols(claim), key=str)
        }
        for function in "fg":
            values = random.choices(REALS[3:] if random.random() < 0.5 else REALS, k=5)
            point[function] = lambda i, j=0, values=values: values[(i + 2 * j) % 5]
        with suppress(Undefined, NotRational):
            assert holds(claim, point), point
            checked += 1
    assert checked > 200


@pytest.mark.parametrize("name", sorted(ANALYTIC))
def test_laws_of_exp_and_log_agree_with_sympy(name):
    claim = kernel.law(name).claim
    for x, y in product(REALS[4::2], REALS[::3]):
        values = {s: sympy.Rational({"x": x, "y": y}[s.name]) for s in free_symbols(claim)}
        assert sympy.simplify(to_sympy(claim, values)) is sympy.true


leaves = st.sampled_from(["x", "y", "0", "1", "2", "n", "x^n", "y^(n - 1)", "sqrt(x)", "x^2"])
formulas = st.recursive(
    leaves,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
    max_leaves=3,
)
ops = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])
comparisons = st.builds("{} {} {}".format, formulas, ops, leaves).map(lambda s: parse(s, ["n"]))


def require_true_on_the_grid(theorem):
    for point in GRID:
        with suppress(Undefined, NotRational):
            if all(holds(each, point) for each in theorem.hypotheses):
                assert holds(theorem.claim, point), point


@settings(max_examples=200)
@given(comparisons, st.lists(comparisons, max_size=3))
def test_whatever_the_prover_gets_accepted_is_true(goal, facts):
    with suppress(Stuck):
        theorem = Prover().prove(goal, [Fact(kernel.assume(each)) for each in facts], effort=2)
        assert theorem.claim == goal
        assert theorem.hypotheses <= set(facts)
        require_true_on_the_grid(theorem)


@settings(max_examples=300)
@given(
    formulas, formulas, ops, ops, ops, st.integers(-1, 2), st.booleans(), st.lists(ops, max_size=1)
)
def test_a_matching_identity_with_any_signs_is_true_or_rejected(
    first, second, first_op, second_op, goal_op, coefficient, divide, divisor_ops
):
    def fact(text, op):
        return kernel.assume(parse(f"{text} {op} 0", ["n"]))

    one, two = fact(first, first_op), fact(second, second_op)
    goal = parse(f"({coefficient})*({first}){'/' if divide else '*'}({second}) {goal_op} 0", ["n"])
    part = Product(Fraction(coefficient), *([(one,), (two,)] if divide else [(one, two)]))
    nonzero = tuple(fact(second, op) for op in divisor_ops)
    with suppress(Rejected):
        require_true_on_the_grid(kernel.arithmetic(goal, Certificate((part,), nonzero=nonzero)))
