"""Each quantifier-free step as an SMT-LIB query about real numbers, which should be unsat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from symfm.export.lean_data import postorder
from symfm.export.lean_text import word
from symfm.kernel import Theorem
from symfm.proof.record import Derivation, Step, with_dependencies
from symfm.terms.plain import digits
from symfm.terms.tree import (
    ZERO,
    Add,
    And,
    Div,
    ForAll,
    Implies,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Sym,
    Term,
    conjunction,
)
from symfm.terms.walk import atoms, canonical, free_symbols, is_atom, literal, subterms

_HEADER = """\
; The quantifier-free steps of symfm's derivations. Each query asserts what a step was given,
; denies its claim and its nonzero conditions, and should be unsat. What is given is not checked
; by that query. Powers with symbolic exponents, roots, sums and function values are unknowns.
; Run it with `z3 -t:5000 FILE` or `cvc5 --tlimit-per=5000 FILE`.
"""
_HEADS = {Add: "+", Mul: "*", Div: "/", Neg: "-", And: "and", Or: "or", Implies: "=>"}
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
    step: Step
    label: str
    text: str


def smt_file(derivations: Sequence[Derivation]) -> str:
    return "\n".join([_HEADER, *(query.text for query in smt_queries(derivations))])


def smt_queries(derivations: Sequence[Derivation]) -> list[Query]:
    """A step about every index counts as a step about one that is arbitrary."""
    found: list[Query] = []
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

    script, given = _Script(), {}
    nonzero: dict[Term, None] = {}
    for theorem in postorder([goal], opened, set()):
        local = sorted(theorem.hypotheses - goal.hypotheses, key=str)
        if theorem in earlier or not _is_elementary(theorem):
            if theorem.claim not in local and (source := _source(theorem, earlier)):
                claim = Implies(conjunction(local), theorem.claim) if local else theorem.claim
                given.setdefault(claim, source)
        elif theorem.rule == "arithmetic":
            facts = (x for x in theorem.details[0].nonzero if x.hypotheses <= goal.hypotheses)
            nonzero |= {Rel("!=", fact.claim.children[0], ZERO): None for fact in facts}
    for hypothesis in sorted(goal.hypotheses, key=str):
        if not _is_quantified(hypothesis):
            given.setdefault(hypothesis, "hypothesis")
    asserted = [f"(assert {script.of(claim)}) ; {source}" for claim, source in given.items()]
    denied = script.of(conjunction([goal.claim, *nonzero]))
    lines = [
        f"; {_one_line(goal.claim)}",
        f'(echo "{label}")',
        "(set-logic QF_NRA)",
        *script.declarations(),
        *asserted,
        f"(assert (not {denied}))",
        "(check-sat)",
        "(reset)",
    ]
    return "\n".join(lines) + "\n"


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


def _one_line(term: Term) -> str:
    return " ".join(str(term).split())


class _Script:
    """Writes terms, with a constant for each unknown and for each claim about all indices."""

    def __init__(self) -> None:
        self._constants: dict[Term, tuple[str, Term]] = {}

    def declarations(self) -> Iterator[str]:
        for name, term in self._constants.values():
            sort = "Bool" if isinstance(term, ForAll) else "Real"
            meaning = "" if isinstance(term, Sym) else f" ; {_one_line(term)}"
            yield f"(declare-const {name} {sort}){meaning}"

    def of(self, term: Term) -> str:
        match term:
            case Num(value):
                return f"{digits(value)}.0"
            case Rel(op, left, right):
                return f"({'distinct' if op == '!=' else op} {self.of(left)} {self.of(right)})"
            case And(()) | Or(()):
                return "true" if isinstance(term, And) else "false"
            case And((only,)) | Or((only,)):
                return self.of(only)
            case Pow(base, exponent) if (power := literal(exponent)) is not None:
                factors = [self.of(base)] * abs(power) or ["1.0"]
                size = f"(* {' '.join(factors)})" if len(factors) > 1 else factors[0]
                return f"(/ 1.0 {size})" if power < 0 else size
            case Add((first, Neg(second))):
                return f"(- {self.of(first)} {self.of(second)})"
        if isinstance(term, And | Or | Implies) or not is_atom(term):
            return f"({_HEADS[type(term)]} {' '.join(map(self.of, term.children))})"
        # The number keeps a name apart from the others, and from the solvers' own.
        name = f"{word(term.name) if isinstance(term, Sym) else 'u'}!{len(self._constants)}"
        return self._constants.setdefault(canonical(term), (name, term))[0]
