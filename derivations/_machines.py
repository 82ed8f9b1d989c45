"""The hypotheses that the general theorems share. Each function writes some of them on a page."""

from dataclasses import dataclass

from symfm import Page
from symfm.proof.record import Step

HYPOTHESES = "0", "1"


@dataclass(frozen=True)
class Machine:
    """Lists hold one step for each hypothesis, here and below."""

    laws: list[Step]
    extremes: Step
    chances: Step
    rows: Step
    matrices: list[Step]


@dataclass(frozen=True)
class Chains:
    rows: list[Step]
    moves: Step


@dataclass(frozen=True)
class SteadyState:
    stationary: list[Step]
    positive: Step
    ratios: Step
    ordered: Step
    crossed: Step


def likelihood_ratios(d: Page) -> None:
    """Finite extreme likelihood ratios. The example is the three-state counter at p = 3/4."""
    d.integers("m", "t", "i")
    d.functions("P0", "P1", "mu0", "mu1", "L")
    d.symbol("m", "the number of states")
    d.symbol("l_min", "the least likelihood ratio of an observation", latex=r"\underline{\ell}")
    d.symbol("l_max", "the greatest likelihood ratio of an observation", latex=r"\bar{\ell}")
    d.symbol("gamma", "the quotient of the extreme likelihood ratios")
    for h in HYPOTHESES:
        d.symbol(f"P{h}", f"the chance of a move under $H{h}$", latex=f"p^{{{h}}}")
        d.symbol(f"mu{h}", f"a state's long-run chance under $H{h}$", latex=rf"\mu^{{{h}}}")
    d.symbol("L", "a state's likelihood ratio")
    d.example(m=3, t=1, i=1, l_min="1/3", l_max=3, gamma=9, L=["1/9", 1, 9])
    d.example(P0=counter("3/4", "1/4"), P1=counter("1/4", "3/4"))
    d.example(mu0=["1/13", "3/13", "9/13"], mu1=["9/13", "3/13", "1/13"])
    d.assume("m >= 1 and l_min > 0 and gamma >= 1", "no observation rules out a hypothesis")
    d.assume("l_max = gamma*l_min", "this defines $gamma$", covers="H69:19")


def counter(up: str, down: str) -> list[list[str]]:
    return [[down, up, "0"], [down, "0", up], ["0", down, up]]


def machine(d: Page) -> Machine:
    """Any machine with m states, on observations that take M values."""
    d.integers("M")
    d.functions("f0", "f1", "T")
    d.symbol("M", "the number of values that an observation can take")
    d.symbol("T", "the chance of a move, given the observation")
    for h in HYPOTHESES:
        d.symbol(f"f{h}", f"the chance of an observation under $H{h}$", latex=f"f^{{{h}}}")
    up, down, never = [1, 0], [0, 1], [0, 0]
    d.example(M=2, f0=["3/4", "1/4"], f1=["1/4", "3/4"])
    d.example(T=[[down, up, never], [down, never, up], [never, down, up]])
    return Machine(
        laws=[
            d.assume(f"sum(f{h}(x), x, 1, M) = 1", f"the law of an observation under $H{h}$")
            for h in HYPOTHESES
        ],
        extremes=d.assume(
            "forall x in 1..M: 0 <= l_min*f1(x) <= f0(x) <= l_max*f1(x)",
            "every likelihood ratio lies between the extremes",
            covers=["H69:8", "H69:9"],
        ),
        chances=d.assume(
            "forall j in 1..m, k in 1..m, x in 1..M: T(j, k, x) >= 0",
            "the chance of moving from $j$ to $k$ on seeing $x$",
            covers="H69:3",
        ),
        rows=d.assume(
            "forall j in 1..m, x in 1..M: sum(T(j, k, x), k, 1, m) = 1", "some move is made"
        ),
        matrices=[
            d.assume(
                f"forall j in 1..m, k in 1..m: P{h}(j, k) = sum(T(j, k, x)*f{h}(x), x, 1, M)",
                f"the transition matrix under $H{h}$",
                covers="H69:4",
            )
            for h in HYPOTHESES
        ],
    )


def row_sums(h: str) -> str:
    return f"forall j in 1..m: sum(P{h}(j, k), k, 1, m) = 1"


LEMMA_1 = "forall j in 1..m, k in 1..m: 0 <= l_min*P1(j, k) <= P0(j, k) <= l_max*P1(j, k)"


def chains(d: Page) -> Chains:
    """All that the theorems need to know of a machine's two matrices."""
    return Chains(
        rows=[d.assume(row_sums(h), f"every row is a law under $H{h}$") for h in HYPOTHESES],
        moves=d.assume(LEMMA_1, "true of every machine, by Lemma 1"),
    )


def steady_state(d: Page, size: str = "m", before: str = "") -> SteadyState:
    """Ergodic states in the long run, in order of likelihood ratio, with `before` others first."""
    j, k = (f"{before} + {index}" if before else index for index in "jk")
    return SteadyState(
        crossed=d.assume(
            f"forall c in 1..{size} - 1: sum(sum(P1({j}, {k}), k, 1, c), j, c + 1, {size}) > 0",
            "the states communicate, so those above a cut can be left",
        ),
        stationary=[
            d.assume(
                f"forall k in 1..{size}: sum(mu{h}({j})*P{h}({j}, {k}), j, 1, {size}) = mu{h}({k})",
                f"the long-run law under $H{h}$ is stationary",
            )
            for h in HYPOTHESES
        ],
        positive=d.assume(
            f"forall j in 1..{size}: mu1({j}) > 0 and L({j}) > 0", "every one of them is visited"
        ),
        ratios=d.assume(
            f"forall j in 1..{size}: mu0({j}) = L({j})*mu1({j})", f"this defines $L({j})$"
        ),
        ordered=d.assume(
            f"forall j in 1..{size}, k in j..{size}: L({j}) <= L({k})",
            "number the states in this order",
        ),
    )


def cut_flows(d: Page) -> None:
    """Shorthands for the flow from states a..b across the cut after state t."""
    for h in HYPOTHESES:
        flow = f"mu{h}(j)*P{h}(j, k)"
        d.let(f"up{h}(a, b)", f"sum(sum({flow}, k, t + 1, m), j, a, b)")
        d.let(f"down{h}(a, b)", f"sum(sum({flow}, k, 1, t), j, a, b)")
