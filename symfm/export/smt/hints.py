"""A certificate as instances of a few truths of algebra, which spare a solver its search.

Each truth is checked by a query of its own, so a hint cannot make a false step unsat.
"""

from functools import reduce

from symfm.algebra.field import Field, RationalFunction
from symfm.export.smt.terms import Script, by_squaring
from symfm.kernel import Certificate
from symfm.terms.tree import FALSE, ONE, ZERO, Add, Div, Mul, Neg, Pow, Rel, Term, number
from symfm.terms.walk import atoms, canonical, divisors, is_atom, literal

FRACTION = "(define-fun ratio ((a Real) (n Real) (d Real)) Bool (and (distinct d 0) (= (* a d) n)))"
TRUTHS = {
    "sum_sign": (
        "a b",
        "(and (=> (and (or (= a 0) (>= a 0) (> a 0)) (or (= b 0) (>= b 0) (> b 0)))"
        " (and (>= (+ a b) 0) (=> (or (> a 0) (> b 0)) (> (+ a b) 0))))"
        " (=> (and (= a 0) (= b 0)) (= (+ a b) 0)))",
    ),
    "product_sign": (
        "a b",
        "(and (=> (and (or (>= a 0) (> a 0)) (or (>= b 0) (> b 0))) (>= (* a b) 0))"
        " (=> (and (> a 0) (> b 0)) (> (* a b) 0)) (=> (= b 0) (= (* a b) 0)))",
    ),
    "inverse_sign": ("a", "(=> (> a 0) (> (/ 1 a) 0))"),
    "sum_ratio": (
        "a n d b m e",
        "(=> (and (ratio a n d) (ratio b m e)) (ratio (+ a b) (+ (* n e) (* m d)) (* d e)))",
    ),
    "product_ratio": (
        "a n d b m e",
        "(=> (and (ratio a n d) (ratio b m e)) (ratio (* a b) (* n m) (* d e)))",
    ),
    "quotient_ratio": (
        "a n d b m e",
        "(=> (and (ratio a n d) (ratio b m e) (or (distinct b 0) (< b 0) (> b 0)))"
        " (ratio (/ a b) (* n e) (* d m)))",
    ),
    "reduced_ratio": ("a n d g", "(=> (ratio a (* n g) (* d g)) (ratio a n d))"),
    "equal_ratio": ("a b n d", "(=> (and (= a b) (ratio b n d)) (ratio a n d))"),
    "zero_ratio": ("a d", "(=> (ratio a 0 d) (= a 0))"),
}
"""Each with its variables. `(ratio a n d)` says that a is n/d."""


def definition(truth: str) -> str:
    variables, body = TRUTHS[truth]
    return (
        f"(define-fun {truth} ({' '.join(f'({x} Real)' for x in variables.split())}) Bool {body})"
    )


class Hints:
    """The instances that lead from a certificate's facts to its goal."""

    def __init__(self, goal: Term, certificate: Certificate, script: Script) -> None:
        self.instances: list[tuple[str, str]] = []
        self._script = script
        self._given = {canonical(x.claim.children[0]): x.claim for x in certificate.substitutions}
        wanted = ZERO if goal == FALSE else _gap(goal)
        multiples = [(x.multiplier, _gap(x.equation.claim)) for x in certificate.multiples]
        written = [goal, *(x for x, _ in multiples), *(fact.claim for fact in certificate.facts)]
        unknowns = dict.fromkeys(canonical(atom) for term in written for atom in atoms(term))
        self._field = Field(atom for atom in unknowns if atom not in self._given)
        self._values: dict[Term, RationalFunction] = {}
        parts = [self._times(*pair) for pair in multiples]
        for product in certificate.products:
            factors = [_gap(fact.claim) for fact in product.facts]
            for fact in product.over:
                self._hint("inverse_sign", _gap(fact.claim))
                factors.append(Div(ONE, _gap(fact.claim)))
            parts.append(reduce(self._times, factors, number(product.coefficient)))
        total = reduce(self._plus, parts) if parts else ZERO
        rest = Add((wanted, Neg(total)))
        if not self._is_polynomial(rest):
            self._hint("zero_ratio", rest, self._value(rest).bottom)
        self._plus(rest, total)

    def _hint(self, truth: str, *args: Term | RationalFunction) -> None:
        terms = (arg if isinstance(arg, Term) else arg.term() for arg in args)
        self.instances.append((truth, " ".join(map(self._script.named, terms))))

    def _times(self, first: Term, second: Term) -> Term:
        if first == ONE:
            return second
        self._hint("product_sign", first, second)
        return Mul((first, second))

    def _plus(self, first: Term, second: Term) -> Term:
        self._hint("sum_sign", first, second)
        return Add((first, second))

    def _is_polynomial(self, term: Term) -> bool:
        return not divisors(term) and self._given.keys().isdisjoint(map(canonical, atoms(term)))

    def _value(self, term: Term) -> RationalFunction:
        """In lowest terms, with the hints that show it."""
        if term not in self._values:
            self._values[term] = self._evaluated(term)
        return self._values[term]

    def _evaluated(self, term: Term) -> RationalFunction:
        if is_atom(term):
            if (equation := self._given.get(canonical(term))) is None:
                return self._field.of(canonical(term))
            value = self._value(equation.children[1])
            self._hint("equal_ratio", term, equation.children[1], value.top, value.bottom)
            return value
        match term:
            case Add((first, *_, last)) | Mul((first, *_, last)):
                *others, _ = term.children
                return self._combined(term, term.rebuilt(others) if others[1:] else first, last)
            case Div(first, last):
                return self._combined(term, first, last)
            case Neg(arg):
                if self._is_polynomial(arg):
                    return -self._value(arg)
                return self._combined(Mul((Neg(ONE), arg)), Neg(ONE), arg)
            case Pow(base, exponent):
                return self._value(by_squaring(base, literal(exponent) or 0))
        return self._field.of(term)

    def _combined(self, term: Term, first: Term, last: Term) -> RationalFunction:
        a, b = self._value(first), self._value(last)
        if isinstance(term, Add):
            truth, value, bottom = "sum_ratio", a + b, a.bottom * b.bottom
        elif isinstance(term, Mul):
            truth, value, bottom = "product_ratio", a * b, a.bottom * b.bottom
        else:
            truth, value, bottom = "quotient_ratio", a / b, a.bottom * b.top
        if not self._is_polynomial(term):
            self._hint(truth, first, a.top, a.bottom, last, b.top, b.bottom)
            if bottom != value.bottom:
                self._hint("reduced_ratio", term, value.top, value.bottom, bottom / value.bottom)
        return value


def _gap(claim: Term) -> Term:
    small, large = claim.children
    if not (isinstance(claim, Rel) and claim.op in ("<", "<=")):
        small, large = large, small
    return large if small == ZERO else Add((large, Neg(small)))
