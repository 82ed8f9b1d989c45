"""One spelling for each integer expression, so that mu(i + 1 - 1) is seen to be mu(i)."""

from functools import lru_cache

from symfm import kernel
from symfm.algebra.field import Field
from symfm.kernel import Theorem
from symfm.proof.search.deduction import congruence, identity, instance, transitivity
from symfm.terms.tree import Sum, Term, between
from symfm.terms.walk import Lambda, free_symbols, is_integer, literal


@lru_cache(maxsize=1 << 14)
def standard(term: Term) -> Term:
    if not term.children or literal(term) is not None:
        return term
    if is_integer(term):
        return Field(sorted(free_symbols(term), key=lambda symbol: symbol.name)).of(term).term()
    return term.rebuilt([standard(child) for child in term.children])


def summand(total: Sum) -> Lambda:
    return Lambda((total.index,), total.body)


def with_summand(total: Sum, equation: Theorem) -> Theorem:
    """The sum equals the one with the summand rewritten by an unconditional equation."""
    index, lower, upper = total.index, total.lower, total.upper
    other = Lambda((index,), equation.claim.children[1])
    everywhere = kernel.generalize(index, kernel.discharge(between(lower, index, upper), equation))
    law = instance("sum_equal", f=summand(total), g=other, a=lower, b=upper)
    return kernel.modus_ponens(law, everywhere)


@lru_cache(maxsize=1 << 12)
def standardise(term: Term) -> Theorem:
    """The term equals its standard spelling."""
    if is_integer(term):
        return identity(term, standard(term))
    changed = {at: child for at, child in enumerate(term.children) if standard(child) != child}
    if not isinstance(term, Sum) or 3 not in changed:
        return congruence(term, {at: standardise(child) for at, child in changed.items()})
    inside = with_summand(term, standardise(changed.pop(3)))
    bounds = {at: standardise(child) for at, child in changed.items()}
    return transitivity(inside, congruence(inside.claim.children[1], bounds))
