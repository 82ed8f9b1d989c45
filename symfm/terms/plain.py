"""The ASCII form of a term, used in JSON. Parsing it gives the same term back."""

from decimal import Decimal
from enum import IntEnum, auto

from symfm.terms.tree import (
    FALSE,
    TRUE,
    Add,
    And,
    Call,
    Div,
    ForAll,
    Implies,
    Infinity,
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
)
from symfm.terms.walk import index_range, is_chain


class Binding(IntEnum):
    """How tightly a node holds together, loosest first."""

    IMPLIES = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    SUM = auto()
    SIGN = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


_BINDINGS: dict[type[Term], Binding] = {
    ForAll: Binding.IMPLIES,
    Implies: Binding.IMPLIES,
    Or: Binding.OR,
    And: Binding.AND,
    Rel: Binding.RELATION,
    Add: Binding.SUM,
    Neg: Binding.SIGN,
    Mul: Binding.PRODUCT,
    Div: Binding.PRODUCT,
    Pow: Binding.POWER,
}


def binding(term: Term) -> Binding:
    if not term.children:
        return Binding.ATOM
    return Binding.RELATION if is_chain(term) else _BINDINGS.get(type(term), Binding.ATOM)


def digits(value: int) -> str:
    """An integer of any length, where `str` refuses more than 4,300 digits."""
    return f"{Decimal(value):f}"


def plain(term: Term) -> str:
    match term:
        case Num(value):
            return digits(value)
        case Sym(name):
            return name
        case Infinity():
            return "inf"
        case Add((first, *rest)):
            return _at(Binding.SIGN, first) + "".join(map(_summand, rest))
        case Neg(arg):
            return f"-{_at(Binding.PRODUCT, arg)}"
        case Mul((first, *rest)):
            lead = _at(Binding.PRODUCT if isinstance(first, Div) else Binding.POWER, first)
            return "*".join([lead, *(_at(Binding.POWER, factor) for factor in rest)])
        case Div(numerator, denominator):
            return f"{_at(Binding.PRODUCT, numerator)}/{_at(Binding.POWER, denominator)}"
        case Pow(base, exponent):
            return f"{_at(Binding.ATOM, base)}^{_at(Binding.ATOM, exponent)}"
        case Sqrt(arg):
            return f"sqrt({plain(arg)})"
        case Call(name, args):
            return f"{name}({', '.join(map(plain, args))})"
        case Sum(index, lower, upper, body):
            return f"sum({', '.join(map(plain, (body, index, lower, upper)))})"
    return _claim(term)


def _claim(term: Term) -> str:
    match term:
        case Rel(op, left, right):
            return f"{plain(left)} {op} {plain(right)}"
        case And(parts) if is_chain(term):
            links = [f"{link.op} {plain(link.right)}" for link in parts if isinstance(link, Rel)]
            return " ".join([plain(parts[0]), *links[1:]])
        case And(parts) if term != TRUE:
            return " and ".join(_at(Binding.RELATION, part) for part in parts)
        case Or(parts) if term != FALSE:
            return " or ".join(_at(Binding.AND, part) for part in parts)
        case Implies(premise, conclusion):
            return f"{_at(Binding.OR, premise)} -> {plain(conclusion)}"
        case ForAll(index, body):
            if ranged := index_range(term):
                lower, upper, body = ranged
                return f"forall {index.name} in {plain(lower)}..{plain(upper)}: {plain(body)}"
            return f"forall {index.name}: {plain(body)}"
    return "true" if term == TRUE else "false"


def _summand(term: Term) -> str:
    if isinstance(term, Neg):
        return f" - {_at(Binding.PRODUCT, term.arg)}"
    return f" + {_at(Binding.PRODUCT, term)}"


def _at(needed: Binding, term: Term) -> str:
    return plain(term) if binding(term) >= needed else f"({plain(term)})"
