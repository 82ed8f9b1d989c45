"""Terms as data for the checker in Lean, with whatever is repeated written once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from symfm.export.lean.text import Function, laid_out
from symfm.export.traversal import postorder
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
from symfm.terms.walk import free_symbols

# A definition and a numeral cost Lean about as much as this many words do.
_WORDS_PER_DEFINITION = 12
_WORDS_PER_NUMERAL = 3
_MAX_DEPTH = 60
_RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_HEADS = {Add: "add", Mul: "mul", Div: "div", Pow: "pow", Neg: "neg", Sqrt: "sqrt"}
_INDEX_HEADS = {Add: "Index.plus", Mul: "Index.times", Neg: "Index.minus"}
LIST, PAIR = "[]", "()"

Scope: TypeAlias = tuple[Sym, ...]
"""The bound indices, innermost first."""


@dataclass(frozen=True, eq=False)
class Node:
    """A Lean function with its arguments. Equal nodes are one object."""

    head: str
    args: tuple[Node | str, ...]


class Data:
    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self._terms: dict[tuple[Term, Scope], Node] = {}
        self._hypotheses: dict[Node, int] = {}
        self._numbers: dict[str, dict[Sym | Function, int]] = {"real": {}, "int": {}, "call": {}}

    def node(self, head: str, *args: Node | int | str) -> Node:
        parts = tuple(digits(arg) if isinstance(arg, int) else arg for arg in args)
        if (head, parts) not in self._nodes:
            self._nodes[head, parts] = Node(head, parts)
        return self._nodes[head, parts]

    def listed(self, items: Iterable[Node | int]) -> Node:
        return self.node(LIST, *items)

    def number(self, thing: Sym | Function) -> int:
        kind = ("int" if thing.integer else "real") if isinstance(thing, Sym) else "call"
        return self._numbers[kind].setdefault(thing, len(self._numbers[kind]))

    def position(self, hypothesis: Term) -> int:
        return self._hypotheses.setdefault(self.term(hypothesis), len(self._hypotheses))

    def hypotheses(self) -> Node:
        """All that have been given a position, as a search tree."""
        claims = list(self._hypotheses) or [self.term(And(()))]

        def tree(low: int, high: int) -> Node:
            if (middle := (low + high) // 2) == low:
                return self.node("Listing.entry", claims[low])
            return self.node("Listing.fork", middle, tree(low, middle), tree(middle, high))

        return tree(0, len(claims))

    def index(self, term: Term, scope: Scope = ()) -> Node:
        match term:
            case Num(value):
                return self.node("Index.lit", value)
            case Sym():
                return self.node("Index.var", self._variable(term, scope))
        head = _INDEX_HEADS[type(term)]
        parts = [self.index(child, scope) for child in term.children]
        if isinstance(term, Neg):
            return self.node(head, *parts)
        return reduce(lambda first, second: self.node(head, first, second), parts)

    def term(self, term: Term, scope: Scope = ()) -> Node:
        """A formula or a claim."""
        if scope and not any(symbol.integer for symbol in free_symbols(term) - set(scope)):
            scope = scope if free_symbols(term) & set(scope) else ()
        if (term, scope) not in self._terms:
            self._terms[term, scope] = self._translated(term, scope)
        return self._terms[term, scope]

    def _variable(self, symbol: Sym, scope: Scope) -> int:
        return scope.index(symbol) if symbol in scope else len(scope) + self.number(symbol)

    def _translated(self, term: Term, scope: Scope) -> Node:
        match term:
            case Num(value):
                return self.node("num", value)
            case Sym() if term.integer or term in scope:
                return self.node("Term.int", self._variable(term, scope))
            case Sym():
                return self.node("Term.real", self.number(term))
            case Call(name, args) if name not in BUILTINS:
                indices = self.listed(self.index(arg, scope) for arg in args)
                return self.node("Term.call", self.number((name, len(args))), indices)
            case Sum(index, lower, upper, body):
                bounds = self.index(lower, scope), self.index(upper, scope)
                return self.node("Term.sigma", *bounds, self.term(body, (index, *scope)))
            case ForAll(index, body):
                return self.node("Claim.every", self.term(body, (index, *scope)))
        parts = [self.term(child, scope) for child in term.children]
        match term:
            case Add() | Mul():
                return reduce(lambda x, y: self._joined(_HEADS[type(term)], x, y), parts)
            case And() | Or() if parts:
                head = "and" if isinstance(term, And) else "or"
                return reduce(lambda rest, part: self.node(head, part, rest), reversed(parts))
            case And() | Or():
                return self.node("Claim.truth" if isinstance(term, And) else "Claim.falsity")
            case Implies():
                return self.node("implies", *parts)
            case Rel(op):
                return self.node(_RELATIONS[op], *parts)
        return self.node(term.name if isinstance(term, Call) else _HEADS[type(term)], *parts)

    def _joined(self, head: str, first: Node, second: Node) -> Node:
        if (head, second.head) == ("add", "neg"):
            return self.node("sub", first, *second.args)
        return self.node(head, first, second)


class Writer:
    """Writes nodes, each repeated one as a definition that comes before its first use."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self._uses = Counter(roots)
        for node in _postorder(roots, set()):
            self._uses.update(arg for arg in node.args if isinstance(arg, Node))
        self._seen: set[Node] = set()
        self._written: dict[Node | str, _Written] = {}
        self._count = 0

    def definitions(self, roots: Sequence[Node]) -> Iterator[str]:
        """Those that the roots need, and that have not been written yet."""
        for node in _postorder(roots, self._seen):
            written = self._inline(node)
            saved = (self._uses[node] - 1) * (written.words - 1)
            worth = saved > _WORDS_PER_DEFINITION or written.depth > _MAX_DEPTH
            if worth and node.args and node.head not in (LIST, PAIR):
                self._count += 1
                yield laid_out([f"noncomputable def t{self._count} := {written.text[1:-1]}"], "")
                written = _Written(f"t{self._count}", 1, 0)
            self._written[node] = written

    def text(self, node: Node) -> str:
        return self._written[node].text

    def _inline(self, node: Node) -> _Written:
        args = [
            self._written.get(arg) or _Written(str(arg), _WORDS_PER_NUMERAL, 0) for arg in node.args
        ]
        texts = [arg.text for arg in args]
        if node.head in (LIST, PAIR):
            text = ", ".join(texts).join(node.head)
        else:
            text = f"({node.head} {' '.join(texts)})" if texts else node.head
        depth = max((arg.depth + 1 for arg in args), default=0)
        return _Written(text, 1 + sum(arg.words for arg in args), depth)


@dataclass(frozen=True)
class _Written:
    text: str
    words: int
    depth: int


def _postorder(roots: Sequence[Node], seen: set[Node]) -> Iterator[Node]:
    return postorder(roots, lambda node: [x for x in node.args if isinstance(x, Node)], seen)
