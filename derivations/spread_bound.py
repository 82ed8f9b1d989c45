"""H69 (2) to (17): Lemmas 1 and 2, and Theorem 1 for ergodic machines."""

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given
from ._machines import HYPOTHESES

BAND = "forall i in 1..m: L(1)*mu1(i) <= mu0(i) <= L(1)*gamma^(m - 1)*mu1(i)"


@derivation("spread-bound", "The spread of an ergodic machine")
def spread_bound(d: Page) -> None:
    """One move is at most as telling as one observation. So the likelihood ratios of the states,
    put in order, grow by at most a factor $gamma$ from one to the next, and the greatest is at
    most $gamma^(m - 1)$ times the least."""
    d.parameters("gamma", "m")
    d.remark(
        """A machine holds one of $m$ states. Each observation moves it by a rule that may toss
        coins but never looks at the time, and each state names a hypothesis.""",
        covers="H69:2",
    )
    d.cite(
        "finite-alphabets",
        """Observations take finitely many values here. For general measures, read each sum over
        them as an integral.""",
    )
    given.likelihood_ratios(d)
    machine = given.machine(d)

    with d.section("One move"):
        rows = [_row_sums(d, machine, h) for h in HYPOTHESES]
        d.let("mean0(j, k)", "sum(T(j, k, x)*f0(x), x, 1, M)")
        d.let("mean1(j, k)", "sum(T(j, k, x)*f1(x), x, 1, M)")
        means = d.show(
            "forall j in 1..m, k in 1..m:"
            " 0 <= l_min*mean1(j, k) <= mean0(j, k) <= l_max*mean1(j, k)",
            "compare the sums term by term",
            covers="H69:11",
        )
        lemma_1 = d.theorem(
            "Lemma 1",
            given.LEMMA_1,
            "these sums are the entries of the matrices",
            by=[means, *machine.matrices],
            name="lemma-1",
            covers=["H69:10", "H69:Lemma 1"],
        )

    with d.section("Ergodic machines"):
        d.cite(
            "long-run-laws",
            """The shares of time that a finite chain spends in its states have limits, which form
            a stationary law. In an ergodic chain none of them is zero.""",
            covers="H69:5",
        )
        d.remark(
            """The error $P_e$ is the long-run chance of the states that name $H1$, under $H0$,
            and of the others, under $H1$, weighted by the priors $pi0$ and $pi1$.""",
            covers="H69:6",
        )
        steady = given.steady_state(d)
        with d.case(title="Any two chains that obey Lemma 1"):
            given.chains(d)
            band = _band(d, steady, _lemma_2(d, steady))
        d.define("k", "L(1)", "the least likelihood ratio of a state")
        theorem = d.theorem(
            "Theorem 1",
            "k > 0 and (forall i in 1..m: k*mu1(i) <= mu0(i) <= k*gamma^(m - 1)*mu1(i))",
            "a machine's two matrices are such chains",
            by=[band, lemma_1, *rows],
            name="band",
            covers="H69:Theorem 1",
        )
        d.result("spread_bound", "gamma^(m - 1)", by=theorem)
        d.remark(
            """The theorem is about shares of time. At chosen times a periodic machine can break
            it. Machines that are not ergodic obey the sharper Theorem A1."""
        )


def _row_sums(d: Page, machine: given.Machine, h: str) -> Step:
    term = f"T(i, k, x)*f{h}(x)"
    with d.case("1 <= i <= m", title=f"One row under $H{h}$"):
        by_value = d.show(
            f"sum(sum({term}, k, 1, m), x, 1, M)"
            f" = sum(f{h}(x)*sum(T(i, k, x), k, 1, m), x, 1, M) = sum(f{h}(x), x, 1, M)",
            "each observation causes some move",
            by=machine.rows,
        )
        by_state = d.show(
            f"sum(P{h}(i, k), k, 1, m) = sum(sum({term}, x, 1, M), k, 1, m)",
            by=machine.matrices[int(h)],
        )
        swap = d.law("sum_swap", {"f(k, x)": term}, a=1, b="m", c=1, d="M")
        row = d.show(
            f"sum(P{h}(i, k), k, 1, m) = 1",
            "exchange the order of summation",
            by=[by_value, by_state, swap],
        )
    return d.show(given.row_sums(h), "so the matrix is stochastic", by=row, name=f"rows-{h}")


def _lemma_2(d: Page, steady: given.SteadyState) -> Step:
    given.cut_flows(d)
    cut = d.use("flow-balance")["cut"]
    with d.case("1 <= t <= m - 1", title="The cut after state $t$"):
        balance = [
            d.show(
                f"up{h}(1, t) = down{h}(t + 1, m)",
                f"flow balance under $H{h}$",
                by=d.at(cut, {"mu(j)": f"mu{h}(j)", "P(j, k)": f"P{h}(j, k)"}),
                name=f"balance-{h}",
                covers=f"H69:14{'ab'[int(h)]}",
            )
            for h in HYPOTHESES
        ]
        flows = d.show(
            "forall j in 1..m, k in 1..m: 0 <= l_min*L(j)*mu1(j)*P1(j, k) <= mu0(j)*P0(j, k)"
            " <= l_max*L(j)*mu1(j)*P1(j, k)",
            "Lemma 1, times the chance of the state",
            by=steady.ratios,
            name="flows",
        )
        up = d.show(
            "up0(1, t) <= sum(sum((L(t)*mu1(j))*(l_max*P1(j, k)), k, t + 1, m), j, 1, t)"
            " = L(t)*l_max*up1(1, t)",
            "no ratio below the cut exceeds $L(t)$",
            by=flows,
            name="up",
            covers=["H69:15", "H69:16"],
        )
        down = d.show(
            "down0(t + 1, m) >= L(t + 1)*l_min*down1(t + 1, m)",
            "no ratio above the cut is under $L(t + 1)$",
            by=flows,
            name="down",
        )
        with d.case("down1(t + 1, m) <= 0", title="If nothing crossed", contrary=True):
            d.let("leave(j)", "sum(P1(j, k), k, 1, t)")
            weighted = d.show(
                "sum(mu1(j)*leave(j), j, t + 1, m) = down1(t + 1, m)"
                " and (forall j in t + 1..m: leave(j) >= 0)"
            )
            stuck = d.show(
                "forall i in t + 1..m: leave(i) <= 0",
                "no term exceeds the sum",
                by=[
                    weighted,
                    d.law("sum_term", {"f(j)": "mu1(j)*leave(j)"}, a="t + 1", b="m", c="i"),
                ],
            )
            closed = d.show("sum(leave(j), j, t + 1, m) <= 0", by=stuck)
            never = d.show(
                "false", "the machine is ergodic", by=[closed, d.at(steady.crossed, c="t")]
            )
        crossing = d.show("down1(t + 1, m) > 0", by=never, name="crossing")
        with d.case(title="If the ratio grew faster", contrary=True):
            d.assume("L(t + 1) > gamma*L(t)", covers="H69:13")
            more = d.show(
                "down0(t + 1, m) > (L(t)*l_max/l_min)*l_min*down1(t + 1, m)",
                by=[down, crossing],
                covers="H69:17",
            )
            absurd = d.show("false", "the flows balance", by=[up, more, *balance])
        step = d.show("L(t + 1) <= gamma*L(t)", by=absurd)
    growth = d.show("forall i in 1..m - 1: L(i + 1) <= gamma*L(i)", by=step, name="growth")
    d.theorem(
        "Lemma 2",
        "forall i in 1..m - 1: 1 <= L(i + 1)/L(i) <= l_max/l_min",
        by=growth,
        name="lemma-2",
        covers=["H69:12", "H69:Lemma 2"],
    )
    return growth


def _band(d: Page, steady: given.SteadyState, growth: Step) -> Step:
    with d.case("1 <= t <= m", title="From state $t$ upwards"):
        climb = d.show(
            "forall i in t..m: L(i) <= L(t)*gamma^(i - t)",
            "induction",
            by=growth,
            induction=True,
            name="climb",
        )
    spread = d.show(
        "L(m) <= L(1)*gamma^(m - 1)", "the spread", by=d.at(climb, t=1, i="m"), name="spread"
    )
    return d.show(
        BAND,
        "every ratio lies between the first and the last",
        by=[spread, steady.ratios, steady.ordered],
        name="chain-band",
    )
