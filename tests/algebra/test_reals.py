from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symfm.algebra.reals import compare, decimal_text, rounded
from symfm.algebra.surds import lowest_terms
from symfm.errors import InputError, Undecided
from symfm.terms.parser import parse
from symfm.terms.tree import Sqrt, number

positive = st.fractions(Fraction(1, 50), 50, max_denominator=50)


@pytest.mark.parametrize(
    ("given_as", "reduced"),
    [
        ("1/(1 + sqrt(17 + 12*sqrt(2)))", "(2 - sqrt(2))/4"),
        ("sqrt(8/3)", "2*sqrt(6)/3"),
        ("sqrt(2)*sqrt(6) - 2*sqrt(3)", "0"),
        ("(9/4)^(3/2)", "27/8"),
        ("sqrt(5 - 2*sqrt(6))", "sqrt(3) - sqrt(2)"),
        ("sqrt((10^30 + 57)^2*3)", f"{10**30 + 57}*sqrt(3)"),
        ("1/(sqrt(6) - sqrt(10) + 2*sqrt(15))*(sqrt(24) - sqrt(40) + sqrt(240))", "2"),
        ("1/(sqrt(3) + sqrt(2))", "sqrt(3) - sqrt(2)"),
        ("1 - 3", "-2"),
    ],
)
def test_lowest_terms(given_as, reduced):
    assert str(lowest_terms(parse(given_as))) == reduced


@pytest.mark.parametrize(
    "text", ["exp(2) + 1", "sqrt(1 + sqrt(2))", "2^(1/3)", "9^(10^9)", "p + 1"]
)
def test_what_has_no_short_form_is_left_alone(text):
    assert lowest_terms(parse(text)) == parse(text)


@given(positive, positive, positive, st.integers(-4, 4))
def test_lowest_terms_keeps_the_value(a, b, c, power):
    term = (a + Sqrt(number(b))) ** power * Sqrt(number(c)) - b
    assert abs(sympy.N(sympy.sympify(lowest_terms(term)), 60) - sympy.N(term, 60)) < 1e-40


def test_compare_settles_near_and_exact_ties():
    assert compare(parse("sqrt(2)*sqrt(8)"), parse("4")) == 0
    assert compare(parse("sqrt(2)*sqrt(8) + 1e-900"), parse("4")) == 1
    assert compare(parse("exp(1e-200) - 1"), parse("1e-200")) == 1
    assert compare(parse("1/3"), parse("0.33333333333333333333333333333333334")) == -1


def test_compare_does_not_guess():
    with pytest.raises(Undecided):
        compare(parse("exp(1)*exp(2)"), parse("exp(3)"))
    with pytest.raises(InputError):
        compare(parse("p"), parse("1"))


@given(positive, st.integers(1, 40))
def test_directed_rounding_encloses(value, digits):
    root = Sqrt(number(value))
    lower, upper = (Fraction(rounded(root, digits, way)) for way in (ROUND_FLOOR, ROUND_CEILING))
    assert lower**2 <= value <= upper**2
    assert upper - lower <= upper * 2 * Fraction(10) ** (1 - digits)


def test_decimals_of_any_size():
    assert rounded(parse("sqrt(2)"), 10) == Decimal("1.414213562")
    assert decimal_text(parse("1/82")) == "0.0121951"
    assert decimal_text(parse("10^(-10^9)*sqrt(2)")) == "1.41421e-1000000000"
    with pytest.raises(InputError, match="too long to print"):
        rounded(parse("exp(1e40)"))
