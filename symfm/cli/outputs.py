"""The files that -o names: refused early if they cannot be written, then written or checked."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import typer

from symfm.cli import terminal
from symfm.errors import InputError
from symfm.export.files import is_current, write_files

REPORTS = (".tex", ".pdf", ".md")


class Outputs:
    """The requested files of one command, which writes those with the given endings."""

    def __init__(
        self,
        paths: Sequence[Path] | None,
        endings: Sequence[str],
        inputs: Iterable[Path] = (),
        check: bool = False,
    ) -> None:
        self.paths = list(dict.fromkeys(paths or ()))
        self.endings = {path.suffix.lower() for path in self.paths}
        self._check = check
        if check and not self.paths:
            raise InputError("--check needs the files to check: name them with -o")
        sources = list(inputs)
        for path in self.paths:
            try:
                self._refuse_if_unfit(path, endings, sources)
            except OSError as error:
                raise InputError(f"-o {path}: {error.strerror}") from None

    def __bool__(self) -> bool:
        return bool(self.paths)

    def write(self, makers: Mapping[str, Callable[[Path], str | bytes]]) -> None:
        """Make every file, and only then write them; under --check, exit with 1 if one is stale."""
        contents = {path: makers[path.suffix.lower()](path) for path in self.paths}
        if not self._check:
            write_files(contents)
            for path in contents:
                terminal.note(f"Wrote {path}")
            return
        stale = [path for path, content in contents.items() if not is_current(path, content)]
        for path in contents:
            fault = "stale" if path.exists() else "missing"
            terminal.note(f"{path} is {fault if path in stale else 'up to date'}")
        if stale:
            terminal.note("Run the same command without --check to write the files again.")
            raise typer.Exit(1)

    def _refuse_if_unfit(self, path: Path, endings: Sequence[str], inputs: list[Path]) -> None:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"-o {path} would overwrite an input: choose another name")
        if path.suffix.lower() not in endings:
            raise InputError(f"-o {path}: this command writes {', '.join(endings)} files")
        if path.exists() and not path.is_file():
            raise InputError(f"-o {path}: this exists and is not a file")
        if path.is_symlink() and Path(os.path.realpath(path)).is_symlink():
            raise InputError(f"-o {path}: this link leads back to itself")
        if not self._check and path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"-o {path}: this file is read-only")
        if not self._check and not path.parent.is_dir():
            raise InputError(f"-o {path}: there is no folder {path.parent}")
