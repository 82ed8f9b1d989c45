"""`symfm analyze`: the classes, laws, bounds and error of a machine, or the laws of a chain."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import REPORTS, Outputs
from symfm.errors import InputError

if TYPE_CHECKING:
    from symfm.automata.family import Family
    from symfm.export.style import Style

_PROOFS = (*REPORTS, ".sty", ".lean", ".smt2")


def _option(name: str, metavar: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, metavar=metavar, help=text)
    return option


File = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A machine or a chain: .toml, .json, .csv or .dot.", readable=False
    ),
]
Start = Annotated[str | None, _option("--start", "STATE", "Start here, whatever the file says.")]
Samples = Annotated[
    str | None, _option("--samples", "N", "Also give the error after N samples, up to 1e18.")
]
Cut = Annotated[
    list[str] | None,
    _option("--cut", "STATES", "Show the flow out of and into these states, as in 1,2 or 1..4."),
]
Passage = Annotated[
    list[str] | None,
    _option("--passage", "STATES", "Give the expected number of steps to reach these states."),
]
Limit = Annotated[
    list[str] | None,
    _option("--limit", "NAME[=VALUE]", "Take the limit as a parameter tends to 0, or to VALUE."),
]
Order = Annotated[int, _option("--order", "K", "With --limit, give series up to this power.")]
H0 = Annotated[
    str | None,
    _option("--h0", "LAW", "The law under H0: 3/4 (chance of heads), 1/2,1/3,1/6, or a=1/4,b=3/4."),
]
H1 = Annotated[str | None, _option("--h1", "LAW", "The law under H1.")]
Prior = Annotated[str | None, _option("--prior", "PI0", "The chance of H0.")]
Decide = Annotated[
    str | None,
    _option("--decide", "H1=STATES", "The rule, as in H1=1,2, or for a family H1=1..t or H0=m."),
]
Timeout = Annotated[
    float | None,
    _option(
        "--timeout",
        "SECONDS",
        "The time for solving (default 600), and again for comparing formulas (default 10).",
    ),
]


def command(
    file: File,
    settings: options.Set = None,
    start: Start = None,
    samples: Samples = None,
    cut: Cut = None,
    passage: Passage = None,
    limit: Limit = None,
    order: Order = 0,
    h0: H0 = None,
    h1: H1 = None,
    prior: Prior = None,
    decide: Decide = None,
    timeout: Timeout = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Solve a machine or Markov chain exactly, and check the bounds.

    \b
    -o writes a report (.tex .pdf .md), a figure (.png .svg), macros (.sty),
    a Lean certificate (.lean), or the machine itself (.toml .json .dot .pm).
    A family with no --set m gets closed forms in m, and -o writes their proof
    (.tex .pdf .md .sty .lean .smt2).

    \b
    Examples:
      symfm analyze examples/trapped-counter.toml
      symfm analyze examples/trapped-counter.toml --set k=1 --limit delta --order 1
      symfm analyze examples/counter-family.toml --decide H1=1..t -o proof.pdf
      symfm analyze examples/counter-family.toml --set m=9 --set p=3/4 --set delta=0.01
      symfm analyze examples/branch-predictor.toml --samples 1000 -o report.pdf
      symfm analyze examples/weather.csv --passage rain --json
      symfm analyze learned.dot --h0 a=3/4,b=1/4 --h1 a=1/4,b=3/4 -o learned.pm
    """
    from symfm.algebra.watch import Watch
    from symfm.automata.analysis import COMPARISON_SECONDS, SOLVING_SECONDS, analyze
    from symfm.automata.family import Family
    from symfm.automata.loading import load_any
    from symfm.export.saving import ENDINGS, record_files

    style = options.style(fragment, rename, templates)
    with terminal.progress("Reading") as update:
        values = options.settings(settings)
        watch = Watch(
            lambda stage, done, total: update(f"{stage}, {done:,} of {total:,}"),
            SOLVING_SECONDS if timeout is None else timeout,
        )
        changes = {"start": start, "H0": h0, "H1": h1, "prior": prior, "decide": _rule(decide)}
        model = watch.limit("reading the machine", lambda: load_any(file, values, changes))
    if isinstance(model, Family):
        asked = {"--samples": samples, "--cut": cut, "--passage": passage, "--limit": limit}
        outputs = Outputs(output, _PROOFS, inputs=[file], check=check)
        raise typer.Exit(_family(model, file, timeout, asked, as_json, outputs, style))
    outputs = Outputs(output, ENDINGS, inputs=[file], check=check)
    with _classes_if_unsolved(as_json), terminal.progress("Analysing") as update:
        result = analyze(
            model,
            samples=samples,
            cuts=cut or (),
            passages=passage or (),
            limits=limit or (),
            order=order,
            bayes_cases=as_json,
            timeout=COMPARISON_SECONDS if timeout is None else timeout,
            watch=watch,
        )
        printed = result.to_json() if as_json else None
    outputs.write(record_files(result, style, outputs.endings))
    if printed is None:
        from symfm.cli.analysis_view import show_analysis

        show_analysis(result)
    else:
        terminal.print_json(printed)
    raise typer.Exit(terminal.EXIT[result.status])


def _rule(decide: str | None) -> dict[str, list[str]] | None:
    if decide is None:
        return None
    side, equals, states = decide.partition("=")
    if not equals:
        raise InputError("--decide: name a hypothesis and its states, as in H1=1,2 or H1=1..t")
    return {side: states.split(",")}


def _family(
    family: Family,
    file: Path,
    timeout: float | None,
    asked: Mapping[str, object],
    as_json: bool,
    outputs: Outputs,
    style: Style,
) -> int:
    from symfm.cli.derive import derivation_files
    from symfm.cli.family_view import show_family
    from symfm.families.analysis import analyze_family

    with terminal.progress("Proving the formulas for every m"):
        result = analyze_family(family, file, timeout, **asked)
    if outputs:
        outputs.write(derivation_files([result.derivation], style, {}, {}, None, whole=False))
    if as_json:
        terminal.print_json(result.to_json())
    else:
        show_family(result)
    return terminal.EXIT[result.status]


@contextmanager
def _classes_if_unsolved(as_json: bool) -> Iterator[None]:
    from symfm.automata.results import Unsolved

    try:
        yield
    except Unsolved as stop:
        from symfm.cli.analysis_view import show_classes

        if as_json:
            terminal.print_json(stop.to_json())
        else:
            show_classes(stop)
        raise
