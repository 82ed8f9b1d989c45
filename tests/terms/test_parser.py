import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symfm.errors import InputError
from symfm.terms import tree
from symfm.terms.evaluate import Undefined, evaluate, holds
from symfm.terms.parser import parse, parse_claim, parse_formula
from symfm.terms.symbolic import from_sympy, to_sympy
from symfm.terms.tree import Sym
from symfm.terms.walk import Lambda, canonical, substitute

M, INDEX = Sym("m", integer=True), Sym("i", integer=True)


def several(parts):
    return st.lists(parts, min_size=2, max_size=3).map(tuple)


leaves = st.integers(0, 12).map(tree.Num) | st.sampled_from([Sym("p"), Sym("pi0"), Sym("E"), M])
formulas = st.recursive(
    leaves | st.just(tree.Call("mu", (INDEX,))),
    lambda inner: st.one_of(
        st.builds(tree.Add, several(inner)),
        st.builds(tree.Mul, several(inner)),
        st.builds(tree.Neg, inner),
        st.builds(tree.Div, inner, inner),
        st.builds(tree.Pow, inner, inner),
        st.builds(tree.Sqrt, inner),
        st.builds(tree.Call, st.just("min"), st.tuples(inner, inner)),
        st.builds(tree.Sum, st.just(INDEX), st.just(tree.ONE), st.just(M), inner),
    ),
    max_leaves=10,
)
claims = st.recursive(
    st.builds(tree.Rel, st.sampled_from(sorted(tree.NEGATION)), formulas | leaves, leaves),
    lambda inner: st.one_of(
        st.builds(tree.And, several(inner)),
        st.builds(tree.Or, several(inner)),
        st.builds(tree.Implies, inner, inner),
        st.builds(tree.ForAll, st.just(INDEX), inner),
    ),
    max_leaves=5,
)


@given(formulas | claims)
def test_printing_and_parsing_gives_the_same_term(term):
    assert parse(str(term), ["m", "i"], ["mu"]) == term
    assert pickle.loads(pickle.dumps(term)) == term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("0.1", "1/10"),
        ("1e-3", "1/1000"),
        ("2p", "2*p"),
        ("p**2", "p^2"),
        ("p²", "p^2"),
        ("-p^2", "-(p^2)"),
        ("2^3^2", "2^(3^2)"),
        ("k(1-beta)", "k*(1 - beta)"),
        ("kδ", "k*delta"),
        ("π₀ + pi_0 + \\pi_{0}", "pi0 + pi0 + pi0"),
        ("1 − p ≤ q", "1 - p <= q"),
        (r"\frac{1}{2}p", "(1/2)*p"),
        (r"\frac12", "1/2"),
        (
            r"$\sqrt{\pi_0\pi_1\gamma^{m-1}} \geq \alpha^*$",
            "sqrt(pi0*pi1*gamma^(m-1)) >= alpha_star",
        ),
        (r"\left(1-p\right)\cdot\lambda \neq \min\{a, b\}", "(1-p)*lambda != min(a, b)"),
        ("a < b <= c", "a < b and b <= c"),
        (r"a &= b \\ &\quad - c \\ &\le d", "a = b - c <= d"),
        ("$a > 0$ and $b > 0$", "a > 0 and b > 0"),
        ("a = b\n  - c", "a = b - c"),
    ],
)
def test_ways_of_typing(typed, plain):
    assert parse(typed) == parse(plain)


def test_nothing_is_simplified_and_every_name_is_a_symbol():
    assert str(parse("(1-p)/(1-p)")) == "(1 - p)/(1 - p)"
    for name in "gamma", "lambda", "pi", "E", "I", "N", "S":
        assert parse(name) == Sym(name)
        assert sympy.sympify(parse(name)) == sympy.Symbol(name)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1/2p", "ambiguous"),
        ("1/2(1-p)", "ambiguous"),
        ("1 000", "operator is missing"),
        ("0,5", "decimals with a point"),
        ("sin(x)", "not among the functions"),
        ("log_3(x)", "not among the functions"),
        ("π₀_{1a}", "start its subscript with a letter"),
        ("SQRT(x)", "not among the functions"),
        ("x^2 >= 0 & x > -1", "between two claims"),
        ("x^2 >= 0 && -x < 1", "between two claims"),
        (r"x^{2} \ge 0 \quad x > -1", "between two claims"),
        (r"a &= b \\ -c &= d", "between two claims"),
        ("$x > 0$ $y > 0$", "between two claims"),
        ("x > 0\ny > 0", "between two claims"),
        ("x^2 >= 0 AND x > -1", "join claims"),
        ("y > 0 if x > 1", "join claims"),
        ("(1-p", "ends too early"),
        ("", "empty"),
        (r"\oint x", r"unexpected \\oint"),
        ("__import__('os')", "unexpected _"),
        ("(x < 1) + 2", "where a formula belongs"),
        ("sum(x, i, 1, n)", "must be an integer"),
        ("1e999999999", "limit"),
        ("(" * 100_000, "limit"),
        ("-" * 5000 + "x", "limit"),
        ("x+" * 200_000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named(typed, message):
    with pytest.raises(InputError, match=message):
        parse(typed)


def test_kinds_are_kept_apart():
    with pytest.raises(InputError, match="not a claim"):
        parse_claim("p + 1")
    with pytest.raises(InputError, match="is a claim"):
        parse_formula("p < 1")


def test_huge_powers_are_refused_and_long_numbers_are_not():
    for read in evaluate, to_sympy:
        with pytest.raises(InputError, match="limit"):
            read(parse("9^9^9^9"))
    assert evaluate(parse(str(tree.number(Fraction(1, 10**5000))))) == Fraction(1, 10**5000)


def test_evaluation_is_exact_and_knows_where_there_is_no_value():
    assert evaluate(parse("sum(r^i, i, 0, 2) + sqrt(9/4)"), {"r": 3}) == Fraction(29, 2)
    assert holds(parse("forall i in 1..3: i^2 <= 9"))
    assert not holds(parse("forall i in 1..4: i^2 <= 9"))
    for text in "1/(2 - 2)", "sqrt(-1)", "0^-1", "log(0)":
        with pytest.raises(Undefined):
            evaluate(parse(text))


def test_a_constant_converts_to_a_float():
    assert float(parse("(2 - sqrt(2))/4")) == pytest.approx(0.1464466)


def test_sympy_round_trip_keeps_the_value():
    term, point = parse("(1 - p)/(2*sqrt(x)) - 3*x^(-2)/4"), {"p": Fraction(1, 3), "x": 4}
    assert evaluate(from_sympy(to_sympy(term)), point) == evaluate(term, point)


def test_substitution_does_not_capture_an_index():
    total = parse("sum(f(i)*x, i, 1, 3)", ["i"], ["f"])
    square = Lambda((Sym("j", integer=True),), parse("j + i", ["i", "j"]))
    moved = substitute(total, {Sym("x"): INDEX}, {"f": square})
    assert evaluate(moved, {"i": 10}) == (11 + 12 + 13) * 10
    assert canonical(parse("sum(i, i, 1, 3)")) == canonical(parse("sum(j, j, 1, 3)"))
    assert canonical(parse("sum(i, i, 1, 3)")) != canonical(parse("sum(i, j, 1, 3)", ["i"]))
