"""The rules of natural deduction, substitution and induction."""

from collections.abc import Mapping, Sequence

from symfm.kernel.theorem import Rejected, Theorem, _conclude, is_formula, require, same
from symfm.terms.tree import BUILTINS, ONE, Add, And, ForAll, Implies, Or, Rel, Sym, Term
from symfm.terms.walk import Lambda, free_symbols, is_integer, substitute


def assume(claim: Term) -> Theorem:
    """P ⊢ P."""
    return _conclude("assume", claim, hypotheses=frozenset({claim}))


def trust(claim: Term, source: str, premises: Sequence[Theorem] = ()) -> Theorem:
    """P follows from the premises on the word of `source`, which every later theorem names."""
    return _conclude("trust", claim, tuple(premises), (source,), trusts=frozenset({source}))


def discharge(premise: Term, theorem: Theorem) -> Theorem:
    """From P ⊢ Q, ⊢ P → Q."""
    rest = frozenset(other for other in theorem.hypotheses if not same(other, premise))
    return _conclude("discharge", Implies(premise, theorem.claim), (theorem,), hypotheses=rest)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From P → Q and P, Q."""
    match implication.claim:
        case Implies(needed, conclusion) if same(needed, premise.claim):
            return _conclude("modus_ponens", conclusion, (implication, premise))
    raise Rejected(f"{premise.claim} is not the premise of {implication.claim}")


def conjoin(parts: Sequence[Theorem]) -> Theorem:
    """From each of P, Q, …, their conjunction."""
    return _conclude("conjoin", And(tuple(part.claim for part in parts)), tuple(parts))


def conjunct(theorem: Theorem, position: int) -> Theorem:
    """From a conjunction, one of its parts."""
    match theorem.claim:
        case And(parts) if 0 <= position < len(parts):
            return _conclude("conjunct", parts[position], (theorem,), (position,))
    raise Rejected(f"{theorem.claim} has no conjunct {position}")


def disjoin(claim: Term, position: int, theorem: Theorem) -> Theorem:
    """From one part of a disjunction, the whole."""
    match claim:
        case Or(parts) if 0 <= position < len(parts) and same(parts[position], theorem.claim):
            return _conclude("disjoin", claim, (theorem,), (position,))
    raise Rejected(f"{theorem.claim} is not part {position} of {claim}")


def cases(claim: Term, alternatives: Theorem, branches: Sequence[Theorem]) -> Theorem:
    """From P ∨ Q ∨ …, P → R, Q → R, …, R. From falsity, which has no branches, anything."""
    parts = alternatives.claim.children
    require(isinstance(alternatives.claim, Or), "{} is not a disjunction", alternatives.claim)
    require(len(parts) == len(branches), "{} needs a branch for each case", alternatives.claim)
    for part, branch in zip(parts, branches, strict=True):
        needed = Implies(part, claim)
        require(same(branch.claim, needed), "the branch {} should be {}", branch.claim, needed)
    return _conclude("cases", claim, (alternatives, *branches))


def generalize(index: Sym, theorem: Theorem) -> Theorem:
    """From P(i), with no hypothesis about i, ∀i P(i)."""
    for hypothesis in theorem.hypotheses:
        require(index not in free_symbols(hypothesis), "{} is fixed by {}", index, hypothesis)
    return _conclude("generalize", ForAll(index, theorem.claim), (theorem,))


def specialize(theorem: Theorem, value: Term) -> Theorem:
    """From ∀i P(i), P(value)."""
    match theorem.claim:
        case ForAll(index, body):
            _require_fits(index, value)
            return _conclude("specialize", substitute(body, {index: value}), (theorem,), (value,))
    raise Rejected(f"{theorem.claim} is not a claim for all indices")


def instantiate(
    theorem: Theorem, values: Mapping[Sym, Term], functions: Mapping[str, Lambda] | None = None
) -> Theorem:
    """From a theorem without hypotheses, an instance of it."""
    values, functions = dict(values), dict(functions or {})
    require(not theorem.hypotheses, "discharge the hypotheses of {} first", theorem)
    for symbol, value in values.items():
        _require_fits(symbol, value)
    for name, function in functions.items():
        require(name not in BUILTINS, "{} has a fixed meaning", name)
        require(is_formula(function.body), "{} is not a formula", function.body)
    claim = substitute(theorem.claim, values, functions)
    return _conclude("instantiate", claim, (theorem,), (values, functions))


def rewrite(equation: Theorem, hole: Sym, template: Term, theorem: Theorem) -> Theorem:
    """From s = t and P(s), P(t), where `template` is P(hole)."""
    match equation.claim:
        case Rel("=", old, new):
            _require_fits(hole, old)
            _require_fits(hole, new)
            before = substitute(template, {hole: old})
            require(same(before, theorem.claim), "{} should be {}", theorem.claim, before)
            after = substitute(template, {hole: new})
            return _conclude("rewrite", after, (equation, theorem), (hole, template))
    raise Rejected(f"{equation.claim} is not an equation")


def induction(base: Theorem, step: Theorem) -> Theorem:
    """From P(a) and ∀n (a ≤ n → P(n) → P(n + 1)), ∀n (a ≤ n → P(n))."""
    match step.claim:
        case ForAll(n, Implies(Rel("<=", start, bounded) as above, Implies(claim, successor))):
            require(bounded == n and n not in free_symbols(start), "{} must bound {}", above, n)
            _require_fits(n, start)
            first, following = (substitute(claim, {n: at}) for at in (start, Add((n, ONE))))
            require(same(base.claim, first), "the base {} should be {}", base.claim, first)
            require(same(successor, following), "the step {} should be {}", successor, following)
            return _conclude("induction", ForAll(n, Implies(above, claim)), (base, step))
    raise Rejected(f"{step.claim} is not an induction step")


def _require_fits(symbol: Sym, value: Term) -> None:
    require(is_formula(value), "{} is not a formula", value)
    require(is_integer(value) or not symbol.integer, "{} must be an integer", value)
