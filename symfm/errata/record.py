"""An erratum, and the checked facts that bear it out."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["false", "missing hypothesis", "approximation"]


@dataclass(frozen=True)
class Erratum:
    """`printed` and `correct` are prose, with formulas between dollar signs."""

    name: str
    kind: Kind
    where: str
    printed: str
    correct: str
    numbers: tuple[str, ...] = ()
    """The numbered statements that it is about, such as "H69:Theorem 3"."""
