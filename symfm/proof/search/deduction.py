"""Small derived rules, each a few of the kernel's."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from symfm import kernel
from symfm.errors import Undecided
from symfm.kernel import Certificate, Product, Theorem
from symfm.terms.tree import FALSE, Implies, Operand, Or, Rel, Sym, Term, as_term
from symfm.terms.walk import Lambda, free_symbols, is_integer, negation


class Stuck(Undecided):
    """No proof was found. That does not make the claim false."""


class Missing(Stuck):
    """A formula may be undefined, since `condition` is not known."""

    def __init__(self, condition: Term) -> None:
        super().__init__(f"it needs {condition}")
        self.condition = condition


@lru_cache(maxsize=1 << 14)
def instance(name: str, **values: Operand | Lambda) -> Theorem:
    """A law with formulas for its symbols and functions."""
    law = kernel.law(name)
    symbols = {symbol.name: symbol for symbol in free_symbols(law.claim)}
    functions = {key: value for key, value in values.items() if isinstance(value, Lambda)}
    terms = {symbols[key]: as_term(v) for key, v in values.items() if not isinstance(v, Lambda)}
    return kernel.instantiate(law, terms, functions)


def sides(theorem: Theorem) -> tuple[Term, Term]:
    left, right = theorem.claim.children
    return left, right


def restate(claim: Term, theorem: Theorem) -> Theorem:
    """The same theorem, with the bound indices named as in `claim`."""
    if claim == theorem.claim:
        return theorem
    return kernel.modus_ponens(kernel.discharge(claim, kernel.assume(claim)), theorem)


def discharge_all(premises: Iterable[Term], theorem: Theorem) -> Theorem:
    for premise in reversed(list(premises)):
        theorem = kernel.discharge(premise, theorem)
    return theorem


def replace(equation: Theorem, template: Callable[[Term], Term], theorem: Theorem) -> Theorem:
    """From s = t and template(s), template(t)."""
    hole = Sym("#hole", integer=all(map(is_integer, sides(equation))))
    return kernel.rewrite(equation, hole, template(hole), theorem)


def symmetry(equation: Theorem) -> Theorem:
    left, _ = sides(equation)
    return replace(equation, lambda hole: Rel("=", hole, left), instance("reflexive", x=left))


def transitivity(first: Theorem, second: Theorem) -> Theorem:
    left, _ = sides(first)
    return replace(second, lambda hole: Rel("=", left, hole), first)


def congruence(term: Term, equations: Mapping[int, Theorem]) -> Theorem:
    """The term equals itself with some children, by position, replaced by their equals."""
    result = instance("reflexive", x=term)
    for position, equation in equations.items():
        children = sides(result)[1].children

        def template(hole: Term, at: int = position, old: tuple[Term, ...] = children) -> Term:
            return Rel("=", term, term.rebuilt([*old[:at], hole, *old[at + 1 :]]))

        result = replace(equation, template, result)
    return result


def absurd(claim: Term, falsity: Theorem) -> Theorem:
    return falsity if claim == FALSE else kernel.cases(claim, falsity, [])


def by_cases(claim: Term, alternatives: Theorem, prove: Callable[[Theorem], Theorem]) -> Theorem:
    """Prove the claim from each alternative in turn."""
    parts = alternatives.claim.children
    branches = [kernel.discharge(part, prove(kernel.assume(part))) for part in parts]
    return kernel.cases(claim, alternatives, branches)


def excluded_middle(claim: Rel) -> Theorem:
    """A disjunction of two parts that say the claim and its negation, perhaps turned around."""
    if claim.op in ("=", "!="):
        return instance("equal_or_not", x=claim.left, y=claim.right)
    if claim.op in ("<=", ">"):
        return instance("total", x=claim.left, y=claim.right)
    return instance("total", x=claim.right, y=claim.left)


def by_contradiction(claim: Rel, refute: Callable[[Theorem], Theorem]) -> Theorem:
    """Prove a comparison by `=`, `!=`, `<=` or `>` from the falsity of its negation."""
    denial = negation(claim)
    return by_cases(
        claim,
        excluded_middle(claim),
        lambda case: absurd(claim, refute(case)) if case.claim == denial else case,
    )


def by_sign(claim: Term, fact: Theorem, prove: Callable[[Theorem], Theorem]) -> Theorem:
    """Prove the claim from a strict inequality, or from each of the two that `a != b` allows."""
    if not (isinstance(fact.claim, Rel) and fact.claim.op == "!="):
        return prove(fact)
    left, right = sides(fact)
    either = kernel.modus_ponens(instance("distinct", x=left, y=right), fact)
    return by_cases(claim, either, prove)


def first_of(claim: Or, prove: Callable[[Term], Theorem | None]) -> Theorem | None:
    for position, part in enumerate(claim.parts):
        if theorem := prove(part):
            return kernel.disjoin(claim, position, theorem)
    return None


def premise(theorem: Theorem) -> Term | None:
    return theorem.claim.premise if isinstance(theorem.claim, Implies) else None


def identity(left: Term, right: Term) -> Theorem:
    """An identity of polynomials."""
    return kernel.arithmetic(Rel("=", left, right), Certificate())


def only(*facts: Theorem) -> Product:
    return Product(Fraction(1), facts)
