"""How text, numbers and formulas are printed in LaTeX and in Markdown."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

from symfm.errors import InputError
from symfm.export.documents.escape import Raw, markdown_text, tex_text
from symfm.export.style import Style
from symfm.terms.latex import latex
from symfm.terms.latex_lines import latex_lines
from symfm.terms.latex_width import latex_width
from symfm.terms.parser import parse
from symfm.terms.prose import split_prose
from symfm.terms.tree import TRUE, Term, as_term, conjunction

# Line widths in ems: our own page, a one-column host, and a column of a two-column host.
PAGE, HOST, COLUMN = 40.0, 32.5, 22.5
_USUAL_COLUMN, _NARROWEST = 25.0, 10.0


class Markup(ABC):
    def __init__(self, style: Style) -> None:
        self.style = style

    @abstractmethod
    def text(self, text: str) -> Raw: ...
    @abstractmethod
    def displayed(self, rows: Callable[[float], list[str]]) -> Raw:
        """A display, from a function that gives its `align` rows for a width."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        return {name: getattr(self, name) for name in ("math", "display", "prose", "label", "key")}

    def using(self, notation: Mapping[str, str]) -> Self:
        """The same markup with an author's notation, which yields to the user's."""
        return type(self)(replace(self.style, notation={**notation, **self.style.notation}))

    def inline(self, value: object) -> Raw:
        if isinstance(value, Raw):
            return value
        if isinstance(value, Term | Fraction):
            return Raw(f"${latex(_term(value), self.style.notation, inline=True)}$")
        return self.text(str(value))

    def math(self, value: Any) -> Raw:
        """The bare LaTeX of a formula, or of cases that each have a `when` and a `value`."""
        if isinstance(value, Raw):
            return value
        cases = _cases(value)
        if len(cases) == 1 and cases[0][0] == TRUE:
            return Raw(latex(cases[0][1], self.style.notation))
        *rows, last = (
            rf"\displaystyle {self.math(formula)} & {self._condition(when)}"
            for when, formula in cases
        )
        # The gap counts from the baseline, so a denominator uses most of it.
        ended = (row + (r" \\[2.6ex] " if r"\frac" in row else r" \\[.4ex] ") for row in rows)
        return Raw(rf"\begin{{cases}} {''.join(ended)}{last} \end{{cases}}")

    def display(self, value: Any, lead: str | Term = "") -> Raw:
        """A displayed formula or cases, broken to fit, after `lead =` if there is a lead."""
        left = self.math(lead) if isinstance(lead, Term) else lead
        return self.displayed(lambda width: self.rows(value, width, left))

    def rows(self, value: Any, width: float, lead: str = "") -> list[str]:
        cases, notation = _cases(value), self.style.notation
        if len(cases) == 1 and cases[0][0] == TRUE:
            return latex_lines(cases[0][1], width, notation, lead)
        formulas = max(latex_width(self.math(formula)) for _, formula in cases)
        conditions = max(latex_width(self._condition(when)) for when, _ in cases)
        if len(cases) > 1 and latex_width(lead) + formulas + conditions + 4.5 <= width:
            return [f"{lead} &= {self.math(value)}" if lead else f"&{self.math(value)}"]
        rows = []
        for when, formula in cases:
            *start, last = (r.replace("&", "") for r in latex_lines(formula, width, notation, lead))
            condition = rf" \qquad {self._condition(when)}"
            if latex_width(last + condition) <= 0.95 * width:
                rows += [*start, last + condition]
            elif isinstance(when, str):
                rows += [*start, last, condition]
            else:
                first, *rest = (r.replace("&", "") for r in latex_lines(when, width - 4, notation))
                rows += [*start, last, rf"\qquad\text{{if }} {first}"]
                rows += [rf"\qquad {row}" for row in rest]
        return [f"&{row}" for row in rows]

    def prose(self, text: str) -> Raw:
        """Text in which each part between dollar signs is a formula."""
        return Raw("".join(map(self.inline, split_prose(text))))

    def key(self, name: str) -> Raw:
        """A name that is safe in a label or a command, and differs wherever the names differ."""
        return Raw(re.sub(r"[^A-Za-z0-9:._/-]", lambda other: f"+{ord(other[0]):x}+", str(name)))

    def label(self, name: str) -> Raw:
        return self.key(f"{self.style.labels}:{name}")

    def _condition(self, when: Term | str) -> str:
        if isinstance(when, str):
            return rf"\text{{{tex_text(when)}}}"
        return rf"\text{{if }} {latex(when, self.style.notation, inline=True)}"


class Tex(Markup):
    def text(self, text: str) -> Raw:
        return tex_text(re.sub(r"(Lemma|Theorem) (?=A?\d)", "\\1\xa0", text))

    def displayed(self, rows: Callable[[float], list[str]]) -> Raw:
        def environment(width: float) -> str:
            found = rows(width)
            if len(found) == 1:
                return rf"\[ {found[0].replace('&', '', 1)} \]"
            return "\\begin{align*}\n" + " \\\\\n".join(found) + "\n\\end{align*}"

        return self.fitted(environment)

    def aligned(self, value: Any, taken: float, lead: Term | None = None) -> Raw:
        """A formula or cases for one box, on a line of which `taken` ems are in use."""
        left = self.math(lead) if lead else ""

        def box(width: float) -> str:
            rows = self.rows(value, max(width - taken, _NARROWEST), left)
            if len(rows) == 1:
                return rows[0].replace("&", "", 1)
            return "\\begin{aligned}[t]\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

        # TeX shrinks a box that is too wide, so this need not allow for the narrowest columns.
        return self.fitted(box, _USUAL_COLUMN)

    def fitted(self, layout: Callable[[float], str], column: float = COLUMN) -> Raw:
        """The layout for our page or, in a fragment, for whichever line the host has."""
        if not self.style.fragment:
            return Raw(layout(PAGE))
        wide, narrow = layout(HOST), layout(column)
        if wide == narrow:
            return Raw(wide)
        return Raw(f"\\ifdim\\columnwidth<{HOST}em\n{narrow}\n\\else\n{wide}\n\\fi")


class Markdown(Markup):
    def text(self, text: str) -> Raw:
        return markdown_text(text)

    def inline(self, value: object) -> Raw:
        text = super().inline(value)
        # Two stars in one paragraph would be read as emphasis.
        return Raw(_lettered(text).replace("^*", r"^{\ast}")) if isinstance(value, Term) else text

    def displayed(self, rows: Callable[[float], list[str]]) -> Raw:
        found = rows(PAGE)
        body = found[0].replace("&", "", 1)
        if len(found) > 1:
            body = "\\begin{aligned}\n" + " \\\\\n".join(found) + "\n\\end{aligned}"
        return Raw(f"\n$$\n{_lettered(body)}\n$$\n")


def _lettered(formula: str) -> str:
    """Markdown takes a backslash before punctuation for its own, so spaces go by their names."""
    return formula.replace(r"\,", r"\thinspace ").replace(r"\;", r"\thickspace ")


def _term(value: Term | Fraction | int | str) -> Term:
    return parse(value) if isinstance(value, str) else as_term(value)


def _cases(value: Any) -> list[tuple[Term | str, Term]]:
    """Each condition with its formula; a plain formula is one case that always holds."""
    if isinstance(value, Term | Fraction | int | str):
        return [(TRUE, _term(value))]
    if not isinstance(value, Iterable):
        raise InputError(f"{value!r} is not a formula")
    pairs = (case if isinstance(case, tuple) else (case.when, case.value) for case in value)
    return [
        (when if isinstance(when, Term | str) else conjunction(when or ()), _term(formula))
        for when, formula in pairs
    ]
