"""The identities at the heart of a proof, in a form that a person can check by hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symfm.algebra.field import factored
from symfm.kernel import Certificate, Product, Theorem
from symfm.terms.pretty import pretty
from symfm.terms.tree import FALSE, ZERO, Add, Rel, Term, total
from symfm.terms.walk import atoms


@dataclass(frozen=True)
class Identity:
    """`claim` holds since the two sides of `equation` are equal, given the equations in `given`."""

    claim: Term
    equation: Rel
    given: tuple[Term, ...]
    facts: tuple[Term, ...]
    """The known comparisons from which the right side is built."""
    supposed: tuple[Term, ...]
    """The case in which it is used, or the denial that it refutes."""


def identities(theorem: Theorem) -> list[Identity]:
    """Earlier ones first. Side conditions, and lines that only rearrange a fact, are left out."""
    found = []
    for each in _spine(theorem, set()):
        numeric = each.claim != FALSE and not atoms(each.claim)
        if each.rule == "arithmetic" and not numeric and not _only_rearranges(each.details[0]):
            certificate = each.details[0]
            parts = [_product(part) for part in certificate.products]
            parts += [m.multiplier * _gap(m.equation.claim) for m in certificate.multiples]
            parts.sort(key=lambda part: isinstance(part, Add))
            right = Add(tuple(parts)) if len(parts) > 1 else total(parts)
            equation = Rel("=", _gap(each.claim), right)
            used = (fact.claim for part in certificate.products for fact in part.facts + part.over)
            facts = tuple(dict.fromkeys(used))
            equations = (fact.claim for fact in certificate.substitutions)
            given = tuple(x for x in equations if len(set(map(pretty, x.children))) > 1)
            if pretty(each.claim) in map(pretty, given):
                continue
            supposed = tuple(sorted(each.hypotheses - theorem.hypotheses, key=str))
            found.append(Identity(each.claim, equation, given, facts, supposed))
    return found


def _spine(theorem: Theorem, seen: set[Theorem]) -> Iterator[Theorem]:
    if theorem in seen:
        return
    seen.add(theorem)
    premises = theorem.premises
    if theorem.rule == "arithmetic":
        parts = theorem.details[0].products
        premises = tuple(fact for part in parts for fact in part.facts + part.over)
    for premise in premises:
        yield from _spine(premise, seen)
    yield theorem


def _only_rearranges(certificate: Certificate) -> bool:
    facts = [fact for part in certificate.products for fact in part.facts + part.over]
    single = len(facts) == 1 and facts[0].rule != "instantiate" and not certificate.multiples
    return single and not certificate.substitutions


def _gap(claim: Term) -> Term:
    if claim == FALSE:
        return ZERO
    larger, smaller = claim.children
    if isinstance(claim, Rel) and claim.op in ("<", "<="):
        larger, smaller = smaller, larger
    if smaller == ZERO:
        return larger
    return -smaller if larger == ZERO else larger - smaller


def _product(part: Product) -> Term:
    powers = Counter(_gap(fact.claim) for fact in part.facts)
    powers.subtract(_gap(fact.claim) for fact in part.over)
    return factored(part.coefficient, powers.items())
