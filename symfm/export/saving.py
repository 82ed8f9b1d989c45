"""Which files each kind of record can become, and writing them from Python."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from symfm.automata import writing
from symfm.automata.machine import Machine, PlainChain
from symfm.automata.results import Analysis, ChainAnalysis
from symfm.errors import InputError
from symfm.export.files import write_files
from symfm.export.style import Style

if TYPE_CHECKING:
    from symfm.export.proofs.statement import Results
    from symfm.export.results.contents import Makers, Record
    from symfm.proof.record import Derivation
    from symfm.terms.tree import Term

DOCUMENTS = (".tex", ".pdf", ".md", ".png", ".svg", ".sty")
ENDINGS = (*DOCUMENTS, ".lean", *writing.ENDINGS)


def save(record: Record | Derivation, *paths: str | Path, fragment: bool = False) -> None:
    """Write a derivation, machine, analysis, bound or design as -o does: all the files or none."""
    from symfm.proof.record import Derivation

    files, style = [Path(path) for path in paths], Style(fragment)
    if isinstance(record, Derivation):
        if record.failure:
            raise InputError(f"{record.name} has a step that failed, so nothing was written")
        makers = proof_files([record], style)
    else:
        makers = record_files(record, style, ENDINGS)
    for path in files:
        if path.suffix.lower() not in makers:
            raise InputError(f"{path}: this can be written as {', '.join(makers)}")
    write_files({path: makers[path.suffix.lower()](path) for path in files})


def record_files(record: Record, style: Style, endings: Collection[str]) -> Makers:
    """What makes each kind of file. Only the exporters that `endings` need are imported."""
    makers: Makers = {}
    if not set(endings).isdisjoint(DOCUMENTS):
        from symfm.export.results.contents import result_files

        makers |= result_files(record, style)
    result = getattr(record, "analysis", record)
    if isinstance(result, Analysis | ChainAnalysis) and ".lean" in endings:
        from symfm.export.lean.machine import lean_machine

        makers[".lean"] = lambda _: lean_machine(result)
    model = (
        result.model if isinstance(result, ChainAnalysis) else getattr(result, "machine", result)
    )
    if isinstance(model, Machine | PlainChain):
        makers |= dict.fromkeys(writing.ENDINGS, lambda to: writing.machine_text(model, to.name))
    return makers


def proof_files(
    derivations: Sequence[Derivation],
    style: Style,
    settings: Mapping[str, Term] | None = None,
    instances: Mapping[Derivation, Results] | None = None,
    **tables: object,
) -> Makers:
    """What makes each kind of file of derivations. The arguments are those of `appendix_files`."""
    from symfm.export.lean.derivations import lean_file
    from symfm.export.proofs.appendix import appendix_files
    from symfm.export.smt.script import smt_file

    tables = {"coverage": [], "papers": {}, "verification": None} | tables
    return appendix_files(derivations, style, settings or {}, instances or {}, **tables) | {
        ".lean": lambda _: lean_file(derivations),
        ".smt2": lambda _: smt_file(derivations),
    }
