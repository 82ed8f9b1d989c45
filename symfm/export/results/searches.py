"""The reports and figures of a sweep of designs, and of the paper's rerun."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from symfm.algebra.enclosure import Enclosure
from symfm.export.results.blocks import (
    SERIES_COLOURS,
    Axis,
    Block,
    Chart,
    Heading,
    Paragraph,
    Point,
    Series,
    Table,
    Text,
)
from symfm.export.results.contents import Contents, Makers, content_files
from symfm.export.results.glossary import decimal
from symfm.export.style import Style
from symfm.terms.tree import ONE, number

if TYPE_CHECKING:
    from symfm.design.found import Design
    from symfm.design.rerun import Figure, Rerun

_MOST_TICKS = 8
_TABLE_ROWS = 20
_BLACK = len(SERIES_COLOURS) - 1


def rerun_files(rerun: Rerun, style: Style) -> Makers:
    return content_files(
        Contents("Flower and Hellman's search, run again", [*_rerun(rerun)]), style
    )


def sweep_files(designs: Sequence[Design], style: Style) -> Makers:
    return content_files(Contents("Designs of finite-memory tests", [*_sweep(designs)]), style)


def _rerun(rerun: Rerun) -> Iterator[Block]:
    yield Paragraph(
        [
            f"{rerun.problem}. Each point is exact, or rigorously enclosed, for a machine that a "
            "search found. A curve of chances stops where the chance is 0."
        ]
    )
    yield from map(_figure, rerun.figures)
    for verdict in rerun.verdicts:
        yield Heading(f"Conjecture {verdict.number}. {verdict.statement}")
        yield from (Paragraph([line]) for line in verdict.lines())
    for figure in rerun.figures:
        yield Heading(f"Values in Fig. {figure.number}")
        for label, (header, *rows) in figure.tables().items():
            yield Paragraph([f"{label} (rounded):"])
            yield Table([[cell] for cell in header], [[[cell] for cell in row] for row in rows])


def _figure(figure: Figure) -> Chart:
    names = list(dict.fromkeys(curve.name for curve in figure.curves))
    series, labelled = [], set()
    # Unlimited memory soon plunges; it must not set the scale.
    bounded = (curve for curve in figure.curves if curve.name != "unlimited")
    bottom = _bottom([point for curve in bounded for point in _logs(curve.points)])
    for curve in figure.curves:
        points = _logs(curve.points)
        points = points[: sum(y >= bottom for _, y in points) + 1]
        colour = _BLACK if curve.name == "unlimited" else names.index(curve.name)
        label = [] if curve.name in labelled else [curve.label]
        labelled.add(curve.name)
        if points:
            series.append(Series(label, "line", points, colour, dashed=curve.source != "paper"))
    solid, dashed = (text[0].lower() + text[1:] for text in figure.legend.values())
    caption = f"Fig. {figure.number}: {figure.title}. Solid: {solid}. Dashed: {dashed}."
    return _chart(series, "error" if figure.number == 3 else "chance", bottom, caption)


def _sweep(designs: Sequence[Design]) -> Iterator[Block]:
    yield Paragraph([f"{designs[0].problem}."])
    curves: dict[int, dict[int, Enclosure]] = {}
    for design in designs:
        curves.setdefault(design.task.states, {})[design.task.samples or 0] = design.error
    series = [
        Series([f"m = {states}"], "line" if len(points) > 1 else "mark", points)
        for states, errors in curves.items()
        if (points := _logs(errors))
    ]
    if series:
        bottom = _bottom([point for each in series for point in each.points])
        caption = f"The error after N samples of the best {designs[0].task.kind} found for that N."
        yield _chart(series, "error", bottom, caption)
    rows: list[list[Text]] = [
        [[str(each.task.states)], [f"{each.task.samples:,}"], _error(each.error), [each.standing]]
        for each in designs
    ]
    header: list[Text] = [["states"], ["samples"], ["error (rounded)"], ["status"]]
    yield from (
        Table(header, rows[at : at + _TABLE_ROWS]) for at in range(0, len(rows), _TABLE_ROWS)
    )


def _error(error: Enclosure) -> Text:
    return [*(["< "] if error.upper and not error.lower else []), *decimal(number(error.upper))]


def _logs(values: Mapping[int, Enclosure]) -> list[Point]:
    """The points that a logarithmic chart can show."""
    return [
        (math.log2(samples), math.log10(x.lower.numerator) - math.log10(x.lower.denominator))
        for samples, x in sorted(values.items())
        if samples and x.lower
    ]


def _bottom(points: Sequence[Point]) -> int:
    return min(math.floor(min(y for _, y in points)), -1)


def _chart(series: list[Series], quantity: str, bottom: int, caption: str) -> Chart:
    places = [x for each in series for x, _ in each.points]
    left, right = math.floor(min(places)), math.ceil(max(places))
    across = range(left, right + 1, math.ceil((right - left + 1) / (1.5 * _MOST_TICKS)))
    down = range(0, bottom - 1, -math.ceil(-bottom / _MOST_TICKS))
    x = Axis(["log₂ N"], (left - 0.2, right + 0.2), [(at, [str(at)]) for at in across])
    powers: list[tuple[float, Text]] = [(at, [number(10) ** at if at else ONE]) for at in down]
    return Chart(
        x, Axis([quantity], (bottom, -0.03 * bottom), powers), series, [caption], is_tall=True
    )
