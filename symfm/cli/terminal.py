"""Results on stdout; messages and progress on stderr."""

import io
import json
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

EXIT = {"proved": 0, "refuted": 1, "unknown": 3}

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"
# A name in a user's file must not be able to move the cursor or recolour the terminal.
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"
}


def use_utf8() -> None:
    """A redirected stream on Windows would have an encoding without Greek letters."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def show(text: str = "") -> None:
    sys.stdout.write(text.translate(_CONTROLS) + "\n")


def note(text: str) -> None:
    sys.stderr.write(text.translate(_CONTROLS) + "\n")


def print_json(result: Mapping[str, object]) -> None:
    sys.stdout.write(json.dumps(result, indent=2) + "\n")


def width() -> int:
    """The columns to fill: the terminal's, within the range that reads well."""
    return max(60, min(shutil.get_terminal_size((100, 24)).columns, 120))


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    """Keep one status line on a terminal while slow work runs; yields a function to update it."""
    detail = ""
    finished = threading.Event()

    def update(text: str) -> None:
        nonlocal detail
        detail = f": {text}".translate(_CONTROLS)

    def draw() -> None:
        started = time.monotonic()
        if finished.wait(_QUIET_SECONDS):
            return
        while not finished.is_set():
            line = f"{title}{detail} ({time.monotonic() - started:.0f} s)"
            sys.stderr.write(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()
            finished.wait(_REDRAW_SECONDS)
        sys.stderr.write(_CLEAR_LINE)
        sys.stderr.flush()

    if not sys.stderr.isatty():
        yield update
        return
    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield update
    finally:
        finished.set()
        painter.join()
