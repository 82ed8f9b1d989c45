"""The errata as a report, and their witnesses as Lean."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from symfm.errata.check import Checked, by_kind, plain_prose
from symfm.errata.entries import PAPERS
from symfm.export.documents.document import report
from symfm.export.lean.claims import Claim, lean_claims
from symfm.export.style import Style


def errata_files(
    found: Sequence[Checked], style: Style
) -> dict[str, Callable[[Path], str | bytes]]:
    return {
        **report("errata", style, groups=by_kind(found), papers=PAPERS),
        ".lean": lambda _: lean_claims(list(_claims(found)), "Witnesses of the errata"),
    }


def _claims(found: Sequence[Checked]) -> Iterator[Claim]:
    for each in found:
        for at, fact in enumerate(each.witness, 1):
            if not fact.checked:
                continue
            name, where = f"{each.erratum.name}_{at}", each.erratum.where
            for count, model in enumerate(fact.models, 1):
                yield Claim(f"{name}_machine_{count}", f"{where}: a machine.", model)
            rest = f" Not checked here: {plain_prose(fact.enclosed)}" if fact.enclosed else ""
            yield Claim(
                name, f"{where}. {plain_prose(fact.text)}{rest}", fact.theorem or fact.claim
            )
