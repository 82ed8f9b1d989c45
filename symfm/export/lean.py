"""Derivations as one file that plain Lean 4 checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symfm.export.lean_certificates import Certificates
from symfm.export.lean_statements import Statement, presupposed
from symfm.export.lean_text import CHECKER, Names, comment, lean_document, word
from symfm.export.lean_witness import Witnesses
from symfm.proof.record import Derivation, Prose, Step, with_dependencies
from symfm.terms.pretty import pretty
from symfm.terms.tree import Term
from symfm.terms.walk import canonical


@dataclass(frozen=True)
class LeanExport:
    text: str
    theorems: dict[Step, str]
    """The full name of each proved step's theorem."""
    witness_theorems: list[str]
    unwitnessed: list[Step]
    """The steps for which no witness covers all the hypotheses."""


def lean_file(derivations: Sequence[Derivation]) -> str:
    return lean_export(derivations).text


def lean_export(derivations: Sequence[Derivation]) -> LeanExport:
    """The derivations and all that they use. One that failed is there up to its failure."""
    everything, prefixes = with_dependencies(derivations), Names()
    prefix = {each: prefixes.of(each, word(each.name).lower()) for each in everything}
    names = {step: name for each in everything for step, name in _names(each, prefix[each])}
    certificates = Certificates(
        [(step.theorem, name) for step, name in names.items()],
        (step.claim for each in everything for step in each.steps),
    )
    results: list[str] = []
    witnesses: list[str] = []
    unwitnessed: list[Step] = []
    for derivation in everything:
        points = Witnesses(prefix[derivation])
        results.append(comment(f"### {derivation.title}", "/-!"))
        for step in filter(names.__contains__, derivation.steps):
            statement = Statement(
                certificates[step.theorem], _labels(step), _real(step, derivation)
            )
            shown = points.of(statement, step.example or {})
            notes = [*_description(step, names), *statement.trusted(), shown.note]
            if not shown.whole:
                unwitnessed.append(step)
            theorem = statement.theorem(names[step], certificates.data)
            results.append(f"{comment(' '.join(notes))}\n{theorem}")
        results += [witness.theorem() for witness in points.found]
        witnesses += [f"Symfm.{witness.name}" for witness in points.found]
        if failure := derivation.failure:
            results.append(comment(f"The derivation stops here, short of {failure.claim}.", "/-"))
    text = lean_document("Derivations", CHECKER, results, list(certificates.declarations()))
    theorems = {step: f"Symfm.{name}" for step, name in names.items()}
    return LeanExport(text, theorems, witnesses, unwitnessed)


def _names(derivation: Derivation, prefix: str) -> Iterator[tuple[Step, str]]:
    names = Names()
    for step in derivation.steps:
        if step.kind in ("step", "theorem"):
            own = word(step.name) if step.name else f"step_{step.number}"
            yield step, f"{prefix}.{names.of(step, own)}"


def _labels(step: Step) -> dict[Term, str]:
    def label(each: Step) -> str:
        kind = {"definition": "def", "cited": "cited"}.get(each.kind, "h")
        return f"{kind}_{word(each.name) if each.name else each.number}"

    return {canonical(each.claim): label(each) for each in step.context}


def _real(step: Step, derivation: Derivation) -> set[Term]:
    """The roots that earlier lines, under the same hypotheses, have shown to be real."""
    context = set(step.context)
    earlier = (x for x in derivation.steps[: step.number] if context.issuperset(x.context))
    return presupposed(
        each.claim for each in earlier if each.kind in ("step", "theorem") or each in context
    )


def _description(step: Step, names: dict[Step, str]) -> Iterator[str]:
    numbers = [
        *map(_reference, step.covers),
        *(f"{_reference(each)}, corrected" for each in step.corrects),
    ]
    yield f"Step {step.number}: {'; '.join(numbers)}." if numbers else f"Step {step.number}."
    for text in filter(None, map(_words, (step.title, step.reason))):
        yield f"{text}."
    if used := [f"`{names[each]}`" for each in step.uses if each in names]:
        yield f"Uses {', '.join(used)}."


def _reference(number: str) -> str:
    paper, _, place = number.partition(":")
    return f"{paper} equation {place}" if place.lstrip("A")[:1].isdigit() else f"{paper} {place}"


def _words(prose: Prose) -> str:
    text = "".join(part if isinstance(part, str) else pretty(part) for part in prose).rstrip(".")
    return text[:1].upper() + text[1:] if prose and isinstance(prose[0], str) else text
