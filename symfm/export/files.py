"""Writing files so that a failed or interrupted run leaves the old ones."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from symfm.errors import InputError


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its target first, and move them into place once all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()  # A link keeps pointing at the file that it names.
            draft = target.with_name(f".symfm-{os.urandom(6).hex()}.tmp")
            with draft.open("xb") as stream:
                drafts[draft] = target
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, path in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def is_current(path: Path, content: str | bytes) -> bool:
    """Whether the file holds this content. Text may have the line ends that git gave it."""
    try:
        if isinstance(content, str):
            return path.read_text(encoding="utf-8-sig", errors="replace") == content
        return path.read_bytes() == content
    except FileNotFoundError:
        return False
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
