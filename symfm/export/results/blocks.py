"""The pieces of a report on a result. One template for each format prints them all."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from symfm.terms.tree import Term

Text = Sequence[str | Term]
"""Words and formulas, run together. The words stay text, whatever they hold."""

Point = tuple[float, float]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Formula:
    """`name` = the value, in each case: a list of (conditions, value)."""

    name: Term
    cases: list[tuple[tuple[Term, ...], Term]]


@dataclass(frozen=True)
class Table:
    header: list[Text]
    rows: list[list[Text]]


@dataclass(frozen=True)
class Node:
    column: int
    name: str
    tag: str
    group: int | None
    """The position of its recurrent class, or None if it is transient."""
    is_start: bool = False


@dataclass(frozen=True)
class Arc:
    source: int
    target: int
    curve: tuple[Point, Point, Point, Point]
    """A cubic Bézier curve."""
    apex: Point
    label: Text


@dataclass(frozen=True)
class Diagram:
    """States in a row, and the moves between them. Lengths are in ems."""

    nodes: list[Node]
    gap: int | None
    """The column in which dots stand for the states that are left out."""
    arcs: list[Arc]
    size: Point
    """The width and height of a node."""
    pitch: float
    """The distance between columns."""
    caption: Text


@dataclass(frozen=True)
class Series:
    label: Text
    """Empty for a series that the legend leaves out."""
    style: Literal["line", "bars", "mark"]
    points: list[Point]
    colour: int | None = None
    """By default, the series' position in its chart chooses the colour."""
    dashed: bool = False

    def shade(self, position: int) -> int:
        return (position if self.colour is None else self.colour) % len(SERIES_COLOURS)


@dataclass(frozen=True)
class Axis:
    label: Text
    limits: Point
    ticks: list[tuple[float, Text]] | None = None


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: list[Series]
    caption: Text
    is_square: bool = False
    is_tall: bool = False


Block = Heading | Paragraph | Formula | Table | Diagram | Chart

BAR_WIDTH = 0.36
SERIES_COLOURS = ("1F5FA8", "D9741A", "2E8B57", "8B3A9E", "C0283C", "1A9AA6", "8A6D1F", "000000")
CLASS_COLOURS = ("D6E6F7", "FBE3C8", "D5EDDB", "E9DAF2", "F8F1BF", "F7D7DC")


def joined(pieces: Iterable[Text], separator: str = ", ") -> list[str | Term]:
    return [part for piece in pieces for part in (separator, *piece)][1:]
