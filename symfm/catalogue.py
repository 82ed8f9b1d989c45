"""Finds and runs derivations: the library's by name, and a user's from a file."""

import inspect
import re
import runpy
import sys
import traceback
from collections.abc import Generator, Sequence
from contextlib import closing
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any

from symfm.errors import InputError, SymfmError

if TYPE_CHECKING:
    from symfm.proof.recipe import Recipe
    from symfm.proof.record import Derivation

_PACKAGE = "symfm.derivations"
# Only a guide to the order of work: a use that this misses is still checked.
_USE = re.compile(r'\.use\("([a-z-]+)"\)')
_checked: dict[str, "Derivation"] = {}


def names() -> list[str]:
    """The library's derivations, in the order of the papers."""
    package = import_module(_PACKAGE)
    modules = (module.name for module in iter_modules(package.__path__))
    present = {name.replace("_", "-") for name in modules if not name.startswith("_")}
    return [name for name in package.ORDER if name in present] + sorted(
        present - set(package.ORDER)
    )


def load(name: str) -> "Derivation":
    """Check a derivation of the library, and whatever it uses."""
    if name not in _checked:
        (recipe,) = _recipes(vars(_module(name)))
        _checked[name] = recipe.run(load)
    return _checked[name]


def load_all(wanted: Sequence[str]) -> Generator["Derivation", None, None]:
    """The derivations in order, checked on all cores where processes can fork."""
    needs: dict[str, list[str]] = {}
    queue = list(wanted)
    for name in queue:  # The list grows.
        if name not in needs:
            needs[name] = _uses(name)
            queue += needs[name]
    if sys.platform != "linux" or len(needs) <= 2:
        yield from map(load, wanted)
        return
    from symfm.proof.forking import check_in_forks

    # Loaded once here, and not in every fork.
    import_module("z3")
    import_module("symfm.terms.grammar").parser()
    with closing(check_in_forks(needs, load, _checked)) as forks:
        for name in wanted:
            while name not in _checked and next(forks, None):
                pass
            yield load(name)


def _uses(name: str) -> list[str]:
    return _USE.findall(inspect.getsource(_module(name)))


def _module(name: str) -> ModuleType:
    if name not in names():
        raise InputError(f"there is no derivation {name}; there are: {', '.join(names())}")
    return import_module(f"{_PACKAGE}.{name.replace('-', '_')}")


def run_file(path: Path | str) -> list["Derivation"]:
    """Run a Python file, and check its derivations. Each may use the ones above it."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    done: dict[str, Derivation] = {}
    try:
        for recipe in _recipes(runpy.run_path(str(path))):
            if recipe.name in done or recipe.name in names():
                raise InputError(f"{path}: the name {recipe.name} is taken by another derivation")
            done[recipe.name] = recipe.run(lambda name: done.get(name) or load(name))
    except SymfmError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}:{line}: {type(error).__name__}: {error}") from error
    if not done:
        raise InputError(f"{path} has no function marked with @derivation")
    return list(done.values())


def derive(source: "str | Path | Recipe") -> "Derivation":
    """Check a derivation: the library's by name, a marked function, or the last one in a file."""
    if not isinstance(source, str | Path):
        return source.run(load)
    return run_file(source)[-1] if str(source).lower().endswith(".py") else load(str(source))


def _recipes(namespace: dict[str, Any]) -> list["Recipe"]:
    from symfm.proof.recipe import Recipe

    return [value for value in namespace.values() if isinstance(value, Recipe)]
