"""Proved claims as a derivation, so that they get every output that a derivation has."""

from collections.abc import Sequence
from contextlib import suppress

from symfm import kernel
from symfm.errors import InputError
from symfm.proof.certificates import identities
from symfm.proof.judgement import Judgement
from symfm.proof.record import Block, Derivation, Example, Item, Prose, Remark, Step
from symfm.proof.refutation import symbols_of
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import FALSE, conjunction

_NAME = "claim"


def as_derivation(cases: Sequence[Judgement]) -> Derivation:
    record, count = Derivation(_NAME, "A checked claim"), 0
    for position, case in enumerate(cases, 1):
        if case.theorem is None:
            raise InputError(f"{case.claim} is not proved")
        items: list[Item] = []
        context: tuple[Step, ...] = ()
        for fact in case.assumptions:
            count += 1
            context += (Step("hypothesis", kernel.assume(fact), (), _NAME, count, "", context),)
        items += [*context, *map(Remark, _explanation(case))]
        count += 1
        reason = ("z3",) if case.theorem.trusts else ()
        name = "main" if len(cases) == 1 else f"case-{position}"
        items.append(
            Step(
                "theorem",
                case.theorem,
                reason,
                _NAME,
                count,
                "",
                context,
                name=name,
                example=_example(case),
            )
        )
        record.items += items if len(cases) == 1 else [Block("case", (f"Case {position}",), items)]
        symbols = symbols_of([case.claim, *case.assumptions])
        record.integers.update(symbol.name for symbol in symbols if symbol.integer)
    return record


def _explanation(case: Judgement) -> list[Prose]:
    lines: list[Prose] = []
    for each in identities(case.theorem) if case.theorem else ():
        outcome: Prose = ("a contradiction",) if each.claim == FALSE else (each.claim,)
        case_of: Prose = (" if ", conjunction(each.supposed)) if each.supposed else ()
        using: Prose = (", with ", conjunction(each.given), ",") if each.given else ()
        lines.append(("The identity ", each.equation, *using, " gives ", *outcome, *case_of, "."))
    return lines


def _example(case: Judgement) -> Example | None:
    with suppress(InputError):
        if case.example is not None:
            return {symbol.name: evaluate(value) for symbol, value in case.example.items()}
    return None
