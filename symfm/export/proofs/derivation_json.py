"""A derivation as JSON, with every formula in the form that symfm reads."""

from collections.abc import Mapping, Sequence

from symfm.proof.record import Case, Derivation, Failure, Prose, Step
from symfm.proof.results import evaluate_results
from symfm.terms.plain import plain


def derivation_json(
    derivation: Derivation, results: Mapping[str, Sequence[Case]] | None = None
) -> dict[str, object]:
    """`results` are those at given values; without them, the general ones."""
    found: dict[str, object] = {
        "name": derivation.name,
        "title": derivation.title,
        "status": derivation.status,
        "covers": derivation.covers,
        "trusts": derivation.trusts,
        "depends": [used.name for used in derivation.depends],
        "parameters": derivation.parameters,
        "steps": [_step(step) for step in derivation.steps],
        "results": {
            name: [
                {"when": plain(case.when), "value": plain(case.value), "step": case.step.number}
                for case in cases
            ]
            for name, cases in (results or evaluate_results(derivation)).items()
        },
    }
    return found | ({"failure": _failure(derivation.failure)} if derivation.failure else {})


def _step(step: Step) -> dict[str, object]:
    return {
        "number": step.number,
        "kind": step.kind,
        "name": step.name,
        "title": _text(step.title),
        "claim": plain(step.claim),
        "reason": _text(step.reason),
        "under": [each.number for each in step.context],
        "uses": [{"derivation": each.derivation, "step": each.number} for each in step.uses],
        "covers": step.covers,
        "corrects": step.corrects,
        "trusts": sorted(step.theorem.trusts),
    }


def _failure(failure: Failure) -> dict[str, object]:
    point = failure.counterexample
    return {
        "place": failure.place,
        "claim": plain(failure.claim),
        "message": failure.message,
        "known": [plain(fact) for fact in failure.known],
        "counterexample": point and {name: plain(value) for name, value in point.items()},
    }


def _text(prose: Prose) -> str:
    return "".join(part if isinstance(part, str) else f"${plain(part)}$" for part in prose)
