"""A checked derivation as data. Text, LaTeX, JSON, Lean and SMT-LIB are all printed from this.

Numbers from the papers look like "H69:30" or "FH72:Conjecture 3".
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from symfm.display import Displayed
from symfm.kernel import Theorem
from symfm.terms.tree import Sym, Term
from symfm.terms.walk import Lambda, substitute

Status: TypeAlias = Literal["proved", "refuted", "unknown"]
Kind: TypeAlias = Literal["hypothesis", "definition", "cited", "assumed", "step", "theorem"]
Prose: TypeAlias = tuple[str | Term, ...]
"""Words and formulas in turn."""

Table: TypeAlias = Mapping[tuple[int, ...], Fraction]
"""A function's values, which are 0 wherever none is listed."""

Example: TypeAlias = Mapping[str, Fraction | Table | Lambda]
"""A value for each symbol and function, by name."""


@dataclass(frozen=True, eq=False)
class Step(Displayed):
    """One numbered line.

    A "hypothesis", a "definition" and a "cited" textbook fact are hypotheses of the kernel's
    theorems. A "step" is proved; a "theorem" is a proved step that deserves a statement of its
    own. An "assumed" step is taken on trust, and taints all that follows from it.
    """

    kind: Kind
    theorem: Theorem
    reason: Prose
    derivation: str
    number: int
    """Counts from 1 through the whole derivation."""
    place: str
    """The author's file and line."""
    context: tuple[Step, ...] = ()
    """The hypotheses, definitions and cited facts in force, a superset of the theorem's own."""
    uses: tuple[Step, ...] = ()
    """The steps that the author named as reasons, in this derivation or in another."""
    name: str = ""
    title: Prose = ()
    covers: tuple[str, ...] = ()
    corrects: tuple[str, ...] = ()
    """Printed statements of which this is the corrected form."""
    example: Example | None = None
    """A point at which all of `context` was checked to hold, so that nothing here is vacuous."""

    @property
    def claim(self) -> Term:
        return self.theorem.claim

    def __repr__(self) -> str:
        return f"<{self.derivation} step {self.number}: {self.claim}>"


@dataclass(frozen=True)
class Remark:
    """A paragraph. What it covers are definitions of the paper, or the cited fact `cites`."""

    text: Prose
    covers: tuple[str, ...] = ()
    cites: str = ""


@dataclass(frozen=True)
class Block:
    """A section or a case. Hypotheses made inside it end with it."""

    kind: Literal["section", "case"]
    title: Prose
    items: list[Item]


Item: TypeAlias = Step | Remark | Block


@dataclass(frozen=True)
class Case:
    """A result's value under a condition, both as written, and the step that earns it."""

    when: Term
    value: Term
    step: Step


@dataclass(frozen=True)
class Failure:
    """The step at which a derivation stopped."""

    place: str
    claim: Term
    message: str
    known: tuple[Term, ...]
    counterexample: Mapping[str, Term] | None


@dataclass(eq=False)
class Derivation(Displayed):
    name: str
    title: str
    summary: Prose = ()
    items: list[Item] = field(default_factory=list)
    results: dict[str, list[Case]] = field(default_factory=dict)
    parameters: tuple[str, ...] = ()
    """The symbols in which results are given, and which `--set` may fix."""
    integers: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    meanings: dict[str, Prose] = field(default_factory=dict)
    """What each symbol stands for, for the table of notation."""
    notation: dict[str, str] = field(default_factory=dict)
    """The author's LaTeX for symbols whose usual form will not do."""
    depends: list[Derivation] = field(default_factory=list)
    failure: Failure | None = None

    def __repr__(self) -> str:
        return f"<Derivation {self.name}: {self.status}, {len(self.steps)} steps>"

    @property
    def steps(self) -> list[Step]:
        return [item for item in flatten(self.items) if isinstance(item, Step)]

    @property
    def covers(self) -> list[str]:
        numbers: list[str] = []
        for item in flatten(self.items):
            numbers += item.covers + (item.corrects if isinstance(item, Step) else ())
        return list(dict.fromkeys(numbers))

    @property
    def trusts(self) -> list[str]:
        """All that the derivation rests on beyond checked certificates, with what it inherits."""
        cited = {item.cites for item in flatten(self.items) if isinstance(item, Remark)} - {""}
        taken = (step.theorem.trusts for step in self.steps)
        return sorted(cited.union(*taken, *(other.trusts for other in self.depends)))

    @property
    def status(self) -> Status:
        if self.failure:
            return "unknown" if self.failure.counterexample is None else "refuted"
        assumed = any(step.kind == "assumed" for step in self.steps)
        unsure = any(other.status != "proved" for other in self.depends)
        return "unknown" if assumed or unsure else "proved"

    def __getitem__(self, name: str) -> Step:
        """The step of that name."""
        named = {step.name: step for step in self.steps if step.name}
        if name not in named:
            raise KeyError(f"{self.name} has no step named {name}; it has: {', '.join(named)}")
        return named[name]


def flatten(items: Sequence[Item]) -> Iterator[Step | Remark]:
    for item in items:
        if isinstance(item, Block):
            yield from flatten(item.items)
        else:
            yield item


def unfolded(term: Term, context: Sequence[Step]) -> Term:
    """The term with the symbols that those steps define spelled out."""
    for step in reversed(context):
        if step.kind == "definition" and isinstance(symbol := step.claim.children[0], Sym):
            term = substitute(term, {symbol: step.claim.children[1]})
    return term


def with_dependencies(derivations: Sequence[Derivation]) -> list[Derivation]:
    """The derivations and all that they use, each after what it depends on."""
    found: list[Derivation] = []
    for derivation in derivations:
        found += [*with_dependencies(derivation.depends), derivation]
    return list(dict.fromkeys(found))
