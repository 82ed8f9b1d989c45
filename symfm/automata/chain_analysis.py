"""One chain's classes and laws, and the further questions that a user asks about it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.values import Value
from symfm.algebra.watch import USE_NUMBERS, Watch
from symfm.automata.constants import whole_number
from symfm.automata.fields import States, at, listed
from symfm.automata.limits import Approach
from symfm.automata.machine import Machine, PlainChain
from symfm.automata.results import ChainAnalysis, Cut, NamedLaw, Passage
from symfm.errors import InputError, Undecided
from symfm.markov.chain import Chain
from symfm.markov.classes import Classes
from symfm.markov.laws import absorption_chances, flow_across, solve
from symfm.markov.passage import passage_times
from symfm.terms.tree import Infinity

MAX_SAMPLES = 10**18
MAX_SYMBOLIC_ORDER = 10
# Without a start, absorption chances are listed by transient state up to this many entries.
MAX_ABSORPTION_TABLE = 400

_GIVE_A_START = "give one with --start STATE or the key start"


@dataclass(frozen=True)
class Questions:
    """What is asked beyond the usual, checked against the model before any work is done."""

    samples: int | None
    cuts: list[list[int]]
    passages: list[list[int]]
    limits: list[Approach]
    order: int

    @classmethod
    def read(
        cls,
        model: Machine | PlainChain,
        samples: Any,
        cuts: Iterable[Any],
        passages: Iterable[Any],
        limits: Iterable[Any],
        order: int,
    ) -> Questions:
        if order and not limits:
            raise InputError("--order needs a parameter to expand in: name it with --limit")
        if order > MAX_SYMBOLIC_ORDER and len(model.region.field.generators) > 1:
            raise InputError(
                f"--order is limited to {MAX_SYMBOLIC_ORDER} with several parameters. {USE_NUMBERS}"
            )
        return cls(
            None if samples is None else _count(samples, model),
            _state_sets("--cut", cuts, model.states),
            _state_sets("--passage", passages, model.states),
            [Approach(str(request), model.region) for request in listed(limits)],
            order,
        )


def require_start(model: PlainChain, classes: Classes, subject: str) -> None:
    if model.start is None and len(classes.recurrent) > 1:
        raise InputError(
            f"there are {len(classes.recurrent)} recurrent classes, "
            f"so {subject} depends on the start: {_GIVE_A_START}"
        )


def classified(model: PlainChain, classes: Classes) -> ChainAnalysis:
    """The part of the analysis that needs no solving."""
    return ChainAnalysis(
        model,
        [_named(model.chain, states) for states in classes.recurrent],
        classes.periods,
        _named(model.chain, classes.transient),
        _named(model.chain, classes.unreachable),
        stationary=[],
        absorption=None,
        long_run=None,
    )


def analyze_chain(
    model: PlainChain, classes: Classes, questions: Questions, watch: Watch
) -> ChainAnalysis:
    chain = model.chain
    if questions.cuts or questions.limits:
        require_start(model, classes, "the flow" if questions.cuts else "the limit")
    solution = solve(chain, watch, classes)
    result = replace(
        classified(model, classes),
        stationary=[NamedLaw(law, chain) for law in solution.stationary],
        absorption=solution.absorption,
        long_run=None if solution.long_run is None else NamedLaw(solution.long_run, chain),
        passages=[_passage(chain, targets, watch) for targets in questions.passages],
    )
    if solution.long_run is not None and result.long_run is not None:
        law = solution.long_run
        cuts = [Cut(_named(chain, cut), *flow_across(chain, law, cut)) for cut in questions.cuts]
        limits = [x.limit(result.long_run, questions.order, watch) for x in questions.limits]
        result = replace(result, cuts=cuts, limits=limits)
    elif 0 < len(classes.transient) * len(classes.recurrent) <= MAX_ABSORPTION_TABLE:
        chances = absorption_chances(chain, watch)
        result = replace(result, absorption_from={chain.names[i]: chances[i] for i in chances})
    return (
        result if questions.samples is None else _in_finite_time(result, questions.samples, watch)
    )


def _named(chain: Chain, states: Iterable[int]) -> list[str]:
    return [chain.names[state] for state in states]


def _passage(chain: Chain, targets: list[int], watch: Watch) -> Passage:
    times = zip(chain.names, passage_times(chain, targets, watch), strict=True)
    return Passage(
        _named(chain, targets), {name: Infinity() if time is None else time for name, time in times}
    )


def _in_finite_time(result: ChainAnalysis, samples: int, watch: Watch) -> ChainAnalysis:
    from symfm.markov.finite_time import exact_law_after, law_after
    from symfm.markov.relaxation import time_constant

    chain = result.model.chain
    chain = chain.started_at(0) if chain.start is None else chain
    law: Sequence[Enclosure | Value] | None
    undecided, constant = {}, None
    if result.region.field.generators:
        law = exact_law_after(chain, samples, watch)
        if law is None:
            undecided["law_at_N"] = f"The exact formula is too long. {USE_NUMBERS}"
        undecided["time_constant"] = f"It is enclosed for numbers only. {USE_NUMBERS}"
    else:
        law = None
        try:
            law = law_after(chain, samples, watch)
            constant = time_constant(chain, watch)
        except Undecided as error:
            undecided["time_constant" if law else "law_at_N"] = str(error)
    return replace(
        result,
        samples=samples,
        law_at_N=dict(zip(chain.names, law, strict=True)) if law else None,
        time_constant=constant,
        undecided=undecided,
    )


def _count(samples: Any, model: Machine | PlainChain) -> int:
    count = whole_number(samples, "--samples", 0, MAX_SAMPLES)
    if model.start is None and len(model.states) > 1:
        raise InputError(f"the state after N samples depends on the start: {_GIVE_A_START}")
    return count


def _state_sets(option: str, requests: Iterable[Any], names: Sequence[str]) -> list[list[int]]:
    """Sets of states, each given as a list or as text such as `1,2,5..8`."""
    found = []
    for request in listed(requests):
        states, chosen = States(names), set[int]()
        is_text = isinstance(request, str) and request not in states.positions
        with at(f"{option} {request}"):
            for item in request.split(",") if is_text else listed(request):
                is_range = is_text and item.strip() not in states.positions
                ends = [*map(states.find, item.split("..", 1) if is_range else [item])]
                chosen.update(range(min(ends), max(ends) + 1))
            if not chosen:
                raise InputError("name at least one state")
        found.append(sorted(chosen))
    return found
