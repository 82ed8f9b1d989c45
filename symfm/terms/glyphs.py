"""How a name is set in type: pi0 as π₀, alpha_star as α*, l_max as ℓ with a bar."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from symfm.terms.names import GREEK

_LETTERS = GREEK | {"eps": "ε", "ell": "ℓ", "inf": "∞", "infty": "∞"}

# TeX has no command for a Greek letter that looks like a Latin one.
GREEK_LATEX = {letter: "\\" + name for name, letter in GREEK.items()}
GREEK_LATEX |= {
    greek: rf"\mathrm{{{latin}}}"
    for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX", strict=True)
}
GREEK_LATEX |= {"ο": "o", "ε": r"\varepsilon", "ς": r"\varsigma", "ℓ": r"\ell", "∞": r"\infty"}

ACCENTS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303", "underline": "\u0332"}
_MARKS = {"star": "*", "prime": "′", "plus": "+", "minus": "−"}
_CUSTOMARY = {"l_max": "ell_bar", "l_min": "ell_underline"}


@dataclass(frozen=True)
class Glyph:
    """A name taken apart. Greek letters are already single characters."""

    base: str
    accent: str = ""
    below: tuple[str, ...] = ()
    marks: str = ""


def glyph(name: str, notation: Mapping[str, str]) -> Glyph:
    """Renaming a bare letter renames it under every index and accent: alpha takes alpha_star along.

    The notation may hold LaTeX, which comes back whole as the base.
    """
    if name in notation:
        return _taken_apart(notation[name])
    own = _taken_apart(name)
    letter = re.split(r"[_\d]", name)[0]
    if letter in notation and (new := _taken_apart(notation[letter])) == Glyph(new.base):
        return replace(own, base=new.base)
    return own


def is_latex(text: str) -> bool:
    return not re.fullmatch(r"[\w#∞]+", text)


def _taken_apart(name: str) -> Glyph:
    if is_latex(name):
        return Glyph(name)
    head, *rest = [part for part in _CUSTOMARY.get(name, name).split("_") if part] or [name]
    if numbered := re.fullmatch(r"(\D+)(\d+)", head):
        head, rest = numbered[1], [numbered[2], *rest]
    accent, marks, below = "", "", []
    for part in rest:
        if part in ACCENTS and not accent:
            accent = part
        elif part in _MARKS:
            marks += _MARKS[part]
        else:
            below.append(_LETTERS.get(part, part))
    return Glyph(_LETTERS.get(head, head), accent, tuple(below), marks)
