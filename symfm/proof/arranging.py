"""Writing a formula as an author would. Only its looks are at stake: the kernel checks the rest."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import prod

from symfm.algebra.field import Field, RationalFunction, factored
from symfm.errors import InputError
from symfm.terms.evaluate import Point, evaluate
from symfm.terms.tree import ONE, Div, Mul, Neg, Sqrt, Sym, Term, product, total
from symfm.terms.walk import atoms, free_symbols, subterms


def field_of(*terms: Term) -> Field:
    """Symbols come before powers, as in pi0*gamma^(m-1)."""
    found = dict.fromkeys(atom for term in terms for atom in atoms(term))
    for root in [atom for atom in found if isinstance(atom, Sqrt)]:
        found |= dict.fromkeys(atoms(root.arg))
    return Field(sorted(found, key=lambda atom: (not isinstance(atom, Sym), str(atom))))


def tidy(term: Term) -> Term:
    return field_of(term).of(term).tidy()


@dataclass(frozen=True)
class Arranger:
    """Factors are turned to be positive at `point`. One that `unfold` makes constant is dropped."""

    point: Point
    unfold: Callable[[Term], Term]

    def __call__(self, term: Term) -> Term:
        field = field_of(term := _under_one_radical(term))
        roots = [at for at, atom in enumerate(field.generators) if isinstance(atom, Sqrt)]
        if len(roots) != 1:
            return self._product(field.of(term))
        square = field.of(field.generators[roots[0]].children[0])
        plain, scale = _split(field.of(term), roots[0], square)
        if not scale:
            return self._product(plain)
        # The form (c*sqrt(r) + a)/b, with every lone factor of c moved under the radical.
        one = field.constant(1)
        below = prod((self._turned(f) ** -k for f, k in plain.factors()[1] if k < 0), start=one)
        lone = ((f, k) for f, k in (scale * below).factors()[1] if len(f.numerator) == 1)
        inside = prod((factor**power for factor, power in lone), start=one)
        radical = self._product(scale * below / inside, Sqrt(self._product(inside**2 * square)))
        top = _sum([radical, self._product(plain * below)]) if plain else radical
        return top if below == 1 else Div(top, self._product(below))

    def _sign(self, polynomial: RationalFunction) -> int:
        with suppress(InputError):
            value = evaluate(polynomial.term(), self.point)
            return (value > 0) - (value < 0)
        return 0

    def _turned(self, factor: RationalFunction) -> RationalFunction:
        return -factor if len(factor.numerator) > 1 and self._sign(factor) < 0 else factor

    def _product(self, value: RationalFunction, *more: Term) -> Term:
        constant, factors = value.factors()
        parts = []
        for factor, power in sorted(
            factors, key=lambda p: (len(p[0].numerator), [*p[0].degrees()])
        ):
            turned = self._turned(factor)
            undecided = power == 1 and len(factor.numerator) > 1 and not self._sign(factor)
            if undecided and constant < 0 and not isinstance((-factor).term().children[0], Neg):
                turned = -factor
            constant *= 1 if turned == factor else (-1) ** (power % 2)
            parts.append((self._polynomial(turned), power))
        return factored(
            constant, [*(p for p in parts if p[0] != ONE), *((each, 1) for each in more)]
        )

    def _polynomial(self, factor: RationalFunction) -> Term:
        """The shortest of the expanded form and the forms collected in one unknown."""
        forms = [factor.term()]
        if len(factor.numerator) > 1 and not free_symbols(constant := tidy(self.unfold(forms[0]))):
            return constant
        for at in factor.degrees() if 2 < len(factor.numerator) < 12 else ():
            powers = enumerate(factor.coefficients(at))
            parts = [part * factor.field.generator(at) ** power for power, part in powers if part]
            forms.append(_sum([self._product(part) for part in parts]))
        return min(forms, key=lambda form: sum(isinstance(node, Sym) for node in subterms(form)))


def _under_one_radical(term: Term) -> Term:
    """SymPy takes sqrt(2*x) apart; this puts a product of roots together again."""
    term = term.rebuilt([_under_one_radical(child) for child in term.children])
    roots = [each for each in term.children if isinstance(each, Sqrt)]
    if not isinstance(term, Mul) or len(roots) < 2:
        return term
    others = (each for each in term.factors if each not in roots)
    return product([*others, Sqrt(tidy(product(root.arg for root in roots)))])


def _sum(terms: list[Term]) -> Term:
    """A sum that does not open with a minus sign, if it need not."""
    lead = next((at for at, term in enumerate(terms) if not isinstance(term, Neg)), 0)
    return total([terms.pop(lead), *terms])


def _split(
    value: RationalFunction, root: int, square: RationalFunction
) -> tuple[RationalFunction, RationalFunction]:
    """a and b, free of the root, such that the value is a + b * root."""

    def halves(polynomial: RationalFunction) -> list[RationalFunction]:
        parts = polynomial.coefficients(root)
        zero = value.field.constant(0)
        return [sum((c * square**k for k, c in enumerate(parts[odd::2])), zero) for odd in (0, 1)]

    (a, b), (c, d) = halves(value.top), halves(value.bottom)
    norm = c * c - d * d * square
    return (a * c - b * d * square) / norm, (b * c - a * d) / norm
