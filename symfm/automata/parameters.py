"""From a file's formulas to exact values, and from its chances to the parameters' range."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symfm.algebra.field import Field, RationalFunction
from symfm.algebra.values import Value, as_term
from symfm.automata.fields import at, read_formula, shown, unknown
from symfm.automata.region import Condition, Region
from symfm.errors import InputError, Undecided
from symfm.terms.evaluate import NotRational, evaluate, holds
from symfm.terms.parser import parse_name
from symfm.terms.tree import ONE, ZERO, Rel, Sym, Term
from symfm.terms.walk import free_symbols, substitute, subterms

MAX_PARAMETERS = 1_000
RANGE_SECONDS = 10

Settings = Mapping[Sym, Term]


@dataclass(slots=True)
class Chance:
    """A formula in a file, shared by all places that spell it alike, and later its value."""

    term: Term
    place: str
    value: Value = Fraction(0)


def read_settings(values: Mapping[Any, object] | None) -> dict[Sym, Term]:
    settings = {}
    for key, value in (values or {}).items():
        with at(f"--set {key}"):
            settings[Sym(parse_name(str(key)))] = read_formula(value)
    for symbol, term in settings.items():
        if others := sorted(x.name for x in free_symbols(term) if x in settings and x != symbol):
            raise InputError(f"--set {symbol}: {others[0]} is set too, so write its value here")
    return settings


class Parameters:
    """Collects the chances of one file, then gives each its value under the settings."""

    def __init__(self, settings: Settings, also_known: Iterable[Sym] = ()) -> None:
        self._settings = dict(settings)
        self._also_known = set(also_known)
        self._chances: dict[object, Chance] = {}
        self._conditions: list[Condition] = []
        self._bounded: set[RationalFunction] = set()
        self.field = Field()
        self.assumptions: tuple[Term, ...] = ()

    def chance(self, raw: Any, place: str, *names: str) -> Chance:
        """The chance that `raw` spells, at a place whose {} are filled in with the names."""
        key = raw if type(raw) is str else (type(raw), raw if raw.__hash__ else id(raw))
        if (found := self._chances.get(key)) is None:
            place = place.format(*names)
            with at(place):
                found = self._chances[key] = Chance(read_formula(raw), place)
        return found

    def resolve(self, facts: Sequence[Term]) -> None:
        """Give every chance its value, now that all are known."""
        terms = [chance.term for chance in self._chances.values()]
        used = self._also_known.union(_symbols(terms))
        for fact in facts:
            if free_symbols(fact) and used.isdisjoint(free_symbols(fact)):
                error = unknown("parameter", _symbols([fact])[0].name, sorted(map(str, used)))
                raise InputError(f"assume {fact}: {error}")
        used.update(_symbols(facts))
        for symbol in self._settings:
            if symbol not in used:
                error = unknown("parameter", symbol.name, sorted(map(str, used)))
                raise InputError(f"--set {symbol}: {error}")
        self._make_field([*terms, *facts])
        facts = [fact for fact in facts if not self._eliminates(fact, [*terms, *facts])]
        self._assume(facts)
        for chance in self._chances.values():
            try:
                chance.value = self._value(chance.term)
                self._bound(chance)
            except InputError as error:
                raise InputError(f"{chance.place}: {error}") from None

    def keep_positive(self, value: RationalFunction, place: str) -> None:
        """Restrict the range by a chance that the file implies without writing it."""
        if value not in self._bounded and 1 - value not in self._bounded:
            self._bounded.add(value)
            self._conditions.append(Condition(Rel(">", value.tidy(), ZERO), value, place=place))

    def region(self) -> Region:
        region = Region(self.field, self._conditions)
        if not self.field.generators or (region.points and not region.violated):
            return region
        facts = ", ".join(str(fact) for fact in region.facts[:12])
        empty = f"the range of the parameters is empty: no values satisfy {facts}"
        if region.violated and region.violated.place:
            raise InputError(f"{region.violated.place}: {empty}")
        from symfm.proof.solver import Solver

        with Solver(RANGE_SECONDS) as solver:
            verdict = solver.witness(condition.fact for condition in self._conditions)
        if verdict.status == "proved":
            raise InputError(empty)
        if verdict.counterexample is None:
            raise Undecided(f"could not tell whether any values satisfy {facts}; try --set")
        region.add_point(verdict.counterexample)
        return region

    def _make_field(self, terms: list[Term]) -> None:
        symbols = _symbols(substitute(term, self._settings) for term in terms)
        if len(symbols) > MAX_PARAMETERS:
            raise InputError(
                f"{len(symbols):,} parameters are past the limit of {MAX_PARAMETERS:,}"
            )
        self.field = Field(symbols)

    def _eliminates(self, fact: Term, terms: list[Term]) -> bool:
        """Use an equation such as p + q = 1 to remove a parameter, if it is linear in one."""
        if not (isinstance(fact, Rel) and fact.op == "="):
            return False
        try:
            difference = self._value(fact.left - fact.right)
        except InputError:
            return False
        if isinstance(difference, Fraction):
            return difference == 0
        for symbol in [fact.left, *reversed(self.field.generators)]:
            if not (isinstance(symbol, Sym) and symbol in self.field.generators):
                continue
            if slope := difference.derivative(symbol).constant:
                solution = {symbol: (self.field.of(symbol) - difference / slope).term()}
                settings = {x: substitute(term, solution) for x, term in self._settings.items()}
                self._settings = solution | settings
                self._make_field([term for term in terms if term is not fact])
                return True
        return False

    def _assume(self, facts: Sequence[Term]) -> None:
        for written in facts:
            fact, place = substitute(written, self._settings), f"assume {written}"
            if free_symbols(fact):
                with at(place):
                    self._conditions.append(self._condition(fact, place))
                self.assumptions += (fact,)
                continue
            with at(place):
                if not holds(fact):
                    given = [f"{x} = {self._settings[x]}" for x in _symbols([written])]
                    reason = f"with {', '.join(given)} " if given else ""
                    raise InputError(f"{reason}this is false, so the parameters' range is empty")

    def _condition(self, fact: Term, place: str) -> Condition:
        if isinstance(fact, Rel) and fact.op in ("<", "<=", ">", ">="):
            try:
                margin = self.field.of(fact.left - fact.right) * (1 if ">" in fact.op else -1)
            except NotRational:
                return Condition(fact, place=place)
            return Condition(fact, margin, strict="=" not in fact.op, place=place)
        return Condition(fact, place=place)

    def _value(self, term: Term) -> Value:
        term = substitute(term, self._settings) if self._settings else term
        try:
            if not self.field.generators:
                return evaluate(term)
            return simplified(self.field.of(term))
        except NotRational as error:
            raise InputError(
                f"{error}. A chance must be a fraction or a ratio of polynomials; "
                "put a parameter or a nearby fraction in its place"
            ) from None

    def _bound(self, chance: Chance) -> None:
        value = chance.value
        if isinstance(value, Fraction):
            if value < 0:
                raise InputError(f"the chance {self._spelled(chance)} is negative")
        elif value not in self._bounded:
            self._bounded.add(value)
            term = substitute(chance.term, self._settings)
            self._conditions += [
                Condition(Rel(">", term, ZERO), value, place=chance.place),
                Condition(Rel("<", term, ONE), 1 - value, place=chance.place),
            ]

    def _spelled(self, chance: Chance) -> str:
        value = shown(as_term(chance.value))
        return f"{shown(chance.term)} = {value}" if free_symbols(chance.term) else value


def simplified(value: Value) -> Value:
    """A constant as a plain fraction."""
    if isinstance(value, RationalFunction) and (constant := value.constant) is not None:
        return constant
    return value


def _symbols(terms: Iterable[Term]) -> list[Sym]:
    """The free symbols, in reading order."""
    found: dict[Sym, None] = {}
    for term in terms:
        if not (free := free_symbols(term)) <= found.keys():
            found |= {
                node: None for node in subterms(term) if isinstance(node, Sym) and node in free
            }
    return list(found)
