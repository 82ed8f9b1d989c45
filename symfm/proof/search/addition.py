"""Goals that come from adding up facts as they are written, with no atom looked into.

Most lines of a calculation are of this kind. Trying it first spares them a context, in which the
facts would be factored apart and have to be multiplied together again.
"""

from collections.abc import Sequence
from fractions import Fraction

from symfm.algebra.field import RationalFunction
from symfm.kernel import Product, Theorem
from symfm.kernel.arithmetic import STRICT
from symfm.proof.search.deduction import Missing
from symfm.proof.search.facts import Fact
from symfm.proof.search.ledger import Ledger, Memo
from symfm.proof.search.linear import Column, cancel
from symfm.terms.tree import ZERO, Rel, Term
from symfm.terms.walk import atoms, canonical, divisors


class _Opaque(Ledger):
    def atom(self, term: Term) -> RationalFunction:
        key = canonical(term)
        return self.values[key] if key in self.values else self.adjoin(key)

    def nonzero(self, divisor: Term) -> Theorem:
        claims = [Rel(op, divisor, ZERO) for op in ("!=", *STRICT)]
        if found := next(filter(None, map(self.recall, claims)), None):
            return found
        raise Missing(claims[0])

    def takes(self, claim: Term) -> bool:
        """Whether this is an equation or inequality whose divisors are known to be nonzero."""
        try:
            return (
                isinstance(claim, Rel)
                and claim.op != "!="
                and all(map(self.nonzero, divisors(claim)))
            )
        except Missing:
            return False


def by_addition(
    goal: Term, facts: Sequence[Fact], memo: Memo, hypotheses: frozenset[Term]
) -> Theorem | None:
    """Find the goal as a sum of constant multiples of facts."""
    cited = [fact.claim for fact in facts if fact.wanted]
    unknowns = {canonical(atom) for claim in [goal, *cited] for atom in atoms(claim)}
    field = _Opaque(memo, hypotheses, len(unknowns))
    if not isinstance(goal, Rel) or not cited or not field.takes(goal):
        return None
    used = [
        fact.theorem
        for fact in facts
        if (goal.op != "=" or _op(fact.theorem) == "=")
        and unknowns.issuperset(map(canonical, atoms(fact.claim)))
        and field.takes(fact.claim)
    ]
    gaps = [-field.gap(goal), *(field.gap(each.claim) for each in used), field.constant(1)]
    common = field.constant(1)
    for gap in gaps:
        common *= (gap * common).bottom
    ops = [*map(_op, used), ">"]
    denial, *entries = (dict((gap * common).monomials()) for gap in gaps)
    columns = [Column(denial, counts=goal.op not in STRICT)] + [
        Column(each, signed=op != "=", counts=goal.op in STRICT and op in STRICT)
        for each, op in zip(entries, ops, strict=True)
    ]
    weights = cancel(columns[:-1] if goal.op == "=" else columns) if denial else None
    if not weights or 0 not in weights:
        return None
    products, multiples = [], []
    for at, weight in weights.items():
        share = Fraction(weight / weights[0])
        if at and ops[at - 1] == "=":
            multiples.append((field.constant(share), used[at - 1]))
        elif at:
            products.append(Product(share, tuple(used[at - 1 : at])))
    return field.certify(goal, products, multiples)


def _op(theorem: Theorem) -> str:
    return theorem.claim.op if isinstance(theorem.claim, Rel) else ""
