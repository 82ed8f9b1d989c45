"""Where each numbered statement of the two papers stands, read off the steps and the errata."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from symfm.errata.entries import ERRATA
from symfm.errata.entries import PAPERS as PAPERS
from symfm.errata.record import Erratum

if TYPE_CHECKING:
    from symfm.proof.record import Derivation, Step

Verdict: TypeAlias = Literal["corrected", "proved", "cited", "definition", "open", "missing"]


def _run(first: int, last: int, prefix: str = "") -> list[str]:
    return [f"{prefix}{number}" for number in range(first, last + 1)]


# The thesis uses (19) twice, and "19b" is the second. FH72 numbers none of its formulas.
_THESIS = [
    *_run(1, 9), "Lemma 1", "10", "11", "Lemma 2", "12", "13", "14", "14a", "14b", *_run(15, 17),
    "Theorem 1", "Theorem 2", "18", "19", "19b", *_run(20, 32), "32a", *_run(33, 42),
    "Theorem 3", "Theorem 4", *_run(43, 49), "Theorem 5", *_run(50, 70), "Theorem 6",
    *_run(71, 77), "Appendix I", "Theorem A1", *_run(0, 11, "A"), "Appendix III",
    *_run(12, 22, "A"), "Appendix IV",
]  # fmt: skip
_FINITE_TIME = [
    *_run(0, 4, "Conjecture "), "Long-run error", "Error at N", "Best delta", "Least error at N",
    "Chernoff bound",
]  # fmt: skip
NUMBERS = (
    *(f"H69:{label}" for label in _THESIS),
    *(f"FH72:{label}" for label in _FINITE_TIME),
)

_WITHOUT_STEPS: dict[str, tuple[Verdict, str]] = {
    "H69:1": ("definition", "the running sum, which needs unbounded memory"),
    "H69:2": ("definition", "a machine's update"),
    "H69:3": ("definition", "the matrix of moves on one observation"),
    "H69:7": ("definition", "an update that may depend on the time"),
    "FH72:Conjecture 0": ("open", "with a free start, neither proved nor refuted"),
    "FH72:Conjecture 1": ("open", "neither proved nor refuted here"),
}
_STRONGEST_FIRST = ("corrected", "proved", "cited", "definition", "open", "missing")


@dataclass(frozen=True)
class Entry:
    number: str
    verdict: Verdict
    derivation: Derivation | None = None
    step: Step | None = None
    erratum: Erratum | None = None
    note: str = ""

    @property
    def paper(self) -> str:
        return self.number.rpartition(":")[0]

    @property
    def label(self) -> str:
        """The number as its paper prints it."""
        label = self.number.rpartition(":")[2]
        return f"({label})" if re.fullmatch(r"A?\d+[a-z]?", label) else label

    @property
    def place(self) -> str:
        places = [self.derivation.name] if self.derivation else []
        places += [f"step {self.step.number}"] if self.step else []
        places += [f"erratum {self.erratum.name}"] if self.erratum else []
        return ", ".join(places)

    def to_json(self) -> dict[str, object]:
        return {
            "number": self.number,
            "verdict": self.verdict,
            "derivation": self.derivation and self.derivation.name,
            "step": self.step and self.step.number,
            "erratum": self.erratum and self.erratum.name,
            "note": self.note,
        }


def coverage(derivations: Sequence[Derivation]) -> list[Entry]:
    """Every number of the papers, and after them any other that these derivations name."""
    found = {number: [Entry(number, "missing")] for number in NUMBERS}
    for number, (verdict, note) in _WITHOUT_STEPS.items():
        found[number].append(Entry(number, verdict, note=note))
    for derivation in derivations:
        for entry in _mentions(derivation):
            found.setdefault(entry.number, []).append(entry)
    return [_with_erratum(min(entries, key=_rank)) for entries in found.values()]


def _rank(entry: Entry) -> tuple[int, bool, bool]:
    stated = entry.step is not None and entry.step.kind == "theorem"
    return _STRONGEST_FIRST.index(entry.verdict), not stated, entry.derivation is None


def _mentions(derivation: Derivation) -> Iterator[Entry]:
    from symfm.proof.record import Remark, flatten

    for item in flatten(derivation.items):
        if isinstance(item, Remark):
            for number in item.covers:
                verdict: Verdict = "cited" if item.cites else "definition"
                yield Entry(number, verdict, derivation, note=item.cites)
            continue
        for number in (*item.covers, *item.corrects):
            yield Entry(number, _verdict(item, number in item.corrects), derivation, item)


def _verdict(step: Step, corrects: bool) -> Verdict:
    if step.kind == "assumed" or any(each.startswith("assumed") for each in step.theorem.trusts):
        return "open"
    if corrects:
        return "corrected"
    if step.kind in ("step", "theorem"):
        return "proved"
    return "cited" if step.kind == "cited" else "definition"


def _with_erratum(entry: Entry) -> Entry:
    about = [erratum for erratum in ERRATA if entry.number in erratum.numbers]
    if false := [erratum for erratum in about if erratum.kind == "false"]:
        return replace(entry, verdict="corrected", erratum=false[0])
    return replace(entry, erratum=about[0]) if about else entry
