"""Terms as LaTeX, the way a careful author sets them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from symfm.terms import breaks
from symfm.terms.glyphs import GREEK_LATEX, Glyph, is_latex
from symfm.terms.latex_width import latex_width
from symfm.terms.plain import Binding
from symfm.terms.tree import Div, Sum, Term
from symfm.terms.typeset import Typesetter, folded
from symfm.terms.walk import subterms

_MARKS = {"*": "*", "′": r"\prime", "+": "+", "−": "-"}
# Past this many nodes a fraction is wider than any line, and is not worth measuring.
_LARGEST_STACKED = 400


def latex(term: Term, notation: Mapping[str, str] | None = None, *, inline: bool = False) -> str:
    """The term for a display or, with `inline`, for running text, where fractions are slashed."""
    return finished(Latex(notation, inline=inline).text(term))


def finished(text: str) -> str:
    """The text without its marks. TeX would space a minus after a word as a subtraction."""
    return re.sub(r"(?:(?<= \})|(?<=\\;))-(?! )", "{-}", breaks.unbroken(text)).strip()


class Latex(Typesetter):
    SIGNS: ClassVar = {
        "=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge",
        "-": "-", "inf": r"\infty", "gap": r"\;\; ", "wide gap": r" \quad",
    }  # fmt: skip

    def __init__(
        self, notation: Mapping[str, str] | None, *, inline: bool = False, room: float = math.inf
    ) -> None:
        """Nothing that cannot be broken is made wider than `room`, in ems."""
        super().__init__(notation)
        self._flat = inline
        self._room = room
        self._bars: dict[Div, str] = {}

    def name(self, name: Glyph, indices: Sequence[Term] = ()) -> str:
        text = _letters(name.base, r"\mathit")
        if name.accent:
            text = rf"\{name.accent}{{{text}}}"
        below = [_letters(part, r"\mathrm") for part in name.below]
        above = [_MARKS[mark] for mark in name.marks]
        if indices and below:
            above, below = [",".join(below), *above], []
        parts = [self._script(index) for index in indices]
        adjacent = all(len(part) == 1 and part.isalpha() for part in parts)
        below += [("" if adjacent else ",").join(parts)] if parts else []
        raised = "'" if above == [r"\prime"] else _attached("^", "".join(above))
        if (above and re.search(r"[\^']", text)) or (below and "_" in text):
            text = f"{{{text}}}"
        return text + raised + _attached("_", ",".join(below))

    def words(self, text: str) -> str:
        """A display sets its words off from the formulas by more than a space."""
        gap = "" if self._flat else r"\;"
        return gap * text.startswith(" ") + rf"\text{{{text}}}" + gap

    def enclose(self, text: str, pair: str = "()") -> str:
        # Fixed sizes, unlike \left and \right, let a line break between the two.
        if not self._flat and (r"\frac" in text or r"\sum" in text):
            size = r"\bigg"
        elif pair[0] in text or r"\sum" in text or r"\tfrac" in text:
            size = r"\big"
        else:
            return pair[0] + text + pair[1]
        return f"{size}l{pair[0]}{text}{size}r{pair[1]}"

    def between(self, left: str, right: str) -> str:
        mixed_number = left[-1].isdigit() and re.match(r"\\t?frac\{\d+\}\{\d+\}", right)
        if left == "1" or right[0].isdigit() or right[0] == "-" or mixed_number:
            return r" \cdot "
        if r"\mathit" in left + right or left.startswith((r"\sqrt", r"\frac", r"\tfrac")):
            return r"\,"
        return " " if right[0].isalpha() and not left.isdigit() else ""

    def function(self, name: str, args: Sequence[Term]) -> str:
        return "\\" + name + self.brackets(*args)

    def is_slashed(self, term: Div) -> bool:
        return self._flat or self._stacked(term) is None

    def fraction(self, term: Div) -> str:
        return self.slashed(term) if self._flat else self._stacked(term) or self.slashed(term)

    def power(self, base: Term, exponent: Term) -> str:
        text = self.at(Binding.ATOM, base)
        if not text.endswith(")") and (re.search(r"[\^']", text) or text.startswith(r"\sqrt")):
            text = self.enclose(text)
        return text + _attached("^", self._script(exponent))

    def root(self, arg: Term) -> str:
        inside = self.text(arg)
        text = rf"\sqrt{{{finished(inside)}}}"
        return text if self._fits(text) else self.enclose(breaks.bracketed(inside)) + "^{1/2}"

    def sum_sign(self, term: Sum) -> str:
        index, lower, upper = map(self._script, term.children[:3])
        return rf"\sum_{{{index}={lower}}}^{{{upper}}}"

    def _stacked(self, term: Div) -> str | None:
        """The fraction with a bar, unless that would be too wide."""
        if self._room < math.inf and sum(1 for _ in subterms(term)) > _LARGEST_STACKED:
            return None
        if term not in self._bars:
            with self._flattened():
                top, bottom = (finished(self.text(part)) for part in term.children)
            command = "tfrac" if re.fullmatch(r"\d\d", top + bottom) else "frac"
            self._bars[term] = rf"\{command}{{{top}}}{{{bottom}}}"
        return self._bars[term] if self._fits(self._bars[term]) else None

    def _fits(self, text: str) -> bool:
        return self._room == math.inf or latex_width(text) <= self._room

    def _script(self, term: Term) -> str:
        with self._flattened():
            text = re.sub(r"\\big[lr]", "", finished(self.text(folded(term))))
        return re.sub(r" ([-+]) ", r"\1", text)

    @contextmanager
    def _flattened(self) -> Iterator[None]:
        was, self._flat = self._flat, True
        try:
            yield
        finally:
            self._flat = was


def _letters(text: str, font: str) -> str:
    if is_latex(text):
        return text
    if text in GREEK_LATEX:
        return GREEK_LATEX[text]
    return text if len(text) == 1 or text.isdigit() else rf"{font}{{{text.replace('#', '')}}}"


def _attached(sign: str, script: str) -> str:
    if not script:
        return ""
    return sign + (script if len(script) == 1 else f"{{{script}}}")
