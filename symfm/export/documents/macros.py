"""A LaTeX package of checked values, so that a paper never retypes one."""

from collections.abc import Mapping
from pathlib import Path

from symfm.export.documents.document import render
from symfm.export.style import Style


def macro_file(values: Mapping[str, object], style: Style, path: Path) -> str:
    """Define \\symfm{KEY} for each value: a term, a number, a formula's text, or cases."""
    return render("macros.sty", style, values=values, package=path.stem)
