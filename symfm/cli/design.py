"""`symfm design`: a machine for a problem, near P* in the long run or the best found at N."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from symfm.cli import options, terminal
from symfm.cli.bound import H0, H1, Prior
from symfm.cli.outputs import REPORTS, Outputs
from symfm.errors import InputError

if TYPE_CHECKING:
    from symfm.automata.problem import Problem
    from symfm.design.epsilon import EpsilonDesign
    from symfm.design.found import Design
    from symfm.export.style import Style

_SWEEP_ENDINGS = (*REPORTS, ".png", ".svg", ".json")
_LONGEST_RANGE = 100

States = Annotated[
    list[str],
    typer.Option("--states", metavar="M", help="The number of states. Repeat it for a sweep."),
]
Epsilon = Annotated[
    str | None,
    typer.Option("--epsilon", metavar="E", help="Come within E of P* in the long run."),
]
Samples = Annotated[
    list[str] | None,
    typer.Option(
        "--samples",
        metavar="N",
        help="Err least after N samples, up to 1e18. Repeat it for a sweep.",
    ),
]
Deterministic = Annotated[bool, typer.Option("--deterministic", help="Use no randomisation.")]
Symmetric = Annotated[
    bool,
    typer.Option("--symmetric", help="Search machines that mirror themselves, from the middle."),
]
Start = Annotated[
    Literal["any", "middle"],
    typer.Option("--start", help="Choose the start too, or keep to Flower and Hellman's."),
]
Seed = Annotated[int, typer.Option("--seed", metavar="S", help="The seed of the random starts.")]
Effort = Annotated[int, typer.Option("--effort", metavar="K", help="Search K times as widely.")]


def command(
    h0: H0,
    h1: H1,
    states: States,
    prior: Prior = "1/2",
    epsilon: Epsilon = None,
    samples: Samples = None,
    deterministic: Deterministic = False,
    symmetric: Symmetric = False,
    start: Start = "any",
    seed: Seed = 0,
    effort: Effort = 1,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Design a machine for the long run, or for N samples.

    \b
    -o writes the machine (.toml .json .dot .pm), a report (.tex .pdf .md),
    a figure (.png .svg), macros (.sty) or a Lean certificate (.lean). A sweep takes
    ranges too: --states 2..7 counts up by one, and --samples 16..4096 doubles.

    \b
    Examples:
      symfm design --h0 3/4 --h1 1/4 --states 5 --epsilon 0.001 -o counter.toml
      symfm design --h0 3/4 --h1 1/4 --states 7 --samples 2^22
      symfm design --h0 ok=.7,slow=.2,bad=.1 --h1 ok=.3,slow=.3,bad=.4 --states 4 --samples 99
      symfm design --h0 0.9 --h1 0.7 --states 5 --deterministic
      symfm design --h0 3/4 --h1 1/4 --states 2..5 --samples 16..4096 -o sweep.png
    """
    from symfm.automata.problem import Problem
    from symfm.export.saving import ENDINGS, record_files

    sizes = _numbers("--states", states, lambda m: m + 1)
    counts = _numbers("--samples", samples or [], lambda n: max(2 * n, 1))
    is_sweep = len(sizes) > 1 or len(counts) > 1
    wishes: dict[str, Any] = {"symmetric": symmetric, "middle": start == "middle"}
    if epsilon is not None and (counts or deterministic):
        raise InputError("--epsilon cannot go with --samples or --deterministic: choose one aim")
    if any(wishes.values()) and not (counts or deterministic):
        raise InputError("--symmetric and --start limit a search: add --samples or --deterministic")
    if is_sweep and (deterministic or not counts):
        raise InputError("a sweep over --states needs --samples, and no --deterministic")
    wishes |= {"seed": seed, "effort": effort}
    outputs = Outputs(output, _SWEEP_ENDINGS if is_sweep else ENDINGS, check=check)
    style = options.style(fragment, rename, templates)
    problem = Problem.of(h0, h1, prior)
    if is_sweep:
        _sweep(problem, sizes, counts, wishes, outputs, style, as_json)
        return
    design: Design | EpsilonDesign
    show: Callable[[Any], None]
    if counts or deterministic:
        from symfm.cli.design_view import show_design as show

        design = _searched(problem, sizes[0], counts[0] if counts else None, deterministic, wishes)
    else:
        from symfm.cli.bound_view import show_epsilon as show
        from symfm.design.epsilon import epsilon_design

        design = epsilon_design(problem, sizes[0], epsilon)
    outputs.write(record_files(design, style, outputs.endings))
    if as_json:
        terminal.print_json(design.to_json())
    else:
        show(design)


def _numbers(option: str, given: list[str], following: Callable[[int], int]) -> list[int]:
    """The whole numbers that an option names, singly or in ranges."""
    from symfm.automata.constants import read_number

    numbers = []
    for text in given:
        ends = [read_number(end, option) for end in text.split("..", 1)]
        if any(end.denominator != 1 or end < 0 for end in ends) or ends[0] > ends[-1]:
            raise InputError(f"{option} {text}: write a whole number, or a range such as 2..8")
        number, last = int(ends[0]), int(ends[-1])
        for _ in range(_LONGEST_RANGE):
            numbers.append(number)
            if number == last:
                break
            number = min(following(number), last)
        else:
            raise InputError(f"{option} {text}: a range may hold {_LONGEST_RANGE} values")
    return list(dict.fromkeys(numbers))


def _searched(
    problem: Problem, states: int, samples: int | None, deterministic: bool, wishes: dict[str, Any]
) -> Design:
    from symfm.algebra.watch import Watch
    from symfm.design.finite import design_for_samples

    with terminal.progress("Searching") as update:
        watch = Watch(lambda stage, done, total: update(f"{stage} {done:,} of {total:,}"))
        if samples is not None and not deterministic:
            return design_for_samples(problem, states, samples, watch=watch, **wishes)
        from symfm.design.deterministic import design_deterministic

        return design_deterministic(problem, states, samples, watch=watch, **wishes)


def _sweep(
    problem: Problem,
    sizes: list[int],
    counts: list[int],
    wishes: dict[str, Any],
    outputs: Outputs,
    style: Style,
    as_json: bool,
) -> None:
    import json

    from symfm.cli.design_view import show_sweep
    from symfm.cli.unfinished import resumable
    from symfm.design.finite import design_sweep

    with resumable("Designing") as (finished, progress):
        designs = design_sweep(
            problem, sizes, counts, finished=finished, progress=progress, **wishes
        )
        wants_json = as_json or ".json" in outputs.endings
        printed = {"designs": [design.to_json() for design in designs]} if wants_json else {}
        if outputs:
            from symfm.export.results.searches import sweep_files

            makers = sweep_files(designs, style)
            outputs.write({**makers, ".json": lambda _: json.dumps(printed, indent=2) + "\n"})
    if as_json:
        terminal.print_json(printed)
    else:
        show_sweep(designs)
