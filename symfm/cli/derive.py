"""`symfm derive`: check derivations, and print or typeset them."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import REPORTS, Outputs
from symfm.errors import InputError

if TYPE_CHECKING:
    from symfm.export.checking.verify import Verification
    from symfm.export.proofs.statement import Results
    from symfm.export.style import Style
    from symfm.proof.record import Derivation
    from symfm.terms.tree import Term

# With no names, every derivation is checked and this one is shown.
_CENTRAL = "error-bound"

Names = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="NAME|FILE.py",
        help="Derivations of the library, or Python files, which are run. Default: the library.",
        show_default=False,
    ),
]
List = Annotated[
    bool,
    typer.Option("--list", help="List the derivations, and where each numbered statement is."),
]
Steps = Annotated[
    bool | None,
    typer.Option("--steps/--results", help="Show every step, or only results.", show_default=False),
]
Verify = Annotated[bool, typer.Option("--verify", help="Check again with Lean, z3 and cvc5.")]


def command(
    names: Names = None,
    listing: List = False,
    settings: options.Set = None,
    steps: Steps = None,
    verify: Verify = False,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Find, check and typeset the papers' derivations, or your own.

    -o writes an appendix (.tex, .pdf, .md), LaTeX macros for the results (.sty), or proofs
    (.lean, .smt2).

    \b
    Examples:
      symfm derive
      symfm derive error-bound --set gamma=9 --set m=3 --set pi0=1/2
      symfm derive -o appendix.pdf
      symfm derive counter -o proofs.tex --fragment -o results.sty --rename gamma=Lambda
      symfm derive mine.py --verify
    """
    from symfm import catalogue
    from symfm.cli import derivation_view as view
    from symfm.export.proofs.symbols import require_distinct
    from symfm.proof.record import with_dependencies

    wanted = list(dict.fromkeys(names or catalogue.names()))
    files = [Path(name) for name in wanted if _is_file(name)]
    outputs = Outputs(output, (*REPORTS, ".sty", ".lean", ".smt2"), files, check)
    values, style = options.settings(settings), options.style(fragment, rename, templates)
    _require_known([name for name in wanted if not _is_file(name)])

    # The whole library takes a while, so each line is shown as soon as it is true.
    ticking = not (names or as_json or listing or values or rename)
    asked: list[Derivation] = []
    for derivation in _checked(wanted):
        asked.append(derivation)
        if ticking:
            view.show_standing([derivation])
    every = with_dependencies(asked)
    _require_unique_names(every)
    require_distinct(every, style.notation)
    instances = _instances(asked, values)
    stopped = any(derivation.failure for derivation in every)
    verification = _verified(asked) if verify and not stopped else None

    if outputs and stopped:
        terminal.note("No file was written or checked, because a step failed.")
    elif outputs:
        outputs.write(
            derivation_files(asked, style, values, instances, verification, whole=not names)
        )

    if as_json:
        found = _json(list(dict.fromkeys([*asked, *every])), instances, verification)
        if listing:
            found["coverage"] = [entry.to_json() for entry in view.covered(every, not names)]
        terminal.print_json(found)
    elif listing:
        view.show_list(every, whole=not names)
    else:
        if values:
            chosen = list(instances)
        elif steps is not None or (names and not (outputs or verify)):
            chosen = asked
        else:
            chosen = [] if outputs or verify else [catalogue.load(_CENTRAL)]
        shown = [each for each in every if each in chosen or each.failure]
        if not ticking:
            view.show_standing([each for each in every if each not in shown])
        in_full = not values if steps is None else steps
        for place, each in enumerate(shown):
            if place or ticking or len(shown) < len(every):
                terminal.show()
            view.show_derivation(each, style.notation, in_full, values, instances.get(each))
        if ticking and chosen and steps is None:
            terminal.show("\nsymfm derive NAME shows another; -o appendix.pdf typesets them all.")
    if verification and not as_json:
        from symfm.cli.verify_view import show_verification

        terminal.show()
        show_verification(verification)

    statuses = {each.status for each in every} | {verification.status if verification else "proved"}
    worst = next(status for status in ("refuted", "unknown", "proved") if status in statuses)
    raise typer.Exit(terminal.EXIT[worst])


def _is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def _require_known(names: Sequence[str]) -> None:
    """A mistyped name is refused before anything slow is run."""
    from symfm import catalogue

    for name in names:
        if name not in catalogue.names():
            catalogue.load(name)


def _require_unique_names(derivations: Sequence[Derivation]) -> None:
    seen = set()
    for derivation in derivations:
        if derivation.name in seen:
            raise InputError(f"two derivations are named {derivation.name}: rename one")
        seen.add(derivation.name)


def _checked(names: Sequence[str]) -> Iterator[Derivation]:
    from symfm import catalogue

    library = catalogue.load_all([name for name in names if not _is_file(name)])
    with contextlib.closing(library):
        for name in names:
            # Whatever a user's file prints must not get into the JSON.
            with terminal.progress(f"Checking {name}"), contextlib.redirect_stdout(sys.stderr):
                found = catalogue.run_file(name) if _is_file(name) else [next(library)]
            yield from found


def _instances(
    asked: Sequence[Derivation], values: Mapping[str, Term]
) -> dict[Derivation, Results]:
    """The results at the given values, for each derivation asked for that has one of them."""
    if not values:
        return {}
    from symfm.proof.results import evaluate_results

    known = list(dict.fromkeys(name for each in asked for name in each.parameters))
    if unknown := [name for name in values if name not in known]:
        there = f"the parameters are {', '.join(known)}" if known else "there are none here"
        raise InputError(f"--set {unknown[0]}: no such parameter; {there}")
    return {
        each: evaluate_results(each, values)
        for each in asked
        if each.results and not values.keys().isdisjoint(each.parameters)
    }


def _verified(derivations: Sequence[Derivation]) -> Verification:
    from symfm.export.checking.verify import verify

    with terminal.progress("Verifying") as update:
        return verify(derivations, report=update)


def _json(
    derivations: Sequence[Derivation],
    instances: Mapping[Derivation, Results],
    verification: Verification | None,
) -> dict[str, object]:
    from symfm.export.proofs.derivation_json import derivation_json

    found = [derivation_json(each, instances.get(each)) for each in derivations]
    return {"derivations": found, **({"verified": verification.to_json()} if verification else {})}


def derivation_files(
    derivations: Sequence[Derivation],
    style: Style,
    values: Mapping[str, Term],
    instances: Mapping[Derivation, Results],
    verification: Verification | None,
    whole: bool,
) -> dict[str, Callable[[Path], str | bytes]]:
    from symfm.cli.derivation_view import covered
    from symfm.coverage import PAPERS
    from symfm.export.saving import proof_files
    from symfm.proof.record import with_dependencies

    coverage = covered(with_dependencies(derivations), whole)
    tables = {"coverage": coverage, "papers": PAPERS, "verification": verification}
    return proof_files(derivations, style, values, instances, **tables)
