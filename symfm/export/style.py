"""The user's choices about how a document looks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Style:
    fragment: bool = False
    """Leave out the preamble, for a host paper to \\input."""
    notation: Mapping[str, str] = field(default_factory=dict)
    """From a symbol's name to the name, or the LaTeX, that it is typeset as."""
    templates: Path | None = None
    """A folder whose templates are preferred to the built-in ones."""
    labels: str = "symfm"
    """What every LaTeX label starts with."""
