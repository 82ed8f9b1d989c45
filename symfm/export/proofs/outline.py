"""A derivation as a reader meets it, in order: the terminal and every document print this."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from math import ceil
from typing import TypeAlias

from symfm.proof.record import Block, Derivation, Item, Remark, Step
from symfm.terms.tree import FALSE, ForAll, Implies, Or, Sum, Term, conjunction
from symfm.terms.typeset import conjuncts
from symfm.terms.walk import subterms

Words: TypeAlias = tuple[str | Term | Step, ...]
"""Text, formulas, and references to steps."""

_OPENINGS = {"hypothesis": "Assume", "definition": "Let", "cited": "Recall", "assumed": "Admit"}
_SHORT_NODES = 14
_LINE_NODES = 32
_REPEATED_HYPOTHESES = 9
_NAMED = re.compile(r"(Theorem|Lemma|Corollary|Proposition)\b")


@dataclass(frozen=True)
class Heading:
    """`depth` counts the cases that a part stands in; a case's own heading stands outside it."""

    depth: int
    kind: str
    title: Words


@dataclass(frozen=True)
class Paragraph:
    depth: int
    text: Words
    sources: str = ""
    kind: str = "paragraph"


@dataclass(frozen=True)
class Line:
    """A numbered formula and its reason. Short hypotheses or definitions share one line."""

    depth: int
    steps: tuple[Step, ...]
    opening: str
    claim: Term
    reason: Words
    sources: str
    kind: str = "line"


@dataclass(frozen=True)
class Proposition:
    """What is said before a theorem's line: its title, and all that it assumes."""

    depth: int
    title: Words
    text: Words
    kind: str = "theorem"


Part: TypeAlias = Heading | Paragraph | Line | Proposition


def outline(derivation: Derivation) -> list[Part]:
    return list(_parts(derivation.items, 0, nested=False))


def theorems(derivation: Derivation) -> Words:
    """The titles of the theorems, each with its number."""
    titled = [(*step.title, "\xa0", step) for step in derivation.steps if step.kind == "theorem"]
    return tuple(word for title in titled for word in ("; ", *title))[1:]


def step_outline(step: Step) -> list[Part]:
    """One step, with every hypothesis that is in force at it."""
    return list(_parts([*step.context, step], 0, nested=False))


def listed(items: Sequence[Words]) -> Words:
    """The items with commas between them, and "and" before the last."""
    joins = ["", *[", "] * (len(items) - 2), " and\xa0"]
    return tuple(word for join, item in zip(joins, items, strict=False) for word in (join, *item))


def sources(numbers: Sequence[str]) -> str:
    """Numbers of the papers as they are cited: "H69 (14), (15), Theorem 2"."""
    papers: dict[str, list[str]] = {}
    for number in dict.fromkeys(numbers):
        paper, _, label = number.rpartition(":")
        papers.setdefault(paper, []).append(label)
    return "; ".join(f"{paper}\xa0{_labels(labels)}".strip() for paper, labels in papers.items())


def _labels(labels: list[str]) -> str:
    def series(pair: tuple[int, str]) -> object:
        place, label = pair
        numbered = re.fullmatch(r"(A?)(\d+)", label)
        return (numbered[1], int(numbered[2]) - place) if numbered else label

    def order(label: str) -> tuple[bool, str, int, str]:
        numbered = re.fullmatch(r"(A?)(\d+)([a-z]?)", label)
        return (
            (False, numbered[1], int(numbered[2]), numbered[3])
            if numbered
            else (True, label, 0, "")
        )

    shown = []
    for _, pairs in groupby(enumerate(sorted(labels, key=order)), series):
        run = [f"({label})" if re.fullmatch(r"A?\d+[a-z]?", label) else label for _, label in pairs]
        shown += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return ", ".join(shown)


def _parts(items: Sequence[Item], depth: int, nested: bool) -> Iterator[Part]:
    untitled = sum(isinstance(item, Block) and not item.title for item in items)
    cases = (f"Case {number}" if untitled > 1 else "One case" for number in count(1))
    for shared, group in groupby(items, _shared_kind):
        run = list(group)
        if shared:
            steps = [step for step in run if isinstance(step, Step)]
            each = ceil(len(steps) / ceil(sum(_size(step.claim) for step in steps) / _LINE_NODES))
            for start in range(0, len(steps), each):
                yield _line(steps[start : start + each], depth)
            continue
        for item in run:
            if isinstance(item, Remark):
                cited = (f" (Cited without proof: {item.cites}.)",) if item.cites else ()
                yield Paragraph(depth, (*item.text, *cited), sources(item.covers))
            elif isinstance(item, Block) and item.kind == "section" and not nested:
                yield Heading(depth, "section", item.title)
                yield from _parts(item.items, depth, nested=True)
                if _resumes(items, item):
                    yield Heading(depth, "section", ("Further results",))
            elif isinstance(item, Block):
                yield Heading(depth, "case", item.title or (next(cases),))
                yield from _parts(item.items, depth + 1, nested=True)
            else:
                if item.kind == "theorem":
                    yield Proposition(depth, _headed(item.title), _assumptions(item))
                yield _line([item], depth)


def _headed(title: Words) -> Words:
    named = title and isinstance(title[0], str) and _NAMED.match(title[0])
    return title if named else ("Theorem (", *title, ")") if title else ("Theorem",)


def _resumes(items: Sequence[Item], section: Block) -> bool:
    """Whether steps follow the section that would seem to stand under its hypotheses."""
    following = items[[item is section for item in items].index(True) + 1 :]
    upcoming = next((item for item in following if not isinstance(item, Remark)), None)
    return upcoming is not None and upcoming.kind != "section"


def _size(claim: Term) -> int:
    return sum(1 for _ in subterms(claim))


def _is_short(claim: Term) -> bool:
    wordy = any(isinstance(node, ForAll | Implies | Or | Sum) for node in subterms(claim))
    return _size(claim) <= _SHORT_NODES and not wordy


def _shared_kind(item: Item) -> str:
    """The kind of a hypothesis or definition that is slight enough to share a line."""
    if not isinstance(item, Step) or item.kind not in ("hypothesis", "definition"):
        return ""
    remarked = item.reason or item.covers or item.corrects
    return item.kind if _is_short(item.claim) and not remarked else ""


def _line(steps: Sequence[Step], depth: int) -> Line:
    step = steps[0]
    reason: Words = step.reason
    if step.uses:
        reason += (", by\xa0" if reason else "by\xa0", *_references(step.uses))
    if step.kind == "assumed":
        reason = ("NOT PROVED", *((": ", *reason) if reason else ()))
    elif step.claim == FALSE:
        reason = ("a contradiction", *((": ", *reason) if reason else ()))
    elif step.kind not in _OPENINGS and not reason:
        reason = ("from the hypotheses" if step.context else "by algebra",)
    cited = [sources(step.covers), f"corrects {sources(step.corrects)}" if step.corrects else ""]
    claim = conjunction(each.claim for each in steps)
    opening = _OPENINGS.get(step.kind, "")
    if opening.startswith("A") and isinstance(claim, Implies):
        opening += " that"
    return Line(depth, tuple(steps), opening, claim, reason, "; ".join(filter(None, cited)))


def _references(steps: Sequence[Step]) -> Words:
    """The steps in order, with three or more in a row given as a range."""
    homes = list(dict.fromkeys(step.derivation for step in steps))
    ordered = sorted(steps, key=lambda step: (homes.index(step.derivation), step.number))
    found: list[Words] = []
    for _, pairs in groupby(
        enumerate(ordered), lambda at: (at[1].derivation, at[1].number - at[0])
    ):
        run = [step for _, step in pairs]
        found += [(run[0], "–", run[-1])] if len(run) > 2 else [(step,) for step in run]
    return listed(found)


def _assumptions(theorem: Step) -> Words:
    """Short hypotheses are repeated, and the others are referred to."""
    defined = [step for step in theorem.context if step.kind == "definition"]
    assumed = [step for step in theorem.context if step.kind != "definition"]
    short: list[Words] = [
        (part,) for step in assumed if _is_short(step.claim) for part in conjuncts(step.claim)
    ]
    long = [step for step in assumed if not _is_short(step.claim)]
    if long and len(short) > _REPEATED_HYPOTHESES:
        short, long = [], assumed
    text: Words = ()
    if short:
        text = ("Assume ", *listed(short), *((", and also ", *_references(long)) if long else ()))
    elif long:
        text = ("Assume ", *_references(long))
    if defined:
        text += (
            ", with the notation of " if text else "Use the notation of ",
            *_references(defined),
        )
    return (*text, ". Then") if text else ()
