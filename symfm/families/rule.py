"""A family's rule as a threshold: one hypothesis up to a state, and the other past it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symfm.algebra.field import Field
from symfm.automata import family as written
from symfm.automata.family import Family
from symfm.errors import InputError
from symfm.families.ladder import M
from symfm.families.shape import NotCovered
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, And, Rel, Sym, Term, number
from symfm.terms.walk import free_symbols, is_integer, substitute

Spans = Sequence[tuple[Term, Term]]

_OTHER = {"H0": "H1", "H1": "H0"}


@dataclass(frozen=True)
class Threshold:
    """States 1 to `last` decide `low`. `facts` restrict t, or fix it as a rounded value."""

    low: str
    last: Term
    facts: tuple[Term, ...] = ()

    @property
    def high(self) -> str:
        return _OTHER[self.low]


def threshold_of(family: Family, t: Sym) -> Threshold:
    whole = {written.M: M, written.T: t}
    found = {
        _threshold(side, [(substitute(a, whole), substitute(b, whole)) for a, b in spans], t)
        for side, spans in (family.decide or {}).items()
    }
    if len(found) != 1:
        raise NotCovered("decide must cut the states in two at one place; name one hypothesis only")
    rule = found.pop()
    stated = (substitute(x, whole) for x in family.assume if family.thresholds & free_symbols(x))
    return replace(rule, facts=(*rule.facts, *stated))


def start_of(family: Family, s: Sym) -> tuple[Term, tuple[Term, ...]]:
    """The start, or s if the file gives none or one such as (m+1)/2, with the fact that fixes s."""
    if family.start is None:
        return s, ()
    if len(family.start) != 1:
        raise NotCovered("the start must be one state")
    value = Field([M]).of(substitute(next(iter(family.start)), {written.M: M}))
    if is_integer(value.term()):
        return value.term(), ()
    if not value.is_polynomial:
        raise NotCovered(f"the start {value} is not a polynomial in m")
    times = value.content.denominator
    return s, (Rel("=", times * s, (value * times).term()),)


def _threshold(side: str, spans: Spans, t: Sym) -> Threshold:
    field = Field([M, t])

    def gap(left: Term, right: Term) -> Fraction | None:
        return (field.of(left) - field.of(right)).constant

    def joined(edge: Term, sign: int) -> Term | None:
        """Where the spans end, if they follow on from the edge without a gap."""
        rest = [span[::sign] for span in spans]
        while span := next((each for each in rest if gap(each[0], edge) == sign), None):
            # A later span must not be empty for any m, or an earlier one would end the states.
            length = gap(span[1], span[0])
            if len(rest) < len(spans) and (length is None or length * sign < 0):
                return None
            rest.remove(span)
            edge = span[1]
        return None if rest or not spans else edge

    if end := joined(number(0), 1):
        low, inclusive = side, True
    elif end := joined(M + ONE, -1):
        low, inclusive = _OTHER[side], False
    else:
        raise NotCovered('decide must cut the states in two, as H1 = ["1..t"] or H0 = ["m"] does')
    value = field.of(end)
    if is_integer(value.term()):
        return Threshold(low, standard((value if inclusive else value - 1).term()))
    if not value.is_polynomial or t in free_symbols(end):
        raise NotCovered(f"decide cuts the states at {end}, which is not a polynomial in m")
    if any(a == b == end for a, b in spans):
        raise InputError(f"decide: {end} is not a whole number for every m; write a range")
    times = value.content.denominator
    top, first, second = (value * times).term(), times * t, standard(times * (t + 1))
    ops = ("<=", "<") if inclusive else ("<", "<=")
    return Threshold(low, t, (And((Rel(ops[0], first, top), Rel(ops[1], top, second))),))
