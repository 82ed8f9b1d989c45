"""A theorem: a claim that holds at every point where all its hypotheses hold."""

from dataclasses import InitVar, dataclass
from functools import lru_cache
from typing import Any

from symfm.errors import SymfmError
from symfm.terms.tree import (
    BUILTINS,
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
    Sqrt,
    Sum,
    Sym,
    Term,
)
from symfm.terms.walk import canonical, is_integer

_KERNEL = object()


class Rejected(SymfmError):
    """A rule was used where it does not apply."""


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """Made only by the kernel's rules. `rule`, `premises` and `details` record how."""

    claim: Term
    hypotheses: frozenset[Term]
    trusts: frozenset[str]
    rule: str
    premises: tuple["Theorem", ...]
    details: tuple[Any, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _KERNEL, "only the kernel's rules make a theorem")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(str, self.hypotheses)))} ⊢ {self.claim}".strip()


def _conclude(
    rule: str,
    claim: Term,
    premises: tuple[Theorem, ...] = (),
    details: tuple[Any, ...] = (),
    *,
    hypotheses: frozenset[Term] | None = None,
    trusts: frozenset[str] = frozenset(),
) -> Theorem:
    """Private to the kernel. Hypotheses and trusts pass on from the premises."""
    require(all(type(premise) is Theorem for premise in premises), "a premise is not a theorem")
    require(is_claim(claim), "{} is not a well-formed claim", claim)
    if hypotheses is None:
        hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
    trusts = trusts.union(*(premise.trusts for premise in premises))
    return Theorem(claim, hypotheses, trusts, rule, premises, details, _KERNEL)


def require(condition: object, message: str, *terms: object) -> None:
    if not condition:
        raise Rejected(message.format(*terms))


def same(first: Term, second: Term) -> bool:
    """Equal as written, but for the names of bound indices."""
    return first == second or canonical(first) == canonical(second)


@lru_cache(maxsize=1 << 16)
def is_claim(term: Term) -> bool:
    match term:
        case Rel(op, left, right):
            return op in NEGATION and is_formula(left) and is_formula(right)
        case And() | Or() | Implies():
            return all(map(is_claim, term.children))
        case ForAll(Sym(integer=True), body):
            return is_claim(body)
    return False


@lru_cache(maxsize=1 << 16)
def is_formula(term: Term) -> bool:
    match term:
        case Call(name, args) if name in BUILTINS:
            return len(args) == BUILTINS[name] and all(map(is_formula, args))
        case Call(_, args):
            return all(map(is_integer, args))
        case Sum(Sym(integer=True), lower, upper, body):
            return is_integer(lower) and is_integer(upper) and is_formula(body)
        case Add(parts) | Mul(parts):
            return len(parts) > 1 and all(map(is_formula, parts))
        case Num() | Sym() | Neg() | Div() | Pow() | Sqrt():
            return all(map(is_formula, term.children))
    return False
