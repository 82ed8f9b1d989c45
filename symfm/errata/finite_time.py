"""Witnesses for the errata of Flower and Hellman's paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, comb

from symfm.automata.analysis import analyze
from symfm.errata.boxes import errs_more
from symfm.errata.facts import Fact, about, computed, counter, machine, proved, term, trapped
from symfm.terms.parser import parse_formula
from symfm.terms.tree import Sym
from symfm.terms.walk import substitute

_THREE_STATES = ("1/14", "1/21"), 512


def _absorbing(ups: Sequence[str], samples: int) -> tuple[Fact, Fraction]:
    """That this machine beats P*, and a short upper bound on its error."""
    m = len(ups) + 1
    found = analyze(counter(ups, [1] * (m - 2) + [0], decide={"H0": [m]}), samples=samples)
    most = Fraction(ceil(found.error_at_N.upper * 10**7), 10**7)
    text = (
        f"For coins 3/4 and 1/4, start {m} states in the middle. Heads move up with chances"
        f" {', '.join(ups)}, and tails move down, except that the last state absorbs and alone"
        f" decides $H0$. After {samples} samples the error is {about(found.error_at_N.upper)},"
        f" below $P_star = {found.P_star}$."
    )
    return computed(text, "error < least", found, error=most, least=found.P_star), most


def limit() -> Iterator[Fact]:
    yield _absorbing(*_THREE_STATES)[0]
    value = parse_formula("(1 - 26/27*27^(-1/26))/2")
    yield computed(
        f"For this family $L = {value}$, {about(value)}, which is below 1/10.",
        "(26/27/(1 - 2/10))^26 > 27",
    )


def symmetry() -> Iterator[Fact]:
    yield _beats(("1/7", "1/2", "1/12"), 256, "Every symmetric counter with traps", symmetric=True)


def conjecture_3() -> Iterator[Fact]:
    rivals = "Every counter that leaves to chance only its two moves towards the middle"
    yield _beats(*_THREE_STATES, rivals, symmetric=False)


def _beats(ups: tuple[str, ...], samples: int, rivals: str, *, symmetric: bool) -> Fact:
    fact, most = _absorbing(ups, samples)
    beaten = errs_more(len(ups) + 1, samples, most, symmetric=symmetric)
    enclosed = f"{rivals} errs more, as enclosures over the whole range of the traps show."
    return replace(fact, checked=fact.checked and beaten, enclosed=enclosed)


def conjecture_4() -> Iterator[Fact]:
    six, seven = (term(analyze(trapped(5, "delta"), samples=n).error_at_N) for n in (6, 7))
    yield proved(
        "For five states and coins 3/4 and 1/4, the error after 6 samples is least at"
        " $delta = 2/3$ alone.",
        "0 <= delta <= 1 and delta != 2/3 -> error > least",
        error=six,
        least=substitute(six, {Sym("delta"): term(Fraction(2, 3))}),
    )
    yield proved(
        "After 7 samples, $delta = 7/10$ errs less than every $delta <= 2/3$.",
        "0 <= delta <= 2/3 -> error > least",
        error=seven,
        least=substitute(seven, {Sym("delta"): term(Fraction(7, 10))}),
    )


def conjecture_0() -> Iterator[Fact]:
    found = analyze(machine(3, {2: 1, 1: 3}, {}, start=2, decide={"H0": [3]}), samples=3)
    error = found.error_at_N.upper
    unlimited = Fraction(sum(comb(3, j) * min(3**j, 3 ** (3 - j)) for j in range(4)), 2 * 4**3)
    yield computed(
        f"For coins 3/4 and 1/4, three states that count heads up to two err {error} after three"
        " samples, as little as unlimited memory. Numbered by the count they obey the conjecture."
        " Numbered so that the start is in the middle, they move down on heads.",
        "error = unlimited",
        found,
        error=error,
        unlimited=unlimited,
    )
