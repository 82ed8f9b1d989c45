"""The terminal view of the answer to a claim."""

from collections.abc import Iterable

from symfm.claims import Answer
from symfm.cli import terminal
from symfm.proof.certificates import identities
from symfm.proof.judgement import Judgement
from symfm.terms.pretty import pretty, pretty_lines
from symfm.terms.tree import FALSE, Rel, Sym, Term, conjunction
from symfm.terms.walk import conjuncts

_MOST_IDENTITIES = 8


def show_answer(answer: Answer) -> None:
    _formula("Claim", answer.claim)
    _formulas("Assuming", answer.assumptions)
    if answer.integers:
        terminal.show(f"{'Integers':<10}{', '.join(pretty(Sym(name)) for name in answer.integers)}")
    stated = {part for fact in answer.assumptions for part in conjuncts(fact)}
    for case in answer.cases if answer else [answer.decisive]:
        terminal.show()
        if further := [fact for fact in case.assumptions if fact not in stated]:
            _formulas("Where", further)
        _show_case(answer, case)
    if answer.library:
        names = ", ".join(each.name for each in answer.library)
        terminal.show(f"\nThe named results, and the conditions for them, are those of {names}.")


def _show_case(answer: Answer, case: Judgement) -> None:
    if (point := answer.counterexample) is not None:
        terminal.show(
            "Refuted." if not point else "Refuted: the assumptions hold and the claim fails at"
        )
        _formulas("", (Rel("=", Sym(name), value) for name, value in point.items()))
        if "e" in point:
            terminal.show("Here e is a plain symbol. Write exp(x) for the exponential.")
    elif case.needs:
        terminal.show(
            "Not proved: the claim may have no value. The assumptions were not shown to give"
        )
        _formulas("", case.needs)
        if case.theorem:
            terminal.show("With that added, it is proved.")
    elif not case.theorem:
        terminal.show(f"Unknown: {case.reason}.")
    elif case.theorem.trusts:
        terminal.show(
            "Proved on z3's word alone: no certificate was found, so Lean cannot check it."
        )
    else:
        terminal.show("Proved, by a certificate that the kernel checked.")
        found = identities(case.theorem)
        if len(found) > _MOST_IDENTITIES:
            terminal.show(f"The last {_MOST_IDENTITIES} of its {len(found)} identities:")
        for each in found[-_MOST_IDENTITIES:] if len(answer.cases) == 1 else ():
            terminal.show()
            _formulas("  If", each.supposed)
            if each.claim == FALSE:
                terminal.show("  there is a contradiction, as the right side is positive in")
            else:
                _formula("  Shows", each.claim)
            if pretty(each.equation.left) != pretty(each.equation.right):
                _formula("  since" if each.claim != FALSE else "", each.equation)
            _formulas("  from", [conjunction(each.facts)] if each.facts else [])
            _formulas("  with", each.given)
    if case.theorem and case.example is None:
        terminal.show(
            "No point that satisfies the assumptions was found: they may be contradictory."
        )


def _formulas(label: str, terms: Iterable[Term]) -> None:
    for position, term in enumerate(terms):
        _formula("" if position else label, term)


def _formula(label: str, term: Term) -> None:
    for position, line in enumerate(pretty_lines(term, terminal.width() - 10)):
        terminal.show(f"{'' if position else label:<10}{line}")
