"""Powers with symbolic exponents, reduced to independent ones such as p^(m-1) and q^(m-1)."""

from fractions import Fraction

from symfm.algebra.field import RationalFunction, factored
from symfm.algebra.primes import prime_powers
from symfm.kernel import Theorem
from symfm.proof.search.context import AtomRules, Context
from symfm.proof.search.deduction import (
    congruence,
    instance,
    symmetry,
    transitivity,
)
from symfm.terms.tree import ONE, ZERO, Pow, Rel, Term, number, product
from symfm.terms.walk import is_atom, is_integer


def _rewrite(context: Context, power: Term) -> Theorem | None:
    base, exponent = power.children
    context.require_divisors(exponent)
    value = context.of(exponent)
    if not is_integer(value.term()):
        if is_integer(doubled := (value * 2).term()):
            return context.apply("half_power", 1, x=base, y=exponent, a=doubled)
        return context.apply("real_power", 1, x=base, y=exponent)
    if value.term() != exponent:
        return _respell(context, power, base, value.term())
    context.require_divisors(base)
    if not context.of(base):
        return (
            _split_exponent(context, power, (value - 1).term(), ONE)
            if base == ZERO
            else _respell(context, power, ZERO, exponent)
        )
    parts = _factors(context, context.of(base))
    if not parts:
        return _via(context, power, instance("power_of_one", a=exponent))
    (factor, times), *rest = parts
    if rest:
        first, others = _product(parts[:1]), _product(rest)
        return _via(context, power, instance("power_product", x=first, y=others, a=exponent))
    if times != 1:
        return _via(context, power, instance("power_power", x=factor, a=number(times), b=exponent))
    if isinstance(factor, Pow) and is_atom(factor) and is_integer(factor.exponent):
        return _via(
            context, power, instance("power_power", x=factor.base, a=factor.exponent, b=exponent)
        )
    if factor != base:
        return _respell(context, power, factor, exponent)
    return _lower_exponent(context, power, value)


def _factors(context: Context, base: RationalFunction) -> list[tuple[Term, int]]:
    """Irreducible factors, each positive if its sign is known."""
    constant, factors = base.factors()
    parts = []
    for factor, times in factors:
        if not context.find(factor, False, 0) and context.find(-factor, False, 1):
            factor, constant = -factor, constant * (-1) ** (times % 2)
        parts.append((factor.term(), times))
    parts += [(number(prime), times) for prime, times in prime_powers(abs(constant))]
    return [*parts, (number(-1), 1)] if constant < 0 else parts


def _product(parts: list[tuple[Term, int]]) -> Term:
    return product(base if times == 1 else Pow(base, number(times)) for base, times in parts)


def _lower_exponent(context: Context, power: Term, exponent: RationalFunction) -> Theorem | None:
    """Each integer monomial has one standard exponent, such as m - 1, from the first one met."""
    base, monomials = power.children[0], list(exponent.monomials())
    exponents, times = monomials[0]
    monomial = factored(Fraction(1), zip(context.generators, exponents, strict=True))
    rest = (exponent - context.of(monomial) * times).constant
    offset = context.offsets.setdefault(monomial, int(rest // times) if rest else 0)
    standard = context.of(monomial) + offset
    if exponent == standard:
        return None
    if exponent != standard * times:
        head = standard * times
        return _split_exponent(context, power, head.term(), (exponent - head).term())
    if times < 0 and not context.check(Rel("!=", base, ZERO), 1):
        return None
    folded = instance("power_power", x=base, a=standard.term(), b=number(times))
    return _via(context, power, symmetry(folded))


def _split_exponent(context: Context, power: Term, head: Term, tail: Term) -> Theorem | None:
    split = context.apply("power_add", 1, x=power.children[0], a=head, b=tail)
    if not split:
        context.undecided.append(Rel("=", power.children[0], ZERO))
    return split and _via(context, power, split)


def _respell(context: Context, power: Term, *parts: Term) -> Theorem:
    """The power equals one whose base and exponent have the same values."""
    if found := context.recall(Rel("=", power, Pow(*parts))):
        return found
    pairs = enumerate(zip(power.children, parts, strict=True))
    changes = {at: context.equal(old, new) for at, (old, new) in pairs if old != new}
    return context.remember(congruence(power, changes))


def _via(context: Context, power: Term, law: Theorem) -> Theorem:
    """Apply an equation whose left side is the power, respelled."""
    left, right = law.claim.children
    if left == power:
        return law
    found = context.recall(Rel("=", power, right))
    return found or context.remember(transitivity(_respell(context, power, *left.children), law))


def _learn(context: Context, power: Term) -> None:
    base, exponent = power.children
    if not is_integer(exponent) or context.of(exponent).constant is not None:
        return
    unknown = power in context.generators
    if unknown:
        for law in "power_positive", "power_nonnegative", "power_nonzero":
            if found := context.apply(law, 1, x=base, a=exponent):
                context.add(found)
                break
    elif context.of(exponent).term() != exponent:
        return
    others = [
        each.base
        for each in context.generators
        if isinstance(each, Pow) and each.exponent == exponent and each != power
    ]
    for other in [ONE, *others] if unknown else [ONE]:
        if found := _order(context, other, base, exponent) or _order(
            context, base, other, exponent
        ):
            context.add(found)


def _order(context: Context, low: Term, high: Term, exponent: Term) -> Theorem | None:
    difference = context.of(high) - context.of(low)
    if not difference or not context.find(difference, False, int(ONE in (low, high))):
        return None
    strict = context.apply("power_strict", 1, x=low, y=high, a=exponent)
    return strict or context.apply("power_monotone", 1, x=low, y=high, a=exponent)


RULES = AtomRules(_rewrite, _learn)
