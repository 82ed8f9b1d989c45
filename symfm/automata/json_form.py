"""An analysis as the JSON object that `symfm analyze --json` prints."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.values import Value, formula
from symfm.algebra.watch import Watch
from symfm.automata.cases import Answer, Cases
from symfm.automata.judge import Check
from symfm.automata.machine import HYPOTHESES
from symfm.automata.results import (
    Analysis,
    ChainAnalysis,
    Limit,
    Quantity,
    Unsolved,
    spelled,
)
from symfm.terms.tree import conjunction

T = TypeVar("T")


def chain_json(result: ChainAnalysis, watch: Watch | None) -> dict[str, Any]:
    return _range(result) | _chain(result, watch)


def machine_json(result: Analysis, watch: Watch | None) -> dict[str, Any]:
    checks = {"spread": result.spread_verdict, "lemma1": result.lemma1, "lemma2": result.lemma2}
    failures = {name: _failure(x) for name, x in checks.items() if x.status == "refuted"}
    found = _range(result) | {
        "H0": _chain(result.H0, watch),
        "H1": _chain(result.H1, watch),
        "gamma": answer_json(result.gamma, spelled),
        "ergodic": result.ergodic,
        "case": result.case,
        "ratios": _texts(result.ratios),
        "spread": answer_json(result.spread, spelled),
        "spread_bound": answer_json(result.spread_bound, spelled),
        "spread_check": result.spread_check,
        "tight": result.tight,
        "lemma1": result.lemma1.status,
        "lemma2": result.lemma2.status,
        "trusts": list(result.trusts),
        "decide": answer_json(result.decide, sides),
        "bayes": answer_json(result.bayes, sides),
    }
    for key in "alpha", "beta", "error", "bayes_error", "P_star", "gap":
        found[key] = answer_json(getattr(result, key), spelled)
    if result.samples is not None:
        found |= {
            "samples": result.samples,
            "error_at_N": answer_json(result.error_at_N, _enclosure),
        }
    optional = {
        "counterexamples": failures,
        "limits": [_limit(limit) for limit in result.limits],
        "undecided": result.undecided,
    }
    return found | {key: value for key, value in optional.items() if value}


def unsolved_json(stop: Unsolved) -> dict[str, Any]:
    chains = {name: _classes(result) for name, result in stop.chains.items()}
    found = chains[""] if "" in chains else chains | {"spread_check": "unknown"}
    return found | {"undecided": {"stationary": str(stop)}}


def sides(rule: Mapping[str, str]) -> dict[str, list[str]]:
    """A decision rule as a machine file states it."""
    return {side: [name for name in rule if rule[name] == side] for side in HYPOTHESES}


def _range(result: Analysis | ChainAnalysis) -> dict[str, Any]:
    region = result.region
    return {
        "parameters": [str(name) for name in region.field.generators],
        "range": [str(fact) for fact in region.facts],
    }


def _classes(result: ChainAnalysis) -> dict[str, Any]:
    keys = "recurrent", "periods", "transient", "unreachable"
    return {key: getattr(result, key) for key in keys}


def _chain(result: ChainAnalysis, watch: Watch | None) -> dict[str, Any]:
    found = _classes(result) | {"stationary": [law.formulas(watch) for law in result.stationary]}
    optional = {
        "absorption": [formula(chance) for chance in result.absorption or ()],
        "absorption_from": {x: [*map(formula, row)] for x, row in result.absorption_from.items()},
        "long_run": result.long_run and result.long_run.formulas(watch),
        "cuts": [
            {"inside": cut.inside, "out": spelled(cut.out), "back": spelled(cut.back)}
            for cut in result.cuts
        ],
        "passages": [{"targets": x.targets, "times": _texts(x.times)} for x in result.passages],
        "limits": [_limit(limit) for limit in result.limits],
        "law_at_N": {name: _enclosure(x) for name, x in (result.law_at_N or {}).items()},
        "time_constant": result.time_constant and result.time_constant.as_json(),
        "undecided": result.undecided,
    }
    return found | {key: value for key, value in optional.items() if value}


def _limit(limit: Limit) -> dict[str, Any]:
    found = {
        "parameter": limit.parameter,
        "at": formula(limit.at),
        "provided": [str(fact) for fact in limit.provided],
        "values": {name: answer_json(value, spelled) for name, value in limit.values.items()},
    }
    series = {name: answer_json(value, spelled) for name, value in limit.series.items()}
    return found | ({"order": limit.order, "series": series} if series else {})


def answer_json(answer: Answer[T], spell: Callable[[Any], Any]) -> Any:
    if isinstance(answer, Cases):
        return [{"when": str(conjunction(x.when)), "value": spell(x.value)} for x in answer]
    return None if answer is None else spell(answer)


def _texts(values: Mapping[str, Quantity]) -> dict[str, str]:
    return {name: spelled(value) for name, value in values.items()}


def _enclosure(value: Enclosure | Value) -> dict[str, str]:
    if isinstance(value, Enclosure):
        return value.as_json()
    return dict.fromkeys(("lower", "upper"), spelled(value))


def _failure(check: Check) -> dict[str, Any]:
    return {"where": check.where, "at": _texts(check.counterexample)}
