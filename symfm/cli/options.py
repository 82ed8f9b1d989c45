"""The options that the commands share, so that each has one name and one meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symfm.errors import InputError

if TYPE_CHECKING:
    from symfm.export.style import Style
    from symfm.terms.tree import Term

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Give a parameter a value. Repeatable."),
]
Output = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="Write a file, of the kind that its ending names. Repeatable.",
        readable=False,
    ),
]
Fragment = Annotated[
    bool,
    typer.Option(
        "--fragment",
        help="Make a .tex file for \\input, with no preamble.",
    ),
]
Check = Annotated[
    bool,
    typer.Option(
        "--check",
        help="Write nothing; exit with 1 if a file named by -o is stale.",
    ),
]
Rename = Annotated[
    list[str] | None,
    typer.Option(
        "--rename",
        metavar="OLD=NEW",
        help="Typeset a symbol under another name, as in gamma=Lambda. Repeatable.",
    ),
]
Templates = Annotated[
    Path | None,
    typer.Option(
        "--templates",
        metavar="FOLDER",
        help="Prefer the templates in this folder to the built-in ones.",
    ),
]


def settings(given: Sequence[str] | None) -> dict[str, Term]:
    """Read the --set options."""
    values = {}
    for name, text in _pairs("--set", given, example="p=3/4"):
        from symfm.terms.evaluate import require_modest_numbers
        from symfm.terms.parser import parse_formula

        try:
            values[name] = parse_formula(text)
            require_modest_numbers(values[name])
        except InputError as error:
            raise InputError(f"--set {name}: {error}") from None
    return values


def style(fragment: bool, rename: Sequence[str] | None, templates: Path | None) -> Style:
    """Read the options that shape a document."""
    from symfm.export.style import Style

    if templates and not templates.is_dir():
        raise InputError(f"--templates: {templates} is not a folder")
    notation = {}
    for name, text in _pairs("--rename", rename, example="gamma=Lambda"):
        notation[name] = _name(text) or _own_latex(name, text)
    return Style(fragment, notation, templates)


def _pairs(option: str, given: Sequence[str] | None, example: str) -> Iterator[tuple[str, str]]:
    seen = set()
    for pair in given or ():
        left, _, right = pair.partition("=")
        name = _name(left)
        if not name or not right.strip():
            raise InputError(f"{option} {pair}: write a name, = and a value, as in {example}")
        if name in seen:
            raise InputError(f"{option} names {name} twice")
        seen.add(name)
        yield name, right.strip()


def _name(text: str) -> str | None:
    """The one spelling of a symbol that may be typed in several ways, or None for other text."""
    from symfm.terms.parser import parse_name

    try:
        return parse_name(text.strip())
    except InputError:
        return None


def _own_latex(name: str, text: str) -> str:
    balanced = text.count("{") == text.count("}")
    if not (
        text.isascii() and balanced and set(text) & set("\\^_'") and not set(text) & set("$%#&")
    ):
        raise InputError(
            f"--rename {name}: {text} is neither a name, such as Lambda or x_bar, "
            "nor the LaTeX of one symbol, such as \\mathcal{L}"
        )
    return text
