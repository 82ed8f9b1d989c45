"""Sentences with formulas in them, written between dollar signs."""

import re
from functools import lru_cache

from symfm.errors import InputError
from symfm.terms.parser import parse
from symfm.terms.tree import Term

_FORMULA = re.compile(r"\$([^$\s](?:[^$]*[^$\s])?)\$")
# In a sentence these letters are indices, so that mu0(i) and p(i, j) are read as indexed names.
_INDICES = ("i", "j", "m", "n", "t")


@lru_cache(maxsize=1 << 12)
def split_prose(text: str) -> tuple[str | Term, ...]:
    """The words and the formulas, in order. What does not parse stays text, dollars and all."""
    parts = _FORMULA.split(text)
    return tuple(_formula(part) if place % 2 else part for place, part in enumerate(parts) if part)


def _formula(text: str) -> str | Term:
    indexed = re.findall(r"([A-Za-z]\w*)\([ijkmnt\d,+\- ]+\)", text)
    for functions in (indexed, ()):
        try:
            return parse(text, integers=(*_INDICES, "k"), functions=functions)
        except InputError:
            continue
    return f"${text}$"
