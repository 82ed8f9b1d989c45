"""Names for the least and the greatest of some formulas whose order is not known."""

from collections.abc import Iterable, Sequence

from symfm.families.sheet import Sheet
from symfm.families.writing import extreme
from symfm.proof.citing import Instance
from symfm.proof.record import Step
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import ZERO, Rel, Term, conjunction
from symfm.terms.walk import free_symbols


def show_extremes(
    sheet: Sheet,
    letter: str,
    lows: Sequence[Term],
    highs: Sequence[Term],
    positive: Iterable[Step],
    folded: Sequence[Step],
) -> tuple[Term, Term, Step]:
    """The least of `lows`, kept as positive, the greatest of `highs`, and the step that says so."""
    d, symbols, claims, by = sheet.d, [], [], list[Step | Instance]()
    for end, op, terms in ("min", "<=", lows), ("max", ">=", highs):
        numbers = sorted((term for term in terms if not free_symbols(term)), key=evaluate)
        rivals = [*(numbers[:1] if end == "min" else numbers[-1:]), *filter(free_symbols, terms)]
        nested = [extreme(end, rivals[: count + 1]) for count in range(len(rivals))]
        symbol = sheet.define(f"{letter}_{end}", nested[-1], f"the {end}imum of those")
        symbols.append(symbol)
        claims += [Rel(op, symbol, term) for term in terms]
        pairs = [dict(zip("xy", call.children, strict=True)) for call in nested[1:]]
        by += [sheet.lemma(end, **pair) for pair in pairs]
        if end == "min":
            known = list(positive)
            for call, pair in zip(nested[1:], pairs, strict=True):
                reasons: list[Step | Instance] = [sheet.lemma("min-positive", **pair), *known]
                known.append(d.show(Rel(">", call, ZERO), by=reasons, ignore=folded))
            d.show(Rel(">", symbol, ZERO), by=known, keep=True, ignore=folded)
    by += sheet.definitions(f"{letter}_min")[-1:] + sheet.definitions(f"{letter}_max")[-1:]
    return symbols[0], symbols[1], d.show(conjunction(claims), by=by, ignore=folded)
