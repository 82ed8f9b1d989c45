"""Proof by induction on the leading index of a claim."""

from collections.abc import Sequence
from contextlib import suppress

from symfm import kernel
from symfm.errors import InputError
from symfm.kernel import Theorem
from symfm.proof.search.deduction import Stuck
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.tree import ONE, Add, And, ForAll, Implies, Rel, Sym, Term, conjunction
from symfm.terms.walk import free_symbols, fresh, is_integer, substitute


def by_induction(prover: Prover, claim: Term, facts: Sequence[Fact]) -> Theorem:
    """Prove `forall n in a..b: P` or `forall n: n >= a -> P` upwards from a."""
    index, start, statement = _parts(claim)
    used = (free_symbols(each) for fact in facts for each in fact.theorem.hypotheses)
    n = fresh(index, free_symbols(claim).union(*used))
    first, current, following = (
        substitute(statement, {index: at}) for at in (start, n, Add((n, ONE)))
    )
    above = Rel("<=", start, n)
    try:
        base = prover.prove(first, facts)
    except Stuck as error:
        raise Stuck(f"in the base case {index} = {start}, {error}") from None
    try:
        step = prover.prove(ForAll(n, Implies(above, Implies(current, following))), facts)
    except Stuck as error:
        raise Stuck(f"in the step from {n} to {n} + 1, {error}") from None
    at_n = kernel.specialize(kernel.induction(base, step), n)
    integers = [fact for fact in facts if not fact.wanted]
    body = prover.prove(substitute(claim.children[1], {index: n}), [*integers, Fact(at_n)])
    return prover.prove(claim, [Fact(kernel.generalize(n, body))])


def by_any_induction(prover: Prover, claim: Term, facts: Sequence[Fact]) -> Theorem:
    """Induct on each integer of the claim in turn that a fact such as `n >= 1` bounds below."""
    for bound in facts:
        match bound.claim:
            case Rel("<=" | "<" as op, low, Sym() as n) | Rel(">=" | ">" as op, Sym() as n, low):
                start = low if "=" in op else low + 1
            case _:
                continue
        if not (n.integer and is_integer(start) and n in free_symbols(claim) - free_symbols(start)):
            continue
        fixed = [fact for fact in facts if n not in free_symbols(fact.claim)]
        moving = [fact.claim for fact in facts if fact is not bound and fact not in fixed]
        statement = Implies(conjunction(moving), claim) if moving else claim
        with suppress(Stuck):
            general = ForAll(n, Implies(Rel("<=", start, n), statement))
            at_n = kernel.specialize(by_induction(prover, general, fixed), n)
            return prover.prove(claim, [*facts, Fact(at_n)])
    raise Stuck(f"no proof of {claim} was found, not even by induction")


def _parts(claim: Term) -> tuple[Sym, Term, Term]:
    match claim:
        case ForAll(n, Implies(Rel("<=", start, at) | Rel(">=", at, start), body)) if at == n:
            return n, start, body
        case ForAll(n, Implies(And((Rel("<=", start, at), upper)), body)) if at == n:
            return n, start, Implies(upper, body)
    raise InputError('induction proves "forall n in a..b: ..." or "forall n: n >= a -> ..."')
