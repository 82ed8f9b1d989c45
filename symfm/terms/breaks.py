"""Breaking a printed formula into lines, at the places that its printer marked."""

import re
from collections.abc import Callable

# A mark is a private character, which no formula contains, and its offset is its cost.
_FIRST, _COSTS = 0xE000, 256
_MARKS = re.compile("([\ue000-\ue1ff])")
_LINE_COST = 8
_BRACKET_COST = 12
_KEPT_WHOLE = 16  # Characters: nobody breaks a line inside 1 - p.

CLAUSE, RELATION, SUMMAND, SLASH, DIGITS = (chr(_FIRST + cost) for cost in (0, 8, 15, 18, 60))
FACTOR = chr(_FIRST + _COSTS + 21)
_INNER_CLAUSE = chr(_FIRST + 3)


def unbroken(text: str) -> str:
    return _MARKS.sub("", text)


def bracketed(text: str) -> str:
    """The text with its breaks made dearer, as they now fall inside a bracket or a summand."""
    if len(whole := unbroken(text)) <= _KEPT_WHOLE and not has_clauses(text):
        return whole

    def dearer(mark: re.Match[str]) -> str:
        code = ord(mark[0])
        return chr(code + _BRACKET_COST) if code % _COSTS < _COSTS - _BRACKET_COST else mark[0]

    return _MARKS.sub(dearer, text)


def nested(text: str) -> str:
    """The text as part of a longer sentence, whose own clauses are better places to break."""
    return text.replace(CLAUSE, _INNER_CLAUSE)


def has_clauses(text: str) -> bool:
    return CLAUSE in text or _INNER_CLAUSE in text


def lines(
    text: str, measure: Callable[[str], float], first: float, later: float, times: str
) -> list[str]:
    """The cheapest lines that fit, given the room on the first and on later ones.

    A line that continues a product starts with `times`.
    """
    parts = _MARKS.split(text)
    pieces, marks = parts[::2], [CLAUSE, *parts[1::2]]
    widths = [measure(piece) for piece in pieces]
    if sum(widths) <= first:
        return ["".join(pieces)]
    leads = [times if ord(mark) >= _FIRST + _COSTS else "" for mark in marks]
    best = [(0.0, 0)]
    for end in range(1, len(pieces) + 1):
        choices: list[tuple[float, int]] = []
        used = 0.0
        for start in reversed(range(end)):
            used += widths[start]
            if choices and used > max(first, later):
                break
            room = later if start else first
            slack = 1 - (used + (measure(times) if leads[start] else 0)) / room
            untidy = 1000 * (1 - slack) if slack < 0 else (6 if end < len(pieces) else 2) * slack**2
            cost = _LINE_COST + ord(marks[start]) % _COSTS + untidy
            choices.append((best[start][0] + cost, start))
        best.append(min(choices))
    found, end = [], len(pieces)
    while end:
        start = best[end][1]
        found.append(leads[start] + "".join(pieces[start:end]).strip())
        end = start
    return found[::-1]
