"""A long formula as the rows of an `align` environment."""

import re
from collections.abc import Mapping

from symfm.terms import breaks
from symfm.terms.latex import Latex, finished
from symfm.terms.latex_width import latex_width
from symfm.terms.tree import Term

# Widths are estimates, so a little of each line is left unused.
_MARGIN = 0.97
_INDENT, _OPERATOR = 1.0, 1.4
# What separated two parts on one line is not wanted at the start of a row.
_SPACING = re.compile(r"^(?:(\\times )\\cdot |\\quad|\\;\\; |\\;(\\text\{) )")
_RELATIONS = ("=", "<", ">", r"\le ", r"\ge ", r"\ne ")


def latex_lines(
    term: Term, width: float, notation: Mapping[str, str] | None = None, lead: str = ""
) -> list[str]:
    """Rows that fit in `width` ems, each with one `&`. `lead` is LaTeX that the term equals."""
    width *= _MARGIN
    room = width - _INDENT - _OPERATOR

    def marked(room: float) -> str:
        text = Latex(notation, room=room).text(term)
        return f"{lead}{breaks.RELATION} = {text}" if lead else text

    text = marked(room)
    left, found, right = text.partition(breaks.RELATION)
    hang = latex_width(finished(left))
    if found and not breaks.has_clauses(left):
        whole = hang + latex_width(finished(right)) <= width
        hung = not whole and not breaks.has_clauses(right) and hang <= width / 4
        if whole or (hung and marked(room - hang) == text):
            first, *rest = _rows(right, width - hang)
            later = (row if row.startswith(_RELATIONS) else rf"\quad {row}" for row in rest)
            return [f"{finished(left)} &{first}", *(f"&{row}" for row in later)]
    first, *rest = _rows(text, width)
    return [
        "&" + (re.sub("^-", "{-}", first) if rest else first),
        *(rf"&\quad {row}" for row in rest),
    ]


def _rows(text: str, width: float) -> list[str]:
    rows = breaks.lines(text, latex_width, width, width - _INDENT, times=r"\times ")
    return [finished(_SPACING.sub(r"\1\2", row)) for row in rows]
