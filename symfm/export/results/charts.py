"""The two charts of the theory: the laws on the states, and the operating characteristic."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal

from symfm.algebra.reals import rounded
from symfm.export.results.blocks import BAR_WIDTH, Axis, Chart, Point, Series, Text
from symfm.export.results.diagram import clipped
from symfm.terms.tree import ONE, Call, Infinity, Sym, Term, number

MAX_BARS = 24
MAX_POINTS = 400

_CURVE_POINTS = 120
_LINEAR_DECADES = 2


def laws_chart(
    states: Sequence[str], laws: Sequence[tuple[Text, Sequence[float]]], caption: Text
) -> Chart:
    """Each law's chance of every state."""
    count = len(states)
    chance = Axis(["chance"], (0, 1.05 * max(max(law) for _, law in laws)))
    if count > MAX_BARS:
        series = [
            Series(label, "line", _peaks(law), dashed=at > 0)
            for at, (label, law) in enumerate(laws)
        ]
        margin = count / 50
        return Chart(
            Axis(["state, by position"], (-margin, count + margin)), chance, series, caption
        )
    series = []
    for place, (label, law) in enumerate(laws):
        shift = 1 + BAR_WIDTH * (place - (len(laws) - 1) / 2)
        series.append(Series(label, "bars", [(at + shift, mass) for at, mass in enumerate(law)]))
    room = 64 // count
    ticks: list[tuple[float, Text]] = [
        (at + 1, [clipped(name, room) if room > 4 or len(name) <= room else f"#{at + 1}"])
        for at, name in enumerate(states)
    ]
    return Chart(Axis(["state"], (0.4, count + 0.6), ticks), chance, series, caption)


def characteristic(
    gamma: Term, states: int, marks: Mapping[str, tuple[Term, Term]], caption: Text
) -> Chart:
    """The boundary (1 − α)(1 − β) = αβγ^(m−1), with some labelled points (α, β)."""
    places = {label: (rounded(alpha), rounded(beta)) for label, (alpha, beta) in marks.items()}
    endless = states > 1 and isinstance(gamma, Infinity)
    decades = 0.0
    if not endless and states > 1 and gamma != ONE:
        decades = (states - 1) * float(rounded(Call("log", (gamma,)), 15)) / math.log(10)
    # The odds of α run over the whole bend of the boundary; those of β are 1/(γ^(m−1)·odds).
    odds = [3 - (decades + 6) * step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1)]
    curve = [(_log_chance(each), _log_chance(-decades - each)) for each in odds]
    if decades < _LINEAR_DECADES:
        curve = [(1, 0), *([(0, 0)] if endless else [(10**a, 10**b) for a, b in curve]), (0, 1)]
        points = {label: (float(a), float(b)) for label, (a, b) in places.items()}
        limits, ticks = (-0.03, 1.03), None
    else:
        points = {label: (_log(a), _log(b)) for label, (a, b) in places.items() if a and b}
        off = (label for label in places if label not in points)
        caption = [
            *caption,
            *(f" The point “{label}” has a 0, and is off the axes." for label in off),
        ]
        lowest = math.floor(min([-decades - 1, *map(min, points.values())]))
        limits = 1.03 * lowest, -0.03 * lowest
        ticks = [(float(-n), _power(-n)) for n in range(0, 1 - lowest, math.ceil(-lowest / 5))]
    series = [Series(["boundary"], "line", curve)]
    series += [Series([label], "mark", [point]) for label, point in points.items()]
    x, y = (Axis([Sym(name)], limits, ticks) for name in ("alpha", "beta"))
    return Chart(x, y, series, caption, is_square=True)


def _power(exponent: int) -> Text:
    return [number(10) ** exponent if exponent else ONE]


def _log(value: Decimal) -> float:
    return float(value.log10())


def _log_chance(log_odds: float) -> float:
    return min(log_odds, 0) - math.log10(1 + 10 ** -abs(log_odds))


def _peaks(law: Sequence[float]) -> list[Point]:
    """The highest point of each stretch of states, so that thinning loses no spike."""
    stride = math.ceil(len(law) / MAX_POINTS)
    stretches = (range(at, min(at + stride, len(law))) for at in range(0, len(law), stride))
    return [(at + 1, law[at]) for at in (max(each, key=law.__getitem__) for each in stretches)]
