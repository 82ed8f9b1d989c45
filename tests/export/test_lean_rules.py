"""Lean must accept whatever the kernel makes, and nothing that a broken kernel would."""

import copy
import re
import sys
from fractions import Fraction
from random import Random

from symfm import kernel
from symfm.export.checking.checkers import find_lean, run_lean
from symfm.export.lean.certificates import Certificates
from symfm.export.lean.statements import Statement
from symfm.export.lean.text import lean_document
from symfm.kernel import Certificate, Multiple, Product, assume
from symfm.terms import tree
from symfm.terms.parser import parse
from symfm.terms.tree import FALSE, ZERO, Add, Call, ForAll, Implies, Num, Or, Rel, Sym
from symfm.terms.walk import Lambda, divisors, free_symbols, substitute

x, y, z = map(Sym, "xyz")
i, n = Sym("i", True), Sym("n", True)
ONE = Fraction(1)


def read(text):
    return parse(text, integers=["i", "n"], functions=["f", "g"])


def given(text):
    return assume(read(text))


def forged(theorem, **changes):
    fake = copy.copy(theorem)
    for name, value in changes.items():
        object.__setattr__(fake, name, read(value) if isinstance(value, str) else value)
    return fake


def export(theorems):
    certificates = Certificates([(theorem, f"t.{name}") for name, theorem in theorems.items()])
    statements = {
        name: Statement(certificates[theorem], {}, lambda _: False).theorem(
            f"t.{name}", certificates.data
        )
        for name, theorem in theorems.items()
    }
    return certificates, statements


def accepted(certificates, statements):
    text = lean_document(
        "Test", ["definitions"], list(statements.values()), certificates.declarations()
    )
    run = run_lean(find_lean(), text, [f"Symfm.t.{name}" for name in statements])
    return {name for name in statements if run.accepts(f"Symfm.t.{name}")}, run.errors


def sample_of_every_rule():
    """Each claim has a 7, for corrupting."""
    square = kernel.instantiate(kernel.law("square"), {x: read("y - 7")})
    above, half = given("x > 7"), given("2*y = x")
    branches = [given("x < 0 -> y = 7"), given("x > 1 -> y = 7")]
    step = given("forall n: 1 <= n -> f(n) > 7 -> f(n + 1) > 7")
    products = (Product(Fraction(1, 2), (above,)),)
    certificate = Certificate(products, (Multiple(read("1/2"), half),))
    return {
        "assume": above,
        "trust": kernel.trust(read("y > 7"), "a textbook", [above]),
        "discharge": kernel.discharge(above.claim, kernel.conjoin([above, half])),
        "modus_ponens": kernel.modus_ponens(given("x > 7 -> z > 7"), above),
        "conjoin": kernel.conjoin([above, half, above]),
        "conjunct": kernel.conjunct(given("x > 0 and y = 7 and z > 0"), 1),
        "disjoin": kernel.disjoin(read("y > 0 or x > 7 or z > 0"), 1, above),
        "cases": kernel.cases(read("y = 7"), given("x < 0 or x > 1"), branches),
        "generalize": kernel.generalize(i, kernel.instantiate(square, {y: read("f(i)")})),
        "specialize": kernel.specialize(given("forall i: x^i >= i"), Num(7)),
        "instantiate": square,
        "rewrite": kernel.rewrite(given("x = 7*y"), z, read("sqrt(z) > 1"), given("sqrt(x) > 1")),
        "rewrite_index": kernel.rewrite(given("n = 7"), i, read("f(i) < i"), given("f(n) < n")),
        "induction": kernel.induction(given("f(1) > 7"), step),
        "arithmetic": kernel.arithmetic(read("y > 7/2"), certificate),
    }


def with_eight(term):
    return Num(8) if term == Num(7) else term.rebuilt([with_eight(part) for part in term.children])


def unsound(monkeypatch):
    """What a kernel without its side conditions would let through."""
    for module in "symfm.kernel.arithmetic", "symfm.kernel.logic":
        monkeypatch.setattr(sys.modules[module], "require", lambda *_: None)
    weak, strict, zero = given("x >= 0"), given("x > 0"), given("x = 0")

    def arithmetic(goal, *products, **more):
        return kernel.arithmetic(read(goal) if goal else FALSE, Certificate(products, **more))

    step = given("forall n: 1 <= n -> f(n) > 0 -> f(n + 2) > 0")
    return {
        "dropped_hypothesis": forged(given("z > 1"), hypotheses=frozenset()),
        "fixed_index": kernel.generalize(n, given("f(n) > 0")),
        "open_instance": kernel.instantiate(given("y > 1"), {y: z}),
        "missing_case": kernel.cases(
            read("y > 0"),
            given("x < 0 or x > 1"),
            [given("x < 0 -> y > 0"), given("x > 2 -> y > 0")],
        ),
        "wrong_base": kernel.induction(
            given("f(0) > 0"), given("forall n: 1 <= n -> f(n) > 0 -> f(n + 1) > 0")
        ),
        "wrong_step": kernel.induction(given("f(1) > 0"), step),
        "wrong_rewrite": kernel.rewrite(given("x = y"), z, read("z > 0"), given("x > -1")),
        "zero_divisor": arithmetic("x/x = 1"),
        "zero_power": arithmetic("x*x^(-1) = 1"),
        "weak_divisor": arithmetic("x*y/x = y", nonzero=(given("x != 1"),)),
        "not_strict": arithmetic("x > 0", Product(ONE, (weak,))),
        "not_equal": arithmetic("x = 0", Product(ONE, (weak,))),
        "negative": arithmetic("x < 0", Product(-ONE, (strict,))),
        "wrong_weight": arithmetic("2*x > 0", Product(ONE, (strict,))),
        "wrong_multiple": arithmetic("y = 0", multiples=(Multiple(y, zero),)),
        "wrong_value": arithmetic("x = 1", substitutions=(zero,)),
        "two_atoms": arithmetic("f(1) = f(2)"),
        "falsity": arithmetic(None, Product(ONE, (zero_gap(),))),
        "false_law": forged(kernel.law("total"), claim="x < y or x > y"),
    }


def zero_gap():
    return kernel.arithmetic(read("0 >= 0"), Certificate())


def test_every_rule_passes_and_every_corruption_fails(require, monkeypatch):
    require("lean")
    sound = sample_of_every_rule()
    assert {theorem.rule for theorem in sound.values()} | {"law"} == {
        name for name in kernel.__all__ if name.islower()
    } - {"gap", "same"}
    # What is taken on trust becomes a hypothesis, so its forgery is no lie.
    lies = {
        f"forged_{name}": forged(theorem, claim=with_eight(theorem.claim))
        for name, theorem in sound.items()
        if name != "trust"
    }
    certificates, statements = export(sound | lies | unsound(monkeypatch))
    for name in sound:
        head, proof = statements[name].split(":= by")
        before, after = head.rsplit("7", 1)
        statements[f"restated_{name}"] = f"{before}8{after}:= by{proof}".replace(
            " t.", " t.restated_", 1
        )
    assert "(trusted : x > 7 → y > 7)" in statements["trust"]
    assert accepted(certificates, statements)[0] == set(sound)


class RandomProofs:
    """Applies the kernel's rules at random to a growing pool of theorems."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.pool = [assume(self.claim(1))]

    def index(self, depth=1):
        if depth <= 0 or self.random.random() < 0.4:
            return self.random.choice([i, n, Num(0), Num(1), Num(2)])
        a, b = self.index(depth - 1), self.index(depth - 1)
        return self.random.choice([a + b, a - b, a * b, -a])

    def formula(self, depth=2):
        if depth <= 0 or self.random.random() < 0.2:
            return self.random.choice([x, y, z, x, y, Num(3), n, i])
        a, b, k = self.formula(depth - 1), self.formula(depth - 1), self.index()
        return self.random.choice([
            a + b, a - b, a * b, a / b, -a, a**2, a**k, a**-1, a**b, k, tree.Sqrt(a),
            Add((a, Add((b, k)))), Call("f", (k,)), Call("h", (k, self.index())),
            Call("max", (a, b)), Call("abs", (a,)), Call("exp", (a,)),
            tree.Sum(self.random.choice([i, n]), k, self.index(), a),
        ])  # fmt: skip

    def comparison(self, ops=tuple(tree.NEGATION)):
        side = self.random.choice([self.formula, self.formula, self.index])
        return Rel(self.random.choice(ops), side(), side())

    def claim(self, depth):
        if depth <= 0 or self.random.random() < 0.4:
            return self.comparison()
        parts = tuple(self.claim(depth - 1) for _ in range(self.random.randint(0, 3)))
        body = self.claim(depth - 1)
        return self.random.choice(
            [tree.And(parts), Or(parts), ForAll(i, body), Implies(body, self.comparison())]
        )

    def some(self):
        return self.random.choice(self.pool[-12:])

    def closed(self, theorem):
        for hypothesis in sorted(theorem.hypotheses, key=str):
            theorem = kernel.discharge(hypothesis, theorem)
        return theorem

    def instantiate(self):
        law = kernel.law(self.random.choice([name for name in kernel.LAWS if name != "sum_swap"]))
        theorem = self.random.choice([law, self.closed(self.some())])
        free = sorted(free_symbols(theorem.claim), key=str)
        values = {s: self.index() if s.integer else self.formula(1) for s in free}
        return kernel.instantiate(theorem, values, {"f": Lambda((n,), self.formula(1))})

    def quantify(self):
        general = kernel.generalize(self.random.choice([i, n]), self.closed(self.some()))
        return self.random.choice([general, kernel.specialize(general, self.index())])

    def connect(self):
        parts = [self.some() for _ in range(self.random.randint(1, 3))]
        at = self.random.randrange(len(parts))
        either = Or(tuple(part.claim for part in parts))
        both = kernel.conjoin(parts)
        return self.random.choice(
            [kernel.conjunct(both, at), kernel.disjoin(either, at, parts[at])]
        )

    def cases(self):
        parts, theorem = tuple(self.claim(1) for _ in range(self.random.randint(0, 3))), self.some()
        branches = [kernel.discharge(part, theorem) for part in parts]
        goal = theorem.claim if parts else self.claim(1)
        return kernel.cases(goal, assume(Or(parts)), branches)

    def modus_ponens(self):
        premise = self.some()
        return kernel.modus_ponens(assume(Implies(premise.claim, self.claim(1))), premise)

    def rewrite(self):
        hole, template = self.random.choice([x, n]), self.claim(2)
        old, new = (self.index() if hole.integer else self.formula(1) for _ in "ab")
        before = assume(substitute(template, {hole: old}))
        return kernel.rewrite(assume(Rel("=", old, new)), hole, template, before)

    def induction(self):
        claim, start = self.claim(1), substitute(self.index(), {n: Num(1)})
        following = Implies(claim, substitute(claim, {n: Add((n, Num(1)))}))
        step = assume(ForAll(n, Implies(Rel("<=", start, n), following)))
        return kernel.induction(assume(substitute(claim, {n: start})), step)

    def arithmetic(self):
        def gap(fact):
            left, right = fact.claim.children
            return right - left if "<" in fact.claim.op else left - right

        weak, first, second = (assume(self.comparison(ops)) for ops in (["<=", ">="], "<>", "<>"))
        equation, factor = assume(self.comparison("=")), self.formula(1)
        value = assume(Rel("=", z, substitute(self.formula(1), {z: y})))
        weight = Fraction(self.random.randint(1, 9), self.random.randint(1, 4))
        total = weight * gap(weak) * gap(first) + 1 / gap(second) + gap(equation) * factor
        goal = self.random.choice([Rel(">", total, ZERO), Rel("<=", x - total, x)])
        nonzero = [assume(Rel("!=", d, ZERO)) for d in (*divisors(goal), *divisors(value.claim))]
        products = Product(weight, (weak, first)), Product(ONE, (), (second,))
        multiples = (Multiple(factor, equation),)
        return kernel.arithmetic(goal, Certificate(products, multiples, (value,), tuple(nonzero)))

    def theorems(self, count):
        rules = [
            self.instantiate, self.instantiate, self.quantify, self.connect, self.cases,
            self.modus_ponens, self.rewrite, self.induction, self.arithmetic, self.arithmetic,
        ]  # fmt: skip
        while len(self.pool) < count:
            try:
                theorem = self.random.choice(rules)()
            except kernel.Rejected:
                continue
            if len(str(theorem)) < 500:
                self.pool.append(theorem)
        return self.pool


def test_every_law_and_random_theorems_pass(require):
    require("lean")
    theorems = {f"law_{name}": kernel.law(name) for name in kernel.LAWS}
    theorems |= {f"r{at}": each for at, each in enumerate(RandomProofs(1).theorems(80))}
    assert len({theorem.rule for theorem in theorems.values()}) >= 12
    certificates, statements = export(theorems)
    assert accepted(certificates, statements) == (set(theorems), [])
    assert re.search(r"s_root : s ≥ 0 ∧ s \^ 2 = max x 0", statements["law_root"])
    assert "RealLaws" in statements["law_exp_add"]
    assert "RealLaws" not in statements["law_power_add"]
