"""Derivations in the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from symfm.cli import terminal
from symfm.errors import SymfmError
from symfm.export.proofs.outline import (
    Heading,
    Line,
    Paragraph,
    Part,
    Words,
    outline,
    sources,
    theorems,
)
from symfm.export.proofs.statement import Results, Statement, given, statement
from symfm.proof.record import Derivation, Failure, Step
from symfm.terms.pretty import columns, pretty, pretty_lines
from symfm.terms.tree import TRUE, Infinity, Num, Rel, Term, number
from symfm.terms.walk import free_symbols

if TYPE_CHECKING:
    from symfm.coverage import Entry

_NUMBER, _NAME = 8, 22
_UNBROKEN = "\xa0"


def covered(derivations: Sequence[Derivation], whole: bool) -> list[Entry]:
    """The numbered statements of the papers: all of them, or those in these derivations."""
    from symfm.coverage import coverage

    return [entry for entry in coverage(derivations) if whole or entry.derivation]


def show_standing(derivations: Sequence[Derivation]) -> None:
    for each in derivations:
        counted = f"{len(each.steps):3} steps"
        terminal.show(f"{each.status:8}{each.name:{_NAME - 1}} {counted}  {each.title}")


def show_list(derivations: Sequence[Derivation], whole: bool) -> None:
    for each in derivations:
        terminal.show(f"{each.name}: {each.title} ({each.status})")
        facts = {
            "results": ", ".join(each.results),
            "--set": ", ".join(each.parameters),
            "uses": ", ".join(used.name for used in each.depends),
            "trusts": "; ".join(each.trusts),
            "covers": sources(each.covers),
        }
        for name, text in facts.items():
            _show_wrapped(text, f"  {name:9}")
    if entries := covered(derivations, whole):
        terminal.show("\nWhere each numbered statement is")
    for entry in entries:
        where = "; ".join(filter(None, [entry.place, entry.note.replace("$", "")]))
        _show_wrapped(where or "-", f"  {entry.paper + ' ' + entry.label:23} {entry.verdict:11}")


def show_derivation(
    derivation: Derivation,
    renamed: Mapping[str, str],
    steps: bool,
    settings: Mapping[str, Term],
    instance: Results | None,
) -> None:
    view = _View(derivation, {**derivation.notation, **renamed})
    heading = f"{derivation.name}: {derivation.title}"
    terminal.show(f"{heading}\n{'=' * columns(heading)}")
    if steps:
        _show_wrapped(view.words(derivation.summary))
        parts = outline(derivation)
        for before, part in zip([None, *parts], parts, strict=False):
            if not before or _parted(before, part):
                terminal.show()
            view.show_part(part)
        terminal.show()
    elif not instance and (titles := theorems(derivation)):
        _show_wrapped(view.words(("Theorems. ", *titles, ".")))
    if instance:
        view.show_statement(("At ", *given(derivation, settings), ". "), statement(instance))
    elif derivation.results:
        view.show_statement(("Results. ",), statement(derivation.results))
    if derivation.failure:
        view.show_failure(derivation.failure)
    _show_wrapped(_standing(derivation))


def _parted(before: Part, part: Part) -> bool:
    """Whether an empty line stands between the two."""
    if before.kind in ("section", "case", "theorem"):
        return False
    return part.depth < before.depth or not before.kind == part.kind == "line"


def _standing(derivation: Derivation) -> str:
    proved = f"Proved in {len(derivation.steps)} steps."
    said = [{"proved": proved, "refuted": "Refuted.", "unknown": "Not proved."}[derivation.status]]
    if derivation.depends:
        said.append(f"Uses {', '.join(used.name for used in derivation.depends)}.")
    if derivation.trusts or derivation.status == "proved":
        said.append(f"Trusts {'; '.join(derivation.trusts) or 'nothing but checked certificates'}.")
    return " ".join(said)


def _wrapped(text: str, room: int) -> list[str]:
    lines = textwrap.wrap(text, max(room, 20), break_on_hyphens=False, break_long_words=False)
    return [line.replace(_UNBROKEN, " ") for line in lines]


def _show_wrapped(text: str, start: str = "") -> None:
    for place, line in enumerate(_wrapped(text, terminal.width() - len(start))):
        terminal.show((" " * len(start) if place else start) + line)


def _rounded(value: Term) -> str:
    """A decimal to stand beside a constant, marked if it is rounded."""
    from symfm.algebra.reals import rounded

    if free_symbols(value) or isinstance(value, Num | Infinity):
        return ""
    try:
        decimal = rounded(value)
    except SymfmError:
        return ""
    exact = abs(decimal.adjusted()) < 100 and value == number(Fraction(decimal))
    return "" if exact and len(pretty(value)) < 5 else f" {'=' if exact else '≈'} {decimal:g}"


class _View:
    def __init__(self, derivation: Derivation, notation: Mapping[str, str]) -> None:
        self._name, self._notation, self._width = derivation.name, notation, terminal.width()

    def words(self, words: Words) -> str:
        return "".join(map(self._word, words))

    def show_part(self, part: Part) -> None:
        indent = "  " * part.depth
        if isinstance(part, Line):
            first, last = part.steps[0].number, part.steps[-1].number
            label = f"({first})" if first == last else f"({first}–{last})"
            start = f"{indent}{label:{_NUMBER - 1}} {part.opening}{' ' if part.opening else ''}"
            cited = f"[{part.sources}]" if part.sources else ""
            self._show_line(start, part.claim, f"{self.words(part.reason)} {cited}".strip())
        elif isinstance(part, Paragraph):
            cited = f" [{part.sources}]" if part.sources else ""
            _show_wrapped(self.words(part.text) + cited, indent)
        elif isinstance(part, Heading):
            title = self.words(part.title).replace(_UNBROKEN, " ")
            underlined = f"{title}\n{'-' * columns(title)}"
            terminal.show(underlined if part.kind == "section" else f"{indent}{title}:")
        else:
            _show_wrapped(f"{self.words(part.title)}. {self.words(part.text)}", indent)

    def show_statement(self, opening: Words, stated: Statement) -> None:
        _show_wrapped(self.words(opening + stated.preface))
        for letter, when in stated.conditions.items():
            self._show_line(f"  Case ({letter}): ", when, "")
        for symbol, branches in stated.results.items():
            for branch in branches:
                lead = "if " if isinstance(branch.when, Term) else ""
                condition = "" if branch.when == TRUE else self.words((lead, branch.when))
                claim = Rel("=", symbol, branch.value)
                self._show_line("  ", claim, condition, _rounded(branch.value))
        terminal.show()

    def show_failure(self, failure: Failure) -> None:
        point = failure.counterexample
        terminal.show(f"{failure.place}: this step is {'not proved' if point is None else 'false'}")
        self._show_line("  ", failure.claim, "")
        if point:
            pairs = (f"{name} = {value}".replace(" ", _UNBROKEN) for name, value in point.items())
            _show_wrapped(", ".join(pairs), "Counterexample: ")
        elif point is None:
            _show_wrapped(failure.message, "Why: ")
        terminal.show("Known at this step:" if failure.known else "Nothing was known at this step.")
        for fact in failure.known:
            self._show_line("  ", fact, "")
        terminal.show()

    def _word(self, word: str | Term | Step) -> str:
        if isinstance(word, Step):
            home = "" if word.derivation == self._name else word.derivation + _UNBROKEN
            return f"({home}{word.number})"
        if isinstance(word, str):
            return word
        text = pretty(word, self._notation)
        return text.replace(" ", _UNBROKEN) if len(text) < 60 else text

    def _show_line(self, start: str, claim: Term, reason: str, ending: str = "") -> None:
        """A formula, with its reason in a column at the right: beside it if there is room."""
        first, *rest = pretty_lines(claim, self._width - len(start), self._notation)
        lines = [start + first, *(" " * len(start) + line for line in rest)]
        lines[-1] += ending
        for line in self._beside(lines, reason):
            terminal.show(line)

    def _beside(self, lines: list[str], reason: str) -> Iterator[str]:
        column = self._width * 3 // 5
        notes = _wrapped(reason, self._width - column)
        yield from lines[:-1]
        used = columns(lines[-1])
        if len(notes) == 1 and used + 3 + columns(notes[0]) <= self._width:
            column = max(column, used + 3)
        if notes and used + 3 <= column:
            yield lines[-1] + " " * (column - used) + notes.pop(0)
        else:
            yield lines[-1]
        yield from (" " * column + note for note in notes)
