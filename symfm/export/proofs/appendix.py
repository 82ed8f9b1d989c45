"""The appendix and the macro file of checked derivations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symfm.export.documents.document import render, report
from symfm.export.documents.escape import Raw
from symfm.export.documents.macros import macro_file
from symfm.export.documents.markup import Tex
from symfm.export.proofs.dependency_graph import dependency_graph
from symfm.export.proofs.outline import Part, Words, outline, step_outline, theorems
from symfm.export.proofs.statement import Results, Statement, given, statement
from symfm.export.proofs.symbols import notation_table, own_notation
from symfm.export.style import Style
from symfm.proof.record import Derivation, Step, with_dependencies
from symfm.terms.tree import TRUE, Term, conjunction

_UNPROVED = r"\;\text{[NOT PROVED]}"


@dataclass(frozen=True)
class Section:
    number: int
    derivation: Derivation
    parts: list[Part]
    statement: Statement
    values: Words = ()
    instance: Statement | None = None
    """The results at those values."""

    @property
    def notation(self) -> dict[str, str]:
        return own_notation(self.derivation)

    @property
    def theorems(self) -> Words:
        return theorems(self.derivation)


def appendix_files(
    derivations: Sequence[Derivation],
    style: Style,
    settings: Mapping[str, Term],
    instances: Mapping[Derivation, Results],
    **tables: object,
) -> dict[str, Callable[[Path], str | bytes]]:
    """The makers of .tex, .pdf, .md and .sty files.

    `tables` go to the templates: `coverage`, `papers` and `verification`.
    """
    ordered = with_dependencies(derivations)
    sections = [
        Section(
            number,
            each,
            outline(each),
            statement(each.results),
            given(each, settings),
            statement(instances[each]) if each in instances else None,
        )
        for number, each in enumerate(ordered, 1)
    ]

    def macros(path: Path) -> str:
        values = {
            key: value if each.status == "proved" else Raw(value + _UNPROVED)
            for each in ordered
            for key, value in _macros(each, instances.get(each), style)
        }
        return macro_file(values, style, path)

    return {".sty": macros} | report(
        "appendix",
        style,
        title=derivations[0].title if len(derivations) == 1 else "Checked derivations",
        sections=sections,
        section_of={section.derivation.name: section for section in sections},
        notation=notation_table(ordered, style.notation),
        graph=dependency_graph(ordered),
        cited={number.rpartition(":")[0] for each in ordered for number in each.covers},
        **tables,
    )


def notebook_markdown(record: Derivation | Step) -> str:
    if isinstance(record, Step):
        return render(
            "notebook.md", Style(), section=None, parts=step_outline(record), section_of={}
        )
    section = Section(1, record, outline(record), statement(record.results))
    return render("notebook.md", Style(), section=section, section_of={record.name: section})


def _macros(
    derivation: Derivation, instance: Results | None, style: Style
) -> Iterator[tuple[str, Raw]]:
    """Named steps, then each result whole and case by case; each with its condition."""
    markup = Tex(style).using(derivation.notation)
    for step in derivation.steps:
        if step.name:
            yield f"{derivation.name}.{step.name}", markup.math(step.claim)
            when = conjunction(each.claim for each in step.context)
            yield f"{derivation.name}.{step.name}.when", markup.math(when)
    stated = statement(instance or derivation.results, lettered=False)
    for symbol, branches in stated.results.items():
        key = f"{derivation.name}.{symbol.name}"
        yield key, markup.math(branches if len(branches) > 1 else branches[0].value)
        for place, branch in enumerate(branches, 1):
            yield f"{key}.{place}", markup.math(branch.value)
            if isinstance(branch.when, Term):
                when = conjunction(
                    [*stated.common, *([branch.when] if branch.when != TRUE else [])]
                )
                yield f"{key}.{place}.when", markup.math(when)
