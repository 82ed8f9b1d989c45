"""A derivation's results as one statement: what they all assume, the cases, and the formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TypeAlias

from symfm.export.proofs.outline import Words, listed
from symfm.proof.record import Case, Derivation, Step, unfolded
from symfm.terms.tree import TRUE, Rel, Sym, Term, conjunction
from symfm.terms.typeset import conjuncts
from symfm.terms.walk import free_symbols, subterms

Results: TypeAlias = Mapping[str, Sequence[Case]]

# A condition with more nodes than this is given a letter, and not repeated beside each formula.
_LONGEST_CONDITION = 12


@dataclass(frozen=True)
class Branch:
    """`when` leaves out what every result assumes. It is in words if the cases have letters."""

    when: Term | str
    value: Term
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Statement:
    common: list[Term]
    preface: Words
    conditions: dict[str, Term]
    results: dict[Sym, list[Branch]]


def statement(results: Results, lettered: bool = True) -> Statement:
    cases = [case for each in results.values() for case in each]
    shared = [step for case in cases[:1] for step in case.step.context if _in_all(step, cases)]
    said = {step.claim for step in shared}

    def written(term: Term, case: Case) -> Term:
        return unfolded(term, [step for step in case.step.context if step.claim not in said])

    parts = {id(case): conjuncts(written(case.when, case)) for case in cases}
    common = [part for case in cases[:1] for part in parts[id(case)]]
    common = [part for part in common if all(part in each for each in parts.values())]
    own = {key: conjunction(p for p in each if p not in common) for key, each in parts.items()}
    distinct = [when for when in dict.fromkeys(own.values()) if when != TRUE]
    long = any(len(list(subterms(when))) > _LONGEST_CONDITION for when in distinct)
    named = lettered and long and len(distinct) <= len(ascii_lowercase)
    letters = dict(zip(distinct, ascii_lowercase, strict=False)) if named else {}

    found: dict[Sym, list[Branch]] = {}
    for name, each in results.items():
        # Named cases with one formula share a line.
        groups: dict[object, list[Case]] = {}
        for case in each:
            alike = written(case.value, case) if own[id(case)] in letters else id(case)
            groups.setdefault(alike, []).append(case)
        for first, *others in groups.values():
            when = own[id(first)]
            names = [letters.get(own[id(case)], "") for case in (first, *others)]
            steps = tuple(dict.fromkeys(case.step for case in (first, *others)))
            branch = Branch(
                _in_cases(names) if when in letters else when, written(first.value, first), steps
            )
            found.setdefault(Sym(name), []).append(branch)

    shown = [*common, *distinct, *(branch.value for each in found.values() for branch in each)]
    conditions = {letter: when for when, letter in letters.items()}
    return Statement(common, _preface(common, _definitions(shown, shared)), conditions, found)


def given(derivation: Derivation, settings: Mapping[str, Term]) -> Words:
    """The settings that apply to the derivation, as a list in words."""
    names = [name for name in settings if name in derivation.parameters]
    return listed([(Rel("=", Sym(name), settings[name]),) for name in names])


def _in_cases(letters: Sequence[str]) -> str:
    names = listed([(f"({letter})",) for letter in letters])
    return f"in case{'s' * (len(letters) > 1)} {''.join(map(str, names))}"


def _in_all(step: Step, cases: Sequence[Case]) -> bool:
    """Whether every case has this line, or one that says the same."""
    return all(any(step.claim == other.claim for other in case.step.context) for case in cases)


def _definitions(terms: Sequence[Term], context: Sequence[Step]) -> list[Term]:
    needed = set[Sym]().union(*map(free_symbols, terms))
    found: list[Term] = []
    for step in reversed(context):
        if step.kind == "definition" and step.claim.children[0] in needed:
            needed |= free_symbols(step.claim)
            found.insert(0, step.claim)
    return found


def _preface(hypotheses: Sequence[Term], definitions: Sequence[Term]) -> Words:
    assumed, defined = (listed([(term,) for term in terms]) for terms in (hypotheses, definitions))
    if assumed and defined:
        return ("Let ", *assumed, ", and write ", *defined, ".")
    return ("Let " if assumed else "Write ", *assumed, *defined, ".") if assumed or defined else ()
