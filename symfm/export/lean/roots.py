"""What a statement's hypotheses say about its roots, so that each can be a plain variable."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from symfm import kernel
from symfm.kernel import Theorem
from symfm.proof.record import Step
from symfm.proof.search.deduction import discharge_all, identity, instance
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.tree import ZERO, And, Div, ForAll, Neg, Num, Pow, Rel, Sqrt, Sum, Sym, Term
from symfm.terms.walk import free_symbols, is_integer

# No parsed name starts with "#".
_HOLE = Sym("#hole")


def outer_terms(term: Term, *, under_binders: bool = True) -> Iterator[Term]:
    """The subterms that depend on no bound index, inner ones first."""
    if not isinstance(term, Sum | ForAll):
        for child in term.children:
            yield from outer_terms(child, under_binders=under_binders)
    elif under_binders:
        yield from (x for x in outer_terms(term.body) if term.index not in free_symbols(x))
    yield term


def roots(claims: Iterable[Term]) -> list[Sqrt]:
    found = (term for claim in claims for term in outer_terms(claim) if isinstance(term, Sqrt))
    return list(dict.fromkeys(found))


def presupposed(claims: Iterable[Term]) -> Iterator[Term]:
    """The subterms without whose values the claims would have no meaning."""
    for claim in claims:
        if isinstance(claim, And):
            yield from presupposed(claim.parts)
        elif isinstance(claim, Rel):
            yield from outer_terms(claim, under_binders=False)


class Radicands:
    """Asks the prover for signs, under the hypotheses in force at a step."""

    def __init__(self) -> None:
        self._prover = Prover()
        self._answers: dict[tuple[Term, Sequence[Step]], Theorem | None] = {}

    def is_real(self, root: Sqrt, context: tuple[Step, ...] = ()) -> bool:
        return bool(self._proof(Rel(">=", root.arg, ZERO), context))

    def with_roots(self, step: Step) -> tuple[Theorem, dict[Term, Term]]:
        """The step's theorem with sqrt(x^a) for each x^(a/2), and each hypothesis's new form."""
        theorem, forms = step.theorem, {each.claim: each.claim for each in step.context}
        claims = [*sorted(theorem.hypotheses, key=str), theorem.claim]
        for power in dict.fromkeys(term for claim in claims for term in outer_terms(claim)):
            if equation := self._as_root(power, step):
                holding = [
                    x for x in sorted(theorem.hypotheses, key=str) if power in outer_terms(x)
                ]
                theorem = discharge_all(holding, theorem)
                template = _replaced(theorem.claim, power, _HOLE)
                theorem = kernel.rewrite(equation, _HOLE, template, theorem)
                root = equation.claim.children[1]
                assumed = (kernel.assume(_replaced(x, power, root)) for x in holding)
                theorem = reduce(kernel.modus_ponens, assumed, theorem)
                forms = {old: _replaced(new, power, root) for old, new in forms.items()}
        return theorem, forms

    def _as_root(self, power: Term, step: Step) -> Theorem | None:
        match power:
            case Pow(base, Div(twice, Num(2))):
                pass
            case Pow(base, Neg(Div(size, Num(2)))):
                twice = Neg(size)
            case _:
                return None
        if not is_integer(twice) or not (
            positive := self._proof(Rel(">", base, ZERO), step.context)
        ):
            return None
        law = instance("half_power", x=base, y=power.children[1], a=twice)
        doubled = identity(*law.claim.children[0].children[1].children)
        return kernel.modus_ponens(law, kernel.conjoin([positive, doubled]))

    def _proof(self, claim: Term, context: tuple[Step, ...]) -> Theorem | None:
        if (claim, context) not in self._answers:
            facts = [
                Fact(each.theorem, "definition" if each.kind == "definition" else "standing")
                for each in context
            ]
            self._answers[claim, context] = self._prover.attempt(claim, facts)
        return self._answers[claim, context]


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if isinstance(term, Sum | ForAll) and term.index in free_symbols(old):
        return term
    return term.rebuilt([_replaced(child, old, new) for child in term.children])
