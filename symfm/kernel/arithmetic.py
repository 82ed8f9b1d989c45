"""The one rule that computes: a comparison holds because of an identity of rational functions."""

from dataclasses import dataclass
from fractions import Fraction

from symfm.algebra.field import Field, RationalFunction
from symfm.errors import InputError
from symfm.kernel.theorem import Rejected, Theorem, _conclude, is_formula, require
from symfm.terms.tree import FALSE, ZERO, Rel, Term
from symfm.terms.walk import atoms, canonical, divisors, is_atom

STRICT, WEAK = ("<", ">"), ("<=", ">=")


@dataclass(frozen=True)
class Product:
    """A nonnegative number, times the gaps of inequalities, over the gaps of strict ones."""

    coefficient: Fraction
    facts: tuple[Theorem, ...] = ()
    over: tuple[Theorem, ...] = ()


@dataclass(frozen=True)
class Multiple:
    """Any formula times the gap of an equation, which makes zero."""

    multiplier: Term
    equation: Theorem


@dataclass(frozen=True)
class Certificate:
    """Says that the goal's gap is the sum of `products` and `multiples`.

    The gap of a comparison is its larger side less its smaller (left less right in an equation).
    Each of `substitutions` is `atom = formula`, used from left to right without cycles.
    `nonzero` has `d != 0`, `d > 0` or `d < 0` for every divisor d written anywhere in all this.
    """

    products: tuple[Product, ...] = ()
    multiples: tuple[Multiple, ...] = ()
    substitutions: tuple[Theorem, ...] = ()
    nonzero: tuple[Theorem, ...] = ()

    @property
    def facts(self) -> tuple[Theorem, ...]:
        """The theorems whose sides take part in the identity."""
        signs = (fact for product in self.products for fact in product.facts + product.over)
        equations = (multiple.equation for multiple in self.multiples)
        return tuple(dict.fromkeys((*signs, *equations, *self.substitutions)))


def arithmetic(goal: Term, certificate: Certificate) -> Theorem:
    """An equation, an inequality or falsity, from a certificate."""
    # To derive falsity is to show 0 > 0.
    claim = Rel(">", ZERO, ZERO) if goal == FALSE else _comparison(goal, ("=", *STRICT, *WEAK))
    multipliers = [multiple.multiplier for multiple in certificate.multiples]
    require(all(map(is_formula, multipliers)), "a multiplier is not a formula")
    written = [claim, *multipliers, *(fact.claim for fact in certificate.facts)]
    _require_nonzero(written, certificate.nonzero)

    strict = [_is_positive(product) for product in certificate.products]
    require(claim.op != "=" or not strict, "the equation {} cannot rest on inequalities", goal)
    require(claim.op not in STRICT or any(strict), "no product shows that {} is strict", goal)
    try:
        rest = _remainder(claim, certificate, _Values(written, certificate.substitutions))
    except (InputError, ZeroDivisionError) as error:
        raise Rejected(f"the certificate for {goal} cannot be evaluated: {error}") from None
    require(not rest, "the certificate for {} is off by {}", goal, rest)
    return _conclude("arithmetic", goal, certificate.facts + certificate.nonzero, (certificate,))


def gap(claim: Term, field: Field) -> RationalFunction:
    left, right = map(field.of, claim.children)
    return right - left if isinstance(claim, Rel) and claim.op in ("<", "<=") else left - right


def _remainder(claim: Rel, certificate: Certificate, field: Field) -> RationalFunction:
    rest = gap(claim, field)
    for product in certificate.products:
        value = field.constant(product.coefficient)
        for fact in product.facts:
            value *= gap(fact.claim, field)
        for fact in product.over:
            value /= gap(fact.claim, field)
        rest -= value
    for multiple in certificate.multiples:
        equation = _comparison(multiple.equation.claim, ("=",))
        rest -= field.of(multiple.multiplier) * gap(equation, field)
    return rest


def _is_positive(product: Product) -> bool:
    """Reject a product that may be negative, and say whether it is also nonzero."""
    require(product.coefficient >= 0, "the coefficient {} is negative", product.coefficient)
    for fact in product.over:
        _comparison(fact.claim, STRICT)
    ops = [_comparison(fact.claim, STRICT + WEAK).op for fact in product.facts]
    return product.coefficient > 0 and all(op in STRICT for op in ops)


def _require_nonzero(written: list[Term], nonzero: tuple[Theorem, ...]) -> None:
    claims = [_comparison(fact.claim, ("!=", *STRICT)) for fact in nonzero]
    known = {canonical(claim.left) for claim in claims if claim.right == ZERO}
    for term in written:
        for divisor in divisors(term):
            require(canonical(divisor) in known, "{} may be zero in {}", divisor, term)


def _comparison(claim: Term, ops: tuple[str, ...]) -> Rel:
    if isinstance(claim, Rel) and claim.op in ops:
        return claim
    raise Rejected(f"{claim} should be a comparison by one of {' '.join(ops)}")


class _Values(Field):
    """Each atom is an independent unknown, unless a substitution gives its value."""

    def __init__(self, written: list[Term], substitutions: tuple[Theorem, ...]) -> None:
        equations = [_comparison(fact.claim, ("=",)) for fact in substitutions]
        require(all(is_atom(each.left) for each in equations), "only an atom can be substituted")
        self.pending = {canonical(each.left): each.right for each in equations}
        unknowns = dict.fromkeys(canonical(atom) for term in written for atom in atoms(term))
        super().__init__(atom for atom in unknowns if atom not in self.pending)

    def atom(self, term: Term) -> RationalFunction:
        key = canonical(term)
        if key not in self.values:
            require(key in self.pending, "the substitution for {} is circular", term)
            self.values[key] = self.of(self.pending.pop(key))
        return self.values[key]
