"""Recomputing the witnesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from symfm.errata import finite_time, thesis
from symfm.errata.entries import ERRATA
from symfm.errata.facts import Fact
from symfm.errata.record import Erratum
from symfm.errors import InputError
from symfm.terms.prose import split_prose

_HEADINGS = {
    "false": "False as printed",
    "missing hypothesis": "True with a further hypothesis",
    "approximation": "True as approximations",
}


@dataclass(frozen=True)
class Checked:
    erratum: Erratum
    witness: tuple[Fact, ...]

    @property
    def status(self) -> str:
        return "proved" if self.witness and all(f.checked for f in self.witness) else "unknown"

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.erratum.name,
            "where": self.erratum.where,
            "printed": plain_prose(self.erratum.printed),
            "correct": plain_prose(self.erratum.correct),
            "kind": self.erratum.kind,
            "status": self.status,
            "numbers": list(self.erratum.numbers),
            "witness": [
                {
                    "text": plain_prose(fact.sentences),
                    "claim": str(fact.claim),
                    "checked": fact.checked,
                }
                for fact in self.witness
            ],
        }


def errata(names: Sequence[str] = ()) -> list[Checked]:
    """The named errata, or all of them, each with its witness recomputed."""
    known = {erratum.name: erratum for erratum in ERRATA}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"there is no erratum {unknown[0]}; there are: {', '.join(known)}")
    return [_checked(known[name]) for name in known if name in names or not names]


def by_kind(found: Sequence[Checked]) -> dict[str, list[Checked]]:
    """The errata under a heading for each kind that occurs."""
    groups: dict[str, list[Checked]] = {}
    for each in found:
        groups.setdefault(_HEADINGS[each.erratum.kind], []).append(each)
    return groups


def _checked(erratum: Erratum) -> Checked:
    paper = finite_time if erratum.where.startswith("FH72") else thesis
    return Checked(erratum, tuple(getattr(paper, erratum.name.replace("-", "_"))()))


def plain_prose(prose: str) -> str:
    return "".join(map(str, split_prose(prose)))
