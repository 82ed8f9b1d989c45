"""Single claims, such as the counterexamples to printed statements, as a Lean file."""

from collections.abc import Sequence
from dataclasses import dataclass

from symfm.automata.results import Analysis, ChainAnalysis
from symfm.export.lean.certificates import Certificates
from symfm.export.lean.machine import machine_declarations
from symfm.export.lean.roots import Radicands
from symfm.export.lean.statements import Statement
from symfm.export.lean.text import (
    Names,
    Printer,
    comment,
    is_analytic,
    laid_out,
    lean_document,
    word,
)
from symfm.export.lean.witness import Witnesses
from symfm.kernel import Theorem
from symfm.terms.evaluate import holds
from symfm.terms.tree import Sqrt, Term
from symfm.terms.walk import subterms


@dataclass(frozen=True)
class Claim:
    """`fact` is a true claim about rational numbers, a theorem, or the analysis of a model.

    A claim with a root, exp or log has to come as a theorem.
    """

    name: str
    text: str
    fact: Term | Theorem | Analysis | ChainAnalysis


def lean_claims(claims: Sequence[Claim], title: str = "Counterexamples") -> str:
    names = Names()
    named = [(f"claim.{names.of(at, word(x.name))}", x) for at, x in enumerate(claims)]
    theorems = [(x.fact, name) for name, x in named if isinstance(x.fact, Theorem)]
    certificates, points, results = Certificates(theorems), Witnesses("claim"), []
    for name, claim in named:
        match claim.fact:
            case Theorem():
                statement = Statement(certificates[claim.fact], {}, Radicands().is_real)
                notes = [claim.text, *statement.trusted(), points.of(statement, {}).note]
                results.append(
                    f"{comment(' '.join(notes))}\n{statement.theorem(name, certificates.data)}"
                )
            case Term():
                results.append(f"{comment(claim.text)}\n{_computed(name, claim.fact)}")
            case model:
                inside = machine_declarations(model)
                results += [comment(claim.text, "/-!"), f"namespace {name}", *inside, f"end {name}"]
    results += [witness.theorem() for witness in points.found]
    has_model = any(isinstance(x.fact, Analysis | ChainAnalysis) for x in claims)
    parts = ["machines"] * has_model + ["definitions"]
    return lean_document(title, parts, results, certificates.declarations() if theorems else None)


def _computed(name: str, claim: Term) -> str:
    if any(isinstance(node, Sqrt) for node in subterms(claim)) or is_analytic(claim):
        raise ValueError(f"{claim} is not about rational numbers alone: give a theorem")
    if not holds(claim):
        raise ValueError(f"{claim} is false")
    stated = Printer("Rat", Names()).claim(claim)
    return laid_out([f"protected theorem {name} :", stated, ":= by decide +kernel"])
