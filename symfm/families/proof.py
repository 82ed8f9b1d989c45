"""A family's derivation, from its balance equations to its errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from symfm.automata.family import Family
from symfm.errors import Undecided
from symfm.families import absorbing, balance, sink
from symfm.families.error import show_bayes, show_errors
from symfm.families.gamma import observed_ratios
from symfm.families.ladder import I, M
from symfm.families.law import Given, Law
from symfm.families.lemmas import NO_LIBRARY
from symfm.families.page import NarrowPage
from symfm.families.results import FamilyAnalysis
from symfm.families.rule import Threshold, start_of, threshold_of
from symfm.families.shape import NotCovered, Point, shape_of
from symfm.families.sheet import Sheet
from symfm.families.sink import Sink
from symfm.families.spread import Spread
from symfm.proof.page import StepFailed
from symfm.proof.recipe import rare_collection
from symfm.proof.record import Derivation, Step
from symfm.proof.search.deadline import OutOfTime, within
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import ONE, Implies, Sym, Term, between, conjunction, number
from symfm.terms.walk import free_symbols

_ADVICE = "Give some parameters a value with --set, or m itself"
_OPENINGS = {
    "adjacent": "The machine moves between neighbouring states.",
    "absorbing": "The machine moves between neighbouring states, and stops at either end.",
    "reset to 1": "The machine moves one step up or back to state 1, so every other state is"
    " entered only from below. The balance of state 1 follows from that of the others.",
    "reset to m": "The machine moves one step down or on to state $m$, so every other state is"
    " entered only from above. The balance of state $m$ follows from that of the others.",
}


def prove_family(family: Family, name: str, title: str, seconds: float) -> FamilyAnalysis:
    """The law gets `seconds`, and so does each later part, which is left undecided if it fails."""
    with rare_collection():
        proof = _Proof(family, Derivation(name, title), seconds)
        try:
            proof.write_absorbing() if proof.shape.kind == "absorbing" else proof.write_steady()
        except (StepFailed, OutOfTime) as error:
            raise Undecided(f"the law was not proved for every m: {error}. {_ADVICE}") from None
    return proof.analysis()


class _Proof:
    def __init__(self, family: Family, record: Derivation, seconds: float) -> None:
        self.family, self.shape, self.seconds = family, shape_of(family), seconds
        self.d = d = NarrowPage(record, NO_LIBRARY)
        self.sheet = sheet = Sheet(d, self.shape)
        self.t = Sym("t" if family.thresholds else sheet.name("t"), integer=True)
        self.rule = threshold_of(family, self.t) if family.decide else self._default_rule()
        self.start: Term | None = None
        self.undecided: dict[str, str] = {}
        d.integers(M.name, I.name)
        d.parameters(*self.shape.points[0], I.name)
        d.symbol(M.name, "the number of states")
        d.remark(_OPENINGS[self.shape.kind])
        sheet.assume_range(self.shape.facts)

    def _default_rule(self) -> Threshold:
        """H1 at the end towards which it drifts more than H0, at the first sample point."""
        run = self.shape.ladder.run
        drift = self.shape.term(run.u[0] * run.v[1] - run.u[1] * run.v[0])
        return Threshold("H0" if evaluate(drift, self.sheet.points[0]) < 0 else "H1", self.t)

    def analysis(self) -> FamilyAnalysis:
        sheet = self.sheet
        return FamilyAnalysis(
            self.shape,
            self.d.derivation,
            tuple(sheet.facts[: sheet.general]),
            self.rule,
            self.start,
            tuple(sheet.facts[sheet.general :]),
            sheet.formulas,
            observed_ratios(sheet) is not None,
            self.undecided,
        )

    @contextmanager
    def _part(self, *keys: str) -> Iterator[None]:
        try:
            with within(self.seconds):
                yield
        except (StepFailed, OutOfTime) as error:
            for key in keys:
                self.d.derivation.results.pop(key, None)
                self.sheet.formulas.pop(key, None)
                self.undecided[key] = f"Not proved: {error}. {_ADVICE}."

    def write_steady(self) -> None:
        d, sheet, ladder = self.d, self.sheet, self.shape.ladder

        def tables(h: int, point: Point) -> dict[str, list[Fraction]]:
            u, v = balance.example_chances(sheet, ladder, h, point)
            if end := ladder.sink(h):
                law = [Fraction(at + 1 == evaluate(end, point)) for at in range(len(u))]
            else:
                law = balance.example_law(u, v)
            return {f"u{h}": u, f"v{h}": v, f"mu{h}": law}

        ties = [balance.assume_balance(sheet, h) for h in (0, 1)]
        self._use_examples(tables, "mu")
        cuts, laws, positive = balance.Cuts(sheet, ladder), list[Law | Sink](), list[Step]()
        with within(self.seconds):
            for h, tie in enumerate(ties):
                d.remark(f"{('First', 'Now')[h]} the weights under $H{h}$.")
                rests = ladder.sink(h)
                laws.append(Sink(cuts, h, tie()) if rests else self._law(cuts, h, tie(), positive))
            ergodic = [law for law in laws if isinstance(law, Law)]
            for law in ergodic:
                d.remark(f"Add up the weights under $H{law.h}$.")
                law.solve(f"The stationary law under $H{law.h}$", f"mu{law.h}")
        if ergodic == laws:
            self._compare(cuts, ergodic, positive)
        else:
            with d.section("The spread"), self._part("spread", "gamma", "spread_bound"):
                sink.show_spread(sheet, laws)
        rule = self.rule
        d.remark(f"The states up to ${rule.last}$ decide ${rule.low}$, and the rest ${rule.high}$.")
        inside = between(ONE, rule.last, M - 1)
        meaning = f"the last state that decides ${rule.low}$"
        self._assume_state(rule.last, self.t, meaning, [*rule.facts, inside], "decide")
        with self._part("alpha", "beta", "error"):
            show_errors(sheet, laws, rule)

    def _compare(self, cuts: balance.Cuts, laws: Sequence[Law], positive: Sequence[Step]) -> None:
        with self.d.section("The spread"):
            spread = Spread(cuts, laws, positive)
            with self._part("spread"):
                spread.show_spread()
            with self._part("gamma", "spread_bound"):
                spread.show_bound(M - 1)
        with self._part("bayes_threshold"):
            show_bayes(self.sheet, laws)

    def write_absorbing(self) -> None:
        d, sheet, drops = self.d, self.sheet, self.shape.ladder.differences()
        rule = self.rule
        apart = Implies(conjunction(rule.facts), between(ONE, rule.last, M - 1))
        if (rule.facts or rule.last != self.t) and not sheet.proves(apart):
            raise NotCovered("decide must give the two ends different hypotheses for every m")
        s = Sym(sheet.name("s"), integer=True)
        self.start, facts = start, _ = start_of(self.family, s)
        inside = between(number(2), start, M - 1)
        self._assume_state(start, s, "the state in which it starts", [*facts, inside], "start")
        d.cite("first-step-equations", "Absorption chances satisfy the first-step equations.")
        walks = [absorbing.Walk.assume(sheet, h) for h in (0, 1)]
        self._use_examples(lambda h, point: absorbing.example_tables(sheet, h, point), "D")
        cuts, laws, positive, below = balance.Cuts(sheet, drops), [], list[Step](), []
        with within(self.seconds):
            for h, walk in enumerate(walks):
                d.remark(f"{('First', 'Now')[h]} the differences under $H{h}$.")
                given, step = walk.tie(sheet, start)
                below.append(step)
                laws.append(self._law(cuts, h, given, positive))
            for law in laws:
                law.solve(f"The differences under $H{law.h}$")
            endings = absorbing.Endings(walks, laws, below, start)
            with d.section("The two ends"):
                endings.show(self.rule.low)
        with d.section("The spread bound"), self._part("gamma", "spread_bound"):
            spread = Spread(cuts, laws, positive)
            spread.show_bound(M - 2, lambda bound, step: endings.show_bound(spread, bound, step))

    def _law(self, cuts: balance.Cuts, h: int, given: Given, positive: list[Step]) -> Law:
        positive += balance.show_positive(cuts, h, given)
        return Law(self.sheet, cuts.ladder, h, given)

    def _assume_state(
        self, state: Term, symbol: Sym, meaning: str, facts: Sequence[Term], key: str
    ) -> None:
        """Hypotheses on the threshold or the start, which may bring in a symbol for it."""
        sheet = self.sheet
        if symbol in free_symbols(state):
            self.d.integers(symbol.name)
            self.d.parameters(symbol.name)
            self.d.symbol(symbol.name, meaning)
            sheet.points = [
                point | {symbol.name: Fraction(at)}
                for point in sheet.points
                for at in range(1, int(point[M.name]))
            ]
        if not sheet.is_possible(facts):
            raise NotCovered(f"{key}: no m gives {', '.join(map(str, facts))}")
        for fact in facts:
            sheet.assume(fact)

    def _use_examples(
        self, tables: Callable[[int, Point], dict[str, list[Fraction]]], law: str
    ) -> None:
        def both(point: Point) -> dict[str, list[Fraction]]:
            found = tables(0, point) | tables(1, point)
            found["L"] = [
                b and a / b for a, b in zip(found[f"{law}0"], found[f"{law}1"], strict=True)
            ]
            return {self.sheet.name(name): values for name, values in found.items()}

        self.sheet.tables = both
        self.sheet.give_example()
