"""Exact linear programming: weights under which given columns cancel."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from symfm.terms.plain import digits

# z3's deterministic measure of work, so that an answer never depends on the machine's speed.
_WORK = 3_000_000
_WEIGHT = re.compile(r"\(w(\d+)\s+(\(-\s+)?(?:\(/\s+)?(\d+)\.0(?:\s+(\d+)\.0)?")

Rational = Fraction | int


@dataclass(frozen=True)
class Column:
    entries: Mapping[Any, Rational]
    signed: bool = True
    """Whether the weight must be nonnegative."""
    counts: bool = False
    """At least one column that counts must have a positive weight."""


def cancel(columns: Sequence[Column]) -> dict[int, Fraction] | None:
    """The nonzero weights, by column, of a combination that sums to zero."""
    rows = _live_rows(columns)
    live = sorted({at for row in rows for at in row})
    counted = [f"w{at}" for at in live if columns[at].counts]
    if not counted:
        return None
    script = [f"(declare-const w{at} Real)" for at in live]
    script += [f"(assert (>= w{at} 0.0))" for at in live if columns[at].signed]
    for row in rows:
        terms = (f"(* {_number(entry)} w{at})" for at, entry in row.items())
        script.append(f"(assert (= (+ {' '.join(terms)} 0.0) 0.0))")
    script.append(f"(assert (>= (+ {' '.join(counted)} 0.0) 1.0))")
    run, question = _solver(), f"(push){''.join(script)}(check-sat)"
    try:
        if run(question).strip() != "sat":
            return None
        model = run(f"(get-value ({' '.join(f'w{at}' for at in live)}))")
    finally:
        run("(pop)")
    weights = {
        int(at): Fraction(_whole(top), _whole(bottom or "1")) * (-1 if minus else 1)
        for at, minus, top, bottom in _WEIGHT.findall(model)
    }
    return {at: weight for at, weight in weights.items() if weight}


def _live_rows(columns: Sequence[Column]) -> list[dict[int, Rational]]:
    """Drop the columns of any row that cannot cancel. This settles most failures by itself."""
    rows: dict[Hashable, dict[int, Rational]] = defaultdict(dict)
    for at, column in enumerate(columns):
        for key, entry in column.entries.items():
            rows[key][at] = entry
    waiting = dict.fromkeys(rows)
    while waiting:
        row = rows[waiting.popitem()[0]]
        one_sided = bool(row) and (min(row.values()) > 0 or max(row.values()) < 0)
        if len(row) == 1 or (one_sided and all(columns[at].signed for at in row)):
            for at in list(row):
                for key in columns[at].entries:
                    del rows[key][at]
                    waiting[key] = None
    return [row for row in rows.values() if row]


def _number(value: Rational) -> str:
    size = f"(/ {_text(abs(value.numerator))}.0 {_text(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size


def _text(whole: int) -> str:
    return str(whole) if whole.bit_length() < 2_000 else digits(whole)


def _whole(text: str) -> int:
    return int(Decimal(text))  # `int` alone refuses more than 4,300 digits.


@cache
def _solver() -> Callable[[str], str]:
    # Scripts go in as text, which is many times faster than building z3's Python objects.
    import z3

    context = z3.Context()
    z3.Z3_eval_smtlib2_string(context.ref(), f"(set-option :rlimit {_WORK})")
    return lambda script: str(z3.Z3_eval_smtlib2_string(context.ref(), script))
