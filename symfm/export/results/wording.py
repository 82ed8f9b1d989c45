"""The words for an analysis's findings, which the terminal and the reports share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symfm.automata.judge import Check
from symfm.export.results.blocks import Text, joined
from symfm.terms.tree import Rel, Sym

HYPOTHESES = {"H0": "H₀", "H1": "H₁"}
CASES = {
    "ergodic": "The machine is ergodic: every state leads to every other.",
    "I": "Case I of Appendix II: one recurrent class, and transient states.",
    "II": "Case II of Appendix II: several recurrent classes, and no transient state.",
    "III": "Case III of Appendix II: several recurrent classes, and transient states.",
    None: "The classes differ between the hypotheses, as they can only when γ is infinite.",
}
LEMMA_1 = "Lemma 1, on every move"
LEMMA_2 = "Lemma 2, on the states sorted by ratio"
TRUST = "Only z3 vouches for some of the comparisons: they have no certificate."
UNREACHABLE = "Out of the start's reach"

_SUBJECTS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "P_star": "P*",
    "bayes": "the Bayes rule",
    "bayes_error": "the Bayes rule's error",
    "decide": "the rule",
    "tight": "whether the bound is tight",
    "lemma1": "Lemma 1",
    "lemma2": "Lemma 2",
    "law_at_N": "the law after N steps",
    "error_at_N": "the error after N samples",
}


def verdict(check: Check) -> Text:
    if check.status != "refuted":
        return [check.status, *(f" (on {solver}'s word)" for solver in check.trusts)]
    point = joined([Rel("=", Sym(name), value)] for name, value in check.counterexample.items())
    return [f"refuted by {check.where}", *([", at ", *point] if point else [])]


def unknowns(undecided: Mapping[str, str]) -> Iterator[str]:
    """A sentence on what is unknown for each reason, followed by that reason."""
    for reason in dict.fromkeys(undecided.values()):
        keys = (key for key, why in undecided.items() if why == reason)
        subjects = (_SUBJECTS.get(key, f"the {key.replace('_', ' ')}") for key in keys)
        yield f"Unknown: {', '.join(subjects)}. {reason}"
