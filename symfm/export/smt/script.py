"""Each quantifier-free step as an SMT-LIB query about real numbers, which should be unsat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symfm.export.lean.text import word
from symfm.export.smt.hints import FRACTION, TRUTHS, Hints, definition
from symfm.export.smt.terms import Script, one_line
from symfm.export.traversal import postorder
from symfm.kernel import Theorem
from symfm.proof.record import Derivation, Step, with_dependencies
from symfm.terms.tree import (
    ZERO,
    Div,
    ForAll,
    Implies,
    Mul,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    conjunction,
)
from symfm.terms.walk import atoms, free_symbols, is_atom, subterms

_HEADER = """\
; The quantifier-free steps of symfm's derivations. Every query should be unsat.
; Run them with `z3 -t:2000 FILE` or `cvc5 --tlimit-per=20000 FILE`.
;
; A step's query asserts what the step was given, and denies its claim and nonzero conditions.
; It does not check what is given. Powers with symbolic exponents, roots, sums and the values of
; functions are unknowns. Its hints are instances of the truths that the first queries check.
"""
_PROPOSITIONAL = {
    "arithmetic",
    "modus_ponens",
    "conjoin",
    "conjunct",
    "disjoin",
    "cases",
    "discharge",
}
# A solver knows these.
_BUILT_IN = {"reflexive", "total", "equal_or_not", "distinct", "antisymmetry"}


@dataclass(frozen=True)
class Query:
    step: Step | None
    """None for one of the truths that hints are instances of."""
    label: str
    text: str


def smt_file(derivations: Sequence[Derivation]) -> str:
    return "\n".join([_HEADER, *(query.text for query in smt_queries(derivations))])


def smt_queries(derivations: Sequence[Derivation]) -> list[Query]:
    """A step about every index counts as a step about one that is arbitrary."""
    found = [Query(None, f"truth {name}", _truth(name)) for name in TRUTHS]
    earlier: dict[Theorem, str] = {}
    for derivation in with_dependencies(derivations):
        for step in derivation.steps:
            label, theorem = f"{word(derivation.name)} step {step.number}", step.theorem
            while theorem.rule == "generalize":
                theorem = theorem.premises[0]
            if step.kind in ("step", "theorem") and not _is_quantified(theorem.claim):
                found.append(Query(step, label, _query(label, theorem, earlier)))
            kind = "" if step.kind in ("step", "theorem") else f" ({step.kind})"
            earlier.setdefault(step.theorem, label + kind)
    return found


def _query(label: str, goal: Theorem, earlier: Mapping[Theorem, str]) -> str:
    def opened(theorem: Theorem) -> Sequence[Theorem]:
        return theorem.premises if theorem not in earlier and _is_elementary(theorem) else ()

    script = Script()
    given: dict[Term, str] = {}
    nonzero: dict[Term, None] = {}
    computed: list[Theorem] = []
    for theorem in postorder([goal], opened, set()):
        local = sorted(theorem.hypotheses - goal.hypotheses, key=str)
        if theorem in earlier or not _is_elementary(theorem):
            if theorem.claim not in local and (source := _source(theorem, earlier)):
                claim = Implies(conjunction(local), theorem.claim) if local else theorem.claim
                given.setdefault(claim, source)
        elif theorem.rule == "arithmetic":
            computed.append(theorem)
            facts = (x for x in theorem.details[0].nonzero if x.hypotheses <= goal.hypotheses)
            nonzero |= {Rel("!=", fact.claim.children[0], ZERO): None for fact in facts}
    asserted = [f"(assert {script.of(claim)}) ; {source}" for claim, source in given.items()]
    denied = script.of(conjunction([goal.claim, *nonzero]))
    lines = [*script.definitions, *asserted, f"(assert (not {denied}))"]
    script.definitions.clear()
    hints = (Hints(x.claim, x.details[0], script) for x in computed if not _is_linear(x))
    if instances := dict.fromkeys(instance for each in hints for instance in each.instances):
        truths = dict.fromkeys(truth for truth, _ in instances)
        lines += ["; Hints", FRACTION, *map(definition, truths), *script.definitions]
        lines += [f"(assert ({truth} {args}))" for truth, args in instances]
    lines = [*script.declarations(), *lines]
    return f"; {one_line(goal.claim)}\n{_labelled(label, lines)}"


def _truth(name: str) -> str:
    variables = TRUTHS[name][0]
    constants = (f"(declare-const {variable} Real)" for variable in variables.split())
    denial = f"(assert (not ({name} {variables})))"
    return _labelled(f"truth {name}", [FRACTION, definition(name), *constants, denial])


def _labelled(label: str, lines: Sequence[str]) -> str:
    return "\n".join(
        [f'(echo "{label}")', "(set-logic QF_NRA)", *lines, "(check-sat)", "(reset)\n"]
    )


def _is_linear(theorem: Theorem) -> bool:
    """Whether the certificate only adds up linear facts."""

    def degree(term: Term) -> int:
        if is_atom(term) and not isinstance(term, Rel | Or):
            return 1
        parts = [degree(child) for child in term.children]
        if isinstance(term, Pow | Div) and parts[isinstance(term, Div)]:
            return 2
        return sum(parts) if isinstance(term, Mul) else max(parts, default=0)

    certificate = theorem.details[0]
    return (
        all(degree(each.claim) <= 1 for each in (theorem, *certificate.facts))
        and all(len(x.facts) <= 1 and not x.over for x in certificate.products)
        and not any(atoms(multiple.multiplier) for multiple in certificate.multiples)
    )


def _is_quantified(claim: Term) -> bool:
    return any(isinstance(node, ForAll) for node in subterms(claim))


def _is_elementary(theorem: Theorem) -> bool:
    """Whether the rule is one that a solver can do for itself."""
    if any(_is_quantified(each.claim) for each in (theorem, *theorem.premises)):
        return False
    if theorem.rule == "rewrite":
        hole, template = theorem.details
        exponents = (node.exponent for node in subterms(template) if isinstance(node, Pow))
        hidden = (x for x in (*atoms(template), *exponents) if not isinstance(x, Sym))
        return all(hole not in free_symbols(each) for each in hidden)
    return theorem.rule in _PROPOSITIONAL


def _source(theorem: Theorem, earlier: Mapping[Theorem, str]) -> str | None:
    """Where a given fact comes from, or None if the solver does not need it."""
    origin = theorem
    while origin not in earlier and origin.rule in (
        "instantiate", "specialize", "discharge", "generalize", "modus_ponens", "conjunct",
    ):  # fmt: skip
        origin = origin.premises[0]
    if origin.rule == "law":
        return None if origin.details[0] in _BUILT_IN else f"by the law {origin.details[0]}"
    if origin in earlier:
        return earlier[origin] if origin is theorem else f"from {earlier[origin]}"
    if origin.rule == "assume":
        return "hypothesis" if origin is theorem else "from a hypothesis"
    return f"by the rule {theorem.rule}"
