"""Terms to SymPy and back, node by node, so that no text is ever evaluated."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from symfm.errors import InputError
from symfm.terms import tree
from symfm.terms.evaluate import require_modest_power
from symfm.terms.names import NAME_PATTERN, ascii_name
from symfm.terms.tree import Call, Div, Neg, Pow, Rel, Sqrt, Sym, Term

_FUNCTIONS = {
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_VARIADIC = {tree.Add: sympy.Add, tree.Mul: sympy.Mul, tree.And: sympy.And, tree.Or: sympy.Or}


def to_sympy(term: Term, known: Mapping[Term, Any] | None = None) -> Any:
    """The SymPy expression; `known` gives stand-ins for symbols or whole subterms."""
    if known and term in known:
        return known[term]
    args = [to_sympy(child, known) for child in term.children]
    match term:
        case tree.Num(value):
            return sympy.Integer(value)
        case Sym(name):
            return sympy.Symbol(name)
        case tree.Infinity():
            return sympy.oo
        case Neg():
            return -args[0]
        case Div():
            return args[0] / args[1]
        case Pow():
            if args[0].is_number and args[1].is_Rational:
                sizes = [max(abs(n.p), n.q).bit_length() - 1 for n in args[0].atoms(sympy.Rational)]
                require_modest_power(max(sizes, default=0), int(args[1]))
            return args[0] ** args[1]
        case Sqrt():
            return sympy.sqrt(args[0])
        case Call(name):
            return (_FUNCTIONS.get(name) or sympy.Function(name))(*args)
        case tree.Sum():
            return sympy.Sum(args[3], tuple(args[:3]))
        case Rel(op):
            return sympy.Rel(*args, "==" if op == "=" else op)
        case tree.Implies():
            return sympy.Implies(*args)
        case tree.Add() | tree.Mul() | tree.And() | tree.Or():
            return _VARIADIC[type(term)](*args)
    raise InputError(f"SymPy has no form for {term}")


def from_sympy(expression: Any, known: Mapping[Any, Term] | None = None) -> Term:
    """The term of a SymPy expression; `known` gives the terms behind stand-ins."""
    if known and expression in known:
        return known[expression]

    def convert(part: Any) -> Term:
        return from_sympy(part, known)

    if expression.is_Rational:
        return tree.number(Fraction(int(expression.p), int(expression.q)))
    if expression.is_Symbol:
        return Sym(_symbol_name(expression.name), bool(expression.is_integer))
    if expression is sympy.oo:
        return tree.Infinity()
    if expression is sympy.E:
        return Call("exp", (tree.ONE,))
    if expression.is_Add:
        # A positive summand leads, so that 1 - p is never -p + 1.
        terms = [convert(part) for part in expression.as_ordered_terms()]
        lead = next((at for at, part in enumerate(terms) if not isinstance(part, Neg)), 0)
        return tree.total([terms.pop(lead), *terms])
    if expression.is_Relational:
        op = "=" if expression.rel_op == "==" else expression.rel_op
        return Rel(op, convert(expression.lhs), convert(expression.rhs))
    if expression.is_Mul and expression.as_coeff_Mul()[0].is_negative:
        return Neg(convert(-expression))
    if expression.is_Mul or expression.is_Pow:
        above, below = sympy.fraction(expression, exact=True)
        if below != 1:
            return Div(convert(above), convert(below))
        if expression.is_Mul:
            return tree.product(map(convert, expression.as_ordered_factors()))
        if expression.exp == sympy.S.Half:
            return Sqrt(convert(expression.base))
        return Pow(convert(expression.base), convert(expression.exp))
    if expression.func in _NAMES:
        name, args = _NAMES[expression.func], [convert(arg) for arg in expression.args]
        while len(args) > 2:
            args[-2:] = [Call(name, tuple(args[-2:]))]
        return Call(name, tuple(args))
    raise InputError(f"{expression} is not an exact real formula that symfm can read")


def _symbol_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{name!r} cannot be the name of a symbol")
    return ascii_name(name)
