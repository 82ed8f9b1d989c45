"""Finite sums: short ones are written out, near neighbours related, like ones compared termwise."""

from collections.abc import Callable

from symfm import kernel
from symfm.kernel import Theorem
from symfm.proof.search.context import AtomRules, Context
from symfm.proof.search.deduction import congruence, instance, only, replace, sides
from symfm.proof.search.indices import standard, standardise, summand
from symfm.proof.search.ledger import formula
from symfm.terms.tree import ONE, ZERO, Add, Mul, Rel, Sum, Sym, Term
from symfm.terms.walk import Lambda, canonical, free_symbols, fresh, substitute

_SHORT = 12


def _rewrite(context: Context, total: Term) -> Theorem | None:
    if not isinstance(total, Sum):
        return None
    for symbol in sorted(free_symbols(total.body) - {total.index}, key=str):
        if symbol.integer and context.of(symbol).term() != symbol:
            return _put(context.equal(symbol, context.of(symbol).term()), total)
    if standard(total.body) != total.body:
        return standardise(total)
    bounds = {at: total.children[at] for at in (1, 2)}
    spelled = {at: context.of(bound).term() for at, bound in bounds.items()}
    if changes := {
        at: context.equal(bounds[at], to) for at, to in spelled.items() if to != bounds[at]
    }:
        return congruence(total, changes)
    f, a, b = summand(total), total.lower, total.upper
    constant = total.index not in free_symbols(total.body)
    if constant and (found := context.apply("sum_constant", x=total.body, a=a, b=b)):
        return found
    length = context.constant_gap(b, a)
    if length is not None and 0 < length < _SHORT:
        return context.apply("sum_split", f=f, a=a, b=b, c=a)
    if length is None and context.find(context.of(b) - context.of(a), False, 0):
        return None  # Plainly not empty, which is quicker to see than to fail to deny.
    return context.apply("sum_single" if length == 0 else "sum_empty", f=f, a=a, b=b)


def _put(equation: Theorem, total: Sum) -> Theorem:
    symbol = sides(equation)[0]

    def template(hole: Term) -> Term:
        return Rel("=", total, substitute(total, dict.fromkeys(free_symbols(symbol), hole)))

    return replace(equation, template, instance("reflexive", x=total))


def _learn(context: Context, total: Term) -> None:
    """Relate the sum to an earlier one that differs from it by a few terms at one end."""
    if not isinstance(total, Sum) or total not in context.generators:
        return
    for other in context.generators[: context.generators.index(total)]:
        if isinstance(other, Sum) and _summand_key(other) == _summand_key(total):
            low = context.constant_gap(total.lower, other.lower)
            high = context.constant_gap(total.upper, other.upper)
            if low is None or high is None or (low and high) or not 0 < abs(low + high) < _SHORT:
                continue
            whole, part = (total, other) if high > low else (other, total)
            cut = part.upper if high else part.lower - 1
            split = context.apply(
                "sum_split", f=summand(whole), a=whole.lower, b=whole.upper, c=cut
            )
            if split:
                context.add(split)


def _summand_key(total: Sum) -> Term:
    return canonical(Sum(total.index, ZERO, ZERO, total.body))


def termwise(context: Context, goal: Rel, prove: Callable[[Term], Theorem]) -> Theorem | None:
    """Prove a comparison of sums over one range by proving it for their summands."""
    context.require_divisors(goal)
    rest = context.gap(goal)
    parts = []
    for at in rest.degrees():
        if isinstance(total := context.generators[at], Sum) and rest.degrees().get(at) == 1:
            slope = rest.coefficients(at)[1] / rest.bottom
            parts.append((total, formula(slope)))
            rest -= slope * context.generator(at)
    if rest or goal.op == "!=" or len({(total.lower, total.upper) for total, _ in parts}) != 1:
        return None
    first = parts[0][0]
    taken = frozenset[Sym]().union(*(free_symbols(term) for part in parts for term in part))
    index, ends = fresh(first.index, taken), {"a": first.lower, "b": first.upper}
    body: Term = ZERO
    merges = []
    for total, weight in parts:
        f = Lambda((index,), body)
        merges.append(instance("sum_linear", x=ONE, f=f, y=weight, g=summand(total), **ends))
        each = substitute(total.body, {total.index: index})
        body = Add((Mul((ONE, body)), Mul((weight, each))))
    name = {"=": "sum_equal", "<": "sum_strict", ">": "sum_strict"}.get(goal.op, "sum_monotone")
    nothing, everything = Lambda((index,), ZERO), Lambda((index,), body)
    law = instance(name, f=nothing, g=everything, **ends)
    merged = kernel.modus_ponens(law, prove(law.claim.children[0]))
    minus = context.constant(-1)
    multiples = [(minus, merge) for merge in merges]
    if goal.op == "=":
        return context.certify(goal, [], [*multiples, (minus, merged)])
    return context.certify(goal, [only(merged)], multiples)


RULES = AtomRules(_rewrite, _learn)
