"""Facts about exp, log and real powers that a claim may need, and that nobody cited."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations

from symfm import kernel
from symfm.kernel import Theorem
from symfm.proof.search.deduction import congruence, discharge_all, instance, symmetry, transitivity
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.tree import ONE, ZERO, Add, Call, Div, Mul, Neg, Num, Pow, Rel, Sym, Term, product
from symfm.terms.walk import is_integer, subterms

_MOST_FACTORS = 8
_X, _Y = Sym("x"), Sym("y")


def hints(claims: Iterable[Term]) -> Iterator[list[Theorem]]:
    """Sets of facts to try in turn."""
    terms = list(dict.fromkeys(term for claim in claims for term in subterms(claim)))
    return filter(None, (laws(terms) for laws in (_addition_laws, _tangents)))


def _tangents(terms: list[Term]) -> list[Theorem]:
    """Bounds on each logarithm and each difference of two, as in 1 - 1/x <= log(x) <= x - 1."""
    logs = [term for term in terms if isinstance(term, Call) and term.name == "log"]
    found = [instance("exp_tangent", x=log) for log in logs]
    found += [instance("exp_add", x=-log, y=log) for log in logs]
    return found + [instance("exp_add", x=a - b, y=b) for a, b in permutations(logs[:3], 2)]


def _addition_laws(terms: list[Term]) -> list[Theorem]:
    """Instances of the laws that turn sums of exponents into products, and back."""
    found: list[Theorem] = []
    for term in terms:
        match term:
            case Call("exp", (exponent,)):
                found += _of_exponent(exponent, ONE)
            case Pow(base, exponent) if not is_integer(exponent):
                found += _of_exponent(exponent, _log(base))
            case Call("log", (argument,)):
                found += _of_logarithm(argument)
    return found


def _of_exponent(exponent: Term, scale: Term) -> Iterator[Theorem]:
    """About exp(exponent*scale)."""
    match exponent:
        case Add((first, *others)):
            parts = [first, others[0] if len(others) == 1 else Add(tuple(others))]
        case Mul((Num(count), *factors)) if 2 <= count <= _MOST_FACTORS:
            parts = [product(factors), (count - 1) * product(factors)]
        case Neg(size):
            yield instance("exp_add", x=size * scale, y=exponent * scale)
            yield from _of_exponent(size, scale)
            return
        case _:
            return
    yield instance("exp_add", x=parts[0] * scale, y=parts[1] * scale)
    for part in parts:
        yield from _of_exponent(part, scale)


def _of_logarithm(argument: Term) -> Iterator[Theorem]:
    match argument:
        case Mul((first, *others)):
            factors = parts = [first, product(others)]
        case Div(top, bottom):
            factors, parts = [argument, bottom], [top, bottom]
        case Pow(base, Num(count)) if 2 <= count <= _MOST_FACTORS:
            factors = parts = [base, base ** (count - 1)]
        case Num(1):
            factors, parts = [ONE, ONE], []
        case _:
            return
    yield kernel.instantiate(_log_of_product(), {_X: factors[0], _Y: factors[1]})
    for part in parts:
        yield from _of_logarithm(part)


@cache
def _log_of_product() -> Theorem:
    """If x and y are positive, log(x*y) = log(x) + log(y)."""
    positive = [Rel(">", _X, ZERO), Rel(">", _Y, ZERO)]
    law = instance("exp_add", x=_log(_X), y=_log(_Y))
    facts = [Fact(law), *(Fact(kernel.assume(claim)) for claim in positive)]
    equal = Prover().prove(Rel("=", law.claim.children[0], _X * _Y), facts)
    inside = congruence(_log(_X * _Y), {0: symmetry(equal)})
    return discharge_all(positive, transitivity(inside, instance("log_exp", x=_log(_X) + _log(_Y))))


def _log(term: Term) -> Term:
    return Call("log", (term,))
