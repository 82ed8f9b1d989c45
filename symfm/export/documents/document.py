"""The jinja2 templates, in which whatever is printed stays text unless it is marked as markup."""

import re
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import jinja2

from symfm.errors import InputError
from symfm.export.documents.escape import Raw
from symfm.export.documents.markup import Markdown, Markup, Tex
from symfm.export.documents.pdf import compile_pdf
from symfm.export.style import Style

_MARKUPS: dict[str, type[Markup]] = {".tex": Tex, ".sty": Tex, ".md": Markdown}


def report(
    name: str, style: Style, /, **context: object
) -> dict[str, Callable[[Path], str | bytes]]:
    """For each ending of a report, the function that makes its content for a given path."""

    def tex(path: Path) -> str:
        # Two fragments in one paper have different file names, and so different labels.
        own = replace(style, labels=f"{style.labels}:{path.stem}") if style.fragment else style
        return render(f"{name}.tex", own, **context)

    def pdf(_: Path) -> bytes:
        return compile_pdf(render(f"{name}.tex", replace(style, fragment=False), **context))

    return {".tex": tex, ".pdf": pdf, ".md": lambda _: render(f"{name}.md", style, **context)}


def render(name: str, style: Style, /, **context: object) -> str:
    """Fill the template `name`.j2."""
    environment = _environment(Path(name).suffix, style)
    try:
        text = environment.get_template(f"{name}.j2").render({"style": style, **context})
    except Exception as error:
        if place := _place_in_own_template(error, style):
            raise InputError(f"{place}: {error}") from None
        raise
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def _environment(ending: str, style: Style) -> jinja2.Environment:
    built_in = jinja2.FileSystemLoader(str(files("symfm.reports")))
    # An override can extend the template that it replaces, as "symfm/NAME".
    loaders = [built_in, jinja2.PrefixLoader({"symfm": built_in})]
    if style.templates:
        loaders.insert(0, jinja2.FileSystemLoader(style.templates, encoding="utf-8-sig"))
    markup = _MARKUPS[ending](style) if ending in _MARKUPS else None
    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        loader=jinja2.ChoiceLoader(loaders),
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=jinja2.pass_context(partial(_finalize, markup)) if markup else None,
    )  # fmt: skip
    environment.filters["raw"] = Raw
    if markup:
        environment.filters |= markup.filters()
        environment.globals |= {"markup": markup}
    return environment


def _finalize(markup: Markup, _context: object, value: object) -> Raw:
    # Asking for the context stops jinja2 from escaping constants while it compiles.
    return markup.inline(value)


def _place_in_own_template(error: Exception, style: Style) -> str | None:
    if not style.templates:
        return None
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).resolve().is_relative_to(style.templates.resolve()) and (
            frame.filename.endswith(".j2")
        ):
            return f"{frame.filename}, line {frame.lineno}"
    unreadable = isinstance(error, UnicodeError | jinja2.TemplateError | RecursionError)
    return f"a template in {style.templates}" if unreadable else None
