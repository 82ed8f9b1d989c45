"""`symfm errata`: the printed statements that need a correction."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import REPORTS, Outputs

if TYPE_CHECKING:
    from symfm.errata.check import Checked

_LABEL = 11
_TIE = "\0"


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Errata to show. Default: all.", show_default=False),
    ] = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """List the papers' errors, and recompute a witness for each.

    -o writes the list (.tex, .pdf, .md) or the witnesses as Lean proofs (.lean).

    \b
    Examples:
      symfm errata
      symfm errata example-1c limit
      symfm errata -o errata.pdf -o errata.lean
    """
    from symfm.errata.check import errata

    outputs = Outputs(output, (*REPORTS, ".lean"), check=check)
    style = options.style(fragment, rename, templates)
    found = errata(names or ())
    if outputs:
        from symfm.errata.documents import errata_files

        outputs.write(errata_files(found, style))
    if as_json:
        terminal.print_json({"errata": [each.to_json() for each in found]})
    else:
        _show(found)
    raise typer.Exit(max(terminal.EXIT[each.status] for each in found))


def _show(found: Sequence[Checked]) -> None:
    from symfm.errata.check import by_kind
    from symfm.errata.entries import PAPERS

    for short, title in PAPERS.items():
        terminal.show(f"{short:<5} {title}")
    for heading, group in by_kind(found).items():
        terminal.show(f"\n{heading}\n{'─' * len(heading)}")
        for each in group:
            terminal.show(f"\n{each.erratum.where}  [{each.erratum.name}]")
            _labelled("Printed", each.erratum.printed)
            _labelled("Correct", each.erratum.correct)
            for at, fact in enumerate(each.witness):
                _labelled(("" if at else "Witness") if fact.checked else "FAILED", fact.sentences)
    good = sum(each.status == "proved" for each in found)
    terminal.show(f"\nWitnesses recomputed and checked: {good} of {len(found)}.")


def _labelled(label: str, prose: str) -> None:
    from symfm.terms.pretty import pretty
    from symfm.terms.prose import split_prose

    parts = (x if isinstance(x, str) else pretty(x).replace(" ", _TIE) for x in split_prose(prose))
    text = textwrap.fill(
        "".join(parts),
        terminal.width(),
        initial_indent=f"  {label}".ljust(_LABEL),
        subsequent_indent=" " * _LABEL,
        break_on_hyphens=False,
    )
    terminal.show(text.replace(_TIE, " "))
