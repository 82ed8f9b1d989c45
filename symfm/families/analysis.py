"""`analyze` for any source: one machine, a plain chain, or a family of machines for every m."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symfm.algebra.alarm import finish_within
from symfm.algebra.watch import Watch
from symfm.automata import analysis
from symfm.automata.family import Family
from symfm.automata.fields import at
from symfm.automata.loading import load_any
from symfm.errors import InputError

if TYPE_CHECKING:
    from symfm.families.results import FamilyAnalysis

PROOF_SECONDS = 60.0
# The law, spread, bound, Bayes rule and error each get that time, and reading the shape does too.
_PARTS = 6


def analyze(
    source: Any,
    values: Mapping[Any, object] | None = None,
    *,
    start: object = None,
    decide: object = None,
    **options: Any,
) -> Any:
    """Analyse a machine, a plain chain or a family, read as `load` does.

    A family whose m has no value gets closed forms in m, proved for every m. `decide` replaces
    the source's rule, as in `{"H1": "1..t"}`. The options are `samples`, `cuts`, `passages`,
    `limits`, `order`, `timeout` and `watch`; a whole family takes `timeout` alone.
    """
    watch, changes = options.get("watch"), {"start": start, "decide": decide}
    model = (watch or Watch(seconds=analysis.SOLVING_SECONDS)).limit(
        "reading the machine", lambda: load_any(source, values, changes)
    )
    if isinstance(model, Family):
        return analyze_family(model, source, **options)
    return analysis.analyze(model, **options)


def analyze_family(
    family: Family, source: object, timeout: float | None = None, **options: object
) -> FamilyAnalysis:
    """The derivation is named after the source, if that is a file."""
    from symfm.families.proof import prove_family

    for option in (name for name, value in options.items() if value):
        raise InputError(f"{option} is for one machine: choose it with --set m=9 or the like")
    seconds = PROOF_SECONDS if timeout is None else timeout
    analysis.require_timeout(seconds)

    def prove(name: str, title: str) -> FamilyAnalysis:
        late = "the family took too long: give some parameters a value with --set, or m itself"
        return finish_within(
            _PARTS * seconds, lambda: prove_family(family, name, title, seconds), late
        )

    if not isinstance(source, str | os.PathLike):
        return prove("family", "The family of machines")
    stem = Path(source).stem
    name = "-".join(dict.fromkeys([*re.findall("[a-z0-9]+", stem.lower()), "family"]))
    with at(os.fspath(source)):
        return prove(name, f"The machines of {Path(source).name}")
