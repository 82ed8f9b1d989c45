"""Names, formulas and comments as a person would write them in Lean."""

import re
import textwrap
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from symfm.export.documents.document import render
from symfm.export.style import Style
from symfm.terms.names import GREEK
from symfm.terms.plain import digits
from symfm.terms.tree import (
    BUILTINS,
    Add,
    And,
    Call,
    Div,
    ForAll,
    Implies,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Sqrt,
    Sum,
    Sym,
    Term,
)
from symfm.terms.walk import free_symbols, is_integer, subterms

WIDTH = 100
COMPUTED = "by decide +kernel"

Function: TypeAlias = tuple[str, int]
"""A name, and how many arguments it takes."""

_RESERVED = {
    *BUILTINS, "K", "Int", "Rat", "True", "False", "OrderedField", "RealLaws", "Law", "Checked",
    "sum", "sqrt", "rpow", "rfl", "assign", "argument", "unused", "uncalled",
}  # fmt: skip
_MOST_WAITING = 16
_UNBROKEN = COMPUTED.replace(" ", "\N{NO-BREAK SPACE}")
_LETTERS = {name: letter for name, letter in GREEK.items() if letter not in "ΠΣ"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_IMPLIES, _OR, _AND, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _CALL, _ATOM = range(10)


class Names:
    """Gives each thing an identifier of its own, which hides nothing that the file uses."""

    def __init__(self, claims: Sequence[Term] = ()) -> None:
        """The claims' own symbols and functions have first choice."""
        self._given: dict[Hashable, str] = {}
        self._taken = set(_RESERVED)
        for symbol in symbols(claims):
            self.variable(symbol, symbol.name)
        for function in functions(claims):
            self.variable(function, function[0])

    def of(self, thing: Hashable, wanted: str) -> str:
        if thing not in self._given:
            while wanted in self._taken:
                wanted += "'"
            self._taken.add(wanted)
            self._given[thing] = wanted
        return self._given[thing]

    def variable(self, thing: Hashable, name: str) -> str:
        """In the paper's letters, and quoted if it could be one of Lean's keywords."""
        stem, number, rest = re.split(r"(\d*)(?=_|$)", word(name), maxsplit=1)
        stem = _LETTERS.get(stem, stem)
        given = self.of(thing, stem + number.translate(_SUBSCRIPTS) + rest)
        return given if len(stem) == 1 and stem != "λ" else f"«{given}»"

    def roots(self, roots: Collection[Term]) -> dict[Term, str]:
        numbered = enumerate(roots, 1)
        return {x: self.variable(x, f"s{at}" if len(roots) > 1 else "s") for at, x in numbered}


class Declarations(NamedTuple):
    """The table of hypotheses, which the rules refer to, and the certificates."""

    hypotheses: list[str]
    theorems: list[str]


def lean_document(
    title: str,
    parts: Sequence[str],
    results: Sequence[str],
    certificates: Declarations | None = None,
) -> str:
    """`parts` are the files in reports/lean whose definitions the results use."""
    if certificates:
        certificates = certificates._replace(theorems=list(_paced(certificates.theorems)))
    context = {"title": title, "parts": parts, "certificates": certificates}
    return render("proofs.lean", Style(), results=_paced(results), **context)


def _paced(declarations: Iterable[str]) -> Iterator[str]:
    """Each computation holds a thread until those before it end, so Lean must not run far ahead."""
    waiting = 0
    for declaration in declarations:
        if COMPUTED in declaration and (waiting := waiting + 1) % _MOST_WAITING == 0:
            declaration = f"set_option Elab.async false in\n{declaration}"
        yield declaration


def word(text: str) -> str:
    """Letters, digits and underscores, starting with a letter."""
    kept = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
    return kept if kept[:1].isalpha() else f"x{kept}"


def comment(text: str, opening: str = "/--") -> str:
    inert = re.sub(r"(?<=/)(?=-)|(?<=-)(?=/)", " ", " ".join(text.split()))
    return _filled(f"{opening} {inert} -/", "")


def laid_out(pieces: Iterable[str], indent: str = "    ") -> str:
    """The pieces in order, on as few lines as they fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines += _filled((indent if lines else "") + piece, f"{indent}  ").split("\n")
    return "\n".join(lines)


def _filled(text: str, indent: str) -> str:
    # Lean reads a tactic's options by their column, so they stay on its line.
    lines = textwrap.fill(
        text.replace(COMPUTED, _UNBROKEN),
        WIDTH,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace(_UNBROKEN, COMPUTED)


def functions(claims: Iterable[Term]) -> list[Function]:
    """In alphabetical order, those with fewer arguments first."""
    calls = (node for claim in claims for node in subterms(claim) if isinstance(node, Call))
    found = {(call.name, len(call.args)) for call in calls if call.name not in BUILTINS}
    return sorted(found, key=lambda function: function[::-1])


def symbols(claims: Iterable[Term]) -> list[Sym]:
    """The free symbols in alphabetical order, the real ones first."""
    found = frozenset().union(*map(free_symbols, claims))
    return sorted(found, key=lambda symbol: (symbol.integer, symbol.name))


def is_analytic(term: Term) -> bool:
    """Whether it speaks of exp, log or a power that need not be whole."""
    return any(
        (isinstance(node, Call) and node.name in ("exp", "log"))
        or (isinstance(node, Pow) and not is_integer(node.exponent))
        for node in subterms(term)
    )


class Printer:
    """Writes terms over the type `field`, with a variable for each of `roots`."""

    def __init__(self, field: str, names: Names, roots: Mapping[Term, str] | None = None) -> None:
        self.field, self.names, self.roots = field, names, roots or {}

    def name(self, thing: Sym | Function) -> str:
        return self.names.variable(thing, thing.name if isinstance(thing, Sym) else thing[0])

    def binders(self, claims: Sequence[Term]) -> list[str]:
        """Declares real symbols, roots, integers and functions, in that order."""
        free = symbols(claims)
        groups = {
            self.field: [*(self.name(x) for x in free if not x.integer), *self.roots.values()],
            "Int": [self.name(x) for x in free if x.integer],
        }
        for function in functions(claims):
            groups.setdefault("Int → " * function[1] + self.field, []).append(self.name(function))
        return [f"({' '.join(names)} : {kind})" for kind, names in groups.items() if names]

    def claim(self, claim: Term, needed: int = _IMPLIES) -> str:
        return _bracketed(*self._claim(claim), needed)

    def conjunct(self, claim: Term) -> str:
        return self.claim(claim, _RELATION)

    def formula(self, term: Term, needed: int = _SUM, *, whole: bool = False) -> str:
        """As an element of the field, or as an integer if `whole`."""
        return _bracketed(*self._formula(term, whole), needed)

    def _claim(self, claim: Term) -> tuple[str, int]:
        match claim:
            case Rel(op, left, right):
                whole = is_integer(left) and is_integer(right)
                first, second = (self.formula(side, whole=whole) for side in (left, right))
                if not (self._shows_type(left) or self._shows_type(right)):
                    first = f"({first} : {'Int' if whole else self.field})"
                return f"{first} {_RELATIONS.get(op, op)} {second}", _RELATION
            case And((only,)) | Or((only,)):
                return self._claim(only)
            case And(parts) if parts:
                return " ∧ ".join(map(self.conjunct, parts)), _AND
            case Or(parts) if parts:
                return " ∨ ".join(self.claim(part, _AND) for part in parts), _OR
            case Implies(premise, conclusion):
                return f"{self.claim(premise, _OR)} → {self.claim(conclusion)}", _IMPLIES
            case ForAll(index, body):
                return f"∀ {self.name(index)} : Int, {self.claim(body)}", _IMPLIES
        return str(isinstance(claim, And)), _ATOM

    def _formula(self, term: Term, whole: bool) -> tuple[str, int]:
        def at(needed: int, part: Term) -> str:
            return self.formula(part, needed, whole=whole)

        def indices(*parts: Term) -> list[str]:
            return [self.formula(part, _ATOM, whole=True) for part in parts]

        match term:
            case Num(value):
                return digits(value), _ATOM
            case Sym(integer=True) if not whole:
                return f"({self.name(term)} : {self.field})", _ATOM
            case Sym():
                return self.name(term), _ATOM
            case Add((first, *rest)):
                others = (
                    f" - {at(_PRODUCT, x.arg)}" if isinstance(x, Neg) else f" + {at(_PRODUCT, x)}"
                    for x in rest
                )
                return at(_SUM, first) + "".join(others), _SUM
            case Neg(arg):
                return f"-{at(_POWER, arg)}", _SIGN
            case Mul((first, *rest)):
                return " * ".join([at(_PRODUCT, first), *(at(_POWER, x) for x in rest)]), _PRODUCT
            case Div(numerator, denominator):
                return f"{at(_PRODUCT, numerator)} / {at(_POWER, denominator)}", _PRODUCT
            case Pow(base, exponent) if is_integer(exponent):
                (power,) = indices(exponent)
                if not (isinstance(exponent, Num) or free_symbols(exponent)):
                    power = f"({self.formula(exponent, whole=True)} : Int)"
                if self._shows_type(base):
                    return f"{at(_CALL, base)} ^ {power}", _POWER
                return f"({at(_SUM, base)} : {self.field}) ^ {power}", _POWER
            case Sqrt() if term in self.roots:
                return self.roots[term], _ATOM
            case Call(name, args) if name not in BUILTINS:
                return " ".join([self.name((name, len(args))), *indices(*args)]), _CALL
            case Sum(index, lower, upper, body):
                summand = f"(fun {self.name(index)} => {self.formula(body)})"
                return " ".join(["sum", *indices(lower, upper), summand]), _CALL
        head = term.name if isinstance(term, Call) else "sqrt" if isinstance(term, Sqrt) else "rpow"
        return " ".join([head, *(at(_ATOM, child) for child in term.children)]), _CALL

    def _shows_type(self, term: Term) -> bool:
        """Lean takes bare numerals for natural numbers, unless something beside them has a type."""
        match term:
            case Sum(body=body):
                return self._shows_type(body)
            case Sym() | Pow():
                return True
            case Call(name) if name not in BUILTINS:
                return True
        return term in self.roots or any(map(self._shows_type, term.children))


def _bracketed(text: str, binding: int, needed: int) -> str:
    return text if binding >= needed else f"({text})"
