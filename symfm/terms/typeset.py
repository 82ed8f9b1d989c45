"""What the LaTeX and Unicode printers share: brackets, signs, chains and quantifiers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import ClassVar

from symfm.terms.breaks import CLAUSE, DIGITS, FACTOR, RELATION, SLASH, SUMMAND, bracketed, nested
from symfm.terms.glyphs import Glyph, glyph
from symfm.terms.plain import Binding, binding, digits
from symfm.terms.tree import (
    BUILTINS,
    TRUE,
    Add,
    And,
    Call,
    Div,
    ForAll,
    Implies,
    Infinity,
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
    number,
    total,
)
from symfm.terms.walk import free_symbols, is_chain, is_integer, literal

_DIGITS_KEPT_WHOLE = 30
_ZEROS_WRITTEN_OUT = 8


class Typesetter(ABC):
    """Prints a term as people write it, with marks where a line may break."""

    SIGNS: ClassVar[Mapping[str, str]]

    def __init__(self, notation: Mapping[str, str] | None) -> None:
        self.notation = notation or {}

    @abstractmethod
    def name(self, name: Glyph, indices: Sequence[Term] = ()) -> str: ...
    @abstractmethod
    def words(self, text: str) -> str: ...
    @abstractmethod
    def enclose(self, text: str, pair: str = "()") -> str: ...
    @abstractmethod
    def between(self, left: str, right: str) -> str:
        """What separates two factors."""

    @abstractmethod
    def function(self, name: str, args: Sequence[Term]) -> str: ...
    @abstractmethod
    def fraction(self, term: Div) -> str: ...
    @abstractmethod
    def is_slashed(self, term: Div) -> bool: ...
    @abstractmethod
    def power(self, base: Term, exponent: Term) -> str: ...
    @abstractmethod
    def root(self, arg: Term) -> str: ...
    @abstractmethod
    def sum_sign(self, term: Sum) -> str: ...

    def text(self, term: Term) -> str:
        match term:
            case Num(value):
                text = digits(value)
                if len(text) > _ZEROS_WRITTEN_OUT + 1 and text.rstrip("0") == "1":
                    return self.power(Num(10), Num(len(text) - 1))
                starts = range(0, len(text), _DIGITS_KEPT_WHOLE)
                return DIGITS.join(text[start : start + _DIGITS_KEPT_WHOLE] for start in starts)
            case Sym(name):
                return self.name(glyph(name, self.notation))
            case Infinity():
                return self.SIGNS["inf"]
            case Add((first, *rest)):
                return bracketed(self.text(first)) + "".join(map(self._summand, rest))
            case Neg(arg):
                return self.SIGNS["-"] + self.at(Binding.PRODUCT, arg)
            case Mul(factors):
                return self._product(factors)
            case Div():
                return self.fraction(term)
            case Pow(base, exponent):
                return self.power(base, exponent)
            case Sqrt(arg):
                return self.root(arg)
            case Call("abs", (arg,)):
                return self.enclose(bracketed(self.text(arg)), "||")
            case Call(name, args) if name in BUILTINS:
                return self.function(name, _all_arguments(term))
            case Call(name, args):
                return self.name(glyph(name, self.notation), args)
            case Sum(_, _, _, body):
                return f"{self.sum_sign(term)} {self.at(Binding.PRODUCT, body)}"
        return self._claim(term)

    def at(self, needed: Binding, term: Term) -> str:
        """The term, in brackets unless it holds together at least this tightly."""
        held = Binding.PRODUCT if isinstance(term, Sum) else binding(term)
        return self.text(term) if held >= needed else self.brackets(term)

    def brackets(self, *terms: Term) -> str:
        return self.enclose(bracketed(f",{SUMMAND} ".join(map(self.text, terms))))

    def slashed(self, term: Div) -> str:
        top = term.numerator
        open_ended = isinstance(top, Div) or self._open_ended(top)
        numerator = self.brackets(top) if open_ended else self.at(Binding.SIGN, top)
        return f"{numerator}{SLASH}/{self.at(Binding.POWER, term.denominator)}"

    def _open_ended(self, term: Term) -> bool:
        """Whether a sum sign or a slash would reach over whatever is printed next."""
        if isinstance(term, Mul | Neg):
            return self._open_ended(term.children[-1])
        return isinstance(term, Sum) or (isinstance(term, Div) and self.is_slashed(term))

    def _summand(self, term: Term) -> str:
        sign, size = (self.SIGNS["-"], term.arg) if isinstance(term, Neg) else ("+", term)
        text = bracketed(self.at(Binding.PRODUCT, size))
        if text.startswith(self.SIGNS["-"]):
            text = self.enclose(text)
        return f"{SUMMAND} {sign} {text}"

    def _product(self, factors: Sequence[Term]) -> str:
        texts = []
        for place, factor in enumerate(factors):
            followed = place < len(factors) - 1
            # Unbracketed, x times 1/2 would read badly, though it has the same value.
            loose = isinstance(factor, Div) and isinstance(factor.numerator, Num | Neg)
            if (followed or loose) and self._open_ended(factor):
                texts.append(self.brackets(factor))
            else:
                texts.append(self.at(Binding.PRODUCT, factor))
        joins = ("", *(FACTOR + self.between(a, b) for a, b in pairwise(texts)))
        return "".join(join + text for join, text in zip(joins, texts, strict=True))

    def _claim(self, term: Term) -> str:
        match term:
            case Rel("=", Pow(Neg(Num(1)), n), sign) if literal(sign) in (1, -1) and is_integer(n):
                return self.text(n) + self.words(" is even" if literal(sign) == 1 else " is odd")
            case Rel():
                return self._chain([term])
            case And(parts) if is_chain(term):
                return self._chain([part for part in parts if isinstance(part, Rel)])
            case And(parts) if parts:
                return self._listed([self.at(Binding.AND, part) for part in _chained(term)])
            case Or(parts) if parts:
                texts = [self.at(Binding.RELATION, part) for part in parts]
                return (CLAUSE + self.words(" or ")).join(texts)
            case Implies(premise, conclusion):
                given, follows = (self.at(Binding.OR, part) for part in (premise, conclusion))
                then = f",{CLAUSE}{self.words(' then ')}"
                return self.words("if ") + nested(given) + then + nested(follows)
            case ForAll():
                return self._for_all(term)
        return self.words("true" if term == TRUE else "false")

    def _chain(self, links: Sequence[Rel]) -> str:
        rest = (f"{RELATION} {self.SIGNS[link.op]} {self.text(link.right)}" for link in links)
        return self.text(links[0].left) + "".join(rest)

    def _listed(self, texts: Sequence[str]) -> str:
        start = f",{CLAUSE}{self.SIGNS['gap']}".join(texts[:-1])
        return start + CLAUSE + self.words(" and ") + texts[-1] if start else "".join(texts)

    def _for_all(self, term: Term) -> str:
        """The claim first and then its ranges, as in `a(i) >= 0 for 1 <= i <= m`."""
        indices: list[Sym] = []
        conditions: list[Term] = []
        while isinstance(term, ForAll | Implies):
            if isinstance(term, ForAll):
                indices.append(term.index)
                term = term.body
            else:
                conditions.append(term.premise)
                term = term.conclusion
        limited = frozenset().union(*map(free_symbols, conditions))
        ranges = [
            self.words("all ") + self.text(index) for index in indices if index not in limited
        ]
        for ends, group in groupby(conditions, _ends):
            if ends:
                names = ", ".join(self.text(each.children[0].children[1]) for each in group)
                ranges.append(
                    f" {self.SIGNS['<=']} ".join([self.text(ends[0]), names, self.text(ends[1])])
                )
            else:
                ranges += [self.at(Binding.AND, condition) for condition in group]
        clause = self.SIGNS["wide gap"] + self.words("for ") + bracketed(self._listed(ranges))
        return nested(self.text(term)) + CLAUSE + clause


def folded(index: Term) -> Term:
    """An index or exponent with its integers added up, so that m-1-1 is set as m-2."""
    if not isinstance(index, Add):
        return index
    first, *rest = index.terms
    parts = [*(first.terms if isinstance(first, Add) else [first]), *rest]
    integers = [value for part in parts if (value := literal(part)) is not None]
    if len(integers) < 2:
        return index
    others = [part for part in parts if literal(part) is None]
    return total([*others, number(sum(integers))] if sum(integers) else others)


def _ends(condition: Term) -> tuple[Term, Term] | None:
    """The ends of a range such as `1 <= i <= m`, which neighbouring indices may share."""
    match condition:
        case And((Rel("<=", lower, Sym() as index), Rel("<=", same, upper))) if same == index:
            return lower, upper
    return None


def _all_arguments(call: Call) -> list[Term]:
    """The parser reads min(a, b, c) as min(a, min(b, c))."""
    *args, last = call.args
    nested = args and isinstance(last, Call) and last.name == call.name
    return [*args, *(_all_arguments(last) if nested and isinstance(last, Call) else [last])]


def conjuncts(claim: Term) -> list[Term]:
    """The parts of a conjunction at any depth, with each chain kept whole."""
    if isinstance(claim, And) and not is_chain(claim):
        return [each for part in claim.parts for each in conjuncts(part)]
    return [claim]


def _chained(claim: And) -> list[Term]:
    """The claims, with neighbours such as `0 < p` and `p < 1` joined into chains."""
    runs: list[tuple[Term, ...]] = []
    for part in conjuncts(claim):
        if runs and is_chain(And((*runs[-1], part))):
            runs[-1] += (part,)
        else:
            runs.append((part,))
    return [And(run) if len(run) > 1 else run[0] for run in runs]
