"""The symbols of derivations: their table of notation, and whether a renaming is safe."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symfm.errors import InputError
from symfm.proof.record import Derivation, Prose
from symfm.terms.latex import latex
from symfm.terms.names import GREEK
from symfm.terms.pretty import pretty
from symfm.terms.tree import Call, Sym, Term
from symfm.terms.walk import subterms


@dataclass(frozen=True)
class Symbol:
    """A row of the table of notation."""

    term: Term
    meaning: Prose
    derivations: list[Derivation]


def own_notation(derivation: Derivation) -> dict[str, str]:
    """The author's notation, in which a result with a name such as gap_slope is set in words."""
    wordy = (name for name in derivation.results if re.fullmatch("[a-z]{3,}(_[a-z]+)*", name))
    return {
        name: rf"\text{{{name.replace('_', ' ')}}}"
        for name in wordy
        if name.split("_")[0] not in GREEK
    } | derivation.notation


def notation_table(derivations: Sequence[Derivation], renamed: Mapping[str, str]) -> list[Symbol]:
    """One row for each meaning of each symbol: Latin letters first, and then Greek."""
    rows: dict[tuple[str, Prose], Symbol] = {}
    for derivation in derivations:
        symbols = _symbols(derivation)
        for name, meaning in derivation.meanings.items():
            look = latex(symbols[name], derivation.notation)
            row = rows.setdefault((look, meaning), Symbol(symbols[name], meaning, []))
            row.derivations.append(derivation)

    def alphabetical(row: Symbol) -> tuple[str, str]:
        text = pretty(row.term, {**row.derivations[0].notation, **renamed}).replace("ℓ", "l")
        return unicodedata.normalize("NFKC", text).lower(), text

    return sorted(rows.values(), key=alphabetical)


def require_distinct(derivations: Sequence[Derivation], renamed: Mapping[str, str]) -> None:
    """Refuse a renaming that changes nothing, or that gives two symbols one look."""
    unused = set(renamed)
    for derivation in derivations if renamed else ():
        looks: dict[str, Term] = {}
        for symbol in _symbols(derivation).values():
            own = derivation.notation
            before = latex(symbol, own)
            unused -= {old for old in unused if latex(symbol, {**own, old: "#"}) != before}
            other = looks.setdefault(latex(symbol, {**own, **renamed}), symbol)
            if latex(other, own) != before:
                raise InputError(
                    f"--rename would make {other} and {symbol} look alike in {derivation.name}: "
                    "choose another name, or rename both"
                )
    if unused:
        raise InputError(f"--rename {min(unused)}: no symbol has that name")


def _symbols(derivation: Derivation) -> dict[str, Term]:
    """Each name in use, as a term: a function comes with the indices i, j and so on."""
    found: dict[str, Term] = {
        name: Sym(name) for name in (*derivation.meanings, *derivation.results)
    }
    for step in derivation.steps:
        for node in subterms(step.claim):
            if isinstance(node, Sym):
                found.setdefault(node.name, Sym(node.name))
            elif isinstance(node, Call) and node.name in derivation.functions:
                found[node.name] = Call(node.name, tuple(map(Sym, "ijklmn"[: len(node.args)])))
    return found
