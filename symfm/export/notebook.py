"""A record as a notebook shows it: Markdown, with mathematics and with its figures inline."""

from base64 import b64encode
from importlib.util import find_spec

from symfm.export.documents.document import render
from symfm.export.proofs.appendix import notebook_markdown
from symfm.export.results.blocks import Block
from symfm.export.results.contents import Record, contents, context
from symfm.export.style import Style
from symfm.proof.record import Derivation, Step

_SCREEN_DPI = 96


def markdown(record: Record | Derivation | Step) -> str:
    if isinstance(record, Derivation | Step):
        return notebook_markdown(record)
    image = _image if find_spec("matplotlib") else None
    return render("result.md", Style(fragment=True), **context(contents(record), image))


def _image(figure: Block) -> str:
    from symfm.export.results.pictures import picture

    return b64encode(picture([figure], "png", {}, _SCREEN_DPI)).decode()
