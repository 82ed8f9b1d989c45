"""The one grammar for formulas and claims, typed plainly or pasted as LaTeX."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, v_args

from symfm.errors import InputError
from symfm.terms import tree
from symfm.terms.names import NAME_PATTERN
from symfm.terms.tree import BUILTINS, Call, Div, ForAll, Implies, Neg, Prop, Rel, Sym, Term
from symfm.terms.walk import is_integer, substitute

MAX_DECIMAL_EXPONENT = 10_000

_GRAMMAR = rf"""
?start: claim
?claim: any | any _IMPLIES claim -> implies | _FORALL bound ("," bound)* ":" claim -> forall
bound: symbol (_IN sum ".." sum)?
?any: all (_OR all)*
?all: chain (_AND chain)*
?chain: sum (RELATION sum)*
?sum: signed ((PLUS | MINUS) signed)*
?signed: product | big_sum | MINUS signed -> negative | PLUS signed -> positive
?product: power ((TIMES | OVER) operand | power)* (TIMES? big_sum)?
big_sum: _SIGMA symbol RELATION sum _CLOSE _POWER atom signed
?operand: power | MINUS operand -> negative
?power: atom | atom _POWER operand | atom RAISED -> raised
?atom: NUMBER -> number | symbol | group | WORD -> word | FUNCTION arguments -> call
     | _ROOT atom -> root | _FRAC group group -> fraction | SHORT_FRAC -> short_fraction
?symbol: NAME -> real | INTEGER -> integer
?group: "(" claim ")" | "[" claim "]" | _OPEN claim _CLOSE
arguments: "(" claim ("," claim)* ")" | _OPEN claim ("," claim)* _CLOSE

NUMBER: /([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+−]?[0-9]+)?/
NAME: /{NAME_PATTERN}/
WORD.2: /∞|\\infty/
FUNCTION.2: /\\(exp|log|ln|min|max)(?![A-Za-z])/
RELATION: /<=|>=|!=|==|[<>=≤≥≠]|\\(leqslant|geqslant|leq?|geq?|neq?|lt|gt)(?![A-Za-z])/
RAISED: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
PLUS: "+"
MINUS: /[-−–]/
TIMES: /[*·×⋅]|\\(cdot|times)(?![A-Za-z])/
OVER: "/"
SHORT_FRAC.3: /\\[dt]?frac\s*[0-9]\s*[0-9]/
_FRAC.2: /\\[dt]?frac/
_SIGMA.3: /\\sum(\\(no)?limits)?_[{{]/
_ROOT: /√|\\sqrt(?!\s*\[)/
_POWER.2: /\^|\*\*/
_IMPLIES.2: /->|⇒|\\(implies|Rightarrow)/
_OPEN: /\\?[{{]/
_CLOSE: /\\?[}}]/
%declare INTEGER _AND _OR _FORALL _IN
%ignore /[\s$&]+|\\[,;:! \\]|\\(left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![A-Za-z])/
"""

_RELATIONS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_RELATIONS |= {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\lt": "<", r"\gt": ">"}
_WORDS = {"true": tree.TRUE, "false": tree.FALSE}
_ARITY = {**BUILTINS, "sqrt": 1, "sum": 4}
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


@cache
def parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _formula(term: Term) -> Term:
    if isinstance(term, Prop):
        raise InputError(f"the claim {term} stands where a formula belongs")
    return term


def _claim(term: Term) -> Term:
    if not isinstance(term, Prop):
        raise InputError(f"{term} is a formula, not a claim: compare it with =, <, <=, > or >=")
    return term


def _index(term: Term) -> Term:
    if not is_integer(term):
        raise InputError(
            f"{term} is an index, so it must be an integer: built by +, - and * from numbers and "
            "from symbols declared as integers (--integer NAME)"
        )
    return term


def _bind(symbol: Term, body: Term) -> tuple[Sym, Term]:
    if not isinstance(symbol, Sym):
        raise InputError("write a sum as sum(formula, index, lower, upper)")
    index = Sym(symbol.name, integer=True)
    return index, substitute(body, {symbol: index})


def require_integer_indices(term: Term) -> None:
    """Checked on the finished tree, as only then are the bound indices known to be integers."""
    if isinstance(term, tree.Sum):
        _index(term.lower), _index(term.upper)
    elif isinstance(term, Call) and term.name not in BUILTINS:
        for arg in term.args:
            _index(arg)


def _operators(items: tuple[Any, ...]) -> Iterator[tuple[str, Term]]:
    """Pair each operand with the operator before it, which is "" for juxtaposition."""
    operator = ""
    for item in items:
        if isinstance(item, Token):
            operator = item.type
        else:
            yield operator, _formula(item)
            operator = ""


@v_args(inline=True)
class _Builder(Transformer[Token, Term]):
    def number(self, token: Token) -> Term:
        text = token.replace("−", "-")
        exponent = text.lower().partition("e")[2]
        if exponent and abs(Decimal(exponent)) > MAX_DECIMAL_EXPONENT:
            raise InputError(f"a power of ten is past the limit of {MAX_DECIMAL_EXPONENT}")
        return tree.number(Fraction(Decimal(text)))

    def real(self, token: Token) -> Term:
        return Sym(token.value)

    def integer(self, token: Token) -> Term:
        return Sym(token.value, integer=True)

    def word(self, token: Token) -> Term:
        return _WORDS.get(token, tree.Infinity())

    def arguments(self, *args: Term) -> tuple[Term, ...]:
        return tuple(map(_formula, args))

    def call(self, token: Token, args: tuple[Term, ...]) -> Term:
        name = token.value.lstrip("\\")
        name = "log" if name == "ln" else name
        if name in ("min", "max") and len(args) > 2:
            return Call(name, (args[0], self.call(token, args[1:])))
        if len(args) != _ARITY.get(name, len(args)):
            raise InputError(f"{name} takes {_ARITY[name]} argument(s), not {len(args)}")
        if name == "sum":
            index, body = _bind(args[1], args[0])
            return tree.Sum(index, args[2], args[3], body)
        return tree.Sqrt(args[0]) if name == "sqrt" else Call(name, args)

    def big_sum(self, symbol: Term, equals: Token, lower: Term, upper: Term, body: Term) -> Term:
        if equals != "=":
            raise InputError("write a sum as \\sum_{i=1}^{n}")
        index, body = _bind(symbol, _formula(body))
        return tree.Sum(index, _formula(lower), _formula(upper), body)

    def root(self, arg: Term) -> Term:
        return tree.Sqrt(_formula(arg))

    def fraction(self, numerator: Term, denominator: Term) -> Term:
        return Div(_formula(numerator), _formula(denominator))

    def short_fraction(self, token: Token) -> Term:
        return Div(*(tree.Num(int(digit)) for digit in token if digit.isdigit()))

    def power(self, base: Term, exponent: Term) -> Term:
        return tree.Pow(_formula(base), _formula(exponent))

    def raised(self, base: Term, token: Token) -> Term:
        return self.power(base, tree.number(int(Decimal(token.translate(_LOWERED)))))

    def negative(self, _: Token, arg: Term) -> Term:
        return Neg(_formula(arg))

    def positive(self, _: Token, arg: Term) -> Term:
        return arg

    def product(self, *items: Any) -> Term:
        factors: list[Term] = []
        divided = False
        for operator, factor in _operators(items):
            if divided and not operator:
                raise InputError(
                    "a product right after / is ambiguous: write a/(b*c) or (a/b)*c, not a/bc"
                )
            divided = operator == "OVER"
            if divided:
                factors = [Div(tree.product(factors), factor)]
            else:
                factors.append(factor)
        return tree.product(factors)

    def sum(self, *items: Any) -> Term:
        return tree.total(
            Neg(term) if sign == "MINUS" else term for sign, term in _operators(items)
        )

    def chain(self, *items: Any) -> Term:
        sides = [_formula(side) for side in items[::2]]
        ops = [_RELATIONS.get(token[:3], str(token)) for token in items[1::2]]
        return tree.conjunction(map(Rel, ops, sides, sides[1:]))

    def all(self, *parts: Term) -> Term:
        return tree.conjunction(map(_claim, parts))

    def any(self, *parts: Term) -> Term:
        return tree.disjunction(map(_claim, parts))

    def implies(self, premise: Term, conclusion: Term) -> Term:
        return Implies(_claim(premise), _claim(conclusion))

    def bound(self, symbol: Term, *ends: Term) -> tuple[Term, ...]:
        return symbol, *map(_formula, ends)

    def forall(self, *items: Any) -> Term:
        claim = _claim(items[-1])
        for symbol, *ends in reversed(items[:-1]):
            guarded = Implies(tree.between(ends[0], symbol, ends[1]), claim) if ends else claim
            claim = ForAll(*_bind(symbol, guarded))
        return claim
