"""Results pinned in a readable TOML file, one file for each test."""

import tomllib
from collections.abc import Collection, Sequence
from pathlib import Path

import tomli_w

from symfm.errors import InputError
from symfm.export.files import write_files
from symfm.proof.refutation import symbols_of
from symfm.terms.tree import TRUE
from symfm.testing.comparison import difference
from symfm.testing.piecewise import Piecewise, named, piecewise

FORMAT = 1
_ADVICE = "If that is intended, run pytest --symfm-update."


class Snapshot:
    """Call it with a result to compare that with the pinned one."""

    def __init__(self, path: Path, update: bool) -> None:
        self.path, self.update = path, update
        self.pinned = read(path) if path.exists() else {}
        self.seen: dict[str, Piecewise] = {}

    def __call__(
        self,
        result: object,
        name: str = "",
        *,
        assume: str | Sequence[str] = (),
        integers: Collection[str] = (),
        timeout: float = 10,
    ) -> None:
        __tracebackhide__ = True
        for key, value in named({name: result} if name else result).items():
            self._compare(key or "value", piecewise(value, assume, integers), timeout)

    def _compare(self, key: str, actual: Piecewise, timeout: float) -> None:
        __tracebackhide__ = True
        if key in self.seen:
            raise InputError(f"this test pins {key} twice: give each result a name")
        found = difference(actual, self.pinned.get(key, actual), timeout)
        if key not in self.pinned:
            found = f"it is not pinned in {self.path.name}"
        if found and not self.update:
            raise AssertionError(f"{key}: {found}. {_ADVICE}")
        # An equivalent rewrite leaves the file as it is.
        self.seen[key] = actual if found else self.pinned[key]

    def finish(self) -> None:
        """After a test that passed: save an update, or notice a result that has gone."""
        __tracebackhide__ = True
        if self.update and self.seen != self.pinned:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_files({self.path: text(self.seen)})
        elif gone := [key for key in self.pinned if key not in self.seen]:
            raise AssertionError(f"{', '.join(gone)}: pinned, but no longer given. {_ADVICE}")


def text(results: dict[str, Piecewise]) -> str:
    chunks = [tomli_w.dumps({"format": FORMAT})]
    for name, pieces in results.items():
        for piece in pieces:
            integers = [s.name for s in symbols_of([piece.when, piece.value]) if s.integer]
            entry: dict[str, object] = {"name": name, "value": str(piece.value)}
            entry |= {"when": str(piece.when)} if piece.when != TRUE else {}
            integer_line = f"integers = {integers}\n".replace("'", '"') if integers else ""
            chunks.append(f"[[case]]\n{tomli_w.dumps(entry)}{integer_line}")
    return "\n".join(chunks)


def read(path: Path) -> dict[str, Piecewise]:
    try:
        file = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (found := file.get("format")) != FORMAT:
            said = "missing" if found is None else repr(found)
            raise InputError(f"its format is {said}, and this symfm reads {FORMAT}")
        if file.keys() - {"format", "case"} or not isinstance(file.get("case", []), list):
            raise InputError("it must hold its format and tables headed [[case]], and no more")
        results: dict[str, Piecewise] = {}
        for case in file.get("case", []):
            _require_case(case)
            pieces = piecewise(case["value"], case.get("when", ()), case.get("integers", ()))
            results.setdefault(case["name"], []).extend(pieces)
    except (ValueError, OSError) as error:
        raise InputError(f"{path}: {error}") from None
    return results


def _require_case(case: object) -> None:
    if not isinstance(case, dict) or case.keys() - {"when", "integers"} != {"name", "value"}:
        raise InputError("a case has a name and a value, and may have when and integers")
    integers = case.get("integers", [])
    if not isinstance(integers, list):
        raise InputError('integers is a list, such as ["m"]')
    texts = case["name"], case["value"], case.get("when", ""), *integers
    if not all(isinstance(each, str) for each in texts):
        raise InputError("names, values and conditions go in quotes")
