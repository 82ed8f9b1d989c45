"""An analysis as text for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.field import RationalFunction
from symfm.automata.cases import Answer, Case, Cases, cases_of
from symfm.automata.json_form import sides
from symfm.automata.judge import Check
from symfm.automata.results import Analysis, ChainAnalysis, Limit, Quantity, Unsolved, readable
from symfm.cli import terminal
from symfm.cli.layout import (
    MAX_SHOWN_STATES,
    MAX_SHOWN_TERMS,
    cell,
    equation,
    facts,
    few,
    heading,
    paragraph,
    table,
    tied,
)
from symfm.terms.pretty import pretty
from symfm.terms.tree import Add, Div, Infinity, Mul, Sym, Term

Column = Mapping[str, Quantity | Enclosure | str]

_SUBSCRIPTS = {"H0": "H₀", "H1": "H₁"}
_LABELS = {"alpha": "α", "beta": "β"}
_CASES = {
    "ergodic": "The machine is ergodic: every state leads to every other.",
    "I": "Case I of Appendix II: one recurrent class, and transient states.",
    "II": "Case II of Appendix II: several recurrent classes, and no transient state.",
    "III": "Case III of Appendix II: several recurrent classes, and transient states.",
    None: "The classes differ between the hypotheses, as they can only when γ is infinite.",
}
_MOST_CLASSES = 8


def show_analysis(result: Analysis | ChainAnalysis) -> None:
    if isinstance(result, Analysis):
        _show_machine(result)
    else:
        _show_chain(result)


def show_classes(stop: Unsolved) -> None:
    terminal.show("Classes")
    for name, chain in stop.chains.items():
        _classes(chain, f"Under {_SUBSCRIPTS[name]}: " if name else "")


def _show_chain(result: ChainAnalysis) -> None:
    _title("Markov chain", result)
    _range(result)
    heading("Classes")
    _classes(result, "")
    _details({"": result})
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
    paragraph(_CASES[result.case])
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
        extra["decides"] = {name: _SUBSCRIPTS[x] for name, x in result.decide.items()}
    _details(chains, extra)
    _spread(result)
    _errors(result)
    if result.trusts:
        heading("Trust")
        paragraph("Only z3 vouches for some of the comparisons above: they have no certificate.")
    skipped = {"error_at_N": result.undecided.get("error_at_N", "")} | result.H0.undecided
    _undecided({key: reason for key, reason in skipped.items() if reason and key != "law_at_N"})
    if open_keys := [key for key in result.undecided if key != "error_at_N"]:
        heading("Unknown")
        paragraph(f"{', '.join(open_keys)}. {result.undecided[open_keys[0]]} Or raise --timeout.")


def _title(kind: str, result: ChainAnalysis) -> None:
    count, start = len(result.states), result.model.start or {}
    names = [
        result.states[i] + (f" (chance {cell(x)})" if len(start) > 1 else "")
        for i, x in start.items()
    ]
    started = f", started in {few(names)}" if names else ""
    terminal.show(f"{kind} with {count:,} state{'s' * (count > 1)}{started}")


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
        sentences.append(f"Out of the start's reach: {few(result.unreachable)}.")
    paragraph(prefix + " ".join(sentences))


def _details(
    chains: Mapping[str, ChainAnalysis], extra: Mapping[str, Column] | None = None
) -> None:
    """What a plain chain and a machine's two chains have in common."""
    first = next(iter(chains.values()))

    def under(title: str, name: str) -> str:
        return f"{title} under {name}".strip() if name else title or "chance"

    for name, chain in chains.items():
        if len(chain.recurrent) > 1:
            _within_classes(chain, f" under {name}" if name else "")
    if first.long_run is None:
        paragraph("The long run depends on the start: give one with --start STATE.")
    else:
        heading("Long run")
        laws: dict[str, Column] = {
            under("", name): chain.long_run or {} for name, chain in chains.items()
        }
        _by_state(first.states, {**laws, **(extra or {})})
    for at, cut in enumerate(first.cuts):
        heading(f"Flow across the cut around {{{few(cut.inside)}}}")
        for name, chain in chains.items():
            equation(under("out", name), chain.cuts[at].out)
            equation(under("in ", name), chain.cuts[at].back)
    for at, passage in enumerate(first.passages):
        heading(f"Expected steps to reach {{{few(passage.targets)}}}")
        times = {under("steps", name): x.passages[at].times for name, x in chains.items()}
        _by_state(first.states, times)
    for at, limit in enumerate(first.limits):
        _limit_heading("Long run", [chain.limits[at] for chain in chains.values()])
        columns: dict[str, Mapping[str, Answer[Quantity]]]
        columns = {under("limit", name): x.limits[at].values for name, x in chains.items()}
        if limit.series:
            columns |= {under("series", name): x.limits[at].series for name, x in chains.items()}
        _by_state(first.states, {x: _plain(column) for x, column in columns.items()})
    if first.law_at_N:
        heading(f"After {first.samples:,} steps")
        _by_state(first.states, {under("", name): x.law_at_N or {} for name, x in chains.items()})
        for name, chain in chains.items():
            if chain.time_constant:
                equation(under("time constant", name), chain.time_constant)


def _plain(answers: Mapping[str, Answer[Quantity]]) -> Column:
    return {name: x for name, x in answers.items() if x is not None and not isinstance(x, Cases)}


def _within_classes(chain: ChainAnalysis, under: str) -> None:
    heading(f"Recurrent classes{under}")
    shown = range(min(len(chain.recurrent), _MOST_CLASSES))
    labels = [f"{{{few(chain.recurrent[at], 5)}}}" for at in shown]
    if chain.absorption:
        for at in shown:
            equation(f"chance of ending in {labels[at]}", chain.absorption[at])
    elif rows := chain.absorption_from:
        ends = {f"ends in {labels[at]}": {x: rows[x][at] for x in rows} for at in shown}
        _by_state(chain.transient, ends)
    laws = [chain.stationary[at] for at in shown if len(chain.recurrent[at]) > 1]
    if laws:
        states = _chosen([name for law in laws for name in law])
        merged = {name: law[name] for law in laws for name in states if name in law}
        _by_state([name for law in laws for name in law], {"stationary in its class": merged})


def _chosen(states: Sequence[str]) -> Sequence[str]:
    ends = MAX_SHOWN_STATES // 4
    return states if len(states) <= MAX_SHOWN_STATES else [*states[:ends], *states[-ends:]]


def _by_state(states: Sequence[str], columns: Mapping[str, Column]) -> None:
    """A table with a row for each state or, if its formulas are too wide, a block for each."""
    chosen = _chosen(states)
    values = {x: {s: column[s] for s in chosen if s in column} for x, column in columns.items()}
    named = _name_denominators(values)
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
    for term, symbol in named.items():
        equation(f"where {pretty(symbol)}", term)


def _text(value: Quantity | Enclosure | str) -> str:
    return value if isinstance(value, str) else cell(value)


def _name_denominators(
    columns: Mapping[str, dict[str, Quantity | Enclosure | str]],
) -> dict[Term, Sym]:
    """Put a letter in place of each long sum that several formulas of a column divide by."""
    names: dict[Term, Sym] = {}
    taken = set[str]()

    def replaced(term: Term) -> Term:
        return names.get(term) or term.rebuilt([replaced(child) for child in term.children])

    for column in columns.values():
        terms = {}
        for state, value in column.items():
            if isinstance(value, RationalFunction) and value.size <= MAX_SHOWN_TERMS:
                terms[state] = readable(value)
                taken.update(str(x)[0] for x in value.field.generators)
        below = [term.denominator for term in terms.values() if isinstance(term, Div)]
        factors = Counter(x for y in below for x in (y.factors if isinstance(y, Mul) else [y]))
        letter = next((letter for letter in "ZWVU" if letter not in taken), None)
        for factor, count in factors.items():
            if letter and count > 1 and isinstance(factor, Add) and len(factor.terms) > 3:
                names.setdefault(factor, Sym(f"{letter}{len(names)}"))
        column.update({state: replaced(term) for state, term in terms.items()})
    return names


def _spread(result: Analysis) -> None:
    heading("Spread")
    power = pretty(Sym("gamma") ** result.spread_exponent)
    _answer("γ", result.gamma)
    _answer("spread", result.spread)
    if isinstance(result.gamma, Infinity):
        paragraph("With γ infinite, nothing bounds the spread.")
        paragraph(f"Lemma 1, on every move: {_verdict(result.lemma1)}")
        return
    _answer(f"bound {power}", result.spread_bound)
    tightness = {True: f", and tight: spread = {power}", False: ", and not tight", None: ""}
    verdict = _verdict(result.spread_verdict)
    if result.spread_check == "proved":
        verdict += tightness[result.tight]
        verdict += " in general" if result.tight is False and result.region.facts else ""
    paragraph(f"spread ≤ {power} (Theorem {'1' if result.ergodic else 'A1'}): {verdict}")
    paragraph(f"Lemma 1, on every move: {_verdict(result.lemma1)}")
    paragraph(f"Lemma 2, on the states sorted by ratio: {_verdict(result.lemma2)}")


def _verdict(check: Check) -> str:
    if check.status != "refuted":
        return check.status + "".join(f" (on {solver}'s word)" for solver in check.trusts)
    point = ", ".join(f"{pretty(Sym(x))} = {pretty(y)}" for x, y in check.counterexample.items())
    return f"refuted by {check.where}" + (f", at {point}" if point else "")


def _errors(result: Analysis) -> None:
    given = result.machine.decide is not None
    heading(f"Error, with {'the given' if given else 'the Bayes'} rule")
    if isinstance(result.decide, Cases):
        _rule("The rule", result.decide)
    _answers({"α": result.alpha, "β": result.beta, "error": result.error})
    _answer("P*", result.P_star)
    _answer("error − P*", result.gap)
    if given and isinstance(result.bayes_error, Cases):
        count = len(result.bayes_error.cases)
        paragraph(f"The Bayes rule changes over the range: --json lists its {count} cases.")
    elif given and result.bayes_error is not None and result.bayes_error != result.error:
        _rule("The Bayes rule", result.bayes)
        _answer("its error", result.bayes_error)
    if result.error_at_N is not None:
        _answer(f"error after {result.samples:,} samples", result.error_at_N)
    for limit in result.limits:
        _limit_heading("Error", [limit])
        _answers({_LABELS.get(name, name): value for name, value in limit.values.items()})
        step = pretty(Sym(limit.parameter) - limit.at if limit.at else Sym(limit.parameter))
        for name, series in limit.series.items():
            _answer(f"{_LABELS.get(name, name)} to order {limit.order} in {step}", series)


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


def _answers(answers: Mapping[str, Answer[Quantity]]) -> None:
    """Equal answers share a line."""
    for answer in dict.fromkeys(answers.values()):
        labels = [label for label, other in answers.items() if other == answer]
        for label in labels if answer is None else [" = ".join(labels)]:
            _answer(label, answer)


def _answer(label: str, answer: Answer[Quantity | Enclosure]) -> None:
    if answer is None:
        paragraph(f"{label} is unknown")
    cases: list[Case[Quantity | Enclosure]] = cases_of(answer)
    for case in cases:
        equation(label, case.value, f"when {facts(case.when)}" if case.when else "")


def _undecided(reasons: Mapping[str, str]) -> None:
    subjects = {"law_at_N": "law after N steps", "error_at_N": "error after N samples"}
    for key, reason in reasons.items():
        heading(f"No {subjects.get(key, 'time constant')}")
        paragraph(reason)
