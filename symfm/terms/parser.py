"""Reading formulas and claims. Text is parsed into a tree and never evaluated."""

import re
from collections.abc import Collection
from functools import lru_cache

from symfm.errors import InputError
from symfm.terms.names import ascii_name
from symfm.terms.tree import BUILTINS, Div, Num, Prop, Sym, Term
from symfm.terms.walk import subterms

MAX_LENGTH = 200_000
MAX_DEPTH = 100

_SMALL_FRACTION = re.compile(r"\s*([0-9]{1,99})(?:/([0-9]{1,99}))?\s*")
_KEYWORDS = {"and": "_AND", "or": "_OR", "forall": "_FORALL", "in": "_IN"}
_KEYWORDS |= dict.fromkeys(["true", "false", "inf"], "WORD")
_KEYWORDS |= dict.fromkeys([*BUILTINS, "sqrt", "ln", "sum"], "FUNCTION")
# Read as plain symbols, these would turn sin(x) into sin*x without a word.
_UNSUPPORTED = re.compile(
    r"(a|arc)?(sin|cos|tan|cot)h?|floor|ceil(ing)?|round|binom(ial)?|factorial|log(2|10)|lg|pow"
    r"|erfc?|cbrt|root|mod|sign|Sqrt|Exp|Log|Abs|Min|Max|Sum|Rational|not"
)
_TOO_DEEP = f"the nesting is past the limit of {MAX_DEPTH} levels"


def parse(text: str, integers: Collection[str] = (), functions: Collection[str] = ()) -> Term:
    """Read a formula or a claim.

    Names in `integers` range over the integers. A name in `functions` followed by a bracket is a
    call, as in `mu(i)`; any other name followed by a bracket is a factor, as in `k(1-beta)`.
    """
    # Numeric files hold nothing else, and so never pay for the grammar.
    if found := _SMALL_FRACTION.fullmatch(text):
        numerator = Num(int(found[1]))
        return Div(numerator, Num(int(found[2]))) if found[2] else numerator
    try:
        return _parse(text, frozenset(integers), frozenset(functions))
    except InputError as error:
        shown = text if len(text) <= 80 else f"{text[:60]}..."
        raise InputError(f'cannot read "{shown}": {error}') from None


def parse_formula(
    text: str, integers: Collection[str] = (), functions: Collection[str] = ()
) -> Term:
    term = parse(text, integers, functions)
    if isinstance(term, Prop):
        raise InputError(f'"{text}" is a claim, but a formula or number belongs here')
    return term


def parse_claim(text: str, integers: Collection[str] = (), functions: Collection[str] = ()) -> Prop:
    term = parse(text, integers, functions)
    if not isinstance(term, Prop):
        raise InputError(f'"{text}" is not a claim: it needs =, !=, <, <=, > or >=')
    return term


def parse_name(text: str) -> str:
    """The ASCII name of a symbol, however it is typed."""
    term = parse(text)
    if not isinstance(term, Sym):
        raise InputError(f'"{text}" is not the name of a symbol')
    return term.name


@lru_cache(maxsize=4096)
def _parse(text: str, integers: frozenset[str], functions: frozenset[str]) -> Term:
    from lark import UnexpectedCharacters, UnexpectedToken

    from symfm.terms import grammar

    if len(text) > MAX_LENGTH:
        raise InputError(f"it is past the limit of {MAX_LENGTH} characters")
    state = grammar.parser().parse_interactive(text)
    token, after_operand, brackets = None, False, 0
    try:
        for token in state.iter_parse():
            if token.type == "NAME":
                token.value = name = ascii_name(token.value)
                if _UNSUPPORTED.fullmatch(name):
                    raise InputError(f"{name} is not among the functions: {', '.join(_known())}")
                declared = "FUNCTION" if name in functions else name in integers and "INTEGER"
                token.type = _KEYWORDS.get(name) or declared or "NAME"
            elif token.type == "NUMBER" and after_operand:
                raise InputError(f"an operator is missing before column {token.column}")
            after_operand = token.type in ("NAME", "INTEGER", "NUMBER", "RPAR", "RSQB")
            brackets += (token[-1] in "([{") - (token[-1] in ")]}" and token.type != "NAME")
            if brackets > MAX_DEPTH:
                raise InputError(_TOO_DEEP)
        term: Term = state.feed_eof(token)  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        rest = re.match(r"\\[A-Za-z]+|.", text[error.pos_in_stream :], re.DOTALL)
        shown = rest[0] if rest and rest[0].isprintable() else ascii(error.char)
        raise InputError(f"unexpected {shown} at column {error.column}") from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError("it ends too early" if text.strip() else "it is empty") from None
        hint = " (write decimals with a point)" if error.token == "," else ""
        raise InputError(f"unexpected {error.token} at column {error.column}{hint}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    _require_shallow(term)
    for node in subterms(term):
        grammar.require_integer_indices(node)
    return term


def _known() -> list[str]:
    return sorted(name for name, kind in _KEYWORDS.items() if kind == "FUNCTION")


def _require_shallow(term: Term) -> None:
    level = [term]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in node.children]
    if level:
        raise InputError(_TOO_DEEP)
