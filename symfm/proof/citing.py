"""Turning a step from another case or derivation into a fact that holds here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from symfm import kernel
from symfm.errors import InputError
from symfm.kernel import Theorem
from symfm.proof.record import Step
from symfm.proof.search.deduction import discharge_all, instance
from symfm.proof.search.facts import Fact
from symfm.terms.tree import Call, ForAll, Implies, Rel, Sym, Term, conjunction
from symfm.terms.walk import Lambda, free_symbols, is_integer, substitute, subterms


@dataclass(frozen=True)
class Instance:
    """A step or a law, with formulas for some of its symbols, indices and functions."""

    source: Step | Theorem
    values: Mapping[str, Term] = field(default_factory=dict)
    functions: Mapping[str, Lambda] = field(default_factory=dict)


def facts_of(cited: Instance, context: Sequence[Step]) -> list[Fact]:
    """The instance, with those of its hypotheses that are not in force here as its premise."""
    source = cited.source
    theorem, theirs = (
        (source, ()) if isinstance(source, Theorem) else (source.theorem, (*source.context, source))
    )
    in_force = {step.claim: step.theorem for step in context}
    stated = (step for step in theirs if step.kind in ("hypothesis", "definition"))
    needed = list(
        {step.claim: step for step in stated if step.claim in theorem.hypotheses}.values()
    )
    symbols = free_symbols(theorem.claim).union(*(free_symbols(step.claim) for step in needed))
    _require_used(cited, theorem, theirs)
    indices = _leading_indices(theorem.claim)
    values = {s: cited.values[s.name] for s in sorted(symbols, key=str) if s.name in cited.values}
    for step in needed:
        # A name defined elsewhere means nothing here, so it is spelled out.
        symbol, meaning = step.claim.children if step.kind == "definition" else (None, step.claim)
        if isinstance(symbol, Sym) and symbol not in values:
            moved = substitute(meaning, values, cited.functions)
            if Rel("=", symbol, moved) not in in_force:
                values[symbol] = moved
    for symbol, value in values.items():
        if symbol.integer and not is_integer(value):
            raise InputError(f"{symbol} is an integer, so it cannot stand for {value}")

    premises = [step.claim for step in needed]
    if values or cited.functions:
        theorem = kernel.instantiate(discharge_all(premises, theorem), values, cited.functions)
        premises = []
        for _ in needed:
            premise = theorem.claim.children[0]
            trivial = (
                isinstance(premise, Rel) and premise.op == "=" and premise.left == premise.right
            )
            met = (
                instance("reflexive", x=premise.children[0]) if trivial else kernel.assume(premise)
            )
            theorem = kernel.modus_ponens(theorem, met)
            premises += [] if trivial else [premise]
    foreign = [premise for premise in dict.fromkeys(premises) if premise not in in_force]
    if any(index in cited.values for index in indices):
        theorem = _specialized(theorem, [cited.values.get(index) for index in indices])
    if not foreign:
        return [Fact(theorem)]
    theorem = _with_premise(foreign, theorem)
    loose = (
        _loose_indices(theorem, context) if isinstance(source, Step) and not cited.values else []
    )
    general = theorem
    for index in loose:
        general = kernel.generalize(index, general)
    return [Fact(theorem, "optional"), Fact(general)] if loose else [Fact(theorem)]


def _require_used(cited: Instance, theorem: Theorem, context: Sequence[Step]) -> None:
    claims = [theorem.claim, *(step.claim for step in context)]
    names = {
        node.name for claim in claims for node in subterms(claim) if isinstance(node, Sym | Call)
    }
    for name in [*cited.values, *cited.functions]:
        if name not in names:
            raise InputError(f"the cited fact has no {name}: {theorem.claim}")


def _leading_indices(claim: Term) -> list[str]:
    names = []
    while isinstance(claim, ForAll | Implies):
        names += [claim.index.name] if isinstance(claim, ForAll) else []
        claim = claim.children[-1]
    return names


def _specialized(theorem: Theorem, values: Sequence[Term | None]) -> Theorem:
    """Give values to the leading indices, leaving those whose value is None general."""
    match theorem.claim:
        case _ if not any(values):
            return theorem
        case ForAll(index):
            inner = _specialized(kernel.specialize(theorem, values[0] or index), values[1:])
            return inner if values[0] else kernel.generalize(index, inner)
        case Implies(premise):
            inner = _specialized(kernel.modus_ponens(theorem, kernel.assume(premise)), values)
            return kernel.discharge(premise, inner)
    return theorem


def _with_premise(premises: Sequence[Term], theorem: Theorem) -> Theorem:
    """One implication whose premise is the conjunction of some of the theorem's hypotheses."""
    theorem, whole = discharge_all(premises, theorem), kernel.assume(conjunction(premises))
    if len(premises) == 1:
        return theorem
    for at in range(len(premises)):
        theorem = kernel.modus_ponens(theorem, kernel.conjunct(whole, at))
    return kernel.discharge(whole.claim, theorem)


def _loose_indices(theorem: Theorem, context: Sequence[Step]) -> list[Sym]:
    """The integers that a closed case ranged over: it holds for all of them."""
    fixed = frozenset[Sym]().union(*(free_symbols(step.claim) for step in context))
    ranged = free_symbols(theorem.claim.children[0]) & free_symbols(theorem.claim.children[1])
    return sorted((symbol for symbol in ranged - fixed if symbol.integer), key=str, reverse=True)
