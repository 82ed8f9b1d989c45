"""`analyze`: everything that the theory says about one machine, or the laws of a plain chain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.values import Value
from symfm.algebra.watch import USE_NUMBERS, Watch
from symfm.automata.cases import Answer, Case, Cases, answer_from
from symfm.automata.chain_analysis import Questions, analyze_chain, classified, require_start
from symfm.automata.decisions import (
    Errors,
    Rule,
    bayes_error_formula,
    bayes_rule,
    deciding,
    difference,
    errors,
    least_error,
)
from symfm.automata.judge import Judge
from symfm.automata.limits import Approach
from symfm.automata.loading import load
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain
from symfm.automata.parameters import simplified
from symfm.automata.region import Region
from symfm.automata.results import Analysis, ChainAnalysis, Limit, Quantity, Unsolved
from symfm.automata.spread import Bounds, Ratios
from symfm.errors import InputError, Undecided
from symfm.markov.classes import classify
from symfm.terms.tree import Term

COMPARISON_SECONDS = 10.0
SOLVING_SECONDS = 600.0

T = TypeVar("T")


def analyze(
    source: Any,
    values: Mapping[Any, object] | None = None,
    *,
    start: object = None,
    samples: object = None,
    cuts: Iterable[Any] = (),
    passages: Iterable[Any] = (),
    limits: Iterable[Any] = (),
    order: int = 0,
    bayes_cases: bool = True,
    timeout: float = COMPARISON_SECONDS,
    watch: Watch | None = None,
) -> Any:
    """The `Analysis` of a machine or the `ChainAnalysis` of a plain chain, read as `load` does.

    `samples` asks for the law and the error after so many observations. `cuts` and `passages` list
    sets of states, to balance the flow across and to time the way to. `limits` lists requests such
    as "delta" or "p=1/2", with series up to `order`. Comparisons over the parameters' range get
    `timeout` seconds in all and are then left unknown; `watch` limits and reports on the solving.
    If that stops, `Unsolved` is raised, which still holds the classes. Without `bayes_cases`, a
    machine that has a rule of its own gets the Bayes rule only if one serves the whole range.
    """
    require_timeout(timeout)
    watch = watch or Watch(seconds=SOLVING_SECONDS)
    model = watch.limit("reading the machine", lambda: load(source, values, start))
    questions = Questions.read(model, samples, cuts, passages, limits, order)
    if isinstance(model, PlainChain):
        chains = {"": (model, classify(model.chain))}
    else:
        chains = {
            name: (PlainChain(chain, model.assume, model.region), classify(chain))
            for name, chain in zip(HYPOTHESES, model.chains, strict=True)
        }
        for chain_and_classes in chains.values():
            require_start(*chain_and_classes, "the error")
    try:
        solved = watch.limit(
            "solving", lambda: [analyze_chain(*each, questions, watch) for each in chains.values()]
        )
        if isinstance(model, PlainChain):
            return solved[0]
        with Judge(model.region, timeout) as judge:
            return watch.limit(
                "comparing the hypotheses",
                lambda: _Study(model, solved[0], solved[1], judge, watch).analysis(
                    questions, bayes_cases
                ),
                extra=timeout,
            )
    except Undecided as stop:
        raise Unsolved(str(stop), {x: classified(*each) for x, each in chains.items()}) from None


def require_timeout(seconds: float) -> None:
    if not 0 < seconds < 10**6:
        raise InputError("--timeout must be a positive number of seconds, below a million")


class _Study:
    """The comparisons between a machine's two solved chains."""

    def __init__(
        self, machine: Machine, h0: ChainAnalysis, h1: ChainAnalysis, judge: Judge, watch: Watch
    ) -> None:
        if h0.long_run is None or h1.long_run is None:
            raise ValueError("a machine's error needs both long-run laws")
        self.machine, self.h0, self.h1, self.judge = machine, h0, h1, judge
        self.bounds = Bounds(h0, h1, Ratios.of_symbols(machine.laws), judge, watch)
        self.ratios = self.bounds.ratios
        self.laws = laws = h0.long_run.law, h1.long_run.law
        self.errors: Callable[[Rule], Errors] = cache(lambda x: errors(x, laws, machine.prior))
        self.unvisited = self._decisions_at_n()

    def analysis(self, questions: Questions, bayes_cases: bool) -> Analysis:
        machine, h0, h1, bounds, judge = self.machine, self.h0, self.h1, self.bounds, self.judge
        # Earlier questions get more of the time, so the order is that of their worth.
        gamma, spread_bound = judge.answer(bounds.gamma), judge.answer(bounds.bound)
        p_star = self._spliced(self._least_error)
        checks = {
            "lemma1": judge.check(bounds.lemma_1),
            "spread_check": judge.check(bounds.within_bound),
        }
        rules = [Case((), machine.decide)] if machine.decide else self._cases(self._bayes)
        gap = self._spliced(self._gap) if rules and p_star is not None else None
        spread = judge.answer(bounds.spread)
        tight = "unknown" if spread is None else judge.check(bounds.at_bound).status
        checks["lemma2"] = judge.check(bounds.lemma_2)
        bayes = self._cases(self._bayes, split=bayes_cases) if machine.decide else rules
        found: dict[str, Any] = {
            "decide": _mapped(rules, self._named),
            "bayes": _mapped(bayes, self._named),
            "alpha": _mapped(rules, lambda rule: self.errors(rule).alpha),
            "beta": _mapped(rules, lambda rule: self.errors(rule).beta),
            "error": _mapped(rules, lambda rule: self.errors(rule).error),
            "bayes_error": _mapped(bayes, lambda rule: self.errors(rule).error),
            "P_star": p_star,
            "gap": gap,
            "gamma": gamma,
            "spread": spread,
            "spread_bound": spread_bound,
            "tight": None if tight == "unknown" else tight == "proved",
        }
        if not rules:
            found["error"] = found["bayes_error"] = bayes_error_formula(self.laws, machine.prior)
        unasked = ("bayes", "bayes_error") if machine.decide and not bayes_cases else ()
        open_keys = [key for key, value in found.items() if value is None and key not in unasked]
        open_keys += [key for key, check in checks.items() if check.status == "unknown"]
        reason = f"Not settled within the limits. {USE_NUMBERS} Or raise --timeout."
        undecided = dict.fromkeys(open_keys, reason)
        error_at_n = None
        if h0.law_at_N and h1.law_at_N:
            error_at_n = _mapped(rules, self._error_at_n)
        if questions.samples is not None and error_at_n is None:
            undecided["error_at_N"] = (h1.undecided | h0.undecided).get("law_at_N", USE_NUMBERS)
        return Analysis(
            machine,
            h0,
            h1,
            ergodic=bounds.ergodic,
            case=_case(h0) if _case(h0) == _case(h1) else None,
            ratios=self.ratios,
            spread_exponent=bounds.exponent,
            spread_verdict=checks["spread_check"],
            lemma1=checks["lemma1"],
            lemma2=checks["lemma2"],
            limits=[self._limit(x, questions.order, spread) for x in questions.limits],
            samples=questions.samples,
            error_at_N=error_at_n,
            trusts=tuple(sorted(self.judge.trusts)),
            undecided=undecided,
            **found,
        )

    def _cases(self, compute: Callable[[Region], T], split: bool = True) -> list[Case[T]]:
        return [Case(part.when, value) for part, value in self.judge.parts(compute, split)]

    def _spliced(self, compute: Callable[[Region], list[Case[Quantity]]]) -> Answer[Quantity]:
        parts = self._cases(compute)
        return answer_from([Case(x.when + y.when, y.value) for x in parts for y in x.value])

    def _named(self, rule: Rule) -> dict[str, str]:
        return dict(zip(self.machine.states, rule, strict=True))

    def _bayes(self, region: Region) -> Rule:
        def compare(left: Value, right: Value) -> int:
            return self.judge.compare(left, right, region)

        return bayes_rule(self.machine, self.ratios, compare, self.unvisited)

    def _least_error(self, region: Region) -> list[Case[Quantity]]:
        return least_error(self.machine, self.bounds.gamma(region), self.judge, region)

    def _gap(self, region: Region) -> list[Case[Quantity]]:
        error = self.errors(self.machine.decide or self._bayes(region)).error
        cases = self._least_error(region)
        return [Case(x.when, difference(error, x.value, region.field)) for x in cases]

    def _decisions_at_n(self) -> dict[str, str]:
        """For the states that the long run leaves empty, the likelier hypothesis at time N."""
        first, second, prior = self.h0.law_at_N or {}, self.h1.law_at_N or {}, self.machine.prior
        found = {}
        for name in first.keys() & second.keys() - self.ratios.keys():
            a, b = first[name], second[name]
            if (
                isinstance(a, Enclosure)
                and isinstance(b, Enclosure)
                and isinstance(prior, Fraction)
            ):
                found[name] = "H1" if prior * a.upper < (1 - prior) * b.lower else "H0"
        return found

    def _error_at_n(self, rule: Rule) -> Enclosure | Value:
        names, prior = self.machine.states, self.machine.prior
        wrong = [
            (weight, (result.law_at_N or {})[names[state]])
            for result, weight, other in ((self.h0, prior, "H1"), (self.h1, 1 - prior, "H0"))
            for state in deciding(rule, other)
        ]
        if not self.machine.region.field.generators:
            enclosures = [
                x * w for w, x in wrong if isinstance(x, Enclosure) and isinstance(w, Fraction)
            ]
            return sum(enclosures, Enclosure.point(0))
        return simplified(
            sum((w * x for w, x in wrong if not isinstance(x, Enclosure)), Fraction(0))
        )

    def _limit(self, approach: Approach, order: int, spread: Answer[Quantity]) -> Limit:
        def rule_near(region: Region) -> Rule:
            def compare(left: Value, right: Value) -> int:
                return approach.compare(left, right, self.judge, region)

            return self.machine.decide or bayes_rule(self.machine, self.ratios, compare, {})

        rules = self._cases(rule_near)
        quantities: dict[str, Answer[Value]] = {
            "alpha": _mapped(rules, lambda rule: self.errors(rule).alpha),
            "beta": _mapped(rules, lambda rule: self.errors(rule).beta),
            "error": _mapped(rules, lambda rule: self.errors(rule).error),
        }
        if spread is not None and not isinstance(spread, Cases | Term):
            quantities["spread"] = spread
        # The comparisons may have used up the solving's time, and these few series are quick.
        return approach.limit(quantities, order, Watch())


def _mapped(rules: list[Case[Rule]], compute: Callable[[Rule], T]) -> Answer[T]:
    return answer_from([Case(case.when, compute(case.value)) for case in rules])


def _case(result: ChainAnalysis) -> str:
    if len(result.recurrent) == 1:
        return "I" if result.transient else "ergodic"
    return "III" if result.transient else "II"
