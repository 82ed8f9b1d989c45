"""What a report says about a machine or a chain, and in which order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from symfm.algebra.enclosure import Enclosure
from symfm.automata.cases import Answer, Case, Cases, cases_of
from symfm.automata.judge import Check
from symfm.automata.machine import Machine, PlainChain
from symfm.automata.results import Analysis, ChainAnalysis, Limit, readable
from symfm.design.quantity import Quantity, counted
from symfm.export.results import wording
from symfm.export.results.blocks import Block, Formula, Heading, Paragraph, Table, Text, joined
from symfm.export.results.diagram import clipped, subscripted
from symfm.export.results.figures import (
    chain_diagram,
    characteristic_charts,
    law_at_n_charts,
    law_charts,
    machine_diagrams,
)
from symfm.export.results.glossary import MAX_PRINTED, Glossary, decimal, quantity_table
from symfm.terms.tree import Call, Rel, Sym, Term, number
from symfm.terms.walk import free_symbols

MAX_ROWS = 20  # A longer table shows its first and last rows.
MAX_LISTED = 8
MAX_CASES = 8

_NAME_ROOM = 24
_LIST_ROOM = 56
_SPREAD, _ERROR = Sym("spread"), Sym("P_e")

T = TypeVar("T")


class Writer:
    """Builds a report's blocks, and names long formulas as it goes."""

    def __init__(self, model: Machine | PlainChain) -> None:
        self.glossary = Glossary(model.region.field)
        self._facts = model.region.facts

    def machine(self, machine: Machine, decide: Mapping[str, str]) -> Iterator[Block]:
        size = f"The machine has {counted(len(machine.states), 'state')}, and the prior is "
        yield Paragraph([size, Rel("=", Sym("pi0"), readable(machine.prior)), ".", *self._range()])
        yield _table(
            [["observation"], ["chance under H₀"], ["chance under H₁"]],
            list(machine.on),
            lambda symbol: [_name(symbol), *(self.glossary.cell(x[symbol]) for x in machine.laws)],
        )
        yield from machine_diagrams(machine, decide, self.glossary)

    def chain(self, model: PlainChain) -> Iterator[Block]:
        yield Paragraph([f"The chain has {counted(len(model.states), 'state')}.", *self._range()])
        yield chain_diagram(model, self.glossary)

    def chain_analysis(self, result: ChainAnalysis) -> Iterator[Block]:
        yield from self.chain(result.model)
        yield Heading("Classes")
        yield from self._classes(result, "")
        yield Heading("The long run")
        yield from law_charts({"long run": result})
        if result.long_run is None:
            yield Paragraph(["The long-run law depends on the start, and none is given."])
        columns: dict[str, Mapping[str, Any]] = {}
        if not result.irreducible:
            laws = {state: law for law in result.stationary for state in law}
            columns["stationary in its class"] = _Lookup(laws)
        if result.long_run:
            columns["long run"] = result.long_run
        yield from self._by_state(result.states, [([name], law) for name, law in columns.items()])
        if result.absorption_from:
            yield Paragraph(["From each transient state, the chance of ending in each class:"])
            ends = result.absorption_from
            shown = range(min(len(result.recurrent), 4))
            chances = [
                ([subscripted(f"R{i + 1}")], {s: x[i] for s, x in ends.items()}) for i in shown
            ]
            yield from self._by_state(list(ends), chances)
        yield from self._questions({"": result})
        yield from _unsettled(result.undecided)

    def analysis(self, analysis: Analysis) -> Iterator[Block]:
        decide = analysis.decide if isinstance(analysis.decide, dict) else {}
        yield from self.machine(analysis.machine, decide)
        yield Heading("Classes")
        yield Paragraph([wording.CASES[analysis.case]])
        h0, h1 = analysis.H0, analysis.H1
        if (h0.recurrent, h0.periods, h0.absorption) != (h1.recurrent, h1.periods, h1.absorption):
            yield from self._classes(h0, " under H₀")
            yield from self._classes(h1, " under H₁")
        elif not analysis.ergodic or h0.periods != [1]:
            yield from self._classes(h0, "")
        yield Heading("The long run")
        yield from law_charts({"H₀": h0, "H₁": h1})
        mu0, mu1 = (Call(f"mu{j}", (Sym("i", integer=True),)) for j in (0, 1))
        columns: list[tuple[Text, Mapping[str, Any]]] = [
            ([mu0], h0.long_run or {}),
            ([mu1], h1.long_run or {}),
            (["ratio"], analysis.ratios),
        ]
        yield from self._by_state(h0.states, columns + ([(["decides"], decide)] if decide else []))
        yield from self._spread(analysis)
        yield from self._error(analysis)
        yield from self._questions({" under H₀": h0, " under H₁": h1})
        for limit in analysis.limits:
            yield from self._approach("The error", [limit])
            for name, answer in (limit.series or limit.values).items():
                yield from self._formula(_ERROR if name == "error" else Sym(name), answer)
        yield from _unsettled(analysis.undecided)

    def error_at_n(self, analysis: Analysis) -> Iterator[Block]:
        after = f"the error after {counted(analysis.samples or 0, 'sample')}"
        if isinstance(analysis.error_at_N, Enclosure):
            found = self._cell(analysis.error_at_N, digits=15)
            yield Paragraph([Sym("P_N"), f", {after}: ", *found, "."])
        else:
            yield from self._answers((Sym("P_N"), after, analysis.error_at_N))

    def _spread(self, analysis: Analysis) -> Iterator[Block]:
        yield Heading("The spread")
        limit = Sym("gamma") ** analysis.spread_exponent
        yield from self._answers(
            (
                Sym("gamma"),
                "largest likelihood ratio over the least",
                analysis.gamma,
            ),
            (_SPREAD, "largest ratio of a state over the least", analysis.spread),
            (limit, "the bound on the spread", analysis.spread_bound),
        )
        claim = Rel("=" if analysis.tight else "<=", _SPREAD, limit)
        checks: list[tuple[Text, Check]] = [
            ([claim, " (the bound is tight)" * bool(analysis.tight)], analysis.spread_verdict),
            ([wording.LEMMA_1], analysis.lemma1),
            ([wording.LEMMA_2], analysis.lemma2),
        ]
        yield Table(
            [["check"], ["status"]], [[text, wording.verdict(check)] for text, check in checks]
        )
        if analysis.trusts:
            yield Paragraph([wording.TRUST])

    def _error(self, analysis: Analysis) -> Iterator[Block]:
        yield Heading("The error")
        if isinstance(analysis.decide, Cases):
            for case in analysis.decide.cases[:MAX_CASES]:
                for_h0 = [state for state, decision in case.value.items() if decision == "H0"]
                when = joined([[self.glossary.condition(fact)] for fact in case.when], " and ")
                yield Paragraph(["If ", *when, f", H₀ is decided in: {_listed(for_h0)}."])
            yield from _more(len(analysis.decide.cases))
        bayes = analysis.bayes_error
        differs = bayes != analysis.error and not isinstance(bayes, Cases)
        yield from self._answers(
            (Sym("alpha"), "error under H₀", analysis.alpha),
            (Sym("beta"), "error under H₁", analysis.beta),
            (_ERROR, "error in the long run", self.glossary.shorthand.error(analysis)),
            (Sym("P_B"), "error under the Bayes rule", bayes if differs else None),
            (Sym("P_star"), "least error of any machine of this size", analysis.P_star),
            (_ERROR - Sym("P_star"), "the gap", analysis.gap),
        )
        yield from self.error_at_n(analysis)
        yield from characteristic_charts(analysis)

    def _classes(self, result: ChainAnalysis, under: str) -> Iterator[Block]:
        def row(at: int) -> list[Text]:
            ending = [self._cell(result.absorption[at])] if result.absorption else []
            members = _listed(result.recurrent[at])
            return [[subscripted(f"R{at + 1}")], [members], [str(result.periods[at])], *ending]

        header: list[Text] = [[f"class{under}"], ["states"], ["period"]]
        header += [["chance of ending in it"]] * bool(result.absorption)
        yield _table(header, range(len(result.recurrent)), row)
        groups = ("Transient", result.transient), (wording.UNREACHABLE, result.unreachable)
        if said := [f"{kind}{under}: {_listed(states)}." for kind, states in groups if states]:
            yield Paragraph([" ".join(said)])

    def _questions(self, chains: Mapping[str, ChainAnalysis]) -> Iterator[Block]:
        """What was asked of each chain; a key names the chain, as in " under H₀"."""
        first = next(iter(chains.values()))
        if first.law_at_N:
            yield Heading(f"After {first.samples:,} steps")
            yield from law_at_n_charts({f"at N{under}": x for under, x in chains.items()})
            laws = [([f"chance{under}"], x.law_at_N or {}) for under, x in chains.items()]
            yield from self._by_state(first.states, laws)
        for under, chain in chains.items():
            if chain.time_constant:
                steps = self._cell(chain.time_constant)
                yield Paragraph([f"The time constant{under}, in steps: ", *steps, "."])
        for at, cut in enumerate(first.cuts):
            yield Heading(f"The flow across the cut around {_listed(cut.inside)}")
            for under, chain in chains.items():
                out, back = map(self._cell, (chain.cuts[at].out, chain.cuts[at].back))
                yield Paragraph(
                    [f"Per step{under}, ", *out, " flows out and ", *back, " flows in."]
                )
        for at, passage in enumerate(first.passages):
            yield Heading(f"The way to {_listed(passage.targets)}")
            times = [([f"mean steps{under}"], x.passages[at].times) for under, x in chains.items()]
            yield from self._by_state(first.states, times)
        for at, limit in enumerate(first.limits):
            yield from self._approach("The long run", [x.limits[at] for x in chains.values()])
            columns = [([f"limit{under}"], x.limits[at].values) for under, x in chains.items()]
            yield from self._by_state(first.states, columns)
            if limit.series:
                series = [([f"series{under}"], x.limits[at].series) for under, x in chains.items()]
                yield from self._by_state(first.states, series)

    def _approach(self, subject: str, limits: Sequence[Limit]) -> Iterator[Block]:
        limit, provided = limits[0], dict.fromkeys(x for each in limits for x in each.provided)
        yield Heading(f"{subject} in the limit")
        text: list[str | Term] = ["As ", Sym(limit.parameter), " tends to ", number(limit.at)]
        if provided:
            text += [", provided that ", *joined([self.glossary.condition(x)] for x in provided)]
        yield Paragraph([*text, f", with series to order {limit.order}:" if limit.order else ":"])

    def _answers(self, *answers: tuple[Term, str, Any]) -> Iterator[Block]:
        """Formulas go in displays, and numbers in one table."""
        numbers = []
        for name, meaning, answer in answers:
            if answer is None:
                continue
            term = None if isinstance(answer, Cases) else readable(answer)
            if term is None or free_symbols(term):
                yield Paragraph([meaning[0].upper() + meaning[1:] + ":"])
                yield from self._formula(name, answer)
            else:
                numbers.append(Quantity(name, meaning, term))
        if numbers:
            yield quantity_table(numbers)

    def _formula(self, name: Term, answer: Answer[Any]) -> Iterator[Block]:
        cases: list[Case[Any]] = cases_of(answer)
        short, condition = self.glossary.short, self.glossary.condition
        write = self.glossary.shorthand.write
        shown = [
            (tuple(map(condition, x.when)), short(readable(write(x.value))))
            for x in cases[:MAX_CASES]
        ]
        if shown:
            yield Formula(name, shown)
        yield from _more(len(cases))

    def _by_state(
        self, states: Sequence[str], columns: Sequence[tuple[Text, Mapping[str, Any]]]
    ) -> Iterator[Block]:
        some = states[: MAX_ROWS // 2]
        names = self.glossary.shorthand.learn(map(law.get, some) for _, law in columns)
        yield _table(
            [["state"], *(header for header, _ in columns)],
            states,
            lambda state: [_name(state), *(self._cell(law.get(state)) for _, law in columns)],
        )
        if names:
            yield Paragraph(["where"])
        for name, term in names.items():
            yield Formula(name, [((), self.glossary.short(term, MAX_PRINTED))])

    def _cell(self, value: Any, digits: int = 6) -> Text:
        match value:
            case None:
                return ["–"]
            case str():
                return [subscripted(value)]
            case Cases():
                return ["by cases"]
            case Enclosure(lower, upper) if value.exact:
                return self.glossary.cell(lower, digits=digits)
            case Enclosure(lower, upper):
                ends = [decimal(number(end), digits) for end in (lower, upper)]
                return ["≈\xa0", *ends[0]] if ends[0] == ends[1] else [f"in {value}"]
        return self.glossary.cell(value)

    def _range(self) -> Text:
        facts = joined([self.glossary.condition(fact)] for fact in self._facts)
        return [" All that follows is for the range ", *facts, "."] if facts else []


class _Lookup(dict[str, Any]):
    """From a state to its chance in its own class's law, reduced only if it is asked for."""

    def get(self, state: str, default: Any = None) -> Any:
        return self[state][state] if state in self else default


def _table(header: list[Text], items: Sequence[T], row: Callable[[T], list[Text]]) -> Table:
    if len(items) <= MAX_ROWS:
        return Table(header, [row(item) for item in items])
    ends = MAX_ROWS // 2 - 2
    gap: list[Text] = [[f"({len(items) - 2 * ends:,} more)"], *[["…"]] * (len(header) - 1)]
    return Table(header, [*map(row, items[:ends]), gap, *map(row, items[-ends:])])


def _unsettled(undecided: Mapping[str, str]) -> Iterator[Block]:
    return (Paragraph([sentence]) for sentence in wording.unknowns(undecided))


def _more(cases: int) -> Iterator[Block]:
    if cases > MAX_CASES:
        yield Paragraph([f"{counted(cases - MAX_CASES, 'more case')}: see --json."])


def _name(name: str) -> Text:
    return [clipped(name, _NAME_ROOM)]


def _listed(states: Sequence[str]) -> str:
    names = [clipped(state, _NAME_ROOM) for state in states[: MAX_LISTED + 1]]
    if len(states) > MAX_LISTED or (len(states) > 2 and sum(map(len, names)) > _LIST_ROOM):
        return f"{names[0]}, …, {clipped(states[-1], _NAME_ROOM)} ({len(states):,} states)"
    return ", ".join(names) or "no state"
