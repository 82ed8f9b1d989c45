"""Has every installed checker re-check the derivations, and records who accepted what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from symfm.export.checking.checkers import (
    Checker,
    find_cvc5,
    find_lean,
    find_z3,
    run_lean,
    run_solver,
)
from symfm.export.lean.derivations import lean_export
from symfm.export.smt.script import Query, smt_queries
from symfm.proof.record import Derivation, Status, Step, with_dependencies

_ALL = "Symfm.everything"

Answers = Mapping[Step, bool | None]
"""Whether a checker accepted each step that it was asked about, or None if it could not tell."""


@dataclass(frozen=True)
class Verdict:
    """What one checker made of one derivation."""

    installed: bool
    asked: int
    accepted: int
    rejected: int

    @property
    def status(self) -> Literal["missing", "none", "rejected", "partly", "accepted"]:
        if not (self.installed and self.asked):
            return "none" if self.installed else "missing"
        return (
            "rejected" if self.rejected else "partly" if self.accepted < self.asked else "accepted"
        )

    def __str__(self) -> str:
        counted = f"{self.accepted} of {self.asked}"
        special = {"missing": "missing", "none": "none asked"}
        return special.get(
            self.status, f"{counted}, {self.rejected} rejected" if self.rejected else counted
        )


@dataclass(frozen=True)
class Row:
    derivation: str
    verdicts: dict[str, Verdict]
    results: dict[str, tuple[str, ...]]
    """For each result and theorem, the checkers that accepted it."""


@dataclass(frozen=True)
class Verification:
    derivations: tuple[Derivation, ...]
    checkers: tuple[Checker, ...]
    answers: Mapping[str, Answers]
    complaints: tuple[str, ...]

    def accepted_by(self, step: Step) -> tuple[str, ...]:
        return tuple(name for name, answers in self.answers.items() if answers.get(step))

    @property
    def rows(self) -> tuple[Row, ...]:
        return tuple(map(self._row, self.derivations))

    @property
    def unconfirmed(self) -> list[Step]:
        steps = (step for derivation in self.derivations for step in derivation.steps)
        claimed = (step for step in steps if step.kind in ("step", "theorem", "assumed"))
        return [step for step in claimed if not self.accepted_by(step)]

    @property
    def status(self) -> Status:
        """A checker's complaint is no counterexample, so this is never "refuted"."""
        return "unknown" if self.complaints or self.unconfirmed else "proved"

    def to_json(self) -> dict[str, Any]:
        def counts(verdict: Verdict) -> dict[str, object]:
            return {"status": verdict.status, "asked": verdict.asked, "accepted": verdict.accepted}

        return {
            "status": self.status,
            "checkers": [
                {"name": x.name, "version": x.version, "install": x.install} for x in self.checkers
            ],
            "derivations": [
                {
                    "name": row.derivation,
                    "steps": {name: counts(verdict) for name, verdict in row.verdicts.items()},
                    "accepted_by": {name: list(names) for name, names in row.results.items()},
                }
                for row in self.rows
            ],
            "complaints": list(self.complaints),
        }

    def _row(self, derivation: Derivation) -> Row:
        steps, verdicts = derivation.steps, {}
        for checker in self.checkers:
            answers = self.answers.get(checker.name, {})
            said = [answers[step] for step in steps if step in answers]
            counts = len(said), said.count(True), said.count(False)
            verdicts[checker.name] = Verdict(checker.version is not None, *counts)
        earning = {x.name or f"step {x.number}": [x] for x in steps if x.kind == "theorem"}
        earning |= {name: [x.step for x in cases] for name, cases in derivation.results.items()}
        results = {
            result: tuple(x for x in self.answers if all(map(self.answers[x].get, needed)))
            for result, needed in earning.items()
        }
        return Row(derivation.name, verdicts, results)


def verify(
    derivations: Sequence[Derivation], report: Callable[[str], None] = lambda _: None
) -> Verification:
    """No checker is said to accept a step that rests on an assumed one."""
    everything = with_dependencies(derivations)
    lean, *solvers = checkers = find_lean(), find_z3(), find_cvc5()
    found = {lean.name: _by_lean(lean, everything, report)} if lean.version else {}
    queries = smt_queries(everything)
    found |= {each.name: _by_solver(each, queries, report) for each in solvers if each.version}
    answers = {
        name: {step: None if step.theorem.trusts and ok else ok for step, ok in said.items()}
        for name, (said, _) in found.items()
    }
    complaints = tuple(f"{name}: {text}" for name, (_, texts) in found.items() for text in texts)
    return Verification(tuple(everything), checkers, answers, complaints)


def _by_lean(
    lean: Checker, derivations: Sequence[Derivation], report: Callable[[str], None]
) -> tuple[Answers, list[str]]:
    report(lean.name)
    export = lean_export(derivations)
    names = dict.fromkeys([*export.theorems.values(), *export.witnesses])
    # Asking each theorem for its axioms is slow, so first one theorem that rests on all is asked.
    uses = "".join(f"  have := @{name}\n" for name in names)
    run = run_lean(lean, f"{export.text}theorem {_ALL} : True :=\n{uses}  trivial\n", [_ALL])
    if run.accepts(_ALL) and not run.errors:
        return dict.fromkeys(export.theorems, True), []
    run = run_lean(lean, export.text, names)
    stopped = [] if all(map(run.accepts, names)) else ["it did not accept every theorem"]
    return {
        step: run.accepts(name) for step, name in export.theorems.items()
    }, run.errors or stopped


def _by_solver(
    solver: Checker, queries: Sequence[Query], report: Callable[[str], None]
) -> tuple[Answers, list[str]]:
    def tick(done: int) -> None:
        report(f"{solver.name}, {done} of {len(queries)}")

    said = list(zip(queries, run_solver(solver, [x.text for x in queries], tick), strict=True))
    answers = {x.step: None if word == "unknown" else word == "unsat" for x, word in said if x.step}
    return answers, [f"{word} at {x.label}" for x, word in said if word in ("sat", "error")]
