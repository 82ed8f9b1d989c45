"""The reports, pictures and macro files of an analysis, a bound or a design."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from symfm.automata.cases import cases_of
from symfm.automata.machine import Machine, PlainChain
from symfm.automata.problem import Problem
from symfm.automata.results import Analysis, ChainAnalysis, readable
from symfm.design.bound import Bound
from symfm.design.epsilon import EpsilonDesign
from symfm.errors import InputError
from symfm.export.documents.document import report
from symfm.export.documents.macros import macro_file
from symfm.export.results import blocks as pieces
from symfm.export.results.analysis_report import Writer
from symfm.export.results.blocks import Block, Diagram, Heading, Paragraph
from symfm.export.results.charts import characteristic
from symfm.export.results.figures import BOUNDARY
from symfm.export.results.glossary import quantity_table
from symfm.export.style import Style
from symfm.terms.pretty import pretty
from symfm.terms.tree import number

Makers = dict[str, Callable[[Path], str | bytes]]

_MACROS = "gamma", "spread", "spread_bound", "alpha", "beta", "error", "P_star", "gap"


class Design(Protocol):
    @property
    def problem(self) -> Problem: ...
    @property
    def analysis(self) -> Analysis: ...
    @property
    def title(self) -> str: ...
    def notes(self) -> list[str]: ...


Record = Machine | PlainChain | Analysis | ChainAnalysis | Bound | Design


@dataclass(frozen=True)
class Contents:
    title: str
    blocks: list[Block]


def result_files(record: Record, style: Style) -> Makers:
    """For .tex, .pdf, .md, .png, .svg and .sty, the function that makes the file's content."""
    makers = content_files(contents(record), style)
    return {**makers, ".sty": lambda path: macro_file(_macros(record), style, path)}


def content_files(made: Contents, style: Style) -> Makers:
    """The makers of the documents and the pictures that show some blocks."""

    def drawing(path: Path) -> bytes:
        if not find_spec("matplotlib"):
            raise InputError(f"{path.name} needs matplotlib: pip install matplotlib")
        from symfm.export.results.pictures import picture

        return picture(made.blocks, path.suffix.lower()[1:], style.notation)

    return {**report("result", style, **context(made)), ".png": drawing, ".svg": drawing}


def contents(record: Record) -> Contents:
    match record:
        case Bound():
            return Contents(f"The limit with {record.memory()}", [*_bound(record)])
        case Machine():
            writer, decide = Writer(record), zip(record.states, record.decide or (), strict=False)
            title, body = "A machine", writer.machine(record, dict(decide))
        case PlainChain():
            writer = Writer(record)
            title, body = "A Markov chain", writer.chain(record)
        case ChainAnalysis():
            writer = Writer(record.model)
            title, body = "Analysis of a Markov chain", writer.chain_analysis(record)
        case Analysis():
            writer = Writer(record.machine)
            title, body = "Analysis of a finite-memory test", writer.analysis(record)
        case _:
            writer = Writer(record.analysis.machine)
            title, body = record.title, _design(record, writer)
    return Contents(title, [*body, *writer.glossary.blocks()])


def context(made: Contents, image: Callable[[Block], str] | None = None) -> dict[str, Any]:
    """What the `result` templates print. With `image`, Markdown embeds each figure as a picture."""
    return {
        "title": made.title,
        "blocks": made.blocks,
        "image": image,
        "mermaid": _mermaid,
        "bar_width": pieces.BAR_WIDTH,
        "class_colours": pieces.CLASS_COLOURS,
        "series_colours": pieces.SERIES_COLOURS,
    }


def _bound(bound: Bound) -> Iterator[Block]:
    yield Paragraph([f"{bound.problem}."])
    yield quantity_table(bound.quantities())
    yield Paragraph([" ".join(bound.notes())])
    marks = {"optimum": (bound.alpha_star, bound.beta_star)}
    if bound.alpha is not None and (beta := bound.least_beta):
        marks["given α"] = number(bound.alpha), beta
    yield characteristic(bound.gamma, bound.states, marks, BOUNDARY)


def _design(design: Design, writer: Writer) -> Iterator[Block]:
    yield Paragraph([f"{design.problem}."])
    if isinstance(design, EpsilonDesign):
        yield quantity_table(design.quantities())
    yield from writer.error_at_n(design.analysis)
    yield from (Paragraph([note]) for note in design.notes())
    yield Heading("The machine")
    if not design.problem.is_finite:
        yield Paragraph(
            ["From here on, every number is for the machine's own symbols and chances."]
        )
    yield from writer.analysis(design.analysis)


def _macros(record: Record) -> Mapping[str, object]:
    match record:
        case Bound():
            return {"states": record.states} | {
                str(each.symbol): each.value for each in record.quantities()
            }
        case ChainAnalysis():
            return {
                f"mu/{state}": readable(mass) for state, mass in (record.long_run or {}).items()
            }
        case Analysis():
            answers = {key: cases_of(getattr(record, key)) for key in _MACROS}
            return {
                key: [(case.when, readable(case.value)) for case in cases]
                for key, cases in answers.items()
                if cases
            }
        case Machine() | PlainChain():
            return {}
    own = record.quantities() if isinstance(record, EpsilonDesign) else []
    return {**_macros(record.analysis), **{str(each.symbol): each.value for each in own}}


def _mermaid(diagram: Diagram) -> str:
    def quoted(*lines: str) -> str:
        safe = (re.sub(r"[^\w \u0080-\U0010ffff]|_", lambda x: f"#{ord(x[0])};", s) for s in lines)
        return '"' + "<br>".join(filter(None, safe)) + ' "'

    lines = ["flowchart LR"]
    for node in diagram.nodes:
        look = "fill:#FFFFFF,stroke-dasharray:4"
        if node.group is not None:
            look = f"fill:#{pieces.CLASS_COLOURS[node.group % len(pieces.CLASS_COLOURS)]}"
        lines.append(f"  s{node.column}({quoted(node.name, node.tag)})")
        lines.append(
            f"  style s{node.column} {look},color:#000,stroke-width:{3 if node.is_start else 1}px"
        )
    if diagram.gap is not None:
        lines.append(f"  s{diagram.gap}({quoted('…')})")
    for arc in diagram.arcs:
        label = "".join(part if isinstance(part, str) else pretty(part) for part in arc.label)
        lines.append(f"  s{arc.source} -->|{quoted(label)}| s{arc.target}")
    return "\n".join(lines)
