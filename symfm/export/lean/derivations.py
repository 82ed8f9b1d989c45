"""Derivations as one file that plain Lean 4 checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from symfm.export.lean.certificates import Certificates
from symfm.export.lean.roots import Radicands
from symfm.export.lean.statements import Statement
from symfm.export.lean.text import Names, comment, lean_document, word
from symfm.export.lean.witness import Witnesses
from symfm.export.traversal import postorder
from symfm.kernel import Theorem
from symfm.proof.record import Derivation, Prose, Step, with_dependencies
from symfm.terms.pretty import pretty
from symfm.terms.tree import FALSE
from symfm.terms.walk import canonical


@dataclass
class LeanExport:
    text: str = ""
    theorems: dict[Step, str] = field(default_factory=dict)
    """The full name of each proved step's theorem."""
    witnesses: list[str] = field(default_factory=list)
    unwitnessed: list[Step] = field(default_factory=list)
    """The steps that are stated although no witness covers all their hypotheses."""


def lean_file(derivations: Sequence[Derivation]) -> str:
    return lean_export(derivations).text


def lean_export(derivations: Sequence[Derivation]) -> LeanExport:
    """The derivations and all that they use. One that failed is there up to its failure."""
    writer = _Writer(with_dependencies(derivations))
    sections = [text for derivation in writer.prefixes for text in writer.section(derivation)]
    results = [*sections, comment("### Witnesses", "/-!"), *writer.witnesses]
    certificates = writer.certificates.declarations()
    text = lean_document("Derivations", ["definitions"], results, certificates)
    return replace(writer.export, text=text)


class _Writer:
    def __init__(self, derivations: Sequence[Derivation]) -> None:
        self.export, self._radicands, taken = LeanExport(), Radicands(), Names()
        self.witnesses: list[str] = []
        self.prefixes = {each: taken.of(each, word(each.name).lower()) for each in derivations}
        self._names = dict(pair for item in self.prefixes.items() for pair in _names(*item))
        proofs = postorder([x.theorem for x in self._names], lambda x: x.premises, set())
        used = {premise for theorem in proofs for premise in theorem.premises}
        used.update(reason.theorem for step in self._names for reason in step.uses)
        landmarks = (step for each in derivations for step in _landmarks(each, used))
        self._stated = {step: self._radicands.with_roots(step) for step in landmarks}
        named = [(step.theorem, name) for step, name in self._names.items()]
        named += [(rooted, f"{self._names[x]}.roots") for x, (rooted, _) in self._stated.items()]
        order = (step.claim for each in derivations for step in each.steps)
        self.certificates = Certificates(named, order)

    def section(self, derivation: Derivation) -> Iterator[str]:
        points = Witnesses(self.prefixes[derivation])
        yield comment(f"### {derivation.title}", "/-!")
        for step in filter(self._names.__contains__, derivation.steps):
            self.export.theorems[step] = f"Symfm.Checked.{self.certificates[step.theorem].name}"
            if step in self._stated:
                yield self._theorem(step, points)
        self.witnesses += [witness.theorem() for witness in points.found]
        self.export.witnesses += [f"Symfm.{witness.name}" for witness in points.found]
        if failure := derivation.failure:
            yield comment(f"The derivation stops here, short of {failure.claim}.", "/-")

    def _theorem(self, step: Step, points: Witnesses) -> str:
        statement, name = self._statement(step), self._names[step]
        shown = points.of(statement, step.example or {})
        if statement.analytic or not shown.found:
            self.export.unwitnessed.append(step)
        self.export.theorems[step] = f"Symfm.{name}"
        notes = [*_description(step), *self._uses(step), *statement.trusted(), shown.note]
        return f"{comment(' '.join(notes))}\n{statement.theorem(name, self.certificates.data)}"

    def _uses(self, step: Step) -> list[str]:
        """The nearest stated theorems among the step's reasons."""
        reasons = postorder(step.uses, lambda x: () if x in self._stated else x.uses, set())
        used = [f"`{self._names[each]}`" for each in reasons if each in self._stated]
        return [f"Uses {', '.join(used)}."] if used else []

    def _statement(self, step: Step) -> Statement:
        theorem, forms = self._stated[step]
        labels = {canonical(forms[each.claim]): _label(each) for each in step.context}
        is_real = partial(self._radicands.is_real, context=step.context)
        return Statement(self.certificates[theorem], labels, is_real)


def _landmarks(derivation: Derivation, used: set[Theorem]) -> Iterator[Step]:
    """Theorems, results, steps with a number in a paper, and steps that lead to no other.

    Inside a proof by contradiction a statement would be vacuous, so none is made.
    """
    proved = [step for step in derivation.steps if step.kind in ("step", "theorem")]
    earning = {case.step for cases in derivation.results.values() for case in cases}
    refuted = [set(step.context) for step in proved if step.claim == FALSE]
    for step in proved:
        marked = step.kind == "theorem" or step in earning or step.covers or step.corrects
        if (marked or step.theorem not in used) and not any(
            x <= set(step.context) for x in refuted
        ):
            yield step


def _names(derivation: Derivation, prefix: str) -> Iterator[tuple[Step, str]]:
    names = Names()
    for step in derivation.steps:
        if step.kind in ("step", "theorem"):
            own = word(step.name) if step.name else f"step_{step.number}"
            yield step, f"{prefix}.{names.of(step, own)}"


def _label(hypothesis: Step) -> str:
    kind = {"definition": "def", "cited": "cited"}.get(hypothesis.kind, "h")
    return f"{kind}_{word(hypothesis.name) if hypothesis.name else hypothesis.number}"


def _description(step: Step) -> Iterator[str]:
    numbers = [
        *map(_reference, step.covers),
        *(f"{_reference(each)}, corrected" for each in step.corrects),
    ]
    yield f"Step {step.number}: {'; '.join(numbers)}." if numbers else f"Step {step.number}."
    for text in filter(None, map(_words, (step.title, step.reason))):
        yield f"{text}."


def _reference(number: str) -> str:
    paper, _, place = number.partition(":")
    return f"{paper} equation {place}" if place.lstrip("A")[:1].isdigit() else f"{paper} {place}"


def _words(prose: Prose) -> str:
    text = "".join(part if isinstance(part, str) else pretty(part) for part in prose).rstrip(".")
    return text[:1].upper() + text[1:] if prose and isinstance(prose[0], str) else text
