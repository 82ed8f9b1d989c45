"""A report's figures as one PNG or SVG picture, drawn with matplotlib."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path

from symfm.export.results.blocks import (
    BAR_WIDTH,
    CLASS_COLOURS,
    SERIES_COLOURS,
    Block,
    Chart,
    Diagram,
    Formula,
    Text,
)
from symfm.terms.pretty import pretty
from symfm.terms.tree import Sym
from symfm.terms.walk import free_symbols

_POINTS = 10
_EM = _POINTS / 72  # In inches.
_CHART_SIZE = 5.2, 4.55
_CAPTION_LINE = 1.25 * _EM
_CAPTION_LETTERS_PER_INCH = 14
_SETTINGS: dict[Any, Any] = {
    "font.size": _POINTS,
    "text.parse_math": False,  # Names stay text.
    "text.usetex": False,
    "svg.hashsalt": "symfm",  # The same result gives the same bytes.
}


def picture(
    blocks: Sequence[Block], kind: str, notation: Mapping[str, str], dpi: int = 150
) -> bytes:
    """The diagrams, one below another, and under them the charts, side by side."""

    def words(text: Text) -> str:
        return "".join(part if isinstance(part, str) else pretty(part, notation) for part in text)

    diagrams = [block for block in blocks if isinstance(block, Diagram)]
    charts = [block for block in blocks if isinstance(block, Chart)]
    bounds = [_bounds(diagram) for diagram in diagrams]
    width = max([_CHART_SIZE[0] * len(charts) or 6, *((x1 - x0) * _EM for x0, x1, _, _ in bounds)])
    captions = [
        _wrapped([words(diagram.caption), *map(words, _definitions(diagram, blocks))], width)
        for diagram in diagrams
    ]
    heights = [
        (y1 - y0) * _EM + (caption.count("\n") + 2) * _CAPTION_LINE
        for (_, _, y0, y1), caption in zip(bounds, captions, strict=True)
    ]
    total = sum(heights) + (_CHART_SIZE[1] if charts else 0)
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # It is drawn as a box.
        figure, top = Figure((width, total)), total

        def axes_at(left: float, bottom: float, across: float, up: float) -> Axes:
            return figure.add_axes((left / width, bottom / total, across / width, up / total))

        for diagram, box, caption, height in zip(diagrams, bounds, captions, heights, strict=True):
            across, up = (box[1] - box[0]) * _EM, (box[3] - box[2]) * _EM
            axes = axes_at((width - across) / 2, top - up, across, up)
            axes.axis(box)
            _draw_diagram(axes, diagram, words)
            figure.text(0.5, (top - up) / total, caption, ha="center", va="top", size="small")
            top -= height
        for place, chart in enumerate(charts):
            middle, across = width * (place + 0.5) / len(charts), 2.7 if chart.is_square else 4.1
            _draw_chart(axes_at(middle - across / 2 + 0.2, 1.2, across, 2.7), chart, words)
            caption = _wrapped([words(chart.caption)], _CHART_SIZE[0])
            figure.text(middle / width, 0.62 / total, caption, ha="center", va="top", size="small")
        stream = io.BytesIO()
        undated = {"Date": None} if kind == "svg" else {}
        figure.savefig(stream, format=kind, dpi=dpi, metadata=undated)
    return stream.getvalue()


def _wrapped(paragraphs: list[str], inches: float) -> str:
    letters = int(inches * _CAPTION_LETTERS_PER_INCH)
    return "\n".join(textwrap.fill(text, letters, max_lines=4) for text in paragraphs)


def _definitions(diagram: Diagram, blocks: Sequence[Block]) -> list[Text]:
    """The named formulas that the diagram's labels use."""
    terms = (part for arc in diagram.arcs for part in arc.label if not isinstance(part, str))
    used: set[Sym] = set().union(*map(free_symbols, terms))
    formulas = (block for block in blocks if isinstance(block, Formula) and block.name in used)
    return [[formula.name, " = ", formula.cases[0][1]] for formula in formulas]


def _bounds(diagram: Diagram) -> tuple[float, float, float, float]:
    across, up = diagram.size
    levels = [-up / 2, up / 2, *(arc.apex[1] for arc in diagram.arcs)]
    return (
        -across,
        diagram.nodes[-1].column * diagram.pitch + across,
        min(levels) - 2,
        max(levels) + 2,
    )


def _draw_diagram(axes: Axes, diagram: Diagram, words: Any) -> None:
    axes.set_axis_off()
    across, up = diagram.size
    for arc in diagram.arcs:
        path = Path(arc.curve, [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4])
        axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=10, color="0.2"))
        x, y = arc.apex
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
        axes.text(x, y + (0.8 if y > 0 else -0.9), words(arc.label), bbox=backing, **_CENTRED)
    for node in diagram.nodes:
        x = node.column * diagram.pitch
        shade = "FFFFFF" if node.group is None else CLASS_COLOURS[node.group % len(CLASS_COLOURS)]
        box = FancyBboxPatch(
            (x - across / 2, -up / 2), across, up, "round,pad=0,rounding_size=0.6",
            facecolor=f"#{shade}", edgecolor="black", linewidth=2.2 if node.is_start else 0.8,
            linestyle="--" if node.group is None else "-",
        )  # fmt: skip
        axes.add_patch(box)
        axes.text(x, 0.45 if node.tag else 0, node.name, **_CENTRED)
        axes.text(x, -0.75, node.tag, size="x-small", **_CENTRED)
    if diagram.gap is not None:
        axes.text(diagram.gap * diagram.pitch, 0, "· · ·", **_CENTRED)


def _draw_chart(axes: Axes, chart: Chart, words: Any) -> None:
    for place, series in enumerate(chart.series):
        xs, ys = zip(*series.points, strict=True)
        look: dict[str, Any] = {
            "color": f"#{SERIES_COLOURS[series.shade(place)]}",
            "label": words(series.label),
        }
        if series.style == "bars":
            axes.bar(xs, ys, BAR_WIDTH, **look)
        elif series.style == "line":
            axes.plot(xs, ys, linestyle="--" if series.dashed else "-", **look)
        else:
            axes.plot(xs, ys, "^ox"[place % 3], fillstyle="none", markeredgewidth=1.5, **look)
    axes.axis((*chart.x.limits, *chart.y.limits))
    for axis, scale in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_label_text(words(scale.label))
        if scale.ticks:
            axis.set_ticks([at for at, _ in scale.ticks], [words(text) for _, text in scale.ticks])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False, columnspacing=1
    )


_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
