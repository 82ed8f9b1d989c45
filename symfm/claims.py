"""A user's claim, which may name the library's results, and the answer to it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from symfm import catalogue
from symfm.errors import InputError
from symfm.proof.judgement import Contradictory, Judgement, judge
from symfm.proof.record import Derivation, Status, unfolded
from symfm.proof.refutation import by_name, symbols_of
from symfm.proof.solver import Solver
from symfm.terms.names import GREEK
from symfm.terms.parser import parse_claim, parse_name
from symfm.terms.tree import Infinity, Rel, Sym, Term
from symfm.terms.walk import conjuncts, substitute, subterms

DEFAULT_SECONDS = 10.0
MAX_SECONDS = 3600.0
ALWAYS_KNOWN = {
    "P_star": "error-bound",
    "alpha_star": "error-bound",
    "beta_star": "error-bound",
    "k_star": "matching-factor",
}
"""Any other result is a plain symbol unless its derivation is named in `use`."""


@dataclass(frozen=True)
class Answer:
    """One judgement for each case of the library results that the claim names, or just one."""

    claim: Term
    assumptions: tuple[Term, ...]
    cases: tuple[Judgement, ...]
    library: tuple[Derivation, ...]

    @property
    def decisive(self) -> Judgement:
        return min(self.cases, key=lambda case: ("refuted", "unknown", "proved").index(case.status))

    @property
    def status(self) -> Status:
        return self.decisive.status

    @property
    def counterexample(self) -> dict[str, Term] | None:
        found = self.decisive.counterexample
        return None if found is None else by_name(found)

    @property
    def needs(self) -> list[Term]:
        return self.decisive.needs

    @property
    def integers(self) -> list[str]:
        return [each.name for each in symbols_of([self.claim, *self.assumptions]) if each.integer]

    @property
    def trusts(self) -> list[str]:
        own = (case.theorem.trusts for case in self.cases if case.theorem)
        return sorted(set[str]().union(*own, *(each.trusts for each in self.library)))

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        if (point := self.counterexample) is not None:
            where = ", ".join(f"{name} = {value}" for name, value in point.items())
            return f"refuted at {where}" if where else "refuted"
        if self.needs:
            return f"unknown: it needs {' and '.join(map(str, self.needs))}"
        if self.status == "proved":
            return "proved, on z3's word" if "z3" in self.trusts else "proved"
        return f"unknown: {self.decisive.reason}"

    def to_json(self) -> dict[str, object]:
        found: dict[str, object] = {
            "status": self.status,
            "claim": str(self.claim),
            "assumptions": [str(each) for each in self.assumptions],
            "integers": self.integers,
            "trusts": self.trusts,
        }
        if (point := self.counterexample) is not None:
            found["counterexample"] = {name: str(value) for name, value in point.items()}
        if self.status == "unknown":
            found |= {"needs": list(map(str, self.needs)), "reason": repr(self).partition(": ")[2]}
        return found


def prove(
    claim: str | Term,
    assume: str | Sequence[str | Term] = (),
    *,
    integers: Collection[str] = (),
    reals: Collection[str] = (),
    use: Sequence[str] = (),
    timeout: float = DEFAULT_SECONDS,
) -> Answer:
    """Prove or refute a claim for all values that satisfy the assumptions.

    `m` is an integer unless it is among `reals`; every other symbol is real unless it is among
    `integers`. The answer is true only if the claim is proved.
    """
    if not 0 < timeout <= MAX_SECONDS:
        raise InputError(f"the time limit must be above 0 and at most {MAX_SECONDS:.0f} seconds")
    whole = {"m", *map(parse_name, integers)} - set(map(parse_name, reals))
    written = [claim, *([assume] if isinstance(assume, str) else assume)]
    goal, *given = (parse_claim(str(each), whole) for each in written)
    _require_unambiguous([goal, *given])
    library = _library([goal, *given], use)
    cases = []
    with Solver(timeout) as solver:
        for facts in _library_cases([goal, *given], library, whole):
            with suppress(Contradictory):
                cases.append(judge(goal, [*given, *facts], solver))
    if not cases:
        blame = " or the conditions of the library's results" if library else ""
        raise Contradictory(f"the assumptions contradict each other{blame}")
    return Answer(goal, tuple(given), tuple(cases), tuple(library))


def _require_unambiguous(claims: Sequence[Term]) -> None:
    if any(Infinity() in subterms(claim) for claim in claims):
        raise InputError("a claim is about real numbers, so it cannot hold inf")
    names = {symbol.name for symbol in symbols_of(claims)}
    for name in sorted(names - set(GREEK)):
        if len(name) > 1 and set(name) <= names:
            raise InputError(
                f"is {name} a symbol or a product? Write {'*'.join(name)}, or rename it"
            )


def _named(claims: Sequence[Term]) -> set[str]:
    """The names in the claim and assumptions, except those that an assumption defines."""
    parts = (part for claim in claims[1:] for part in conjuncts(claim))
    defined = {str(part.left) for part in parts if isinstance(part, Rel) and part.op == "="}
    return {symbol.name for symbol in symbols_of(claims)} - defined


def _library(claims: Sequence[Term], use: Sequence[str]) -> list[Derivation]:
    implied = (ALWAYS_KNOWN[name] for name in sorted(_named(claims) & set(ALWAYS_KNOWN)))
    return [catalogue.load(name) for name in dict.fromkeys([*use, *implied])]


def _library_cases(
    claims: Sequence[Term], library: Sequence[Derivation], integers: Collection[str]
) -> Iterator[list[Term]]:
    """For each way that the named results' cases can fall, their conditions and values."""
    choices = [list(_cases(derivation, _named(claims), claims)) for derivation in library]
    for choice in product(*choices):
        facts = [fact for part in choice for fact in part]
        sorts = {
            each: Sym(each.name, each.name in integers or each.integer)
            for each in symbols_of(facts)
        }
        if clash := [
            each
            for each in symbols_of(claims)
            if Sym(each.name, True) in sorts and not each.integer
        ]:
            raise InputError(f"{clash[0]} is an integer in the library: declare it as one")
        yield [substitute(fact, sorts) for fact in facts]


def _cases(derivation: Derivation, named: set[str], claims: Sequence[Term]) -> Iterator[list[Term]]:
    from symfm.proof.results import evaluate_results

    results = {name: cases for name, cases in evaluate_results(derivation).items() if name in named}
    if not results:
        offered = ", ".join(derivation.results) or "none"
        raise InputError(f"no result of {derivation.name} is named: it has {offered}")
    for combination in product(*results.values()):
        if any(case.value == Infinity() for case in combination):
            continue
        whens = [case.when for case in combination]
        facts = [
            *dict.fromkeys(whens),
            *(Rel("=", Sym(n), c.value) for n, c in zip(results, combination, strict=True)),
        ]
        # Names such as pi1 mean in the claim what they mean in the derivation.
        context = combination[0].step.context
        facts += [
            Rel("=", symbol, unfolded(symbol, context))
            for symbol in symbols_of(claims)
            if symbol.name not in results and unfolded(symbol, context) != symbol
        ]
        yield facts
