"""The pieces that machine and chain files share: keys, tables, names and formulas."""

from __future__ import annotations

import numbers
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from symfm.algebra.field import RationalFunction
from symfm.automata.constants import simplest_fraction
from symfm.errors import InputError
from symfm.terms.parser import parse_claim, parse_formula
from symfm.terms.tree import Add, And, Prop, Sym, Term, number
from symfm.terms.walk import free_symbols, substitute

MAX_STATES = 1_000_000
MAX_NAME_LENGTH = 200

_DECIMAL_COMMA = re.compile(r"[-−+]?[0-9]+,[0-9]+([eE][-−+]?[0-9]+)?")
_COUNT = re.compile(r"\s*[-−+]?[0-9]{1,30}\s*")


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place in front of any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def shown(raw: object) -> str:
    """A user's value for a message, cut short."""
    if isinstance(raw, Mapping | list | tuple):
        return "a table" if isinstance(raw, Mapping) else "a list"
    if isinstance(raw, int) and raw.bit_length() > 200:
        return "a number of over 60 digits"
    text = str(raw)
    text = text if len(text) <= 60 else f"{text[:50]}..."
    return f'"{text}"' if isinstance(raw, str) else text


def unknown(kind: str, name: str, known: Collection[str]) -> InputError:
    few = [*known] if len(known) <= 12 else [*[*known][:3], "...", [*known][-1]]
    by_case = {other.casefold(): other for other in known} if len(known) <= 1000 else {}
    close = get_close_matches(name.casefold(), by_case, n=1, cutoff=0.75)
    hint = f'did you mean "{by_case[close[0]]}"?' if close else f"the {kind}s are {', '.join(few)}"
    return InputError(f"unknown {kind} {shown(name)}; {hint if known else 'there are none'}")


def keyed(raw: object, keys: Sequence[str]) -> dict[str, Any]:
    """A table whose keys are among `keys`, in any letter case. A null counts as left out."""
    spellings = {key.casefold(): key for key in keys}
    found = {}
    for name, value in table(raw).items():
        key = spellings.get(unicodedata.normalize("NFKC", name).casefold())
        if key is None:
            raise unknown("key", name, keys)
        if key in found:
            raise InputError(f"the key {key} is given twice")
        found[key] = value
    return {key: value for key, value in found.items() if value is not None}


def table(raw: object) -> dict[str, Any]:
    """A table keyed by names."""
    if not isinstance(raw, Mapping):
        raise InputError(f"a table belongs here, not {shown(raw)}")
    found = {read_name(key): value for key, value in raw.items()}
    if len(found) < len(raw):
        require_distinct([read_name(key) for key in raw])
    return found


def listed(raw: object) -> Sequence[Any]:
    """A list; one item may stand without brackets."""
    if isinstance(raw, Mapping):
        raise InputError("a list belongs here, not a table")
    return list(raw) if isinstance(raw, Iterable) and not isinstance(raw, str) else [raw]


def read_name(raw: object) -> str:
    if isinstance(raw, str):
        name = unicodedata.normalize("NFC", " ".join(raw.split()))
    elif isinstance(raw, numbers.Integral) and not isinstance(raw, bool) and abs(int(raw)) < 10**30:
        name = str(raw)
    else:
        raise InputError(f"{shown(raw)} is not a name: write text or a whole number")
    if not name:
        raise InputError("a name is empty")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"{shown(name)} is past the limit of {MAX_NAME_LENGTH} characters")
    if not name.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"the name {name!a} holds a control character")
    return name


def require_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"{shown(name)} is given twice")
        seen.add(name)


def named_chances(text: str) -> dict[str, str]:
    """A law typed as `a=1/4,b=3/4`."""
    pairs = [entry.rpartition("=") for entry in text.split(",")]
    if len({name.strip() for name, *_ in pairs} - {""}) < len(pairs):
        raise InputError("write each symbol once with its chance, as in a=1/4,b=3/4")
    return {name: chance for name, _, chance in pairs}


def read_formula(raw: Any) -> Term:
    """A chance as a file or a program gives it."""
    if isinstance(raw, str | Decimal):
        text = str(raw).strip()
        if text.upper() in ("NAN", "N/A", "#N/A", "NULL", "NONE"):
            raise InputError(f"{shown(text)} marks a missing value")
        if percent := text.endswith("%"):
            text = text[:-1].rstrip()
        term = parse_formula(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
        if percent and isinstance(term, Add):
            raise InputError(f"in {shown(raw)}, it is not clear what % applies to: write decimals")
        return term / 100 if percent else term
    if isinstance(raw, RationalFunction):
        return raw.term()
    if isinstance(raw, Term) and not isinstance(raw, Prop):
        return raw
    if hasattr(raw, "free_symbols"):
        return _from_sympy(raw)
    if isinstance(raw, numbers.Rational) and not isinstance(raw, bool):
        return number(Fraction(int(raw.numerator), int(raw.denominator)))
    if isinstance(raw, float):
        return number(simplest_fraction(raw))
    if isinstance(raw, numbers.Real) and not isinstance(raw, bool):
        # A narrower float, such as NumPy's float32, stands for the decimal that it prints as.
        return number(simplest_fraction(float(str(raw))))
    raise InputError(f"a number or a formula belongs here, not {shown(raw)}")


def read_facts(raw: object) -> list[Term]:
    """The facts under `assume`, with each `and` and each chain of comparisons taken apart."""
    facts: list[Term] = []
    waiting = [_claim(item) for item in reversed(listed(raw))]
    while waiting:
        fact = waiting.pop()
        if isinstance(fact, And):
            waiting += reversed(fact.parts)
        else:
            facts.append(fact)
    return facts


class States:
    """The names of the states, in the file's order."""

    def __init__(self, raw: object) -> None:
        if isinstance(raw, str) and _COUNT.fullmatch(raw):
            raw = int(raw.replace("−", "-"))
        if isinstance(raw, numbers.Integral) and not isinstance(raw, bool):
            self.names = tuple(map(str, range(1, require_count(int(raw)) + 1)))
        elif isinstance(raw, Collection) and not isinstance(raw, str | Mapping):
            require_count(len(raw))
            self.names = tuple(map(read_name, raw))
        else:
            raise InputError(f'give a count, a list of names or "m", not {shown(raw)}')
        self.positions = {name: position for position, name in enumerate(self.names)}
        if len(self.positions) < len(self.names):
            require_distinct(self.names)

    def find(self, raw: Any) -> int:
        if type(raw) is str and (position := self.positions.get(raw)) is not None:
            return position
        name = read_name(raw)
        if name not in self.positions:
            raise unknown("state", name, self.names)
        return self.positions[name]


def require_count(count: int) -> int:
    if count < 1:
        raise InputError("there must be at least one state")
    if count > MAX_STATES:
        raise InputError(f"{shown(count)} is past the limit of {MAX_STATES:,} states")
    return count


def _claim(raw: Any) -> Term:
    claim = parse_claim(raw) if isinstance(raw, str) else raw
    claim = _from_sympy(claim) if hasattr(claim, "free_symbols") else claim
    if not isinstance(claim, Prop):
        raise InputError(f'a fact such as "p > 1/2" belongs here, not {shown(raw)}')
    return claim


def _from_sympy(expression: Any) -> Term:
    from sympy import Float

    from symfm.terms.symbolic import from_sympy

    exact = {x: number(simplest_fraction(float(x)))._sympy_() for x in expression.atoms(Float)}
    term = from_sympy(expression.xreplace(exact))
    return substitute(term, {symbol: Sym(symbol.name) for symbol in free_symbols(term)})
