"""Questions about a term's shape, and substitution that never captures a bound index."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from symfm.terms.tree import (
    NEGATION,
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
    Sum,
    Sym,
    Term,
)

_remembered = lru_cache(maxsize=1 << 16)


@dataclass(frozen=True)
class Lambda:
    """A formula to put in place of a function such as `mu0`."""

    parameters: tuple[Sym, ...]
    body: Term


def subterms(term: Term) -> Iterator[Term]:
    """Every node, parents first, in reading order."""
    stack = [term]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


@_remembered
def free_symbols(term: Term) -> frozenset[Sym]:
    match term:
        case Sym():
            return frozenset({term})
        case Sum(index, lower, upper, body):
            return (free_symbols(body) - {index}) | free_symbols(lower) | free_symbols(upper)
        case ForAll(index, body):
            return free_symbols(body) - {index}
    return frozenset().union(*map(free_symbols, term.children))


@_remembered
def is_integer(term: Term) -> bool:
    """Whether the term is a polynomial in integer symbols with integer coefficients."""
    match term:
        case Num():
            return True
        case Sym():
            return term.integer
        case Add() | Mul() | Neg():
            return all(map(is_integer, term.children))
    return False


def literal(term: Term) -> int | None:
    """The value of a written integer such as `2` or `-1`."""
    match term:
        case Num(value):
            return value
        case Neg(Num(value)):
            return -value
    return None


def is_atom(term: Term) -> bool:
    """Whether arithmetic sees the formula as one unknown, as it does `x`, `sqrt(x)` and `x^m`."""
    if isinstance(term, Pow):
        return literal(term.exponent) is None
    return not isinstance(term, Num | Add | Neg | Mul | Div)


@_remembered
def atoms(term: Term) -> tuple[Term, ...]:
    """The unknowns that arithmetic sees in a formula or a claim, in reading order."""
    if isinstance(term, ForAll):
        return tuple(atom for atom in atoms(term.body) if term.index not in free_symbols(atom))
    if is_atom(term) and not isinstance(term, Rel | And | Or | Implies):
        return (term,)
    return tuple(dict.fromkeys(atom for child in term.children for atom in atoms(child)))


@_remembered
def divisors(term: Term) -> tuple[Term, ...]:
    """What a formula or comparison divides by outside its atoms, innermost first."""
    if is_atom(term) and not isinstance(term, Rel):
        return ()
    found = [divisor for child in term.children for divisor in divisors(child)]
    match term:
        case Div(_, divisor) | Pow(divisor, Neg()) if not literal(divisor):
            found.append(divisor)
    return tuple(dict.fromkeys(found))


def conjuncts(claim: Term) -> list[Term]:
    """The parts of a claim, however its conjunctions nest."""
    if isinstance(claim, And):
        return [each for part in claim.parts for each in conjuncts(part)]
    return [claim]


def is_chain(claim: Term) -> bool:
    """Whether the claim can be written as `a <= b < c`."""
    if not isinstance(claim, And) or len(claim.parts) < 2:
        return False
    return all(
        isinstance(first, Rel) and isinstance(second, Rel) and first.right == second.left
        for first, second in pairwise(claim.parts)
    )


def index_range(claim: ForAll) -> tuple[Term, Term, Term] | None:
    """The lower bound, upper bound and body of `forall i in lower..upper: body`."""
    match claim.body:
        case Implies(And((Rel("<=", lower, first), Rel("<=", second, upper))), body):
            bounds = free_symbols(lower) | free_symbols(upper)
            if first == second == claim.index and claim.index not in bounds:
                return lower, upper, body
    return None


def negation(claim: Rel) -> Rel:
    return Rel(NEGATION[claim.op], claim.left, claim.right)


def fresh(symbol: Sym, taken: frozenset[Sym]) -> Sym:
    """The symbol itself, or a numbered one whose name is not taken."""
    names, name, count = {other.name for other in taken}, symbol.name, 0
    while name in names:
        count += 1
        name = f"{symbol.name}{count}"
    return Sym(name, symbol.integer)


def substitute(
    term: Term, values: Mapping[Sym, Term], functions: Mapping[str, Lambda] | None = None
) -> Term:
    """Replace free symbols and functions, all at once."""
    if not functions and free_symbols(term).isdisjoint(values):
        return term
    if isinstance(term, Sym):
        return values.get(term, term)
    if isinstance(term, Sum | ForAll):
        used = free_symbols(term)
        inner = {symbol: value for symbol, value in values.items() if symbol in used}
        inner.pop(term.index, None)
        incoming = frozenset().union(*map(free_symbols, inner.values()))
        called = {node.name for node in subterms(term.body) if isinstance(node, Call)}
        for name, function in (functions or {}).items():
            if name in called:
                incoming |= free_symbols(function.body) - set(function.parameters)
        index = term.index
        if index in incoming:
            index = inner[term.index] = fresh(index, incoming | free_symbols(term.body))
        bounds = [substitute(bound, values, functions) for bound in term.children[1:-1]]
        return term.rebuilt([index, *bounds, substitute(term.body, inner, functions)])
    children = [substitute(child, values, functions) for child in term.children]
    if functions and isinstance(term, Call) and term.name in functions:
        function = functions[term.name]
        return substitute(function.body, dict(zip(function.parameters, children, strict=True)))
    return term.rebuilt(children)


@_remembered
def canonical(term: Term) -> Term:
    """The term with standard names for its bound indices, for comparing up to renaming."""
    children = [canonical(child) for child in term.children]
    if isinstance(term, Sum | ForAll):
        # No parsed name starts with "#", and every index bound further in has a smaller number.
        depth = sum(isinstance(node, Sum | ForAll) for node in subterms(term.body))
        children[0] = index = fresh(Sym(f"#{depth}#", integer=True), free_symbols(term))
        children[-1] = substitute(children[-1], {term.index: index})
    return term if tuple(children) == term.children else term.rebuilt(children)
