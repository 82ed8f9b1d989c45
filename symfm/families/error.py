"""The errors of a threshold rule, and where the Bayes rule puts its threshold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from symfm.families.ladder import I, Ladder, M, Rung
from symfm.families.law import Law, Summed
from symfm.families.rule import Threshold
from symfm.families.sheet import Sheet
from symfm.families.sink import Sink
from symfm.families.writing import equal, every, times
from symfm.proof.arranging import tidy
from symfm.proof.record import Step
from symfm.terms.tree import ZERO, Call, Implies, Rel, Term, between, conjunction, number
from symfm.terms.walk import conjuncts


def joint_cases(sheet: Sheet, laws: Sequence[Law | Sink]) -> Iterator[Sequence[Summed]]:
    """Enter each possible pair of the laws' cases in turn, with the sums of the weights defined."""
    pairs = list(product(*(law.cases for law in laws)))
    for at, conditions in sheet.alternatives(a.conditions + b.conditions for a, b in pairs):
        with sheet.case(conditions):
            for law, summed in zip(laws, pairs[at], strict=True):
                if summed.conditions and isinstance(law, Law):
                    law.define_normaliser(summed.level)
                    claim = conjunction(step.claim for step in summed.signs)
                    sheet.d.show(claim, "as above", by=summed.signs, keep=True)
            yield pairs[at]


def all_folded(laws: Sequence[Law | Sink]) -> list[Step]:
    return [step for law in laws for step in law.folded("Z")]


def places(sheet: Sheet, ladder: Ladder, state: Term) -> list[tuple[Rung, list[Term]]]:
    """The rungs that a state before the last may be on. The run includes the state before it."""
    rungs = [*ladder.head[:-1], ladder.run, *ladder.tail[:-1]]
    inside = conjuncts(between(number(max(len(ladder.head), 1)), state, ladder.run.last))
    options = (inside if rung.is_run else [equal(state, rung.first)] for rung in rungs)
    return [(rungs[at], conditions) for at, conditions in sheet.alternatives(options)]


def weighted(sheet: Sheet, alpha: Term, beta: Term) -> Term:
    prior = sheet.shape.model.prior
    if 2 * prior == 1:
        return (alpha + beta) / 2
    return times(sheet.shape.term(prior), alpha) + times(sheet.shape.term(1 - prior), beta)


def show_errors(sheet: Sheet, laws: Sequence[Law | Sink], rule: Threshold) -> None:
    d, t = sheet.d, rule.last
    uppers = rule.low == "H0", rule.low == "H1"
    errors = [
        sheet.define(
            name,
            1 - law.mass(t) if upper else law.mass(t),
            f"the long-run chance of error under $H{law.h}$",
        )
        for name, law, upper in zip(("alpha", "beta"), laws, uppers, strict=True)
    ]
    error = sheet.define("P_e", weighted(sheet, *errors), "the long-run chance of error")
    for case in joint_cases(sheet, laws):
        for rung, conditions in places(sheet, laws[0].ladder, t):
            with sheet.case(conditions):
                values, steps = [], []
                for law, summed, upper, symbol in zip(laws, case, uppers, errors, strict=True):
                    values.append(law.part(rung, t, summed.level, upper))
                    name = "beta" if law.h else "alpha"
                    steps.append(
                        d.show(
                            equal(symbol, values[-1]),
                            f"the states that decide $H{1 - law.h}$",
                            by=law.part_reasons(summed, rung, t),
                            ignore=law.folded(),
                            name=sheet.step_name(name),
                        )
                    )
                    sheet.result(name, values[-1], steps[-1])
                value = weighted(sheet, *values)
                step = d.theorem(
                    "The error",
                    equal(error, value),
                    by=[*steps, *sheet.definitions("P_e")],
                    ignore=[*all_folded(laws), *sheet.definitions("alpha", "beta")],
                    name=sheet.step_name("error"),
                )
                sheet.result("error", value, step)


def show_bayes(sheet: Sheet, laws: Sequence[Law]) -> None:
    """The point of the run at which the likelier hypothesis changes."""
    gap = laws[0].ratio - laws[1].ratio
    for case in joint_cases(sheet, laws) if gap else ():
        for at, conditions in sheet.alternatives([sheet.comparison(op, gap)] for op in "><"):
            with sheet.case(conditions, "The Bayes rule"):
                _show_crossing(sheet, laws, case, faster=at)


def _show_crossing(sheet: Sheet, laws: Sequence[Law], case: Sequence[Summed], faster: int) -> None:
    d, shape, run = sheet.d, sheet.shape, laws[0].ladder.run
    priors = [shape.value(shape.model.prior), 1 - shape.value(shape.model.prior)]
    fast, slow = laws[faster], laws[1 - faster]
    by: list[Any] = [*(summed.law for summed in case), d.show(Rel(">", fast.base, slow.base))]
    values: dict[str, Any] = {"r": fast.base, "n": I}
    if priors[0] == priors[1] and fast.ladder.is_mirrored:
        names, point, folded = ("lower-half", "upper-half"), (M + 1) / 2, []
    else:
        folded = all_folded(laws)
        x, y = (times(shape.term(priors[law.h]), law.run_factor) for law in (fast, slow))
        odds = times(tidy(y / x), fast.normaliser / slow.normaliser)
        growth = tidy(fast.base / slow.base)
        names, point = ("before", "after"), 1 + Call("log", (odds,)) / Call("log", (growth,))
        slope = sheet.lemma("slope", r=fast.base, s=slow.base)
        d.show(Rel(">", Call("log", (growth,)), ZERO), by=[slope, by[-1]], keep=True, ignore=folded)
        values |= {"s": slow.base, "x": x / fast.normaliser, "y": y / slow.normaliser}
    sides = [times(shape.term(priors[law.h]), law.given.mu(I)) for law in (fast, slow)]
    for op, name, law in zip(("<=", ">="), names, (slow, fast), strict=True):
        step = d.show(
            every(run.first, run.last, Implies(Rel(op, I, point), Rel(op, *sides))),
            f"here $H{law.h}$ is at least as likely",
            by=[sheet.lemma(name, values), *by],
            ignore=folded,
            name=sheet.step_name(f"bayes-H{law.h}"),
        )
    sheet.result("bayes_threshold", point, step, note=f"H{slow.h}")
