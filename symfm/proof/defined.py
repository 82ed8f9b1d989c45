"""The conditions under which a formula or claim has a value, and so may be stated."""

from collections.abc import Sequence
from functools import lru_cache

from symfm.proof.search.deduction import Missing, Stuck
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.tree import (
    ZERO,
    And,
    Call,
    Div,
    ForAll,
    Implies,
    Or,
    Pow,
    Rel,
    Sqrt,
    Sum,
    Term,
    between,
)
from symfm.terms.walk import is_integer, literal, negation


@lru_cache(maxsize=1 << 14)
def conditions(term: Term) -> tuple[Term, ...]:
    """No zero divisor, negative radicand or bad logarithm, innermost first.

    An earlier part of a conjunction, like a premise, may guard a later one.
    """
    found: list[Term] = []
    match term:
        case ForAll(index, body):
            return tuple(ForAll(index, each) for each in conditions(body))
        case Sum(index, lower, upper, body):
            return conditions(ForAll(index, Implies(between(lower, index, upper), body)))
        case Implies(first, second) | And((first, second)):
            return (*conditions(first), *(Implies(first, each) for each in conditions(second)))
        case And((first, *rest)) if len(rest) > 1:
            return conditions(And((first, And(tuple(rest)))))
        case Or((Rel() as first, *rest)):
            return conditions(Implies(negation(first), Or(tuple(rest))))
        case Div(_, divisor) if not literal(divisor):
            found.append(Rel("!=", divisor, ZERO))
        case Sqrt(radicand):
            found.append(Rel(">=", radicand, ZERO))
        case Call("log", (arg,)):
            found.append(Rel(">", arg, ZERO))
        case Pow(base, exponent) if not is_integer(exponent):
            found.append(Rel(">", base, ZERO))
        case Pow(base, exponent) if (literal(exponent) or 0) < 0:
            found.append(Rel("!=", base, ZERO))
        case Pow(base, exponent) if literal(exponent) is None:
            found.append(Or((Rel(">=", exponent, ZERO), Rel("!=", base, ZERO))))
    inner = (each for child in term.children for each in conditions(child))
    return tuple(dict.fromkeys((*inner, *found)))


def require_defined(prover: Prover, term: Term, facts: Sequence[Fact]) -> None:
    """Raises `Missing` with the first condition that cannot be shown."""
    for condition in conditions(term):
        # Most guards are beside the point, and without them one proof serves everywhere.
        core = condition
        while isinstance(core, Implies):
            core = core.conclusion
        standing = [fact for fact in facts if not fact.wanted]
        if prover.attempt(core, standing):
            continue
        try:
            prover.prove(condition, facts)
        except Stuck:
            raise Missing(core) from None
