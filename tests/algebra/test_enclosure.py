from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfm.algebra.balls import ball, enclose, is_accurate, precision
from symfm.algebra.enclosure import Enclosure


@given(st.fractions(), st.fractions(), st.integers(-60, 60), st.integers(1, 30))
def test_printed_ends_are_rounded_outward(first, second, power, digits):
    lower, upper = sorted(end * Fraction(10) ** power for end in (first, second))
    below, above = map(Fraction, Enclosure(lower, upper).bounds(digits))
    slack = Fraction(10) ** (1 - digits)
    assert 0 <= lower - below <= abs(lower) * slack
    assert 0 <= above - upper <= abs(upper) * slack


def test_a_point_is_printed_exactly():
    assert Enclosure.point(Fraction(1, 3)).as_json() == {"lower": "1/3", "upper": "1/3"}
    assert Enclosure(Fraction(1, 3), Fraction(2, 3)).bounds(3) == ("0.333", "0.667")


def test_arithmetic_keeps_the_ends_in_order():
    assert Enclosure(1, 2) * -3 + Enclosure(0, 1) == Enclosure(-6, -2)
    with pytest.raises(ValueError, match="lower end"):
        Enclosure(2, 1)


@given(st.fractions(), st.sampled_from([0, 40, -40, -990, -1000, -1001, -1100]))
def test_a_ball_encloses_its_number(number, power):
    number *= Fraction(10) ** power
    with precision(100):
        rounded = ball(number)
        assert is_accurate(rounded)
    with precision(20):
        assert number in enclose(rounded)


def test_cancellation_is_not_accurate():
    with precision(100):
        assert not is_accurate(ball(Fraction(1, 3)) * 3 - 1)
