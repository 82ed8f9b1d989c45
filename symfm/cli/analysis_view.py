"""An analysis as text for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from symfm.algebra.enclosure import Enclosure
from symfm.automata.cases import Answer, Case, Cases, cases_of
from symfm.automata.json_form import sides
from symfm.automata.judge import Check
from symfm.automata.results import Analysis, ChainAnalysis, Limit, Quantity, Unsolved
from symfm.cli import terminal
from symfm.cli.layout import (
    MAX_SHOWN_STATES,
    cell,
    equation,
    facts,
    few,
    heading,
    paragraph,
    table,
    tied,
)
from symfm.design.quantity import counted
from symfm.export.results import wording
from symfm.export.results.shorthand import Shorthand
from symfm.terms.pretty import pretty
from symfm.terms.tree import Infinity, Sym

Column = Mapping[str, Quantity | Enclosure | str]

_LABELS = {"alpha": "α", "beta": "β"}
_MOST_CLASSES = 8
_LONG_GAP = 160  # Characters.


def show_analysis(result: Analysis | ChainAnalysis) -> None:
    if isinstance(result, Analysis):
        _show_machine(result)
    else:
        _show_chain(result)


def show_classes(stop: Unsolved) -> None:
    terminal.show("Classes")
    for name, chain in stop.chains.items():
        _classes(chain, f"Under {wording.HYPOTHESES[name]}: " if name else "")


def _show_chain(result: ChainAnalysis) -> None:
    _title("Markov chain", result)
    _range(result)
    heading("Classes")
    _classes(result, "")
    _details(Shorthand(result.region.field), {"": result})
    _undecided(result.undecided)


def _show_machine(result: Analysis) -> None:
    machine, chains = result.machine, {"H₀": result.H0, "H₁": result.H1}
    _title("Machine", result.H0)
    priors = machine.prior, 1 - machine.prior
    for name, law, prior in zip(chains, machine.laws, priors, strict=True):
        chances = few([tied(f"P({symbol}) = {cell(chance)}") for symbol, chance in law.items()])
        paragraph(f"{name}, with prior {cell(prior)}: {chances}")
    _range(result.H0)
    heading("Classes")
    paragraph(wording.CASES[result.case])
    if all(
        getattr(result.H0, x) == getattr(result.H1, x)
        for x in ("recurrent", "periods", "unreachable")
    ):
        _classes(result.H0, "")
    else:
        for name, chain in chains.items():
            _classes(chain, f"Under {name}: ")
    extra: dict[str, Column] = {"ratio": result.ratios}
    if isinstance(result.decide, dict):
        extra["decides"] = {name: wording.HYPOTHESES[x] for name, x in result.decide.items()}
    short = Shorthand(result.region.field)
    _details(short, chains, extra)
    _spread(short, result)
    _errors(short, result)
    if result.trusts:
        heading("Trust")
        paragraph(wording.TRUST)
    _undecided(result.H0.undecided | result.undecided)


def _title(kind: str, result: ChainAnalysis) -> None:
    count, start = len(result.states), result.model.start or {}
    names = [
        result.states[i] + (f" (chance {cell(x)})" if len(start) > 1 else "")
        for i, x in start.items()
    ]
    started = f", started in {few(names)}" if names else ""
    terminal.show(f"{kind} with {counted(count, 'state')}{started}")


def _range(result: ChainAnalysis) -> None:
    if result.region.facts:
        paragraph(f"Everything below holds for {facts(result.region.facts)}.")


def _classes(result: ChainAnalysis, prefix: str) -> None:
    classes = [
        f"{{{few(states)}}}" + (f" with period {period}" if period > 1 else "")
        for states, period in zip(result.recurrent, result.periods, strict=True)
    ]
    sentences = [f"Recurrent: {few(classes, _MOST_CLASSES)}."]
    if result.transient:
        sentences.append(f"Transient: {few(result.transient)}.")
    if result.unreachable:
        sentences.append(f"{wording.UNREACHABLE}: {few(result.unreachable)}.")
    paragraph(prefix + " ".join(sentences))


def _details(
    short: Shorthand, chains: Mapping[str, ChainAnalysis], extra: Mapping[str, Column] | None = None
) -> None:
    """What a plain chain and a machine's two chains have in common."""
    first = next(iter(chains.values()))

    def under(title: str, name: str) -> str:
        return f"{title} under {name}".strip() if name else title or "chance"

    for name, chain in chains.items():
        if len(chain.recurrent) > 1:
            _within_classes(short, chain, f" under {name}" if name else "")
    if first.long_run is None:
        paragraph("The long run depends on the start: give one with --start STATE.")
    else:
        heading("Long run")
        laws: dict[str, Column] = {
            under("", name): chain.long_run or {} for name, chain in chains.items()
        }
        _by_state(short, first.states, {**laws, **(extra or {})})
    for at, cut in enumerate(first.cuts):
        heading(f"Flow across the cut around {{{few(cut.inside)}}}")
        for name, chain in chains.items():
            equation(under("out", name), short.write(chain.cuts[at].out))
            equation(under("in ", name), short.write(chain.cuts[at].back))
    for at, passage in enumerate(first.passages):
        heading(f"Expected steps to reach {{{few(passage.targets)}}}")
        times = {under("steps", name): x.passages[at].times for name, x in chains.items()}
        _by_state(short, first.states, times)
    for at, limit in enumerate(first.limits):
        _limit_heading("Long run", [chain.limits[at] for chain in chains.values()])
        columns: dict[str, Mapping[str, Answer[Quantity]]]
        columns = {under("limit", name): x.limits[at].values for name, x in chains.items()}
        if limit.series:
            columns |= {under("series", name): x.limits[at].series for name, x in chains.items()}
        _by_state(short, first.states, {x: _plain(column) for x, column in columns.items()})
    if first.law_at_N:
        heading(f"After {first.samples:,} steps")
        _by_state(
            short, first.states, {under("", name): x.law_at_N or {} for name, x in chains.items()}
        )
        for name, chain in chains.items():
            if chain.time_constant:
                paragraph(f"{under('time constant', name)} {_relation(cell(chain.time_constant))}")


def _relation(text: str) -> str:
    return text if text[0] in "≈<" else f"= {text}"


def _plain(answers: Mapping[str, Answer[Quantity]]) -> Column:
    return {name: x for name, x in answers.items() if x is not None and not isinstance(x, Cases)}


def _within_classes(short: Shorthand, chain: ChainAnalysis, under: str) -> None:
    heading(f"Recurrent classes{under}")
    shown = range(min(len(chain.recurrent), _MOST_CLASSES))
    labels = [f"{{{few(chain.recurrent[at], 5)}}}" for at in shown]
    if chain.absorption:
        for at in shown:
            equation(f"chance of ending in {labels[at]}", chain.absorption[at])
    elif rows := chain.absorption_from:
        ends = {f"ends in {labels[at]}": {x: rows[x][at] for x in rows} for at in shown}
        _by_state(short, chain.transient, ends)
    laws = [chain.stationary[at] for at in shown if len(chain.recurrent[at]) > 1]
    if laws:
        states = _chosen([name for law in laws for name in law])
        merged = {name: law[name] for law in laws for name in states if name in law}
        _by_state(
            short, [name for law in laws for name in law], {"stationary in its class": merged}
        )


def _chosen(states: Sequence[str]) -> Sequence[str]:
    ends = MAX_SHOWN_STATES // 4
    return states if len(states) <= MAX_SHOWN_STATES else [*states[:ends], *states[-ends:]]


def _by_state(short: Shorthand, states: Sequence[str], columns: Mapping[str, Column]) -> None:
    """A table with a row for each state or, if its formulas are too wide, a block for each."""
    chosen = _chosen(states)
    values = {x: {s: column[s] for s in chosen if s in column} for x, column in columns.items()}
    named = short.learn(column.values() for column in values.values())
    values = {x: {s: short.write(y) for s, y in column.items()} for x, column in values.items()}
    rows = [
        [state, *(_text(column.get(state, "")) for column in values.values())] for state in chosen
    ]
    omitted = f"… {len(states) - len(chosen):,} more states: see --json"
    if len(chosen) < len(states):
        rows.insert(len(chosen) // 2, [omitted])
    if not table(["state", *columns], rows):
        for state, *cells in rows:
            paragraph(f"state {state}" if cells else state)
            for title, column in values.items() if cells else ():
                if isinstance(value := column.get(state), str):
                    paragraph(f"  {title} {value}")
                elif value is not None:
                    equation(f"  {title}", value)
    for symbol, term in named.items():
        equation(f"where {pretty(symbol)}", term)


def _text(value: Quantity | Enclosure | str) -> str:
    return value if isinstance(value, str) else cell(value)


def _spread(short: Shorthand, result: Analysis) -> None:
    heading("Spread")
    power = pretty(Sym("gamma") ** result.spread_exponent)
    _answer(short, "γ", result.gamma)
    _answer(short, "spread", result.spread)
    if isinstance(result.gamma, Infinity):
        paragraph("With γ infinite, nothing bounds the spread.")
        paragraph(f"{wording.LEMMA_1}: {_verdict(result.lemma1)}")
        return
    _answer(short, f"bound {power}", result.spread_bound)
    tightness = {True: f", and tight: spread = {power}", False: ", and not tight", None: ""}
    verdict = _verdict(result.spread_verdict)
    if result.spread_check == "proved":
        verdict += tightness[result.tight]
        verdict += " in general" if result.tight is False and result.region.facts else ""
    paragraph(f"spread ≤ {power} (Theorem {'1' if result.ergodic else 'A1'}): {verdict}")
    paragraph(f"{wording.LEMMA_1}: {_verdict(result.lemma1)}")
    paragraph(f"{wording.LEMMA_2}: {_verdict(result.lemma2)}")


def _verdict(check: Check) -> str:
    return "".join(x if isinstance(x, str) else pretty(x) for x in wording.verdict(check))


def _errors(short: Shorthand, result: Analysis) -> None:
    given = result.machine.decide is not None
    heading(f"Error, with {'the given' if given else 'the Bayes'} rule")
    if isinstance(result.decide, Cases):
        _rule("The rule", result.decide)
    error = short.error(result)
    _answers(short, {"α": result.alpha, "β": result.beta, "error": error})
    _answer(short, "P*", result.P_star)
    if any(short.is_long(case.value, _LONG_GAP) for case in cases_of(result.gap)):
        paragraph("error − P* is a long formula: see --json, or write a report with -o.")
    else:
        _answer(short, "error − P*", result.gap)
    if given and (result.bayes_error is None or isinstance(result.bayes_error, Cases)):
        paragraph("The Bayes rule may change over the range: --json looks for its cases.")
    elif given and result.bayes_error != result.error:
        _rule("The Bayes rule", result.bayes)
        _answer(short, "its error", result.bayes_error)
    if result.error_at_N is not None:
        _answer(short, f"error after {result.samples:,} samples", result.error_at_N)
    for limit in result.limits:
        _limit_heading("Error", [limit])
        _answers(short, {_LABELS.get(name, name): value for name, value in limit.values.items()})
        step = pretty(Sym(limit.parameter) - limit.at if limit.at else Sym(limit.parameter))
        for name, series in limit.series.items():
            _answer(short, f"{_LABELS.get(name, name)} to order {limit.order} in {step}", series)


def _rule(subject: str, rule: Answer[dict[str, str]]) -> None:
    for case in cases_of(rule):
        when = f" when {facts(case.when)}" if case.when else ""
        members = sides(case.value)["H0"]
        where = f"{{{few(members)}}}" if members else "no state"
        paragraph(f"{subject} decides H₀ in {where}{when}.")


def _limit_heading(subject: str, limits: Sequence[Limit]) -> None:
    limit = limits[0]
    provided = dict.fromkeys(fact for each in limits for fact in each.provided)
    condition = f", provided {facts(provided)}" if provided else ""
    heading(f"{subject} as {pretty(Sym(limit.parameter))} → {cell(limit.at)}{condition}")


def _answers(short: Shorthand, answers: Mapping[str, Answer[Quantity]]) -> None:
    """Equal answers share a line."""
    for answer in dict.fromkeys(answers.values()):
        labels = [label for label, other in answers.items() if other == answer]
        for label in labels if answer is None else [" = ".join(labels)]:
            _answer(short, label, answer)


def _answer(short: Shorthand, label: str, answer: Answer[Quantity | Enclosure]) -> None:
    if answer is None:
        paragraph(f"{label} is unknown")
    cases: list[Case[Quantity | Enclosure]] = cases_of(answer)
    for case in cases:
        equation(label, short.write(case.value), f"when {facts(case.when)}" if case.when else "")


def _undecided(reasons: Mapping[str, str]) -> None:
    for sentence in wording.unknowns(reasons):
        terminal.show()
        paragraph(sentence)
