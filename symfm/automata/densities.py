"""Find the extremes of a likelihood ratio from the two densities, by calculus.

The line is cut where a support ends or a density has a corner. On each piece the ratio is smooth,
so its extremes are among its limits at the two ends and its values where the slope is zero.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sympy
from sympy import Abs, binomial, exp, factorial, oo, pi, sqrt

from symfm.algebra.surds import lowest_terms
from symfm.automata.extremes import Extreme, Extremes, Span
from symfm.automata.observations import Named
from symfm.errors import Undecided
from symfm.terms.symbolic import from_sympy
from symfm.terms.tree import Infinity, Neg, Term

Expr = Any

_LARGEST_EXPANDED_COUNT = 200  # Further out, a ratio of chances is too long to be worth writing.

x = sympy.Symbol("x", real=True)

DENSITIES: dict[str, Callable[..., Expr]] = {
    "normal": lambda mean, sd: exp(-(((x - mean) / sd) ** 2) / 2) / (sd * sqrt(2 * pi)),
    "cauchy": lambda centre, s: s / (pi * (s**2 + (x - centre) ** 2)),
    "laplace": lambda centre, s: exp(-Abs(x - centre) / s) / (2 * s),
    "logistic": lambda centre, s: (
        exp(-Abs(x - centre) / s) / (s * (1 + exp(-Abs(x - centre) / s)) ** 2)
    ),
    "exponential": lambda rate: rate * exp(-rate * x),
    "uniform": lambda low, high: 1 / (high - low),
    "poisson": lambda mean: exp(-mean) * mean**x / factorial(x),
    "geometric": lambda p: p * (1 - p) ** x,
    "binomial": lambda n, p: binomial(n, x) * p**x * (1 - p) ** (n - x),
}


@dataclass(frozen=True)
class _Candidate:
    """The log of the ratio on lower < x ≤ upper, or its limit at a point if the ends are equal."""

    level: Expr
    lower: Expr
    upper: Expr

    @property
    def has_chance(self) -> bool:
        return bool(self.lower != self.upper)


def density(law: Named) -> Expr:
    return DENSITIES[law.family](*map(sympy.Rational, law.parameters))


def density_extremes(h0: Named, h1: Named) -> Extremes:
    bends = (bend.args[0] for law in (h0, h1) for bend in density(law).atoms(Abs))
    corners = {-bend.subs(x, 0) / sympy.diff(bend, x) for bend in bends}
    found: list[_Candidate | None] = []  # None stands for candidates with no closed form.
    for lower, upper in pairwise(sorted({*_support(h0), *_support(h1), *corners})):
        in_h0, in_h1 = (a <= lower and upper <= b for a, b in (_support(h0), _support(h1)))
        if in_h0 and in_h1:
            found += (_among_counts if h0.counts else _along_piece)(h0, h1, lower, upper)
        elif in_h0 or in_h1:
            found.append(_Candidate(oo if in_h0 else -oo, lower, upper))
    known = [candidate for candidate in found if candidate]
    high, low = _furthest(known, 1), _furthest(known, -1)
    complete = None not in found
    largest = _extreme(high) if complete or high.level == oo else None
    smallest = _extreme(low) if complete or low.level == -oo else None
    if high.level == oo or low.level == -oo:
        return Extremes(Infinity(), largest, smallest)
    if largest is None or smallest is None:
        raise Undecided(f"found no closed form for the extreme ratios of {h0} against {h1}")
    return Extremes(_term(exp(high.level - low.level)), largest, smallest)


def _support(law: Named) -> tuple[Expr, Expr]:
    lower, upper = law.support
    return (
        -oo if lower is None else sympy.Rational(lower),
        oo if upper is None else sympy.Rational(upper),
    )


def _along_piece(h0: Named, h1: Named, lower: Expr, upper: Expr) -> list[_Candidate | None]:
    def without_corner(argument: Expr) -> Expr:
        middle = (lower + upper) / 2
        return argument if sympy.limit(argument, x, middle) > 0 else -argument

    def smooth_log(f: Expr) -> Expr:
        return sympy.expand_log(sympy.log(f.replace(Abs, without_corner)), force=True)

    level = smooth_log(density(h0)) - smooth_log(density(h1))
    slope = sympy.diff(level, x)
    if sympy.expand(slope) == 0:
        return [_Candidate(level.subs(x, 0), lower, upper)]
    ends = [_Candidate(_limit(level, end), end, end) for end in (lower, upper)]
    turns = _zeros(slope)
    if turns is None:
        return [*ends, None]
    return [*ends, *(_Candidate(level.subs(x, t), t, t) for t in turns if lower < t < upper)]


def _limit(level: Expr, end: Expr) -> Expr:
    if end.is_finite:
        return level.subs(x, end)
    # A logistic density's log(1 + exp(−|z|)) vanishes in both tails; alone, that is seen at once.
    fading = level.atoms(exp)
    level = level.subs({term: sympy.limit(term, x, end) for term in fading if term.has(x)})
    return sympy.limit(sympy.expand(level, log=False), x, end)


def _zeros(slope: Expr) -> list[Expr] | None:
    """Every real zero of the slope, if they are the roots of a quadratic in x or in exp(cx)."""
    rates = {abs(sympy.diff(term.args[0], x)) for term in slope.atoms(exp) if term.has(x)}
    if len(rates) > 1:
        return None
    unknown, place = x, x
    if rates:
        unknown = sympy.Dummy(positive=True)
        place = sympy.log(unknown) / min(rates)
        slope = slope.subs(x, place).replace(exp, lambda power: exp(sympy.expand(power)))
    top = sympy.expand(slope.as_numer_denom()[0])
    if not top.is_polynomial(unknown):
        return None
    # Poly would take exp(1000/7) for a power of degree 1000, so the terms are read off directly.
    powers = [term.as_coeff_exponent(unknown)[1] for term in sympy.Add.make_args(top)]
    lowest = min(powers)
    if max(powers) - lowest > 2:
        return None
    c, b, a = (top.coeff(unknown, lowest + degree) for degree in range(3))
    roots = [sympy.S.Zero] if lowest else []
    if a != 0 and b**2 >= 4 * a * c:
        roots += [(side * sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (-1, 1)]
    elif a == 0 and b != 0:
        roots.append(-c / b)
    return [place.subs(unknown, root) for root in roots if not rates or root > 0]


def _among_counts(h0: Named, h1: Named, lower: Expr, upper: Expr) -> list[_Candidate | None]:
    ratio, step = density(h0) / density(h1), sympy.cancel(_step(h0) / _step(h1))
    # The ratio turns where a step leaves it unchanged, and the ratio test gives its limit.
    turns = [sympy.ceiling(root) for root in sympy.solve(step - 1, x)]
    found: list[_Candidate | None] = []
    for count in sorted({lower + 1, upper, *(t for t in turns if lower < t < upper)}):
        if count == oo:
            found.append(_Candidate(oo if sympy.limit(step, x, oo) > 1 else -oo, oo, oo))
        elif count > _LARGEST_EXPANDED_COUNT:
            found.append(None)
        else:
            level = sympy.expand_log(sympy.log(ratio.subs(x, count)), factor=False)
            found.append(_Candidate(level, count - 1, count))
    return found


def _step(law: Named) -> Expr:
    """f(x + 1)/f(x), found with symbolic parameters, whose powers cancel where numbers' may not."""
    values = {sympy.Dummy(positive=True): sympy.Rational(value) for value in law.parameters}
    f = DENSITIES[law.family](*values).rewrite(sympy.gamma)
    return sympy.powsimp(sympy.gammasimp(f.subs(x, x + 1) / f)).subs(values)


def _furthest(candidates: list[_Candidate], sign: int) -> _Candidate:
    best, *others = sorted(candidates, key=lambda candidate: not candidate.has_chance)
    for candidate in others:
        if candidate.level != best.level:
            lead = sign * (candidate.level - best.level)
            further = lead.is_extended_positive
            if further is None and lead.equals(0) is not True:
                raise Undecided("two values of the likelihood ratio are too close to put in order")
            best = candidate if further else best
    return best


def _extreme(candidate: _Candidate) -> Extreme | None:
    value = exp(candidate.level)
    # In symfm's formulas pi is a plain name, so a value that holds the number cannot be written.
    if value.has(pi):
        return None
    place = Span(_term(candidate.lower), _term(candidate.upper))
    return Extreme(_term(value), place, candidate.has_chance)


def _term(value: Expr) -> Term:
    if value.is_infinite:
        return Infinity() if value == oo else Neg(Infinity())
    return lowest_terms(from_sympy(value))
