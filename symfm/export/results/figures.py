"""Which figures a machine, a chain or an analysis has. Parameters are drawn at a sample point."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.field import RationalFunction
from symfm.algebra.orthant import value_at
from symfm.algebra.surds import lowest_terms
from symfm.algebra.values import Value
from symfm.automata.cases import cases_of
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain
from symfm.automata.optimum import optimum_formulas
from symfm.automata.region import Region
from symfm.automata.results import Analysis, ChainAnalysis, readable
from symfm.export.results.blocks import Chart, Diagram, Text, joined
from symfm.export.results.charts import characteristic, laws_chart
from symfm.export.results.diagram import Move, state_diagram
from symfm.export.results.glossary import Glossary
from symfm.markov.chain import Chain
from symfm.markov.classes import classify
from symfm.markov.laws import Law
from symfm.terms.evaluate import holds
from symfm.terms.tree import Rel, Sym, Term, conjunction, number
from symfm.terms.walk import substitute

_ALPHA, _BETA, _GAMMA, _M = map(Sym, ("alpha", "beta", "gamma", "m"))
BOUNDARY: Text = (
    "In the long run, no machine gets below the boundary ",
    Rel("=", (1 - _ALPHA) * (1 - _BETA), _ALPHA * _BETA * _GAMMA ** (_M - 1)),
    ".",
)


def machine_diagrams(
    machine: Machine, decide: Mapping[str, str], glossary: Glossary
) -> list[Diagram]:
    """One diagram, or one for each hypothesis if their classes differ."""
    classes = [_recurrent(chain) for chain in machine.chains]

    def diagram(title: str, *under: int) -> Diagram:
        moves, starts = _moves(machine, [machine.laws[at] for at in under]), machine.start or ()
        found = classes[under[0]]
        return state_diagram(machine.states, moves, found, decide, starts, glossary, title)

    if classes[0] == classes[1]:
        return [diagram("The machine.", 0, 1)]
    return [diagram(f"The moves that are possible under H{'₀₁'[at]}.", at) for at in (0, 1)]


def chain_diagram(model: PlainChain, glossary: Glossary) -> Diagram:
    rows = enumerate(model.chain.rows)
    moves = (Move(at, target, chance) for at, row in rows for target, chance in row.items())
    found = _recurrent(model.chain)
    return state_diagram(model.states, moves, found, {}, model.start or (), glossary, "The chain.")


def law_charts(results: Mapping[str, ChainAnalysis]) -> list[Chart]:
    """The long-run law of each labelled chain, if every one has one."""
    first = next(iter(results.values()))
    sample = _Sample.of(first.region)
    laws = {label: result.long_run for label, result in results.items() if result.long_run}
    if sample is None or len(laws) < len(results):
        return []
    masses = [([label], sample.chances(law.law)) for label, law in laws.items()]
    caption = ["The long-run chance of each state", *sample.words(), "."]
    return [laws_chart(first.states, masses, caption)]


def law_at_n_charts(results: Mapping[str, ChainAnalysis]) -> list[Chart]:
    """The law of each labelled chain after N steps, if it is numeric."""
    first = next(iter(results.values()))
    masses = [
        ([label], [float(x) for x in (result.law_at_N or {}).values() if isinstance(x, Enclosure)])
        for label, result in results.items()
    ]
    if any(len(law) < len(first.states) for _, law in masses):
        return []
    return [
        laws_chart(first.states, masses, [f"The chance of each state at N = {first.samples:,}."])
    ]


def characteristic_charts(analysis: Analysis) -> list[Chart]:
    """The boundary for the machine's γ and size, with the optimum and the machine's own point."""
    sample = _Sample.of(analysis.region)
    if sample is None:
        return []
    gamma, alpha, beta = map(sample.term, (analysis.gamma, analysis.alpha, analysis.beta))
    prior, states = sample.term(analysis.machine.prior), len(analysis.machine.states)
    if not (gamma and alpha and beta and prior):
        return []
    best = optimum_formulas(gamma, states, prior)
    marks = {"optimum": (best.alpha, best.beta), "machine": (alpha, beta)}
    at_n = [_wrong_at_n(analysis, hypothesis) for hypothesis in HYPOTHESES]
    if at_n[0] and at_n[1]:
        marks["at N"] = at_n[0], at_n[1]
    drawn = [" It is drawn", *sample.words(), "."] if sample.values else []
    return [characteristic(gamma, states, marks, [*BOUNDARY, *drawn])]


class _Sample:
    """One point of the parameters' range; for a numeric machine, the empty point."""

    def __init__(self, region: Region, point: list[Fraction]) -> None:
        self.point, self.values = point, region.named(point)

    @classmethod
    def of(cls, region: Region) -> _Sample | None:
        points = region.points if region.field.generators else [[]]
        return cls(region, list(min(points, key=_complexity))) if points else None

    def chances(self, law: Law) -> list[float]:
        """Each state's chance. Long numbers are divided as they are, since reducing is slow."""
        if self.point:
            return [float(self._value(mass)) for mass in law.values()]
        found = dict.fromkeys(law, 0.0)
        for part in law.parts:
            bottom = int(part.denominator)
            found |= {state: int(top) / bottom for state, top in part.numerators.items()}
        return list(found.values())

    def _value(self, mass: Value) -> Fraction | int:
        return (value_at(mass, self.point) or 0) if isinstance(mass, RationalFunction) else mass

    def term(self, answer: Any) -> Term | None:
        numbers = {Sym(name): number(value) for name, value in self.values.items()}
        cases = (case for case in cases_of(answer) if holds(conjunction(case.when), self.values))
        return next((lowest_terms(substitute(readable(x.value), numbers)) for x in cases), None)

    def words(self) -> Text:
        facts = [[Rel("=", Sym(name), number(value))] for name, value in self.values.items()]
        return [" at ", *joined(facts)] if facts else []


def _complexity(point: Sequence[Fraction]) -> tuple[bool, int]:
    """Short numbers are best, unless a repeat or a 1/2 might make the hypotheses the same."""
    special = len({*point, Fraction(1, 2)}) <= len(point)
    return special, sum(abs(x.numerator) + x.denominator for x in point)


def _wrong_at_n(analysis: Analysis, hypothesis: str) -> Term | None:
    law = (analysis.H0 if hypothesis == "H0" else analysis.H1).law_at_N
    if not law or analysis.region.field.generators or not isinstance(analysis.decide, dict):
        return None
    wrong = (law[state] for state, decision in analysis.decide.items() if decision != hypothesis)
    return number(sum(mass.upper for mass in wrong if isinstance(mass, Enclosure)))


def _recurrent(chain: Chain) -> list[list[str]]:
    return [[chain.names[state] for state in members] for members in classify(chain).recurrent]


def _moves(machine: Machine, laws: Sequence[Mapping[str, Value]]) -> Iterator[Move]:
    for symbol, rows in machine.on.items():
        if any(law[symbol] for law in laws):
            for at, row in enumerate(rows):
                yield from (Move(at, target, chance, symbol) for target, chance in row.items())
