"""The restart argument of H69 Appendix II, (A4) to (A10), in terms of expected visits."""

from dataclasses import dataclass

from symfm import Page
from symfm.proof.record import Step

from ._machines import HYPOTHESES, Chains


@dataclass(frozen=True)
class Visits:
    band: Step
    positive: Step
    constant: Step
    time: Step


def expected_visits(d: Page, chains: Chains) -> Visits:
    """Assume the transient states 1..t, and bound the likelihood ratios of the visits to them."""
    d.assume("forall k in 1..m: s(k) >= 0", "the start, the same under both hypotheses")
    start = d.assume("sum(s(k), k, 1, t) = S", "this defines $S$")
    exits = [
        d.assume(f"forall j in 1..t: e{h}(j) = sum(P{h}(j, k), k, t + 1, m)", "leaving for good")
        for h in HYPOTHESES
    ]
    visits = [
        d.assume(
            f"forall k in 1..t: v{h}(k) = s(k) + sum(v{h}(j)*P{h}(j, k), j, 1, t)",
            "a visit is the first or follows another",
        )
        for h in HYPOTHESES
    ]
    total = d.assume("sum(v0(j), j, 1, t) = V", "this defines $V$")
    d.assume("forall j in 1..t: v1(j) > 0 and K(j) > 0", "each of these states can be reached")
    ratios = d.assume("forall j in 1..t: v0(j) = K(j)*v1(j)", "this defines $K(j)$")
    d.assume("forall j in 1..t, k in j..t: K(j) <= K(k)", "number them in this order")
    d.let("inward(c)", "sum(sum(P1(j, k), k, 1, c), j, c + 1, t)")
    reached = d.assume(
        "forall c in 1..t: sum(s(k), k, 1, c) + inward(c) > 0",
        "the states up to a cut hold a start or can be entered",
    )
    left = d.assume(
        "forall c in 1..t - 1: sum(e1(j), j, c + 1, t) + inward(c) > 0",
        "those above it are transient, so they can be left",
    )

    with d.case("t >= 1", title="Restarting"):
        d.remark(
            """Whenever the machine would leave the transient states, start it again among them.
            The expected visits, divided by their sum $V$, turn out to be this new chain's
            stationary law. Rates per unit of time are taken in that law."""
        )
        d.show("S > 0", by=[d.at(reached, c="t"), start], keep=True)
        shown = []
        for h in HYPOTHESES:
            d.let(f"again{h}(j, k)", f"P{h}(j, k) + e{h}(j)*s(k)/S")
            shown += _stationary(d, h, [chains.rows[int(h)], exits[int(h)]], visits[int(h)], start)
        leaving = d.show(
            "forall j in 1..t: 0 <= l_min*e1(j) <= e0(j) <= l_max*e1(j)",
            "sum Lemma 1",
            by=[
                d.show(
                    "forall j in 1..t: 0 <= l_min*sum(P1(j, k), k, t + 1, m)"
                    " <= sum(P0(j, k), k, t + 1, m) <= l_max*sum(P1(j, k), k, t + 1, m)",
                    "sum Lemma 1",
                ),
                *exits,
            ],
        )
        moves = d.show(
            "forall j in 1..t, k in 1..t:"
            " 0 <= l_min*again1(j, k) <= again0(j, k) <= l_max*again1(j, k)",
            "so the new chains obey Lemma 1",
            by=leaving,
        )
        ergodic = _ergodic(d, leaving, reached, left)
        restarted = {"L(j)": "K(j)"}
        for h in HYPOTHESES:
            restarted |= {f"mu{h}(j)": f"v{h}(j)", f"P{h}(j, k)": f"again{h}(j, k)"}
        band = d.show(
            "forall i in 1..t: K(1)*v1(i) <= v0(i) <= K(1)*gamma^(t - 1)*v1(i)",
            "Theorem 1 for the new chain, whose stationary law is a multiple of the visits",
            by=[
                d.at(d.use("spread-bound")["chain-band"], restarted, m="t"),
                moves,
                ergodic,
                *shown,
            ],
            covers="H69:A9",
        )
        positive = d.show("K(1) > 0")
        gone = [d.derivation[f"leaves-{h}"] for h in HYPOTHESES]
        flows = d.show(
            "K(1)*l_min*sum(v1(j)*e1(j), j, 1, t) <= sum(v0(j)*e0(j), j, 1, t)"
            " <= K(1)*l_min*gamma^t*sum(v1(j)*e1(j), j, 1, t)",
            "term by term",
            by=[band, leaving, positive],
        )
        constant = d.show(
            "K(1)*l_min <= 1 <= K(1)*l_min*gamma^t", "both sums are $S$", by=[flows, *gone]
        )
        time = d.show("V > 0", by=[d.show("sum(v0(j), j, 1, t) > 0", by=ratios), total])
        d.show(
            "sum((v0(j)/V)*e0(j), j, 1, t) = sum(v0(j)*e0(j), j, 1, t)/V = S/V",
            "restarts per unit of time; from a transient start, one in every $V$ steps",
            by=[gone[0], time],
            covers="H69:A4",
        )
    return Visits(band, positive, constant, time)


def _stationary(d: Page, h: str, rows: list[Step], visits: Step, start: Step) -> list[Step]:
    stay, flow = f"sum(P{h}(j, k), k, 1, t)", f"v{h}(j)*P{h}(j, k)"
    mass, gone = f"sum(v{h}(j), j, 1, t)", f"sum(v{h}(j)*e{h}(j), j, 1, t)"
    with d.case("1 <= i <= t", title=f"One state under $H{h}$"):
        row = d.show(
            f"sum(P{h}(i, k), k, 1, t) + e{h}(i) = 1",
            "it stays or it leaves",
            by=[*rows, d.law("sum_split", {"f(k)": f"P{h}(i, k)"}, a=1, b="m", c="t")],
        )
    outflow = d.show(
        f"sum(sum({flow}, k, 1, t), j, 1, t) = sum(v{h}(j)*{stay}, j, 1, t) = {mass} - {gone}",
        "count the visits by where they lead",
        by=row,
    )
    inflow = d.show(
        f"sum(sum({flow}, j, 1, t), k, 1, t) = {mass} - sum(s(k), k, 1, t)",
        "and by where they come from",
        by=visits,
    )
    leaves = d.show(
        f"{gone} = S",
        "so whatever starts here leaves once",
        by=[outflow, inflow, start, d.law("sum_swap", {"f(j, k)": flow}, a=1, b="t", c=1, d="t")],
        name=f"leaves-{h}",
    )
    return [
        d.show(
            f"forall j in 1..t: sum(again{h}(j, k), k, 1, t)"
            f" = {stay} + (e{h}(j)/S)*sum(s(k), k, 1, t) = 1",
            "the new rows are laws",
            by=[row, start],
        ),
        d.show(
            f"forall k in 1..t: sum(v{h}(j)*again{h}(j, k), j, 1, t)"
            f" = sum({flow}, j, 1, t) + (s(k)/S)*{gone} = v{h}(k)",
            "and the visits are stationary",
            by=[visits, leaves],
        ),
    ]


def _ergodic(d: Page, leaving: Step, reached: Step, left: Step) -> Step:
    with d.case("1 <= c <= t - 1", title="One cut of the new chain"):
        d.example(m=3, t=2, c=1, s=[1, 0, 0], S=1, V=2, v0=[1, 1], v1=[1, 1], K=[1, 1])
        passing = [[0, 1, 0], [0, 0, 1], [0, 0, 1]]
        d.example(P0=passing, P1=passing, e0=[0, 1], e1=[0, 1])
        below, above = "sum(s(k), k, 1, c)", "sum(e1(j), j, c + 1, t)"
        stay = {"f(j)": "sum(P1(j, k), k, 1, c)", "g(j)": "e1(j)"}
        flow = d.show(
            "sum(sum(again1(j, k), k, 1, c), j, c + 1, t)"
            f" = sum(1*sum(P1(j, k), k, 1, c) + ({below}/S)*e1(j), j, c + 1, t)"
            f" = inward(c) + ({below}/S)*{above}",
            "a move or a restart crosses it",
            by=d.law("sum_linear", stay, x=1, y=f"{below}/S", a="c + 1", b="t"),
        )
        signs = d.show(f"inward(c) >= 0 and {below} >= 0 and {above} >= 0", by=leaving)
        restart = d.show(
            f"inward(c) <= 0 -> {below} > 0 and {above} > 0",
            "if no move does, a restart can",
            by=[d.at(reached, c="c"), d.at(left, c="c")],
        )
        crossed = d.show(f"inward(c) + ({below}/S)*{above} > 0", by=[signs, restart])
    return d.show(
        "forall c in 1..t - 1: sum(sum(again1(j, k), k, 1, c), j, c + 1, t) > 0",
        "so every cut of the new chain is crossed",
        by=[flow, crossed],
    )


def entry(d: Page, visits: Visits, entered: list[Step]) -> Step:
    """Bound the likelihood ratio of entering the class u + 1..u + m1."""
    for h in HYPOTHESES:
        d.let(f"a{h}(j)", f"sum(P{h}(j, u + k), k, 1, m1)")
        d.let(f"later{h}", f"sum(v{h}(j)*a{h}(j), j, 1, t)")
    d.let("at_once", "sum(s(u + k), k, 1, m1)")
    with d.case("t >= 1", title="Entering the class"):
        d.let("rate", "sum((v0(j)/V)*a0(j), j, 1, t)")
        rate = d.show(
            "rate = later0/V = (R0 - at_once)/V",
            "the restarted chain's entries per unit of time, counted by state and by run",
            by=[entered[0], visits.time],
            covers=["H69:A5", "H69:A6"],
        )
        d.show(
            "R0 = at_once + V*rate",
            "this holds for any class, and under either hypothesis",
            by=[rate, visits.time],
            covers=["H69:A7", "H69:A8"],
        )
        moves = d.show(
            "forall j in 1..t: 0 <= l_min*a1(j) <= a0(j) <= l_max*a1(j)",
            "sum Lemma 1",
            covers="H69:A10",
        )
        flows = d.show(
            "at_once >= 0 and K(1)*l_min*later1 <= later0 <= K(1)*l_min*gamma^t*later1",
            "term by term",
            by=[visits.band, moves, visits.positive],
        )
        return d.show(
            "K(1)*l_min*R1 <= R0 <= K(1)*l_min*gamma^t*R1",
            "a start within the class has ratio 1, which lies between the same bounds",
            by=[flows, visits.constant, *entered],
        )
