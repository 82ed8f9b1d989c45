import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfm.errors import SymfmError
from symfm.terms.evaluate import evaluate
from symfm.terms.latex import latex
from symfm.terms.latex_lines import latex_lines
from symfm.terms.latex_width import latex_width
from symfm.terms.parser import parse
from symfm.terms.pretty import columns, pretty, pretty_lines
from symfm.terms.prose import split_prose
from symfm.terms.tree import Add, Div, Mul, Neg, Num, Pow, Sym


def read(text):
    return parse(text, integers=["i", "j", "m"], functions=["mu0", "p0", "a"])


@pytest.mark.parametrize(
    ("text", "tex", "unicode"),
    [
        ("gamma^(m-1)", r"\gamma^{m-1}", "γ^(m−1)"),
        ("sqrt(pi0*pi1*G)", r"\sqrt{\pi_0\pi_1 G}", "√(π₀·π₁·G)"),
        ("2*p*(1-p)", "2p(1 - p)", "2p(1 − p)"),
        ("alpha_star^2", r"(\alpha^*)^2", "(α*)²"),
        ("alpha_lim", r"\alpha_{\mathrm{lim}}", "α_lim"),
        ("mu0(i)*p0(i,j)", r"\mu^0_i p^0_{ij}", "μ⁰ᵢ·p⁰ᵢⱼ"),
        ("p0(i,i+1)", "p^0_{i,i+1}", "p⁰(i, i+1)"),
        ("l_max/l_min", r"\frac{\bar{\ell}}{\underline{\ell}}", "ℓ̄/ℓ̲"),
        ("0 <= x and x < 1", r"0 \le x < 1", "0 ≤ x < 1"),
        ("a(m - 1 - 1)*x^(i + 1 - 1)", "a_{m-2} x^i", "aₘ₋₂·x^i"),
        ("(-1)^m = -1", r"m\;\text{ is odd}\;", "m is odd"),
        ("1e-30", r"\frac{1}{10^{30}}", "1/10³⁰"),
        ("x - (y - z)", "x - (y - z)", "x − (y − z)"),
        ("2*3*(1/2)", r"2 \cdot 3 \cdot \tfrac{1}{2}", "2·3·(1/2)"),
        ("min(x, y, z)", r"\min(x, y, z)", "min(x, y, z)"),
        ("sum(a(i), i, 1, m)*x", r"\biggl(\sum_{i=1}^{m} a_i\biggr) x", "(Σ[i=1..m] aᵢ)·x"),
        (
            "forall i in 1..m: a(i) >= 0",
            r"a_i \ge 0 \quad\text{for }\;1 \le i \le m",
            "aᵢ ≥ 0  for 1 ≤ i ≤ m",
        ),
    ],
)
def test_the_customary_form(text, tex, unicode):
    assert latex(read(text)) == tex
    assert pretty(read(text)) == unicode


def test_renaming_a_letter_takes_its_family_along():
    term = read("gamma^2 + gamma0 + gamma_star + gammas")
    assert pretty(term, {"gamma": "Lambda"}) == "Λ² + Λ₀ + Λ* + gammas"
    assert latex(read("G^2"), {"G": r"\Gamma^{+}"}) == r"(\Gamma^{+})^2"
    assert pretty(read("G^2"), {"G": r"\Gamma^{+}"}) == "G²"


formulas = st.recursive(
    st.sampled_from([Num(2), Num(3), Num(17), Sym("alpha"), Sym("pi0"), Sym("delta")]),
    lambda inner: st.one_of(
        st.builds(Add, st.tuples(inner, inner)),
        st.builds(Mul, st.tuples(inner, inner)),
        st.builds(Div, inner, inner),
        st.builds(Neg, inner),
        st.builds(Pow, inner, st.sampled_from([Num(2), Neg(Num(1))])),
    ),
    max_leaves=12,
)
POINT = {"alpha": Fraction(5, 7), "pi0": Fraction(11, 13), "delta": Fraction(19, 23)}


def value(term):
    try:
        return evaluate(term, POINT)
    except (ZeroDivisionError, SymfmError):
        return None


@given(formulas)
def test_what_is_printed_means_what_was_checked(term):
    rows = " ".join(latex_lines(term, 8)).replace("&", "").replace("{-}", "-")
    for text in (latex(term), latex(term, inline=True), rows, pretty(term)):
        assert value(parse(text)) == value(term), text


@pytest.mark.parametrize("width", [22, 40])
def test_long_formulas_are_broken_to_fit(width):
    polynomial = " + ".join(f"{n}*p^{n}*delta" for n in range(2, 30))
    term = read(f"P_star = ({polynomial})/sqrt({polynomial} + {7**200})")
    rows = latex_lines(term, width)
    assert len(rows) > 5
    assert all(row.count("&") == 1 and row.count("{") == row.count("}") for row in rows)
    assert max(latex_width(row.replace("&", "")) for row in rows) <= width
    lines = pretty_lines(term, 2 * width)
    assert max(map(columns, lines)) <= 2 * width
    assert re.sub(r"[\s×·]", "", "".join(lines)) == re.sub(r"[\s·]", "", pretty(term))


def test_prose_keeps_what_is_no_formula():
    assert split_prose(r"if $p > 0$, pay $5 or $\input{x}$") == (
        "if ",
        parse("p > 0"),
        ", pay $5 or ",
        r"$\input{x}$",
    )
