"""`symfm prove`: a proof, an exact counterexample, or unknown."""

from __future__ import annotations

from typing import Annotated

import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import REPORTS, Outputs


def _repeated(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=f"{text} Repeatable.")


def command(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="Plain text or pasted LaTeX.")],
    assume: Annotated[list[str] | None, _repeated("--assume", "FACT", "A hypothesis.")] = None,
    integer: Annotated[
        list[str] | None, _repeated("--integer", "NAME", "An integer, as m is.")
    ] = None,
    real: Annotated[list[str] | None, _repeated("--real", "NAME", "Read m as real.")] = None,
    use: Annotated[
        list[str] | None, _repeated("--use", "DERIVATION", "Let the claim name its results.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Then say unknown.")] = 10,
    as_json: options.Json = False,
    output: options.Output = None,
    fragment: options.Fragment = False,
    check: options.Check = False,
    rename: options.Rename = None,
    templates: options.Templates = None,
) -> None:
    """Prove or refute an equality, an inequality or a chain of them.

    m is an integer and every other symbol is real. P_star, alpha_star, beta_star and k_star are
    the library's results. -o writes a proof (.tex, .pdf, .md, .lean, .smt2).

    \b
    Examples:
      symfm prove "1/(1 + r^m) < 1/(1 + r^(m-1))" --assume "r > 1"
      symfm prove '\\frac{k}{k+G} \\le 1' --assume "k > 0" --assume "G > 0" -o claim.lean
      symfm prove "P_star = 1/(1 + gamma^((m-1)/2))" --assume "pi0 = 1/2"
    """
    from symfm.claims import prove
    from symfm.cli.answer_view import show_answer

    outputs = Outputs(output, (*REPORTS, ".lean", ".smt2"), [], check)
    with terminal.progress("Proving"):
        answer = prove(
            claim,
            assume or (),
            integers=integer or (),
            reals=real or (),
            use=use or (),
            timeout=timeout,
        )
    if outputs and answer:
        from symfm.export.saving import proof_files
        from symfm.proof.writeup import as_derivation

        style = options.style(fragment, rename, templates)
        outputs.write(proof_files([as_derivation(answer.cases)], style))
    elif outputs:
        terminal.note("No file was written or checked, because the claim is not proved.")
    if as_json:
        terminal.print_json(answer.to_json())
    else:
        show_answer(answer)
    raise typer.Exit(terminal.EXIT[answer.status])
