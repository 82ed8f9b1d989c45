"""Square roots: written in terms of earlier ones, or made to eliminate an unknown."""

from fractions import Fraction
from itertools import combinations
from math import isqrt, prod

from symfm import kernel
from symfm.algebra.field import RationalFunction
from symfm.kernel import Theorem
from symfm.proof.search.context import AtomRules, Context
from symfm.proof.search.deduction import Missing, by_contradiction, only
from symfm.proof.search.ledger import formula
from symfm.terms.tree import FALSE, ZERO, Rel, Sqrt, Term


def _rewrite(context: Context, root: Term) -> Theorem | None:
    (radicand,) = root.children
    context.require_divisors(radicand)
    if not context.check(Rel(">=", radicand, ZERO), 2):
        raise Missing(Rel(">=", radicand, ZERO))
    if found := _from_earlier(context, radicand):
        return found
    # The root of a*b need not be rational in any unknown, although that of a/b is.
    value = context.of(radicand)
    odd = [factor for factor, times in value.factors()[1] if times % 2]
    if len(odd) > 1 and not _is_linear(value):
        signs = [sign.value for factor in odd if (sign := context.either(factor, True, 0))]
        if len(signs) == len(odd) and _is_linear(
            ratio := signs[0] / prod(signs[2:], start=signs[1])
        ):
            context.of(Sqrt(formula(ratio)))
            return _from_earlier(context, radicand)
    return None


def _is_linear(value: RationalFunction) -> bool:
    top, bottom = value.degrees(), value.bottom.degrees()
    return any(max(top.get(at, 0), bottom.get(at, 0)) == 1 for at in {*top, *bottom})


def _from_earlier(context: Context, radicand: Term) -> Theorem | None:
    value = context.of(radicand)
    for size in range(min(len(context.roots), 3) + 1):
        for chosen in combinations(context.roots, size):
            roots = prod(map(context.generator, chosen), start=context.constant(1))
            square = context.reduce(roots * roots)[0]
            if square and (rest := _exact_root(context, value / square)) is not None:
                try:
                    return context.apply("root_unique", 1, x=radicand, y=formula(rest * roots))
                except Missing:
                    continue
    return None


def _exact_root(context: Context, value: RationalFunction) -> RationalFunction | None:
    constant, factors = value.factors()
    size = Fraction(isqrt(abs(constant.numerator)), isqrt(constant.denominator))
    if size * size != constant or any(times % 2 for _, times in factors):
        return None
    root = prod((factor ** (times // 2) for factor, times in factors), start=context.constant(size))
    sign = context.either(root, False, 1)
    return sign.value if sign else None


def _learn(context: Context, root: Term) -> None:
    (radicand,) = root.children
    if root not in context.generators or not (both := context.apply("root", 2, x=radicand)):
        return
    position, square = context.generators.index(root), kernel.conjunct(both, 1)
    sign, claim = kernel.conjunct(both, 0), Rel(">", root, ZERO)
    if strict := context.check(Rel(">", radicand, ZERO), 1):

        def refute(denial: Theorem) -> Theorem:
            parts = [only(strict), only(kernel.conjunct(both, 0), denial)]
            return context.certify(FALSE, parts, [(context.constant(1), square)])

        sign = context.recall(claim) or context.remember(by_contradiction(claim, refute))
    context.add(sign)
    if not context.eliminate(square):
        context.roots[position] = square
    context.forget_searches()


RULES = AtomRules(_rewrite, _learn)
