"""What `analyze` finds for a family: formulas in m, each with its conditions and its proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from symfm.automata.cases import Answer, Case, Cases, T, cases_of
from symfm.automata.json_form import answer_json
from symfm.automata.optimum import least_error_cases
from symfm.families.ladder import M, Rung
from symfm.families.rule import Threshold
from symfm.families.shape import Shape
from symfm.proof.page import Page
from symfm.proof.record import Derivation, Status, Step, unfolded
from symfm.proof.search.indices import standard
from symfm.terms.tree import ZERO, Call, Infinity, Sym, Term, number
from symfm.terms.walk import free_symbols, subterms

_KEYS = "gamma", "spread", "spread_bound", "alpha", "beta", "error", "bayes_threshold", "P_star"


@dataclass(frozen=True)
class Formula:
    """A value as the step writes it, under conditions beyond the range, perhaps for some states."""

    when: tuple[Term, ...]
    written: Term
    step: Step
    states: Rung | None = None
    note: str = ""
    """For a Bayes threshold, the hypothesis that is likelier below it."""

    @property
    def value(self) -> Term:
        return unfolded(self.written, self.step.context)

    @property
    def definitions(self) -> list[Term]:
        """The equations that give the written formula's own symbols their meanings."""
        needed, found = set(free_symbols(self.written)), list[Term]()
        for step in reversed(self.step.context):
            if step.kind == "definition" and step.claim.children[0] in needed:
                needed |= free_symbols(step.claim)
                found.insert(0, step.claim)
        return found


@dataclass(frozen=True, eq=False)
class FamilyAnalysis:
    """Each answer is one formula, or `Cases`, or None if it was not proved.

    All hold on `range`. The errors also need `rule_range`, which is on the threshold or the start.
    """

    shape: Shape
    derivation: Derivation
    range: tuple[Term, ...]
    rule: Threshold
    start: Term | None
    rule_range: tuple[Term, ...]
    formulas: Mapping[str, list[Formula]]
    gamma_is_finite: bool
    undecided: Mapping[str, str]

    def __repr__(self) -> str:
        return f"<{self.derivation.name}: {self.shape.kind}, {self.status}>"

    def _repr_markdown_(self) -> str:
        return self.derivation._repr_markdown_()

    @property
    def status(self) -> Status:
        return "unknown" if self.undecided else "proved"

    @property
    def ergodic(self) -> bool:
        return all(map(self.shape.ladder.is_ergodic, (0, 1)))

    @property
    def stops(self) -> bool:
        """Whether the machine stops at both ends."""
        return self.shape.kind == "absorbing"

    def conditions(self, formula: Formula) -> tuple[Term, ...]:
        return tuple(fact for fact in formula.when if fact not in self.rule_range)

    def _answer(self, formulas: Iterable[Formula]) -> Answer[Term]:
        return _joined([Case(self.conditions(each), each.value) for each in formulas])

    def _result(self, name: str) -> Answer[Term]:
        return self._answer(self.formulas.get(name, ()))

    def long_run(self, h: int) -> dict[str, Answer[Term]]:
        """Each state's chance under a hypothesis. The formula for a range of states uses i."""
        formulas = self.formulas[f"mu{h}"]
        rungs = dict.fromkeys(each.states for each in formulas)
        found = {str(x): self._answer(f for f in formulas if f.states == x) for x in rungs}
        return {"1": found["1"], "2..m - 1": ZERO, "m": found["m"]} if self.stops else found

    @property
    def gamma(self) -> Answer[Term]:
        return self._result("gamma") if self.gamma_is_finite else Infinity()

    @property
    def spread(self) -> Answer[Term]:
        return self._result("spread")

    @property
    def spread_bound(self) -> Answer[Term]:
        return self._result("spread_bound") if self.gamma_is_finite else Infinity()

    @property
    def spread_check(self) -> Status:
        return "unknown" if self.spread_bound is None else "proved"

    @property
    def tight(self) -> bool | None:
        """True if the spread and its bound are the same formula, and otherwise None."""
        known = self.gamma_is_finite and self.spread is not None
        return (known and self.spread == self.spread_bound) or None

    @property
    def alpha(self) -> Answer[Term]:
        return self._result("alpha")

    @property
    def beta(self) -> Answer[Term]:
        return self._result("beta")

    @property
    def error(self) -> Answer[Term]:
        return self._result("error")

    @property
    def bayes_threshold(self) -> Answer[Term]:
        """The point among the inner states at which the likelier hypothesis changes."""
        return self._result("bayes_threshold")

    @property
    def bayes_below(self) -> Answer[str]:
        """The hypothesis that is likelier below that point."""
        formulas = self.formulas.get("bayes_threshold", ())
        return _joined([Case(self.conditions(each), each.note) for each in formulas])

    @property
    def P_star(self) -> Answer[Term]:
        """The least error of any machine with m states, by the library's error bound."""
        prior = self.shape.term(self.shape.model.prior)
        return _joined(
            [
                Case(case.when + ((when,) if when else ()), value)
                for case in cases_of(self.gamma)
                for when, value in least_error_cases(case.value, M, prior)
            ]
        )

    @property
    def decide(self) -> dict[str, list[str]]:
        rule, last = self.rule, number(1) if self.stops else self.rule.last
        low, high = _span(number(1), last), _span(M if self.stops else standard(last + 1), M)
        return dict(sorted({rule.low: [low], rule.high: [high]}.items()))

    def to_json(self) -> dict[str, Any]:
        symbols = frozenset().union(*map(free_symbols, self.range))
        found: dict[str, Any] = {
            "states": "m",
            "moves": self.shape.kind,
            "status": self.status,
            "parameters": sorted(symbol.name for symbol in symbols),
            "range": [*map(str, self.range)],
            "H0": self._chain_json(0),
            "H1": self._chain_json(1),
            "ergodic": self.ergodic,
            "spread_check": self.spread_check,
            "tight": self.tight,
            "decide": self.decide,
            **({} if self.start is None else {"start": str(self.start)}),
            "rule_range": [*map(str, self.rule_range)],
            **{key: answer_json(getattr(self, key), str) for key in _KEYS},
            "bayes_below": answer_json(self.bayes_below, str),
            "trusts": self.derivation.trusts,
        }
        return found | ({"undecided": dict(self.undecided)} if self.undecided else {})

    def _chain_json(self, h: int) -> dict[str, Any]:
        law = {states: answer_json(answer, str) for states, answer in self.long_run(h).items()}
        transient = [states for states, chance in law.items() if chance == "0"]
        ends = [states for states in law if states not in transient]
        return {
            "recurrent": [[end] for end in ends] if transient else [["1..m"]],
            "transient": transient,
            "stationary": [{end: "1"} for end in ends] if transient else [law],
            "long_run": law,
        }

    def on(self, d: Page) -> Derivation:
        """Put the family's hypotheses and definitions on a page. Returns the proof, to cite."""
        proof = self.derivation
        d.use(proof)
        d.integers(*proof.integers)
        d.functions(*proof.functions)
        d.parameters(*proof.parameters)
        examples = (step.example for step in reversed(proof.steps) if step.example)
        d.example(next(examples, {}))
        steps = [item for item in proof.items if isinstance(item, Step)]
        nodes = (node for step in steps for node in subterms(step.claim))
        names = {node.name for node in nodes if isinstance(node, Sym | Call)}
        d.derivation.meanings |= {x: text for x, text in proof.meanings.items() if x in names}
        for step in steps:
            if step.kind == "hypothesis":
                d.assume(step.claim)
            elif step.kind == "definition":
                d.define(str(step.claim.children[0]), step.claim.children[1])
            elif step.name.startswith("normaliser"):
                d.show(step.claim, by=step, keep=True)
        return proof


def _joined(cases: list[Case[T]]) -> Answer[T]:
    if len(cases) == 1 and not cases[0].when:
        return cases[0].value
    return Cases(tuple(cases)) if cases else None


def _span(first: Term, last: Term) -> str:
    return str(first) if first == last else f"{first}..{last}"
