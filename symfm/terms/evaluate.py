"""The exact rational value of a formula, and the truth of a claim, at a point."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import isqrt, prod
from typing import Any

from symfm.errors import InputError
from symfm.terms.tree import (
    Add,
    And,
    Call,
    Div,
    ForAll,
    Implies,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Sqrt,
    Sum,
    Sym,
    Term,
    number,
    total,
)
from symfm.terms.walk import free_symbols, index_range, substitute

MAX_POWER_BITS = 2_000_000
MAX_RANGE = 100_000

Point = Mapping[str, Any]
"""Each symbol's name to a rational, and each function's name to a callable on integers."""

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Undefined(InputError):
    """The formula has no real value here: it divides by zero or takes a negative root."""


class NotRational(InputError):
    """The value is not one that rational arithmetic can reach."""


def require_modest_power(bits: int, exponent: int) -> None:
    if bits * abs(exponent) > MAX_POWER_BITS:
        raise InputError(f"a power is past the limit of {MAX_POWER_BITS} bits")


def evaluate(term: Term, point: Point | None = None) -> Fraction:
    point = point or {}
    match term:
        case Num(value):
            return Fraction(value)
        case Sym(name) | Call(name) if name in point:
            if isinstance(term, Sym):
                return Fraction(point[name])
            return Fraction(point[name](*(int(evaluate(arg, point)) for arg in term.children)))
        case Add(terms):
            return sum((evaluate(part, point) for part in terms), Fraction(0))
        case Neg(arg):
            return -evaluate(arg, point)
        case Mul(factors):
            return prod((evaluate(factor, point) for factor in factors), start=Fraction(1))
        case Div(numerator, denominator):
            return evaluate(numerator, point) * _power(term, evaluate(denominator, point), -1)
        case Pow(base, exponent):
            return _power(term, evaluate(base, point), evaluate(exponent, point))
        case Sqrt(arg):
            return _power(term, evaluate(arg, point), Fraction(1, 2))
        case Sum(index, lower, upper, body):
            points = _points(index, lower, upper, point)
            return sum((evaluate(body, each) for each in points), Fraction(0))
        case Call("abs" | "exp" | "log" | "min" | "max" as name, args):
            return _builtin(term, name, [evaluate(arg, point) for arg in args])
    raise NotRational(f"{term} is not a number")


def holds(claim: Term, point: Point | None = None) -> bool:
    point = point or {}
    match claim:
        case Rel(op, left, right):
            return bool(COMPARISONS[op](evaluate(left, point), evaluate(right, point)))
        case And(parts):
            return all(holds(part, point) for part in parts)
        case Or(parts):
            return any(holds(part, point) for part in parts)
        case Implies(premise, conclusion):
            return not holds(premise, point) or holds(conclusion, point)
        case ForAll(index) if ranged := index_range(claim):
            lower, upper, body = ranged
            return all(holds(body, each) for each in _points(index, lower, upper, point))
    raise NotRational(f"{claim} cannot be checked at a point")


def written_out(term: Term) -> Term:
    """The term with each sum between constant bounds replaced by its summands."""
    if isinstance(term, Sum) and not free_symbols(term.upper - term.lower):
        points = _points(term.index, term.lower, term.upper, {})
        at = ({term.index: number(point[term.index.name])} for point in points)
        return total(written_out(substitute(term.body, each)) for each in at)
    return term.rebuilt([written_out(child) for child in term.children])


def _points(index: Sym, lower: Term, upper: Term, point: Point) -> list[Point]:
    first, last = int(evaluate(lower, point)), int(evaluate(upper, point))
    if last - first > MAX_RANGE:
        raise InputError(f"the range of {index} is past the limit of {MAX_RANGE} values")
    return [{**point, index.name: value} for value in range(first, last + 1)]


def _power(term: Term, base: Fraction, exponent: Fraction | int) -> Fraction:
    if base == 0 and exponent < 0:
        raise Undefined(f"{term} divides by zero")
    if exponent.denominator != 1:
        if base < 0:
            raise Undefined(f"{term} is a root of a negative number")
        root = Fraction(isqrt(base.numerator), isqrt(base.denominator))
        if exponent.denominator != 2 or root * root != base:
            raise NotRational(f"{term} is not a rational number")
        base = root
    if abs(exponent.numerator) > 1:
        size = max(abs(base.numerator), base.denominator).bit_length() - 1
        require_modest_power(size, exponent.numerator)
    return Fraction(base**exponent.numerator)


def _builtin(term: Term, name: str, args: list[Fraction]) -> Fraction:
    match name, args[0]:
        case "abs", value:
            return abs(value)
        case "min" | "max", _:
            return min(args) if name == "min" else max(args)
        case ("exp", 0) | ("log", 1):
            return 1 - args[0]
        case "log", value if value <= 0:
            raise Undefined(f"{term} is the logarithm of a number that is not positive")
    raise NotRational(f"{term} is not a rational number")
