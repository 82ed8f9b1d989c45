"""A family's closed forms on the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from symfm.automata.cases import cases_of
from symfm.cli import terminal
from symfm.cli.layout import cell, equation, facts, few, heading, paragraph, tied
from symfm.export.results.wording import HYPOTHESES
from symfm.families.ladder import I
from symfm.families.results import FamilyAnalysis, Formula
from symfm.proof.record import with_dependencies
from symfm.terms.pretty import pretty
from symfm.terms.tree import Call, Term
from symfm.terms.walk import literal

_MOVES = {
    "adjacent": "moving between neighbours",
    "absorbing": "moving between neighbours and stopping at either end",
    "reset to 1": "moving one step up or back to 1",
    "reset to m": "moving one step down or on to m",
}
_LABELS = {"alpha": "α", "beta": "β", "gamma": "γ", "bayes_threshold": "τ"}


def show_family(result: FamilyAnalysis) -> None:
    shape, formulas = result.shape, result.formulas
    terminal.show(f"Machine with m states, {_MOVES[shape.kind]}")
    priors = shape.model.prior, 1 - shape.model.prior
    for name, law, prior in zip(HYPOTHESES.values(), shape.model.laws, priors, strict=True):
        chances = few([tied(f"P({x}) = {cell(shape.term(chance))}") for x, chance in law.items()])
        paragraph(f"{name}, with prior {cell(shape.term(prior))}: {chances}")
    paragraph(f"Everything below holds for {facts(result.range)}.")
    if result.start is not None:
        paragraph(f"It starts in state {pretty(result.start)}{_provided(result.rule_range)}.")

    shown = _Shown(result)
    for h, name in enumerate(HYPOTHESES.values()):
        heading(f"Long run under {name}")
        shown.cases((_state(h, each), each) for each in formulas[f"mu{h}"])
    _spread(result, shown)

    rule = result.rule
    if not result.stops:
        heading(f"Error, deciding {HYPOTHESES[rule.low]} up to state {pretty(rule.last)}")
        if result.rule_range:
            paragraph(f"For {facts(result.rule_range)}:")
    else:
        low, high = HYPOTHESES[rule.low], HYPOTHESES[rule.high]
        heading(f"Error, deciding {low} in state 1 and {high} in state m")
    shown.results("alpha", "beta", "error")
    if result.P_star is not None:
        heading("The least error of any machine with m states (Theorem 2)")
        for case in cases_of(result.P_star):
            equation("P*", _exact(case.value), f"if {facts(case.when)}" if case.when else "")
    if "bayes_threshold" in formulas:
        _bayes(result, shown)

    heading("Proof")
    steps = sum(len(each.steps) for each in with_dependencies([result.derivation]))
    cited = result.derivation.trusts
    trusts = f" It cites: {', '.join(cited)}." if cited else ""
    paragraph(f"The kernel checked {steps} steps, for every m.{trusts} -o proof.pdf shows them.")
    for reason in dict.fromkeys(result.undecided.values()):
        keys = [key for key, each in result.undecided.items() if each == reason]
        paragraph(f"Undecided: {', '.join(keys)}. {reason}")


def _spread(result: FamilyAnalysis, shown: _Shown) -> None:
    heading("Spread")
    if result.gamma_is_finite:
        shown.results("gamma")
    else:
        paragraph("γ = ∞, as some observation rules out a hypothesis")
    shown.results("spread")
    bound, theorem = ("γ^(m − 1)", "1") if result.ergodic else ("γ^(m − 2)", "A1")
    tight = ", and tight" if result.tight else ""
    paragraph(f"spread ≤ {bound} (Theorem {theorem}): {result.spread_check}{tight}")


def _bayes(result: FamilyAnalysis, shown: _Shown) -> None:
    run = result.shape.ladder.run
    heading(f"The Bayes rule, on states {pretty(run.first)} to {pretty(run.last)}")
    shown.results("bayes_threshold")


def _state(h: int, formula: Formula) -> str:
    return pretty(Call(f"mu{h}", (formula.states.state if formula.states else I,)))


def _exact(term: Term) -> Term | Fraction:
    """A whole number as such, so that no decimal is put beside it."""
    return term if (whole := literal(term)) is None else Fraction(whole)


def _provided(conditions: Sequence[Term]) -> str:
    return f", where {facts(conditions)}" if conditions else ""


class _Shown:
    """Prints formulas case by case, and each definition the first time that it is needed."""

    def __init__(self, result: FamilyAnalysis) -> None:
        self.result, self.defined = result, set[Term]()

    def results(self, *names: str) -> None:
        formulas = self.result.formulas
        self.cases((_LABELS.get(x, x), each) for x in names for each in formulas.get(x, ()))

    def cases(self, labelled: Iterable[tuple[str, Formula]]) -> None:
        groups: dict[tuple[Term, ...], list[tuple[str, Formula]]] = {}
        for label, formula in labelled:
            groups.setdefault(self.result.conditions(formula), []).append((label, formula))
        for when, group in groups.items():
            if when:
                paragraph(f"If {facts(when)}:")
            indent = "  " if when else ""
            for label, formula in group:
                self._formula(indent + label, formula)
            needed = (x for label, formula in group if label != "γ" for x in formula.definitions)
            for definition in needed:
                if definition not in self.defined:
                    self.defined.add(definition)
                    symbol, meaning = definition.children
                    equation(f"{indent}where {pretty(symbol)}", _exact(meaning))

    def _formula(self, label: str, formula: Formula) -> None:
        if label.strip() == "error":
            prior = self.result.shape.model.prior
            sides = (cell(self.result.shape.term(x)) for x in (prior, 1 - prior))
            total = "(α + β)/2" if 2 * prior == 1 else "({})·α + ({})·β".format(*sides)
            terminal.show(f"  {label} = {total}")
        elif formula.states and formula.states.is_run:
            equation(label, _exact(formula.written), f"for {facts([formula.states.condition])}")
        else:
            note = (
                formula.note
                and f"{HYPOTHESES[formula.note]} is the likelier below τ, the other above"
            )
            equation(
                label, _exact(formula.value if label.strip() == "γ" else formula.written), note
            )
