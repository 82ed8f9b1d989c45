"""How wide a formula comes out in Computer Modern, near enough to choose line breaks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_BINARY, _RELATION = 0.445, 0.556
_SCRIPT_SCALE = 0.8
_EMS = {
    token: ems
    for ems, tokens in {
        0.0: r"\mathrm \mathit \mathcal \bar \hat \tilde \underline \displaystyle",
        0.17: r"\,",
        0.3: r"| . ' \;",
        0.35: r"i l \iota",
        0.39: r"( ) [ ] t",
        0.45: r", c e j \ell",
        0.5: r"0 1 2 3 4 5 6 7 8 9 / * \{ \} b g o p q r s z \delta \varepsilon \theta",
        0.6: r"f n u x \pi \mu \lambda \gamma",
        0.65: r"\alpha \beta \sigma",
        0.9: r"m w N H K X",
        1.0: r"\quad \infty W",
        1.1: r"M",
        1.6: r"\exp \log",
        1.9: r"\min \max",
        2.0: r"\qquad",
    }.items()
    for token in tokens.split()
}
_SIZES = {r"\big": 0.08, r"\Big": 0.22, r"\bigg": 0.36}
_SPACED = {"+": 0.78, "-": 0.78, r"\times": 0.78, r"\cdot": 0.28}
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne"}


@lru_cache(maxsize=1 << 14)
def latex_width(text: str) -> float:
    """The width in ems of mathematics in display style."""
    return _group(iter(_TOKEN.findall(text)), script=False)


def _group(tokens: Iterator[str], script: bool) -> float:
    width = stacked = 0.0
    for token in tokens:
        if token == "}":
            break
        if token in "^_":
            # A subscript and a superscript share their room, as do a sum sign and its limits.
            size = _SCRIPT_SCALE * _item(next(tokens, " "), tokens, script=True) + 0.05
            width += max(size - stacked, 0)
            stacked = max(size, stacked)
        else:
            size = _item(token, tokens, script)
            width += size
            stacked = size - 0.3 if token == r"\sum" else 0.0
    return width


def _item(token: str, tokens: Iterator[str], script: bool) -> float:
    def argument() -> float:
        return _item(next(tokens, " "), tokens, script)

    match token:
        case "{":
            return _group(tokens, script)
        case " ":
            return 0
        case r"\frac":
            return max(argument(), argument()) + 0.24
        case r"\tfrac":
            return _SCRIPT_SCALE * max(argument(), argument()) + 0.24
        case r"\sqrt":
            return argument() + 1
        case r"\sum":
            return 1.75
        case r"\text":
            return 0.47 * (len(list(takewhile("}".__ne__, tokens))) - 1)
    if token in _SPACED:
        return _SPACED[token] + (0 if script else _BINARY)
    if token in _RELATIONS:
        return 0.78 + (0 if script else _RELATION)
    if token[:-1] in _SIZES:
        return _SIZES[token[:-1]]
    return _EMS.get(token, 0.8 if token.lstrip("\\")[:1].isupper() else 0.57)
