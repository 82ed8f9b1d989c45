"""Calculus on the page. SymPy proposes each line, and the kernel checks it as algebra."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from symfm.errors import InputError
from symfm.proof import finding
from symfm.proof.arranging import Arranger
from symfm.proof.page import Labels, Page
from symfm.proof.reading import Written
from symfm.proof.record import Step
from symfm.terms.latex import latex
from symfm.terms.tree import ZERO, Implies, Rel, Sym, Term, conjunction, disjunction, total
from symfm.terms.walk import divisors, free_symbols, fresh, negation, substitute, subterms


def derivative(
    d: Page, formula: Written, variable: str, called: str = "f", **labels: Unpack[Labels]
) -> tuple[Term, Step]:
    """The derivative of a rational function, and the step that checks it.

    The step is the exact expansion f(x + h) - f(x) = h (f'(x) + h R), where R has no pole at h = 0.
    `called` is the function's name in the remark that announces the derivative.
    """
    function, x = d.term(formula), _symbol(d, variable)
    h = fresh(Sym("h"), free_symbols(function) | d.symbols)
    slope, moved = _total(d, finding.differentiate(function, x)), substitute(function, {x: x + h})
    rest = _total(d, finding.remainder(function, x, x, x + h))
    claim: Term = Rel("=", moved - function, h * (slope if rest == ZERO else slope + h * rest))
    if guards := [Rel("!=", each, ZERO) for each in divisors(moved) if h in free_symbols(each)]:
        claim = Implies(conjunction(guards), claim)
    name = f"{called}_{x.name}"
    d.derivation.notation.setdefault(
        name, rf"\partial {latex(_symbol(d, called))}/\partial {latex(x)}"
    )
    d.remark(f"SymPy finds the derivative ${name} = {slope}$.")
    reason = f"the check: it is the coefficient of ${h}$"
    return slope, d.show(claim, reason, **labels)


def solutions(d: Page, zero: Written, unknown: str) -> list[Term]:
    """SymPy's roots of a formula, tidied. Nothing is checked until a step states them."""
    return [arranged(d, root) for root in finding.solve(d.term(zero), _symbol(d, unknown))]


def arranged(d: Page, formula: Written) -> Term:
    """The formula with one radical, and with factors that are positive at the page's example."""
    return Arranger(d.point, d.unfolded)(d.term(formula))


def _total(d: Page, summands: Sequence[Term]) -> Term:
    return total(arranged(d, summand) for summand in summands)


@dataclass(frozen=True)
class Minimum:
    stationary: Step
    """The starred multiplier and point satisfy Lagrange's conditions."""
    feasible: Step
    """The starred point lies in the domain and on the constraint."""
    attained: Step
    """The objective has its starred value there."""
    excess: Step
    """The objective exceeds that value by at least a multiple of a square."""
    least: Step
    """No feasible point does better."""


def minimise(
    d: Page,
    objective: Written,
    constraint: Written,
    *,
    over: tuple[str, str],
    domain: Sequence[Written],
    value: str,
    multiplier: str = "lambda",
    prefix: str = "",
    covers: Sequence[str] = ("",) * 7,
) -> Minimum:
    """Minimise by Lagrange's method, and prove that the minimum is global.

    `constraint` is a formula that is at most 0 on the feasible set and linear in the second
    variable. It and `domain` must be among the hypotheses. Defines the starred multiplier,
    variables and `value`. `covers` numbers the boundary, Lagrangian, partial derivatives, their
    solution, the multiplier, the point and the value. The steps returned are named as the fields
    of `Minimum`, after `prefix`.
    """
    cost, bound, lam = d.term(objective), d.term(constraint), _symbol(d, multiplier)
    x, y = (_symbol(d, name) for name in over)
    numbers = [[each] if each else [] for each in covers]
    on_boundary = Rel("=", bound, ZERO)
    d.remark(
        f"On the boundary ${on_boundary}$ the Lagrangian is $J = {cost + lam * bound}$.",
        numbers[0] + numbers[1],
    )
    slopes = [
        derivative(d, cost + lam * bound, each.name, "J", covers=numbers[2])[0] for each in (x, y)
    ]
    level = conjunction(Rel("=", slope, ZERO) for slope in slopes)

    point: dict[Sym, Term] = {}
    for slope in slopes:
        slope = substitute(slope, point)
        unknown = next((each for each in (x, y) if each in free_symbols(slope)), None)
        roots = solutions(d, slope, unknown.name) if unknown else []
        if not unknown or len(roots) != 1:
            raise InputError(f"the stationary condition {slope} = 0 has no single solution")
        point = {each: substitute(at, {unknown: roots[0]}) for each, at in point.items()} | {
            unknown: roots[0]
        }
    solved = conjunction([Rel("!=", lam, ZERO), *(Rel("=", each, point[each]) for each in (x, y))])
    d.show(Implies(level, solved), "set both to zero and solve", covers=numbers[3])
    roots = solutions(d, substitute(bound, point), multiplier)
    d.show(
        Implies(
            conjunction([solved, on_boundary]), disjunction(Rel("=", lam, root) for root in roots)
        ),
        "put these into the constraint and solve",
    )

    limits = [node for each in domain for node in subterms(d.term(each)) if isinstance(node, Rel)]
    feasible = []
    for root in roots:
        at = {each: arranged(d, substitute(point[each], {lam: root})) for each in (x, y)}
        broken = (substitute(negation(limit), at) for limit in limits)
        if reason := next(filter(d.holds, broken), None):
            d.show(_formula_first(reason), f"so ${lam} = {root}$ gives a point outside the domain")
        else:
            feasible.append((root, at))
    if len(feasible) != 1:
        raise InputError(
            f"{len(feasible)} of the {len(roots)} stationary points may be feasible, not one"
        )

    ((root, at),) = feasible
    star = {each: Sym(f"{each.name}_star") for each in (lam, x, y)}
    d.define(star[lam].name, root, "the branch that is left", covers=numbers[4])
    for each in x, y:
        d.define(star[each].name, at[each], "", covers=numbers[5])
    d.define(
        value, arranged(d, substitute(substitute(cost, point), {lam: root})), "", covers=numbers[6]
    )
    stationary = d.show(
        substitute(level, star),
        "this point is stationary",
        name=f"{prefix}stationary",
        covers=numbers[4] + numbers[5],
    )
    inside = d.show(
        substitute(conjunction([*map(d.term, domain), on_boundary]), star),
        "and feasible",
        name=f"{prefix}feasible",
    )
    attained = d.show(
        Rel("=", substitute(cost, star), d.term(value)),
        "its cost",
        name=f"{prefix}attained",
        covers=numbers[6],
    )

    (edge,) = solutions(d, bound, y.name)
    along = substitute(cost, {y: edge})
    rest = _total(d, finding.remainder(along, x, star[x], x))
    above = d.show(
        Rel(">=", cost, along),
        f"solve the constraint for ${y}$",
        by=[d.show(Rel(">=", y, edge), "the constraint")],
    )
    square = d.term(value) + (x - star[x]) ** 2 * rest
    expansion = d.show(Rel("=", along, square), f"expand about ${star[x]}$")
    excess = d.show(
        Rel(">=", cost, square), "combine", by=[above, expansion], name=f"{prefix}excess"
    )
    least = d.show(
        Rel(">=", cost, d.term(value)),
        "a square is not negative",
        by=[excess],
        name=f"{prefix}least",
    )
    return Minimum(stationary, inside, attained, excess, least)


def _formula_first(claim: Term) -> Term:
    """`x < 0` for `0 > x`."""
    if isinstance(claim, Rel) and not free_symbols(claim.left):
        return Rel(claim.op.translate(str.maketrans("<>", "><")), claim.right, claim.left)
    return claim


def _symbol(d: Page, name: str) -> Sym:
    if not isinstance(symbol := d.term(name), Sym):
        raise InputError(f"{name} is not a symbol")
    return symbol
