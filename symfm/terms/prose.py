"""Sentences with formulas in them, written between dollar signs."""

import re

from symfm.errors import InputError
from symfm.terms.parser import parse
from symfm.terms.tree import Term

_FORMULA = re.compile(r"\$([^$\s](?:[^$]*[^$\s])?)\$")


def split_prose(text: str) -> tuple[str | Term, ...]:
    """The words and the formulas, in order. What does not parse stays text, dollars and all."""
    parts = _FORMULA.split(text)
    return tuple(_formula(part) if place % 2 else part for place, part in enumerate(parts) if part)


def _formula(text: str) -> str | Term:
    try:
        return parse(text)
    except InputError:
        return f"${text}$"
