"""SymPy finds derivatives and solutions; they come back as terms, still to be checked."""

from collections.abc import Callable, Sequence
from typing import Any

from symfm.proof.arranging import field_of
from symfm.terms.tree import ZERO, Add, Sym, Term
from symfm.terms.walk import free_symbols, substitute


def summands(term: Term) -> Sequence[Term]:
    return term.terms if isinstance(term, Add) else (term,)


def _through_sympy(terms: Sequence[Term], work: Callable[..., list[Any]]) -> list[Term]:
    """Each atom goes in as one symbol, so that a power like gamma^(m-1) comes back whole."""
    import sympy

    from symfm.terms.symbolic import from_sympy, to_sympy

    names = {atom: sympy.Symbol(f"x{at}") for at, atom in enumerate(field_of(*terms).generators)}
    found = work(sympy, *(to_sympy(term, names) for term in terms))
    return [from_sympy(each, {name: atom for atom, name in names.items()}) for each in found]


def differentiate(formula: Term, variable: Sym) -> list[Term]:
    """The derivative, summand by summand, of a rational function of the variable."""
    slopes = _through_sympy(
        [variable, *summands(formula)], lambda _, x, *parts: [part.diff(x) for part in parts]
    )
    return [slope for slope in slopes if slope != ZERO]


def remainder(formula: Term, variable: Sym, start: Term, end: Term) -> list[Term]:
    """The summands of R in f(end) = f(start) + (end - start) f'(start) + (end - start)^2 R."""
    x, y = Sym("#x"), Sym("#y")
    found = []
    for part in summands(formula):
        near, far = (substitute(part, {variable: at}) for at in (x, y))
        field = field_of(near, far, x, y)
        step = field.of(y - x)
        rest = (field.of(far - near) - step * field.of(near).derivative(x)) / step**2
        found += [substitute(rest.tidy(), {x: start, y: end})] if rest else []
    return found


def solve(zero: Term, unknown: Sym) -> list[Term]:
    """The roots of a rational function of the unknown, as SymPy writes them."""

    def work(sympy: Any, expression: Any, x: Any) -> list[Any]:
        top = sympy.numer(sympy.together(expression))
        return list(sympy.solve(top, x, simplify=False, check=False, rational=False))

    field = field_of(zero, unknown)
    factors = (factor.term() for factor, power in field.of(zero).factors()[1] if power > 0)
    moving = [factor for factor in factors if unknown in free_symbols(factor)]
    return [root for factor in moving for root in _through_sympy([factor, unknown], work)]
