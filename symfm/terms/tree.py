"""The term tree. A term is kept exactly as written: building one never simplifies it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias, dataclass_transform


class Term:
    """A formula, or a claim about formulas. Equality is by shape, not by meaning."""

    _fields: tuple[Any, ...]
    _hash: int

    @property
    def children(self) -> tuple[Term, ...]:
        return self._fields

    def rebuilt(self, children: Sequence[Term]) -> Term:
        """The same kind of node over other children."""
        return type(self)(*children)

    def __post_init__(self) -> None:
        # Terms are dictionary keys all the time, so each is hashed once, as it is made.
        state = self.__dict__
        state["_fields"] = fields = tuple(state.values())
        state["_hash"] = hash((type(self), fields))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        if self._fields is not other._fields:
            if self._fields != other._fields:
                return False
            # Equal terms share their fields from now on, so the next comparison is immediate.
            other.__dict__["_fields"] = self._fields
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash is not valid in another process.
        return type(self), self._fields

    def __add__(self, other: Operand) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else [self]), as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + Neg(as_term(other))

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Mul((*(self.factors if isinstance(self, Mul) else [self]), as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Div(self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return Div(as_term(other), self)

    def __pow__(self, other: Operand) -> Term:
        return Pow(self, as_term(other))

    def __neg__(self) -> Term:
        return Neg(self)

    # The printers import this module, so these reach them late.
    def __repr__(self) -> str:
        from symfm.terms.plain import plain

        return plain(self)

    def _repr_latex_(self) -> str:
        from symfm.terms.latex import latex

        return rf"$\displaystyle {latex(self)}$"

    def __float__(self) -> float:
        """The value of a constant formula, rounded."""
        return float(self._sympy_())

    def _sympy_(self) -> Any:
        from symfm.terms.symbolic import to_sympy

        return to_sympy(self)


Operand: TypeAlias = Term | int | Fraction


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[Any]) -> Any:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


class _Leaf(Term):
    @property
    def children(self) -> tuple[Term, ...]:
        return ()

    def rebuilt(self, children: Sequence[Term]) -> Term:
        return self


class _Variadic(Term):
    """A node whose last field is the tuple of its children."""

    @property
    def children(self) -> tuple[Term, ...]:
        children: tuple[Term, ...] = self._fields[-1]
        return children

    def rebuilt(self, children: Sequence[Term]) -> Term:
        return type(self)(*self._fields[:-1], tuple(children))  # type: ignore[call-arg]


@_node
class Num(_Leaf):
    """A natural number. `number` builds negative numbers and fractions from these."""

    value: int

    def __post_init__(self) -> None:
        if type(self.value) is not int or self.value < 0:
            raise TypeError(f"Num holds a natural number, not {self.value!r}: use number()")
        super().__post_init__()


@_node
class Sym(_Leaf):
    """A variable that ranges over the reals, or over the integers."""

    name: str
    integer: bool = False


@_node
class Infinity(_Leaf):
    """A value to report. It takes no part in arithmetic or proofs."""


@_node
class Add(_Variadic):
    """A sum of two or more terms; `a - b` is `Add((a, Neg(b)))`."""

    terms: tuple[Term, ...]


@_node
class Neg(Term):
    arg: Term


@_node
class Mul(_Variadic):
    factors: tuple[Term, ...]


@_node
class Div(Term):
    numerator: Term
    denominator: Term


@_node
class Pow(Term):
    base: Term
    exponent: Term


@_node
class Sqrt(Term):
    arg: Term


@_node
class Call(_Variadic):
    """One of `BUILTINS`, or an arbitrary real function of integers, such as `mu0(i)`."""

    name: str
    args: tuple[Term, ...]


@_node
class Sum(Term):
    """The sum over lower <= index <= upper, which is 0 if upper < lower."""

    index: Sym
    lower: Term
    upper: Term
    body: Term


class Prop(Term):
    """A claim: true or false at each point."""


@_node
class Rel(Prop):
    """A comparison; `op` is a key of `NEGATION`."""

    op: str
    left: Term
    right: Term

    @property
    def children(self) -> tuple[Term, ...]:
        return self.left, self.right

    def rebuilt(self, children: Sequence[Term]) -> Term:
        return Rel(self.op, *children)


@_node
class And(_Variadic, Prop):
    parts: tuple[Term, ...]


@_node
class Or(_Variadic, Prop):
    parts: tuple[Term, ...]


@_node
class Implies(Prop):
    premise: Term
    conclusion: Term


@_node
class ForAll(Prop):
    """The body holds for every integer value of the index."""

    index: Sym
    body: Term


ZERO, ONE = Num(0), Num(1)
TRUE, FALSE = And(()), Or(())
BUILTINS = {"exp": 1, "log": 1, "abs": 1, "min": 2, "max": 2}
NEGATION = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def number(value: int | Fraction) -> Term:
    """A rational number as the parser would read it."""
    size: Term = Num(abs(value.numerator))
    if value.denominator != 1:
        size = Div(size, Num(value.denominator))
    return Neg(size) if value < 0 else size


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


def total(terms: Iterable[Term]) -> Term:
    """The sum of any number of terms."""
    return _joined(Add, terms, ZERO)


def product(factors: Iterable[Term]) -> Term:
    """The product of any number of terms."""
    return _joined(Mul, factors, ONE)


def conjunction(claims: Iterable[Term]) -> Term:
    return _joined(And, claims, TRUE)


def disjunction(claims: Iterable[Term]) -> Term:
    return _joined(Or, claims, FALSE)


def _joined(kind: type[Add | Mul | And | Or], parts: Iterable[Term], empty: Term) -> Term:
    found = tuple(parts)
    return kind(found) if len(found) > 1 else found[0] if found else empty


def between(lower: Term, index: Term, upper: Term) -> And:
    return And((Rel("<=", lower, index), Rel("<=", index, upper)))
