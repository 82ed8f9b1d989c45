"""What kind of family a file describes, read off one member whose chances still hold m."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from symfm.algebra.field import RationalFunction
from symfm.algebra.values import Value
from symfm.automata import family as written
from symfm.automata.family import Family
from symfm.automata.loading import load
from symfm.automata.machine import Machine
from symfm.automata.results import readable
from symfm.errors import InputError
from symfm.families.ladder import Ladder, M, Pair
from symfm.terms.evaluate import holds
from symfm.terms.tree import Rel, Sym, Term, number
from symfm.terms.walk import atoms, conjuncts, free_symbols, fresh, is_atom, substitute

MAX_OFFSET = 6
MAX_LEAST_SIZE = 200
_SIZES_TRIED = 12

Kind: TypeAlias = Literal["adjacent", "absorbing", "reset to 1", "reset to m"]
Point: TypeAlias = dict[str, Fraction]


class NotCovered(InputError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"no closed form in m: {reason}. Analyse one size with --set m=9 or the like"
        )


@dataclass(frozen=True)
class Shape:
    """`model` is one long member, in which a power such as delta^(m-1) is a symbol of its own."""

    kind: Kind
    ladder: Ladder
    model: Machine
    spelling: Mapping[Sym, Term]
    facts: tuple[Term, ...]
    """The range of m and of the parameters."""
    points: list[Point]

    def term(self, value: Value) -> Term:
        return self.spelled(readable(value))

    def spelled(self, term: Term) -> Term:
        return substitute(term, self.spelling)

    def value(self, value: Value) -> RationalFunction:
        return _lifted(value, self.model)


def shape_of(family: Family) -> Shape:
    keys = [key for rows in family.on.values() for key in rows]
    targets = [target for rows in family.on.values() for row in rows.values() for target in row]
    reach = max((abs(position.offset) for position in keys + targets), default=0)
    if reach > MAX_OFFSET:
        raise NotCovered(f"a state is named by an offset past the limit of {MAX_OFFSET}")
    least = max([1, *(key.offset for key in keys if not key.anchor)])
    least += max([1, *(1 - key.offset for key in keys if key.anchor == "m")])
    facts = tuple(x for x in family.assume if not family.thresholds & free_symbols(x))
    bare = replace(family, start=None, decide=None, assume=facts)
    if any(family.thresholds & free_symbols(chance) for chance in family.formulas):
        raise NotCovered("a chance depends on the threshold t")
    points = _points(bare, least)
    if any(written.I in free_symbols(chance) for chance in family.formulas):
        raise NotCovered("a chance depends on the state i")

    model, spelling, aside = _model(bare, 2 * reach + 7, least)
    kind = _kind(model)
    ladder = Ladder.of(*_chances(model, kind), M, least)
    if kind == "adjacent" and ladder.stops(0) and ladder.stops(1):
        kind, least = "absorbing", ladder.differences().least + 1
    elif not all(ladder.is_ergodic(h) or ladder.sink(h) for h in (0, 1)):
        raise NotCovered(
            "every state must lead to every other, or to an end at which the machine stops"
        )
    stated = (substitute(fact, spelling) for fact in [*aside, *model.region.facts])
    facts = (Rel(">=", M, number(least)), *stated)
    return Shape(kind, ladder, model, spelling, facts, points)


def _points(family: Family, least: int) -> list[Point]:
    """Points of the range, from small members. Loading these also checks the file."""
    on_m = [fact for fact in family.assume if free_symbols(fact) == {written.M}]
    # The smallest member may have no inner state, and so lack some parameters.
    sizes = range(least + 1, MAX_LEAST_SIZE + 1)
    allowed = [m for m in sizes if all(holds(fact, {"m": m}) for fact in on_m)]
    if not allowed:
        raise NotCovered(f"assume allows no m from {least + 1} to {MAX_LEAST_SIZE}")
    points: list[Point] = []
    errors = []
    for m in allowed[:_SIZES_TRIED]:
        try:
            region = load(family.with_values({written.M: number(m)}).member(m)).region
        except InputError as error:
            errors.append(InputError(f"with m = {m}, {error}"))
            continue
        points += [region.named(point) | {"m": Fraction(m)} for point in region.points or [[]]]
        if len({point["m"] for point in points}) == 3:
            break
    if not points:
        raise errors[0]
    return points + [point | {"m": Fraction(least)} for point in points[:3]]


def _model(family: Family, size: int, least: int) -> tuple[Machine, dict[Sym, Term], list[Term]]:
    """The member, the meanings of its symbols, and the assumptions that it has no use for."""
    taken = family.parameters.union(*map(free_symbols, family.assume))
    whole = {symbol: Sym(symbol.name, integer=True) for symbol in [written.M]}
    powers: dict[Term, Sym] = {}
    for atom in (atom for term in family.formulas for atom in atoms(term)):
        if not isinstance(atom, Sym) and written.M in free_symbols(atom) and atom not in powers:
            powers[atom] = fresh(Sym("power"), frozenset({*taken, *powers.values()}))

    def opaque(term: Term) -> Term:
        if is_atom(term):
            return powers.get(term, term)
        return term.rebuilt([opaque(child) for child in term.children])

    flat = replace(family, assume=()).mapped(opaque)
    used = frozenset[Sym]().union(*map(free_symbols, flat.formulas))
    inside = frozenset({written.M}).union(*map(free_symbols, powers))
    kept, aside = [], []
    for fact in family.assume:
        if isinstance(fact, Rel) and fact.op == "=" and free_symbols(fact) & inside:
            raise NotCovered(f"the equation {fact} involves m, or the base of a power of m")
        if free_symbols(fact) & (used - {written.M}):
            kept.append(fact)
        else:
            aside.append(fact)
    if written.M in used:
        kept.append(Rel(">=", written.M, number(least)))
    model: Any = load(replace(flat, assume=tuple(kept)).member(size))
    spelling: dict[Sym, Term] = {name: substitute(atom, whole) for atom, name in powers.items()}
    return model, spelling | whole, [part for fact in aside for part in conjuncts(fact)]


def _moves(model: Machine) -> Iterator[tuple[int, int]]:
    for chain in model.chains:
        yield from ((j, k) for j, row in enumerate(chain.rows) for k in row if j != k)


def _kind(model: Machine) -> Kind:
    moves, last = set(_moves(model)), len(model.states) - 1
    if all(abs(k - j) == 1 for j, k in moves):
        return "adjacent"
    if all(k in (j + 1, 0) for j, k in moves):
        return "reset to 1"
    if all(k in (j - 1, last) for j, k in moves):
        return "reset to m"
    raise NotCovered(
        "the moves must all be to a neighbour, or all one step up or back to state 1,"
        " or all one step down or on to state m"
    )


def _chances(model: Machine, kind: Kind) -> tuple[Sequence[Pair], Sequence[Pair]]:
    """u steps up and v down, but a reset machine has the chance of leaving in place of one."""

    def pair(state: int, target: int | None) -> Pair:
        rows = [chain.rows[state] for chain in model.chains]
        first, second = (
            1 - row.get(state, Fraction(0)) if target is None else row.get(target, Fraction(0))
            for row in rows
        )
        return _lifted(first, model), _lifted(second, model)

    states = range(len(model.states))
    return (
        [pair(at, None if kind == "reset to m" else at + 1) for at in states],
        [pair(at, None if kind == "reset to 1" else at - 1) for at in states],
    )


def _lifted(value: Value, model: Machine) -> RationalFunction:
    return value if isinstance(value, RationalFunction) else model.region.field.constant(value)
