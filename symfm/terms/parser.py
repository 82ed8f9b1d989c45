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
    r"(a|arc)?(sin|cos|tan|cot|sec|csc)h?|floor|ceil(ing)?|round|binom(ial)?|factorial|lg|pow"
    r"|(log|ln)([0-9]+|_.+)?|erfc?|cbrt|root|mod|sign|sgn|sqrt|exp|abs|min|max|sum|rational|not",
    re.IGNORECASE,
)
# Read as factors, these would join two claims into one chain: 0*if*x in "y > 0 if x > 1".
_PROSE = re.compile(
    r"and|or|xor|iff?|then|else|implies|when|whenever|where|with|given|for|forall|exists|unless"
    r"|provided|assuming",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[&$\n]|\\\\|\\q?quad")
_NEVER_BEFORE_NUMBER = ("NAME", "INTEGER", "NUMBER", "RPAR", "RSQB")
_ENDS_OPERAND = (*_NEVER_BEFORE_NUMBER, "_CLOSE", "RAISED", "SHORT_FRAC")
_FOLLOWS_BREAK = {"RELATION", "PLUS", "TIMES", "OVER", "COMMA", "COLON", "RPAR", "RSQB", "_CLOSE"}
_FOLLOWS_BREAK |= {"_AND", "_OR", "_IMPLIES", "_IN"}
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
        raise InputError(f'cannot read "{_shown(text)}": {error}') from None


def parse_formula(
    text: str, integers: Collection[str] = (), functions: Collection[str] = ()
) -> Term:
    term = parse(text, integers, functions)
    if isinstance(term, Prop):
        raise InputError(f'"{_shown(text)}" is a claim, but a formula or number belongs here')
    return term


def parse_claim(text: str, integers: Collection[str] = (), functions: Collection[str] = ()) -> Prop:
    term = parse(text, integers, functions)
    if not isinstance(term, Prop):
        raise InputError(f'"{_shown(text)}" is not a claim: it needs =, !=, <, <=, > or >=')
    return term


def parse_name(text: str) -> str:
    """The ASCII name of a symbol, however it is typed."""
    term = parse(text)
    if not isinstance(term, Sym):
        raise InputError(f'"{_shown(text)}" is not the name of a symbol')
    return term.name


def _shown(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:60]}..."


@lru_cache(maxsize=4096)
def _parse(text: str, integers: frozenset[str], functions: frozenset[str]) -> Term:
    from lark import UnexpectedCharacters, UnexpectedToken

    from symfm.terms import grammar

    if len(text) > MAX_LENGTH:
        raise InputError(f"it is past the limit of {MAX_LENGTH} characters")
    state = grammar.parser().parse_interactive(text)
    token, previous, end, brackets = None, "", 0, 0
    try:
        for token in state.iter_parse():
            if token.type == "NAME":
                token.value = name = ascii_name(token.value)
                if name not in _KEYWORDS:
                    _require_symbol(name)
                declared = "FUNCTION" if name in functions else name in integers and "INTEGER"
                token.type = _KEYWORDS.get(name) or declared or "NAME"
            elif token.type == "NUMBER" and previous in _NEVER_BEFORE_NUMBER:
                raise InputError(f"an operator is missing before column {token.column}")
            if previous in _ENDS_OPERAND and _parts_claims(text[end : token.start_pos], token.type):
                raise InputError(
                    f'write "and" between two claims, or an operator, before column {token.column}'
                )
            previous, end = token.type, token.end_pos or 0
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
        advice = ' (write decimals with a point, and join claims with "and")'
        hint = advice if error.token == "," else ""
        raise InputError(f"unexpected {error.token} at column {error.column}{hint}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    _require_shallow(term)
    for node in subterms(term):
        grammar.require_integer_indices(node)
    return term


def _require_symbol(name: str) -> None:
    if _UNSUPPORTED.fullmatch(name):
        known = sorted(word for word, kind in _KEYWORDS.items() if kind == "FUNCTION")
        raise InputError(f"{name} is not among the functions: {', '.join(known)}")
    if re.search(r"_[0-9]+[A-Za-z]", name):
        raise InputError(f"{name} would read back as a product: start its subscript with a letter")
    if _PROSE.fullmatch(name):
        raise InputError(f'{name} is no symbol: join claims with "and", "or" or "->"')


def _parts_claims(gap: str, following: str) -> bool:
    """Whether the spacing after an operand may stand between two claims, as & and \\quad do."""
    if following in _FOLLOWS_BREAK or not _BREAK.search(gap):
        return False
    # A sum goes on after a line break only where an alignment mark or an indent shows it.
    return following != "MINUS" or not re.search(r"\\\\\s*(&|\\q?quad)|\n[ \t]", gap)


def _require_shallow(term: Term) -> None:
    level = [term]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in node.children]
    if level:
        raise InputError(_TOO_DEEP)
