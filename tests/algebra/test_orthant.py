import itertools
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfm.algebra.complements import with_complements
from symfm.algebra.field import Field
from symfm.algebra.orthant import ANY, Orthant, odd_factors, value_at
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

FIELD = Field([Sym("x"), Sym("y")])
GRID = list(itertools.product([F(n, 4) for n in range(-3, 10)], repeat=2))
BOUNDS = ["x", "y", "1-x", "1-y", "2*x-1", "1-x*y", "x-y", "1-x-y", "x*y", "y*(1-x)", "y-x^2", "-x"]


def polynomial(text):
    return FIELD.of(parse(text))


def sign(value):
    return (value > 0) - (value < 0)


@pytest.mark.parametrize(
    ("text", "signs"),
    [("1-x", {1}), ("1-x^2*y", {1}), ("1-3*x^2", ANY), ("(1-x)^3-x^3", {-1}), ("1-y", ANY)],
)
def test_signs_on_the_range_of_a_trapped_counter(text, signs):
    orthant = Orthant()
    for bound in "2*x-1", "1-x", "y", "1-x*y":
        orthant = orthant.where(polynomial(bound), strict=True)
    assert orthant.signs(polynomial(text)) == signs


@given(
    st.lists(st.tuples(st.sampled_from(BOUNDS), st.booleans()), max_size=5),
    st.lists(st.lists(st.sampled_from(BOUNDS), min_size=1, max_size=2), min_size=1, max_size=2),
)
def test_no_sign_that_occurs_is_ruled_out(bounds, products):
    orthant, points = Orthant(), GRID
    for text, strict in bounds:
        bound = polynomial(text)
        orthant = orthant.where(bound, strict) or orthant
        points = [x for x in points if sign(value_at(bound, x)) >= strict]
    tested = polynomial("+".join("*".join(f"({x})" for x in factors) for factors in products))
    assert {sign(value_at(tested, x)) for x in points} <= orthant.signs(tested)


@pytest.mark.parametrize("text", ["(1-2*x)^3*(x-y)^2/(y-3)", "(1-x)^71*(x-y)^2*(x+y)"])
def test_odd_factors_keep_the_sign(text):
    value = polynomial(text)
    lead, factors = odd_factors(value)
    for point in GRID:
        found = lead
        for factor in factors:
            found *= sign(value_at(factor, point))
        assert sign(value_at(value, point)) in (0, found)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("x^5 + (1-x)^5", "x^5 + (1 - x)^5"),
        ("1/(y*(1-x)^4 + x^4)", "1/(x^4 + y*(1 - x)^4)"),
        ("2*x - 1", "2*x - 1"),
        ("(2*x - 1)*(x^4 + y*(1-x)^4)", "(2*x - 1)*(x^4 + y*(1 - x)^4)"),
        ("-(1-x)*(x^4 + (1-x)^4)", "-(1 - x)*(x^4 + (1 - x)^4)"),
        ("1 + x + x^2", "x^2 + x + 1"),
    ],
)
def test_sums_are_shortened_with_complements(text, short):
    assert str(with_complements(polynomial(text).tidy(), FIELD)) == short


@given(st.lists(st.lists(st.sampled_from(BOUNDS), min_size=1, max_size=4), min_size=1, max_size=4))
def test_shortening_keeps_the_value(products):
    value = polynomial("+".join("*".join(f"({x})" for x in factors) for factors in products))
    for other in value, -(value**3) / polynomial("x^4 + (1-x)^4"), value * polynomial("1-2*x"):
        assert FIELD.of(with_complements(other.tidy(), FIELD)) == other
