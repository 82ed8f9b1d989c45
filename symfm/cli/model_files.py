"""The files that a command can write about one machine or chain."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from symfm.cli.outputs import REPORTS

if TYPE_CHECKING:
    from symfm.automata.results import Analysis, ChainAnalysis
    from symfm.export.results import Record
    from symfm.export.style import Style

_DOCUMENTS = (*REPORTS, ".png", ".svg", ".sty")
_MACHINES = (".toml", ".json", ".dot", ".pm")
ENDINGS = (*_DOCUMENTS, ".lean", *_MACHINES)


def model_files(
    subject: Record, result: Analysis | ChainAnalysis, style: Style, endings: set[str]
) -> dict[str, Callable[[Path], str | bytes]]:
    """Documents about `subject`, and the model and certificate of its analysis, `result`."""
    from symfm.automata.results import Analysis
    from symfm.automata.writing import machine_text

    model = result.machine if isinstance(result, Analysis) else result.model
    makers: dict[str, Callable[[Path], str | bytes]]
    makers = dict.fromkeys(_MACHINES, lambda path: machine_text(model, path.name))
    if endings.intersection(_DOCUMENTS):
        from symfm.export.results import result_files

        makers.update(result_files(subject, style))
    if ".lean" in endings:
        from symfm.export.lean_machine import lean_machine

        makers[".lean"] = lambda path: lean_machine(result)
    return makers
