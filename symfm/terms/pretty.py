"""Terms as Unicode mathematics, for the terminal."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import ClassVar

from symfm.terms import breaks
from symfm.terms.glyphs import ACCENTS, Glyph, is_latex
from symfm.terms.plain import Binding
from symfm.terms.tree import Call, Div, Num, Sum, Sym, Term
from symfm.terms.typeset import Typesetter, folded
from symfm.terms.walk import literal

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOWERED = dict(zip("0123456789+−ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜ", strict=True))
_INDENT = "    "


def pretty(term: Term, notation: Mapping[str, str] | None = None) -> str:
    return breaks.unbroken(_Unicode(notation).text(term))


def pretty_lines(term: Term, width: int, notation: Mapping[str, str] | None = None) -> list[str]:
    """The term in lines of at most this many columns, with the later ones indented."""
    text = _Unicode(notation).text(term)
    first, *rest = breaks.lines(text, columns, width, width - len(_INDENT), times="× ")
    return [first, *(_INDENT + re.sub("^× [· ]", "× ", line) for line in rest)]


def columns(text: str) -> int:
    """The width of the text in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0
        if unicodedata.combining(character)
        else 1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
    )


class _Unicode(Typesetter):
    SIGNS: ClassVar = {
        "=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥",
        "-": "−", "inf": "∞", "gap": " ", "wide gap": "  ",
    }  # fmt: skip

    def __init__(self, notation: Mapping[str, str] | None) -> None:
        super().__init__({old: new for old, new in (notation or {}).items() if not is_latex(new)})

    def name(self, name: Glyph, indices: Sequence[Term] = ()) -> str:
        text, below = name.base + ACCENTS.get(name.accent, ""), list(name.below)
        if indices and below and below[0].isdigit():
            text += below.pop(0).translate(_RAISED)
        text += "".join(_lowered(part) if part.isdigit() else f"_{part}" for part in below)
        text += name.marks
        if not indices:
            return text
        parts = [self._tight(index) for index in indices]
        short = len(parts) == 1 or all(len(part) == 1 and part.isalpha() for part in parts)
        if short and not below and (lowered := _lowered("".join(parts))):
            return text + lowered
        return f"{text}({', '.join(parts)})"

    def words(self, text: str) -> str:
        return text

    def enclose(self, text: str, pair: str = "()") -> str:
        return pair[0] + text + pair[1]

    def between(self, left: str, right: str) -> str:
        if re.match(r"\(?\d+/|\d", breaks.unbroken(right)):
            return "·"
        if left.isdigit():
            return ""
        if right[0] == "(" and not re.search(r"\^\w+$|√\w+$|[a-z]{2}$", left):
            return "·" if left[-1] == ")" and re.search(r"[\^√]\(", left) else ""
        # Side by side, p and q would read as one name, pq.
        return " " if right[0] == "Σ" else "·"

    def function(self, name: str, args: Sequence[Term]) -> str:
        return name + self.brackets(*args)

    def fraction(self, term: Div) -> str:
        return self.slashed(term)

    def is_slashed(self, term: Div) -> bool:
        return True

    def power(self, base: Term, exponent: Term) -> str:
        text = self.at(Binding.ATOM, base)
        if (
            text[0] == "√"
            or text[-1] in "*⁰¹²³⁴⁵⁶⁷⁸⁹"
            or (isinstance(base, Call) and text[-1] != ")")
        ):
            text = self.enclose(text)
        if (count := literal(exponent)) is not None and abs(count) < 10**6:
            return text + str(count).translate(_RAISED)
        raised = self._tight(exponent)
        return f"{text}^{raised}" if isinstance(folded(exponent), Sym) else f"{text}^({raised})"

    def root(self, arg: Term) -> str:
        return "√" + (self.text(arg) if isinstance(arg, Num | Sym) else self.brackets(arg))

    def sum_sign(self, term: Sum) -> str:
        index, lower, upper = map(self._tight, term.children[:3])
        return f"Σ[{index}={lower}..{upper}]"

    def _tight(self, term: Term) -> str:
        return re.sub(r" ([+−]) ", r"\1", breaks.unbroken(self.text(folded(term))))


def _lowered(text: str) -> str:
    """The text as a subscript, or nothing if Unicode lacks one of its characters."""
    return "".join(map(_LOWERED.__getitem__, text)) if set(text) <= set(_LOWERED) else ""
