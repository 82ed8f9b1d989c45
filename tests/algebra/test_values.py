from fractions import Fraction

import pytest
import sympy

from symfm.algebra.field import Field
from symfm.algebra.values import as_sympy, as_term, formula
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

FIELD = Field([Sym("p"), Sym("gamma")], room=2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0", "0"),
        ("-6/8", "-3/4"),
        ("p/2", "p/2"),
        ("1/(2*p)", "1/(2*p)"),
        ("-1/p^2", "-1/p^2"),
        ("1/(p*gamma)", "1/(p*gamma)"),
        ("-p/(p-1)", "p/(-p + 1)"),
        ("(p/2+1/3)/(gamma/5+1)", "(15*p + 10)/(6*gamma + 30)"),
        ("(p^2-1)/(p-1)", "p + 1"),
    ],
)
def test_formulas_are_reduced_and_read_back(text, expected):
    value = FIELD.of(parse(text))
    assert formula(value) == expected
    assert FIELD.of(parse(expected)) == value == FIELD.of(as_term(value))


def test_numbers_of_any_length_are_printed():
    assert formula(Fraction(-7, 10**9000)) == "-7/1" + "0" * 9000


def test_values_convert_to_sympy():
    assert as_sympy(Fraction(3, 4)) == sympy.Rational(3, 4)
    ratio = as_sympy(FIELD.of(parse("gamma/(1+gamma)")))
    (gamma,) = ratio.free_symbols
    assert ratio == gamma / (1 + gamma)
