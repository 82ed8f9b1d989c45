"""Claims as z3 formulas that are true only where the claim is defined."""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

import z3

from symfm.errors import InputError
from symfm.terms.evaluate import COMPARISONS, evaluate
from symfm.terms.plain import digits
from symfm.terms.tree import (
    Add,
    And,
    Call,
    Div,
    Implies,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Sqrt,
    Sym,
    Term,
)
from symfm.terms.walk import is_integer, subterms

# A higher power or root is left to z3 as an unknown.
MAX_EXPONENT = 2_000


class _Quotient(NamedTuple):
    """A formula's value, kept as a fraction because z3's own division is total."""

    top: Any
    bottom: Any | None
    defined: tuple[Any, ...]

    def whole(self) -> Any:
        return self.top if self.bottom is None else self.top / self.bottom


class Translation:
    """Translates terms, collecting the `axioms` that tie down the variables it introduces.

    What z3 cannot express becomes an unknown with a few true facts. Then `exact` is false: a proof
    still stands, but a model may not be a real point.
    """

    def __init__(self) -> None:
        self.axioms: list[Any] = []
        self.variables: dict[Sym, Any] = {}
        self.exact = True
        self._values: dict[Term, _Quotient] = {}
        self._opaque_claims: dict[Term, Any] = {}

    def truth(self, claim: Term) -> Any:
        match claim:
            case Rel(op, left, right):
                top, bottom, defined = self._value(Add((left, Neg(right))))
                compare = COMPARISONS[op]
                if bottom is None or op in ("=", "!="):
                    return z3.And(*defined, compare(top, 0))
                return z3.And(*defined, z3.If(bottom > 0, compare(top, 0), compare(0, top)))
            case And(parts):
                return z3.And(*map(self.truth, parts))
            case Or(parts):
                return z3.Or(*map(self.truth, parts))
            case Implies(premise, conclusion):
                return z3.Implies(self.truth(premise), self.truth(conclusion))
        self.exact = False
        return self._opaque_claims.setdefault(claim, z3.FreshBool())

    def _value(self, term: Term) -> _Quotient:
        if term not in self._values:
            self._values[term] = self._translated(term)
        return self._values[term]

    def _translated(self, term: Term) -> _Quotient:
        match term:
            case Num(value):
                return _Quotient(z3.RealVal(digits(value)), None, ())
            case Sym(name, integer):
                variable = self.variables[term] = z3.Int(name) if integer else z3.Real(name)
                return _Quotient(z3.ToReal(variable) if integer else variable, None, ())
            case Neg(arg):
                inner = self._value(arg)
                return inner._replace(top=-inner.top)
            case Add(terms):
                parts = [self._value(part) for part in terms]
                if all(part.bottom is None for part in parts):
                    defined = tuple(fact for part in parts for fact in part.defined)
                    return _Quotient(z3.Sum([part.top for part in parts]), None, defined)
                return reduce(_plus, parts)
            case Mul(factors):
                return reduce(_times, map(self._value, factors))
            case Div(numerator, denominator):
                return _times(self._value(numerator), _inverse(self._value(denominator)))
            case Sqrt(arg):
                return self._root(self._value(arg), 2)
            case Pow(base, exponent):
                return self._power(base, exponent)
            case Call("abs" | "min" | "max" | "exp" | "log" as name, args):
                return self._builtin(name, [self._value(arg) for arg in args])
        self.exact = False
        partial = any(
            isinstance(node, Div | Pow | Sqrt) or (isinstance(node, Call) and node.name == "log")
            for node in subterms(term)
        )
        return _Quotient(z3.FreshReal(), None, (z3.FreshBool(),) if partial else ())

    def _power(self, base: Term, exponent: Term) -> _Quotient:
        value = self._value(base)
        try:
            power = evaluate(exponent)
        except InputError:
            power = None
        if power is None or max(abs(power.numerator), power.denominator) > MAX_EXPONENT:
            return self._symbolic_power(value, exponent)
        if power.denominator > 1:
            value = self._root(value, power.denominator)
        value = _inverse(value) if power < 0 else value
        count = abs(power.numerator)
        bottom = None if value.bottom is None else _raised(value.bottom, count)
        return _Quotient(_raised(value.top, count), bottom, value.defined)

    def _symbolic_power(self, value: _Quotient, exponent: Term) -> _Quotient:
        self.exact = False
        result, power = z3.FreshReal(), self._value(exponent)
        base, height = value.whole(), power.whole()
        rising = (base - 1) * height
        for compare in COMPARISONS[">"], COMPARISONS["="], COMPARISONS["<"]:
            self.axioms.append(z3.Implies(z3.And(base > 0, compare(rising, 0)), compare(result, 1)))
        self.axioms.append(z3.Implies(base > 0, result > 0))
        if is_integer(exponent):
            fit = z3.Or(base != 0, height >= 0)
        else:
            fit = z3.Or(base > 0, z3.And(base == 0, height >= 0), z3.FreshBool())
        return _Quotient(result, None, (*value.defined, *power.defined, fit))

    def _root(self, value: _Quotient, degree: int) -> _Quotient:
        root, bottom = z3.FreshReal(), 1 if value.bottom is None else value.bottom
        defined = (*value.defined, value.top * bottom >= 0)
        is_root = z3.And(root >= 0, _raised(root, degree) * bottom == value.top)
        self.axioms.append(z3.Implies(z3.And(*defined), is_root))
        return _Quotient(root, None, defined)

    def _builtin(self, name: str, args: list[_Quotient]) -> _Quotient:
        defined = tuple(fact for arg in args for fact in arg.defined)
        first, last = args[0].whole(), args[-1].whole()
        if name in ("abs", "min", "max"):
            other = -first if name == "abs" else last
            keep = first <= other if name == "min" else first >= other
            return _Quotient(z3.If(keep, first, other), None, defined)
        self.exact = False
        result = z3.FreshReal()
        if name == "exp":
            self.axioms += [result > 0, result >= 1 + first, result * (1 - first) <= 1]
            return _Quotient(result, None, defined)
        bounds = z3.And(result <= first - 1, result * first >= first - 1)
        self.axioms.append(z3.Implies(first > 0, bounds))
        return _Quotient(result, None, (*defined, first > 0))


def _raised(base: Any, count: int) -> Any:
    # z3 leaves 0^0 unspecified.
    return z3.RealVal(1) if count == 0 else base if count == 1 else base**count


def _product(left: Any | None, right: Any | None) -> Any:
    return right if left is None else left if right is None else left * right


def _plus(left: _Quotient, right: _Quotient) -> _Quotient:
    top = _product(left.top, right.bottom) + _product(right.top, left.bottom)
    return _Quotient(top, _product(left.bottom, right.bottom), left.defined + right.defined)


def _times(left: _Quotient, right: _Quotient) -> _Quotient:
    bottom = _product(left.bottom, right.bottom)
    return _Quotient(left.top * right.top, bottom, left.defined + right.defined)


def _inverse(value: _Quotient) -> _Quotient:
    top = z3.RealVal(1) if value.bottom is None else value.bottom
    if z3.is_rational_value(value.top) and z3.is_true(z3.simplify(value.top != 0)):
        return _Quotient(top / value.top, None, value.defined)
    return _Quotient(top, value.top, (*value.defined, value.top != 0))
