from fractions import Fraction

import pytest
import sympy

from symfm.algebra.field import Field
from symfm.algebra.series import limit, series
from symfm.algebra.values import as_sympy
from symfm.errors import InputError
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

FIELD = Field([Sym("p"), Sym("d")])


def value(text):
    return FIELD.of(parse(text))


@pytest.mark.parametrize("at", [0, 1, Fraction(1, 2)])
@pytest.mark.parametrize("text", ["(1+p*d)/(p+d^2)", "p/(d^2*(1-d))", "d^3/(3-d)", "d^9", "p"])
def test_the_remainder_is_of_higher_order(text, at):
    step = as_sympy(value("d") - at)
    (d,) = step.free_symbols
    known = sum(as_sympy(c) * step**power for power, c in series(value(text), "d", 3, at).items())
    remainder = sympy.cancel((as_sympy(value(text)) - known) / step**3)
    assert remainder.subs(d, at) == 0


def test_limits():
    assert limit(value("(p*d+d^2)/(2*d+d^3)"), "d") == value("p/2")
    assert limit(value("d/(1+d)"), "d") == 0
    assert limit(value("1/(1-d)"), "d", 1) is None
    assert limit(value("p"), "z") == value("p")
    assert limit(Fraction(2), "d") == 2


def test_the_order_is_limited():
    with pytest.raises(InputError, match="order"):
        series(value("d"), "d", 10**6)
