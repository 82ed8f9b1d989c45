"""Lay out a state diagram as the papers draw one: a row of states, with arcs above and below."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from symfm.algebra.values import Value
from symfm.export.results.blocks import Arc, Diagram, Node, Text, joined
from symfm.export.results.glossary import Glossary
from symfm.terms.pretty import pretty

MAX_NODES = 10  # Past this, only the first and last few states are drawn.
MAX_LABELLED_ARCS = 36
MAX_NAME = 12

_ENDS = 3
_MOVES_PER_LABEL = 3
_CHANCE_ROOM = 12
_LETTER = 0.55
_NODE_HEIGHT = 2.8
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Move:
    source: int
    target: int
    chance: Value
    symbol: str | None = None


def subscripted(name: str) -> str:
    """H₀ for H0."""
    return name.translate(_SUBSCRIPTS)


def clipped(name: str, room: int = MAX_NAME) -> str:
    """A long name with its middle left out, since names often differ only at the end."""
    return name if len(name) <= room else f"{name[: room // 2]}…{name[-((room - 1) // 2) :]}"


def state_diagram(
    states: Sequence[str],
    moves: Iterable[Move],
    recurrent: Sequence[Sequence[str]],
    decide: Mapping[str, str],
    starts: Iterable[int],
    glossary: Glossary,
    title: str,
) -> Diagram:
    count = len(states)
    hidden = count - 2 * _ENDS if count > MAX_NODES else 0

    def column(state: int) -> int:
        return max(min(state, _ENDS), state - hidden + 1) if hidden else state

    bundles: dict[tuple[int, int], dict[tuple[str | None, Value], None]] = defaultdict(dict)
    for move in moves:
        if column(move.source) != column(move.target):
            bundles[column(move.source), column(move.target)][move.symbol, move.chance] = None
    labelled = len(bundles) <= MAX_LABELLED_ARCS
    labels = {ends: _label([*ways], glossary) if labelled else [] for ends, ways in bundles.items()}

    groups = {state: place for place, members in enumerate(recurrent) for state in members}
    one_class = len(recurrent) == 1 and len(groups) == count
    shown = [*range(_ENDS), *range(count - _ENDS, count)] if hidden else range(count)
    tags = {}
    for at in shown:
        group = groups.get(states[at])
        parts = [] if one_class or group is None else [f"R{group + 1}"]
        parts += [decide[states[at]]] if states[at] in decide else []
        tags[at] = subscripted(" · ".join(parts))
    width = max(3.2, 0.9 + _LETTER * max(len(clipped(states[at])) for at in shown))
    pitch = max(width + 2, 0.8 + 0.8 * _LETTER * max(map(_length, labels.values()), default=0))
    begin = set(starts)
    nodes = [
        Node(column(at), clipped(states[at]), tags[at], groups.get(states[at]), at in begin)
        for at in shown
    ]

    caption = [title]
    if not one_class:
        caption.append("Each recurrent class R has its own shade; transient states are dashed.")
    caption += ["Below each name is the state's decision."] * bool(decide)
    caption += ["A heavy border marks the start."] * any(node.is_start for node in nodes)
    caption += [f"The dots stand for {hidden:,} states."] * bool(hidden)
    caption.append(
        "Chance that no arrow takes stays put." if labelled else "Arrows are unlabelled."
    )
    arcs = [_arc(*ends, pitch, width, label) for ends, label in sorted(labels.items())]
    gap = _ENDS if hidden else None
    return Diagram(nodes, gap, arcs, (width, _NODE_HEIGHT), pitch, [" ".join(caption)])


def _label(ways: list[tuple[str | None, Value]], glossary: Glossary) -> Text:
    pieces: list[Text] = []
    for symbol, chance in ways[:_MOVES_PER_LABEL]:
        shown = glossary.cell(chance, _CHANCE_ROOM, digits=3)
        if symbol is None:
            pieces.append(shown)
        else:
            pieces.append([clipped(symbol)] if chance == 1 else [clipped(symbol), ": ", *shown])
    return joined([*pieces, ["…"]] if len(ways) > len(pieces) else pieces)


def _length(text: Text) -> int:
    return sum(len(part if isinstance(part, str) else pretty(part)) for part in text)


def _arc(source: int, target: int, pitch: float, width: float, label: Text) -> Arc:
    """Moves to the right pass above. Longer arcs rise higher, and end nearer a node's middle."""
    side, span = (1 if target > source else -1), abs(target - source)
    inset = side * 0.3 * width / span
    start, end = source * pitch + inset, target * pitch - inset
    base, rise = side * _NODE_HEIGHT / 2, side * (2.5 * span - 1.1)
    reach = (end - start) / 5
    curve = (start, base), (start + reach, base + rise), (end - reach, base + rise), (end, base)
    return Arc(source, target, curve, ((start + end) / 2, base + 0.75 * rise), label)
