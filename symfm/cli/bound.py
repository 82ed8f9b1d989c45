"""`symfm bound`: the least error for a memory, or the memory for an error."""

from typing import Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import Outputs

_LAW = "3/4 (chance of heads), 1/2,1/3,1/6, a=1/4,b=3/4, or a family such as normal(1,1)"

H0 = Annotated[str, typer.Option("--h0", metavar="LAW", help=f"The law under H0: {_LAW}.")]
H1 = Annotated[str, typer.Option("--h1", metavar="LAW", help="The law under H1.")]
Prior = Annotated[str, typer.Option("--prior", metavar="PI0", help="The chance of H0.")]


def command(
    h0: H0,
    h1: H1,
    prior: Prior = "1/2",
    states: Annotated[
        str | None, typer.Option("--states", metavar="M", help="The number of states.")
    ] = None,
    error: Annotated[
        str | None,
        typer.Option("--error", metavar="E", help="Find the fewest states that err at most E."),
    ] = None,
    alpha: Annotated[
        str | None,
        typer.Option("--alpha", metavar="A", help="Also give the least beta with alpha at most A."),
    ] = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Give the least error for M states, or the states an error needs.

    \b
    Families: normal(mean,sd), cauchy(location,scale), laplace(location,scale),
      logistic(location,scale), exponential(rate), uniform(low,high),
      poisson(mean), binomial(n,p), geometric(p).

    \b
    Examples:
      symfm bound --h0 3/4 --h1 1/4 --states 5
      symfm bound --h0 0.501 --h1 0.499 --error 0.01
      symfm bound --h0 "cauchy(1,1)" --h1 "cauchy(-1,1)" --states 2
      symfm bound --h0 1/2,1/3,1/6 --h1 1/6,1/3,1/2 --prior 0.8 --states 4 -o bound.pdf
    """
    from symfm.automata.problem import Problem
    from symfm.cli.bound_view import show_bound
    from symfm.design.bound import bound

    outputs = Outputs(output, (".tex", ".pdf", ".md", ".png", ".svg", ".sty"), check=check)
    style = options.style(fragment, rename, templates)
    found = bound(Problem.of(h0, h1, prior), states, error=error, alpha=alpha)
    if outputs:
        from symfm.export.results.contents import result_files

        outputs.write(result_files(found, style))
    if as_json:
        terminal.print_json(found.to_json())
    else:
        show_bound(found)
