"""The exact rational value of a formula, and the truth of a claim, at a point."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import isqrt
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

MAX_BITS = 500_000
MAX_RANGE = 100_000

# In a point, how many values the sums around it run through in all. No symbol has this name.
_VISITS = "#"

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
    if bits * abs(exponent) > MAX_BITS:
        raise InputError(f"a number is past the limit of {MAX_BITS:,} bits")


def _modest(value: Fraction) -> Fraction:
    require_modest_power(max(abs(value.numerator), value.denominator).bit_length(), 1)
    return value


def _total(values: Iterable[Fraction]) -> Fraction:
    return reduce(lambda so_far, value: _modest(so_far + value), values, Fraction(0))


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
            return _total(evaluate(part, point) for part in terms)
        case Neg(arg):
            return -evaluate(arg, point)
        case Mul(factors):
            values = (evaluate(factor, point) for factor in factors)
            return reduce(lambda so_far, value: _modest(so_far * value), values)
        case Div(numerator, denominator):
            top = evaluate(numerator, point)
            return _modest(top * _power(term, evaluate(denominator, point), -1))
        case Pow(base, exponent):
            return _power(term, evaluate(base, point), evaluate(exponent, point))
        case Sqrt(arg):
            return _power(term, evaluate(arg, point), Fraction(1, 2))
        case Sum(index, lower, upper, body):
            points = _points(index, lower, upper, point)
            return _total(evaluate(body, each) for each in points)
        case Call("abs" | "exp" | "log" | "min" | "max" as name, args):
            return _builtin(term, name, [evaluate(arg, point) for arg in args])
    raise NotRational(f"{term} is not a number")


def require_modest_numbers(term: Term) -> None:
    """Refuse a formula that holds a constant past the limits, before any work is done on it."""
    if not free_symbols(term):
        with suppress(NotRational, Undefined):
            evaluate(term)
            return
    for child in term.children:
        require_modest_numbers(child)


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


def written_out(term: Term, visits: int = 1) -> Term:
    """The term with each sum between constant bounds replaced by its summands."""
    if isinstance(term, Sum) and not free_symbols(term.upper - term.lower):
        index, body = term.index, term.body
        return total(
            written_out(substitute(body, {index: number(at[index.name])}), at[_VISITS])
            for at in _points(index, term.lower, term.upper, {_VISITS: visits})
        )
    return term.rebuilt([written_out(child, visits) for child in term.children])


def _points(index: Sym, lower: Term, upper: Term, point: Point) -> Iterator[Point]:
    first, last = int(evaluate(lower, point)), int(evaluate(upper, point))
    visits = point.get(_VISITS, 1) * (last - first + 1)
    if visits > MAX_RANGE:
        raise InputError(f"the range of {index} is past the limit of {MAX_RANGE:,} values in all")
    return ({**point, _VISITS: visits, index.name: value} for value in range(first, last + 1))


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
    return _modest(Fraction(base**exponent.numerator))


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
