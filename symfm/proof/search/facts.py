"""Which of the facts at hand bear on a goal, and at which indices to use the general ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from symfm import kernel
from symfm.kernel import Theorem
from symfm.proof.search.indices import standard
from symfm.terms.tree import (
    BUILTINS,
    ZERO,
    And,
    Call,
    ForAll,
    Implies,
    Or,
    Pow,
    Rel,
    Sqrt,
    Sum,
    Sym,
    Term,
)
from symfm.terms.walk import atoms, canonical, free_symbols, is_integer, substitute, subterms


@dataclass(frozen=True)
class Fact:
    """A theorem at hand. A "cited" one is always used, a "standing" one where it is relevant.

    A "definition" is an equation that gives a symbol its meaning. An "optional" fact is cited,
    but is passed over if its premise cannot be shown, where a cited one would split into cases.
    """

    theorem: Theorem
    role: Literal["cited", "optional", "standing", "definition"] = "cited"

    @property
    def claim(self) -> Term:
        return self.theorem.claim

    @property
    def wanted(self) -> bool:
        return self.role in ("cited", "optional")

    def giving(self, theorem: Theorem) -> "Fact":
        return replace(self, theorem=theorem)


@lru_cache(maxsize=1 << 12)
def conjuncts(fact: Fact) -> tuple[Fact, ...]:
    if not isinstance(fact.claim, And):
        return (fact,)
    parts = (kernel.conjunct(fact.theorem, at) for at in range(len(fact.claim.parts)))
    return tuple(each for part in parts for each in conjuncts(fact.giving(part)))


@lru_cache(maxsize=1 << 14)
def on_integers(claim: Term) -> bool:
    if isinstance(claim, And | Or):
        return bool(claim.parts) and all(map(on_integers, claim.parts))
    return isinstance(claim, Rel) and is_integer(claim.left) and is_integer(claim.right)


@lru_cache(maxsize=1 << 14)
def _words(term: Term) -> frozenset[Term | str]:
    """The real symbols in a term, and a string for each function or costly kind of atom."""
    words: set[Term | str] = {symbol for symbol in free_symbols(term) if not symbol.integer}
    for node in subterms(term):
        if isinstance(node, Call):
            words.add(node.name)
        elif isinstance(node, Sqrt | Sum):
            words.add(f"#{type(node).__name__}")
        elif isinstance(node, Pow) and atoms(node) == (node,):
            words.add("#Pow")
    return frozenset(words)


class Vocabulary:
    """The words of terms, with the definitions of their symbols unfolded."""

    def __init__(self, definitions: Mapping[Term, Theorem]) -> None:
        self.meanings = {symbol: fact.claim.children[1] for symbol, fact in definitions.items()}
        self._words: dict[Term, frozenset[Term | str]] = {}

    def words(self, term: Term) -> frozenset[Term | str]:
        if term not in self._words:
            defined = (self.meanings[s] for s in free_symbols(term) if s in self.meanings)
            self._words[term] = _words(term).union(*map(self.words, defined))
        return self._words[term]

    def unfolded(self, terms: Iterable[Term]) -> list[Term]:
        """The terms, and the meanings of the symbols that they use."""
        found = list(terms)
        for term in found:
            defined = (s for s in sorted(free_symbols(term), key=str) if s in self.meanings)
            found += [self.meanings[s] for s in defined if self.meanings[s] not in found]
        return found

    def cost(self, term: Term) -> int:
        """0 for symbols alone, 1 with powers, functions or sums, 2 with roots."""
        words = self.words(term)
        return 2 if "#Sqrt" in words else int(any(isinstance(word, str) for word in words))

    def relevant(self, goal: Term, facts: Sequence[Fact]) -> list[Fact]:
        """Cited facts, and standing ones that are linked to them or the goal and cost no more."""
        words = set(self.words(goal)).union(*(self.words(f.claim) for f in facts if f.wanted))
        allowed = {word for word in words if isinstance(word, str)} | {"#Pow", "min", "max"}
        waiting = {fact: self.words(fact.claim) for fact in facts if not fact.wanted}
        if words:
            waiting = {
                fact: own - {"#Pow", "#Sum", "#Sqrt"}
                for fact, own in waiting.items()
                if all(word in allowed for word in own if isinstance(word, str))
            }
        chosen = {fact for fact in facts if fact.wanted or (fact in waiting and not words)}
        while linked := [f for f, own in waiting.items() if not own or own & words]:
            chosen.update(linked)
            words.update(*map(waiting.pop, linked))
        return [fact for fact in facts if fact in chosen]


def _places(term: Term) -> Iterator[tuple[tuple[str, int], Term]]:
    """Each integer argument, bound and exponent that is free of the indices bound in the term."""
    match term:
        case Call(name, args) if name not in BUILTINS:
            yield from (((name, at), arg) for at, arg in enumerate(args))
            return
        case Pow(_, exponent) if is_integer(exponent) and free_symbols(exponent):
            yield ("#Pow", 0), exponent
        case Sum(_, lower, upper):
            yield from ((("#Sum", 0), lower), (("#Sum", 1), upper))
    bound = term.index if isinstance(term, Sum | ForAll) else None
    for child in term.children:
        yield from (place for place in _places(child) if bound not in free_symbols(place[1]))


@lru_cache(maxsize=1 << 12)
def _patterns(claim: ForAll) -> tuple[tuple[tuple[str, int], Term, bool], ...]:
    """Each place that holds `rest + index` or `rest - index`, its rest, and which it is."""
    index, found = claim.index, []
    for place, pattern in dict.fromkeys(_places(claim.body)):
        if index in free_symbols(pattern):
            rest = substitute(pattern, {index: ZERO})
            if (slope := standard(pattern - rest)) in (index, -index):
                found.append((place, rest, slope == index))
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def _inequalities(claim: Term) -> tuple[frozenset[str], ...]:
    """The functions called in each comparison, other than an equation, that the claim can give."""
    match claim:
        case ForAll(_, body) | Implies(_, body):
            return _inequalities(body)
        case And(parts):
            return tuple(names for part in parts for names in _inequalities(part))
        case Rel(op) if op != "=":
            return (frozenset(name for (name, _), _ in _places(claim) if name[0] != "#"),)
    return ()


class Occurrences:
    """The indices and atoms that a goal and its cited facts mention."""

    def __init__(self) -> None:
        self.indices: dict[tuple[str, int], dict[Term, None]] = defaultdict(dict)
        self.atoms: set[Term] = set()

    def add(self, *terms: Term) -> None:
        for term in terms:
            for place, index in _places(term):
                self.indices[place][standard(index)] = None
            self.atoms |= _compound(term)

    def candidates(self, claim: ForAll) -> list[Term]:
        """The values of the index that make some part of the claim match a mentioned one."""
        found = (
            standard(value - rest if rising else rest - value)
            for place, rest, rising in _patterns(claim)
            for value in self.indices.get(place, ())
        )
        return list(dict.fromkeys(found))

    def may_cover(self, claim: Term) -> bool:
        """Whether some inequality in a general claim calls only functions that were mentioned."""
        called = {name for name, _ in self.indices}
        return any(names <= called for names in _inequalities(claim))

    def mentions(self, claim: Term, wholly: bool) -> bool:
        while isinstance(claim, Implies):
            claim = claim.conclusion
        if isinstance(claim, And):
            return any(self.mentions(part, wholly) for part in claim.parts)
        own = _compound(claim)
        if isinstance(claim, ForAll) or not own:
            return True
        return own <= self.atoms if wholly else not own.isdisjoint(self.atoms)


@lru_cache(maxsize=1 << 14)
def _compound(term: Term) -> frozenset[Term]:
    found = set()
    for atom in atoms(term):
        if isinstance(atom, Sum) or (isinstance(atom, Call) and atom.name not in BUILTINS):
            found.add(canonical(standard(atom)))
        elif not isinstance(atom, Sym):
            found.update(*map(_compound, atom.children))
    return frozenset(found)
