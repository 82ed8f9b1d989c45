"""Terms in SMT-LIB, over the reals."""

from collections.abc import Iterator

from symfm.export.lean.text import word
from symfm.terms.plain import digits
from symfm.terms.tree import Add, And, Div, ForAll, Implies, Mul, Neg, Num, Or, Pow, Rel, Sym, Term
from symfm.terms.walk import canonical, is_atom, literal

_HEADS = {Add: "+", Mul: "*", Div: "/", Neg: "-", And: "and", Or: "or", Implies: "=>"}
_LONGEST_REPEATED = 24
_LONGEST_PRODUCT = 8


def one_line(term: Term) -> str:
    return " ".join(str(term).split())


def by_squaring(base: Term, power: int) -> Term:
    """A whole power as one product or quotient of smaller ones."""
    if power < 0:
        return Pow(1 / base, Num(-power))
    if power < 2:
        return base if power else Num(1)
    return Mul((Pow(base, Num(power // 2)), Pow(base, Num(power - power // 2))))


class Script:
    """Writes terms, with a constant for each unknown and for each claim about all indices."""

    def __init__(self) -> None:
        self._constants: dict[Term, tuple[str, Term]] = {}
        self._names: dict[Term, str] = {}
        self.definitions: list[str] = []

    def declarations(self) -> Iterator[str]:
        for name, term in self._constants.values():
            sort = "Bool" if isinstance(term, ForAll) else "Real"
            meaning = "" if isinstance(term, Sym) else f" ; {one_line(term)}"
            yield f"(declare-const {name} {sort}){meaning}"

    def named(self, formula: Term) -> str:
        """A short name for a long formula, which later terms use too."""
        if len(text := self.of(formula)) > _LONGEST_REPEATED:
            self._names[formula] = f"t!{len(self._names)}!"
            self.definitions.append(f"(define-fun {self._names[formula]} () Real {text})")
        return self._names.get(formula, text)

    def _power(self, base: Term, power: int) -> str:
        if power > _LONGEST_PRODUCT:
            halves = map(self.named, by_squaring(base, power).children)
            return f"(* {' '.join(halves)})"
        factors = [self.of(base)] * power or ["1.0"]
        return f"(* {' '.join(factors)})" if len(factors) > 1 else factors[0]

    def of(self, term: Term) -> str:
        if term in self._names:
            return self._names[term]
        match term:
            case Num(value):
                return f"{digits(value)}.0"
            case Rel(op, left, right):
                return f"({'distinct' if op == '!=' else op} {self.of(left)} {self.of(right)})"
            case And(()) | Or(()):
                return "true" if isinstance(term, And) else "false"
            case And((only,)) | Or((only,)):
                return self.of(only)
            case Pow(base, exponent) if (power := literal(exponent)) is not None:
                return self._power(1 / base if power < 0 else base, abs(power))
            case Add((first, Neg(second))):
                return f"(- {self.of(first)} {self.of(second)})"
        if isinstance(term, And | Or | Implies) or not is_atom(term):
            return f"({_HEADS[type(term)]} {' '.join(map(self.of, term.children))})"
        # The number keeps a name apart from the others, and from the solvers' own.
        name = f"{word(term.name) if isinstance(term, Sym) else 'u'}!{len(self._constants)}"
        return self._constants.setdefault(canonical(term), (name, term))[0]
