"""Keeps the finished part of a sweep in a file, so that the same command can resume it."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from symfm.cli import terminal
from symfm.errors import InputError
from symfm.export.files import write_files

FILE = Path("symfm-unfinished.json")

_SECONDS_BETWEEN_SAVES = 5


class _Finished(dict[str, Any]):
    """Notes which saved results this run asked for: the others belong to another command."""

    def __init__(self, saved: dict[str, Any]) -> None:
        super().__init__(saved)
        self.asked: set[object] = set()

    def __contains__(self, key: object) -> bool:
        self.asked.add(key)
        return super().__contains__(key)


@contextmanager
def resumable(title: str) -> Iterator[tuple[dict[str, Any], Callable[[int, int], None]]]:
    """Yields a sweep's `finished` and `progress`. On success its results leave the file."""
    saved = _read()
    finished, last_save = _Finished(saved), time.monotonic()
    try:
        with terminal.progress(title) as update:

            def progress(done: int, total: int) -> None:
                nonlocal last_save
                update(f"{done:,} of {total:,}")
                if time.monotonic() - last_save > _SECONDS_BETWEEN_SAVES:
                    last_save = time.monotonic()
                    with suppress(InputError):  # The run may still succeed in a read-only folder.
                        _write(_read() | finished)

            yield finished, progress
    except BaseException:
        if len(finished) > len(saved):
            _write(_read() | finished)
            kept = len(finished.asked & finished.keys())
            terminal.note(f"Kept {kept:,} finished designs in {FILE}: the same command resumes.")
        raise
    if finished.asked & (saved := _read()).keys():
        _write({key: machine for key, machine in saved.items() if key not in finished.asked})


def _read() -> dict[str, Any]:
    try:
        saved = json.loads(FILE.read_text(encoding="utf-8-sig"))["machines"]
        return {key: dict(machine) for key, machine in saved.items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{FILE} is not a saved sweep: move it away to start afresh") from None


def _write(machines: dict[str, Any]) -> None:
    if machines:
        write_files({FILE: json.dumps({"machines": machines}) + "\n"})
    else:
        FILE.unlink(missing_ok=True)
