from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from symfm.algebra.field import Field
from symfm.errors import InputError
from symfm.terms.evaluate import Undefined, evaluate
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

FIELD = Field([Sym("p"), Sym("d")])
POINT = {"p": Fraction(3, 7), "d": Fraction(-5, 11)}

texts = st.recursive(
    st.sampled_from(["p", "d", "1", "2", "(1/3)"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
    max_leaves=9,
)


@given(texts)
def test_every_written_form_has_the_value_of_the_formula(text):
    try:
        expected = evaluate(parse(text), POINT)
    except Undefined:
        assume(False)
    value = FIELD.of(parse(text))
    assert evaluate(value.term(), POINT) == evaluate(value.tidy(), POINT) == expected
    assert value.substitute({Sym(name): at for name, at in POINT.items()}).constant == expected


@pytest.mark.parametrize(
    ("text", "tidy"),
    [("-(p - 1)", "1 - p"), ("(p^2 - 1)/(p + 1)*d/(p - 2)", "d*(1 - p)/(2 - p)"), ("p - p", "0")],
)
def test_tidy_forms_read_like_an_authors(text, tidy):
    assert str(FIELD.of(parse(text)).tidy()) == tidy


def test_derivative():
    assert FIELD.of(parse("d/p")).derivative(Sym("p")) == FIELD.of(parse("-d/p^2"))


@pytest.mark.parametrize(
    "text", ["p^100000", "(1 + p + d)^5000", "9^9^9^9", "1/(p - p)", "sqrt(p)"]
)
def test_what_has_no_modest_rational_form_is_refused(text):
    with pytest.raises(InputError):
        FIELD.of(parse(text))
