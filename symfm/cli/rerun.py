"""`symfm rerun`: Flower and Hellman's figures and conjectures, from a new search."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import REPORTS, Outputs

if TYPE_CHECKING:
    from symfm.design.rerun import Rerun


def command(
    states: Annotated[
        str, typer.Option("--states", metavar="M", help="Search from 2 up to M states.")
    ] = "7",
    samples: Annotated[
        str, typer.Option("--samples", metavar="N", help="Search at each power of two up to N.")
    ] = "2^22",
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Rerun Flower and Hellman's search: its figures and conjectures.

    \b
    -o writes a report (.tex .pdf .md), the figures (.png .svg) or every machine
    and curve (.json). After an interruption, the same command resumes.

    \b
    Examples:
      symfm rerun -o rerun.pdf -o figures.png
      symfm rerun --states 4 --samples 4096 --json
    """
    from symfm.cli.unfinished import resumable
    from symfm.design.rerun import rerun_paper

    outputs = Outputs(output, (*REPORTS, ".png", ".svg", ".json"), check=check)
    style = options.style(fragment, rename, templates)
    with resumable("Searching") as (finished, progress):
        rerun = rerun_paper(states, samples, finished=finished, progress=progress)
        if outputs:
            from symfm.export.results.searches import rerun_files

            makers = rerun_files(rerun, style)
            outputs.write(
                {**makers, ".json": lambda _: json.dumps(rerun.to_json(), indent=2) + "\n"}
            )
    if as_json:
        terminal.print_json(rerun.to_json())
    else:
        _show(rerun)


def _show(rerun: Rerun) -> None:
    from symfm.cli import layout
    from symfm.cli.design_view import show_table

    terminal.show(f"Flower and Hellman's search, run again\n{rerun.problem}")
    for figure in rerun.figures:
        layout.heading(f"Fig. {figure.number}: {figure.title}")
        for label, (header, *rows) in figure.tables().items():
            terminal.show()
            layout.paragraph(f"{label} (rounded)")
            show_table(header, rows)
    for verdict in rerun.verdicts:
        layout.heading(f"Conjecture {verdict.number}. {verdict.statement}")
        for line in verdict.lines():
            layout.paragraph(line)
