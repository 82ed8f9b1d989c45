"""Lets a record show itself in a notebook without importing the room that draws it."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """The package's root, which sits above every room, supplies `as_markdown`."""

    as_markdown: ClassVar[Callable[[Any], str]]

    def _repr_markdown_(self) -> str:
        return Displayed.as_markdown(self)
