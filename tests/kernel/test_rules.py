"""Each rule accepts a right use and rejects wrong ones."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

from symfm import kernel as k
from symfm.kernel import Certificate, Multiple, Product, Rejected, Theorem
from symfm.terms.parser import parse
from symfm.terms.tree import FALSE, Infinity, Rel, Sym
from symfm.terms.walk import Lambda

N, X = Sym("n", integer=True), Sym("x")
ONE = Fraction(1)


def t(text):
    return parse(text, ["n", "i"], ["f"])


def a(text):
    return k.assume(t(text))


def signs(goal, *facts, coefficient=ONE, over=(), **more):
    product = Product(coefficient, tuple(map(a, facts)), tuple(map(a, over)))
    return k.arithmetic(t(goal), Certificate((product,), **more))


def identity(goal, *nonzero, **more):
    return k.arithmetic(t(goal), Certificate(nonzero=tuple(map(a, nonzero)), **more))


STEP = "forall n: 1 <= n -> f(n) > 0 -> f(n + 1) > 0"

RIGHT = {
    "x > 0 -> x > 0": lambda: k.discharge(t("x > 0"), a("x > 0")),
    "y > 0": lambda: k.modus_ponens(a("x > 0 -> y > 0"), a("x > 0")),
    "x > 0 and y > 0": lambda: k.conjoin([a("x > 0"), a("y > 0")]),
    "y < 0": lambda: k.conjunct(a("x > 0 and y < 0"), 1),
    "x > 0 or y > 0": lambda: k.disjoin(t("x > 0 or y > 0"), 1, a("y > 0")),
    "z = 1": lambda: k.cases(
        t("z = 1"), a("x = 0 or y = 0"), [a("x = 0 -> z = 1"), a("y = 0 -> z = 1")]
    ),
    "forall n: x > 0": lambda: k.generalize(N, a("x > 0")),
    "f(n + 1) > 0": lambda: k.specialize(a("forall i: f(i) > 0"), t("n + 1")),
    "(y + 1)^2 >= 0": lambda: k.instantiate(k.law("square"), {X: t("y + 1")}),
    "z < 2": lambda: k.rewrite(a("y = z"), X, t("x < 2"), a("y < 2")),
    "forall n: 1 <= n -> f(n) > 0": lambda: k.induction(a("f(1) > 0"), a(STEP)),
    "x*y > 0": lambda: signs("x*y > 0", "x > 0", "y > 0"),
    "x/y >= 0": lambda: signs("x/y >= 0", "x >= 0", over=["y > 0"], nonzero=(a("y > 0"),)),
    "x/x = 1": lambda: identity("x/x = 1", "x != 0"),
    "x^2 = 4": lambda: identity("x^2 = 4", substitutions=(a("x = 2"),)),
    "x*y = 2*y": lambda: identity("x*y = 2*y", multiples=(Multiple(t("y"), a("x = 2")),)),
    "false": lambda: signs("false", "x > x"),
}

WRONG = {
    "a formula as a claim": lambda: a("x + 1"),
    "infinity": lambda: k.assume(Rel("<", X, Infinity())),
    "no such law": lambda: k.law("choice"),
    "another premise": lambda: k.modus_ponens(a("x > 0 -> y > 0"), a("x >= 0")),
    "the converse": lambda: k.modus_ponens(a("x > 0 -> y > 0"), a("y > 0")),
    "a forged premise": lambda: k.conjoin([SimpleNamespace(claim=FALSE)]),
    "a conjunct of a disjunction": lambda: k.conjunct(a("x > 0 or y > 0"), 0),
    "a conjunct out of range": lambda: k.conjunct(a("x > 0 and y > 0"), -1),
    "a conjunction from one part": lambda: k.disjoin(t("x > 0 and y > 0"), 0, a("x > 0")),
    "the wrong disjunct": lambda: k.disjoin(t("x > 0 or y > 0"), 0, a("y > 0")),
    "a missing case": lambda: k.cases(t("z = 1"), a("x = 0 or y = 0"), [a("x = 0 -> z = 1")]),
    "a case twice": lambda: k.cases(t("z = 1"), a("x = 0 or y = 0"), [a("x = 0 -> z = 1")] * 2),
    "anything from truth": lambda: k.cases(FALSE, a("true"), []),
    "a fixed index": lambda: k.generalize(N, a("n > 0")),
    "a real index": lambda: k.generalize(X, a("y > 0")),
    "a fractional index": lambda: k.specialize(a("forall i: i*i >= i"), t("1/2")),
    "an instance under hypotheses": lambda: k.instantiate(a("x > 0"), {X: t("-1")}),
    "a fraction for an integer": lambda: k.instantiate(
        k.law("discrete"), {Sym("a", True): t("1/2")}
    ),
    "another exp": lambda: k.instantiate(k.law("exp_positive"), {}, {"exp": Lambda((N,), t("0"))}),
    "rewriting by an inequality": lambda: k.rewrite(a("y < z"), X, t("x < 2"), a("y < 2")),
    "rewriting backwards": lambda: k.rewrite(a("z = y"), X, t("x < 2"), a("y < 2")),
    "a real in an integer hole": lambda: k.rewrite(a("1 = y"), N, t("n > 0"), a("1 > 0")),
    "the wrong base": lambda: k.induction(a("f(2) > 0"), a(STEP)),
    "a step of two": lambda: k.induction(a("f(1) > 0"), a(STEP.replace("+ 1", "+ 2"))),
    "a moving start": lambda: k.induction(a("f(n) > 0"), a(STEP.replace("1 <=", "n <="))),
    "a flipped sign": lambda: signs("x*y < 0", "x > 0", "y > 0"),
    "a dropped hypothesis": lambda: signs("x*y > 0", "x > 0"),
    "a wrong exponent": lambda: signs("x^3 > 0", "x > 0", "x > 0"),
    "strict from weak": lambda: signs("x*y > 0", "x >= 0", "y > 0"),
    "strict from nothing": lambda: signs("0 > 0", "x > 0", coefficient=Fraction(0)),
    "falsity from weak": lambda: signs("false", "x >= x"),
    "a negative coefficient": lambda: signs("-x >= 0", "x >= 0", coefficient=-ONE),
    "an equation from a sign": lambda: signs("x = 0", "x >= 0"),
    "a sign from a disequality": lambda: signs("x > 0", "x != 0"),
    "over a weak fact": lambda: signs("x >= 0", "x*y >= 0", over=["y >= 0"]),
    "a divisor that may be zero": lambda: identity("x/x = 1"),
    "a negative power of it": lambda: identity("x^-1*x = 1"),
    "a weak divisor": lambda: identity("x/x = 1", "x >= 0"),
    "a divisor apart from one": lambda: identity("x/x = 1", "x != 1"),
    "a divisor in a fact": lambda: signs("y > 0", "x*y/x > 0"),
    "a divisor in a multiplier": lambda: identity(
        "y = 0", multiples=(Multiple(t("1/x"), a("x*y = 0")),)
    ),
    "a multiple of an inequality": lambda: identity(
        "x = 0", multiples=(Multiple(t("1"), a("x > 0")),)
    ),
    "a root as its square's": lambda: identity("sqrt(x^2) = x"),
    "a power law without its condition": lambda: identity("x^(n - 1)*x = x^n"),
    "a circular substitution": lambda: identity("x = 0", substitutions=(a("x = x"),)),
    "substituting an inequality": lambda: identity("x = 2", substitutions=(a("x < 2"),)),
    "a theorem by hand": lambda: Theorem(FALSE, frozenset(), frozenset(), "law", (), (), object()),
}


@pytest.mark.parametrize("claim", RIGHT)
def test_right_use(claim):
    assert RIGHT[claim]().claim == t(claim)


@pytest.mark.parametrize("name", WRONG)
def test_wrong_use(name):
    with pytest.raises(Rejected):
        WRONG[name]()


def test_wrong_uses_are_rejected_without_assertions():
    script = f"""
import runpy
module = runpy.run_path({__file__!r})
for name, use in module["WRONG"].items():
    try:
        use()
        print(name)
    except module["Rejected"]:
        pass
print(__debug__)
"""
    done = subprocess.run([sys.executable, "-O", "-c", script], capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_a_theorem_cannot_be_altered():
    with pytest.raises(AttributeError):
        a("x > 0").claim = FALSE
    with pytest.raises((ValueError, TypeError)):
        replace(a("x > 0"), claim=FALSE)


def test_hypotheses_and_trusts_are_passed_on():
    vouched = k.trust(t("x != 0"), "a solver", [a("x^3 = 2")])
    theorem = k.arithmetic(t("x/x = 1"), Certificate(nonzero=(vouched,)))
    assert (theorem.hypotheses, theorem.trusts) == ({t("x^3 = 2")}, {"a solver"})
    closed = k.instantiate(k.discharge(t("x^3 = 2"), theorem), {X: t("y")})
    assert (closed.hypotheses, closed.trusts) == (set(), {"a solver"})
    assert k.discharge(t("x > 1"), theorem).hypotheses == theorem.hypotheses
