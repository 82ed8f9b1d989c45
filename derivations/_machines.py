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


_HEADS, _TAILS, _NEVER = [1, 0], [0, 1], [0, 0]
COUNTER_RULE = [[_TAILS, _HEADS, _NEVER], [_TAILS, _NEVER, _HEADS], [_NEVER, _TAILS, _HEADS]]
LAST_TOSS_RULE = [[_TAILS, _HEADS], [_TAILS, _HEADS]]


def machine(d: Page, example: list[list[list[int]]] = COUNTER_RULE) -> Machine:
    """Any machine with m states, on observations that take M values."""
    d.integers("M")
    d.functions("f0", "f1", "T")
    d.symbol("M", "the number of values that an observation can take")
    d.symbol("T", "the chance of a move, given the observation")
    for h in HYPOTHESES:
        d.symbol(f"f{h}", f"the chance of an observation under $H{h}$", latex=f"f^{{{h}}}")
    d.example(M=2, f0=["3/4", "1/4"], f1=["1/4", "3/4"], T=example)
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


@dataclass(frozen=True)
class BestPoint:
    alpha: Step
    error: Step
    boundary: Step


def regular_priors(d: Page) -> BestPoint:
    """Priors that a machine can overturn, and the errors at which Theorem 2 is an equality."""
    d.symbol("pi0", "the prior chance of $H0$")
    d.symbol("pi1", "the prior chance of $H1$")
    d.symbol("alpha", "the long-run chance of error under $H0$")
    d.symbol("beta", "the long-run chance of error under $H1$")
    d.symbol("alpha_star", "the chance of error under $H0$ at the bound")
    d.symbol("beta_star", "the chance of error under $H1$ at the bound")
    d.symbol("P_star", "the greatest lower bound on the error")
    d.let("G", "gamma^(m - 1)")
    d.let("P_e", "pi0*alpha + pi1*beta")
    d.example(pi0="1/2", pi1="1/2", alpha_star="1/10", beta_star="1/10", P_star="1/10")
    d.assume("m >= 2 and gamma > 1 and 0 < pi0 < 1 and pi1 = 1 - pi0")
    d.assume("pi0*G > pi1 and pi1*G > pi0", "the regular case")
    alpha = d.assume("alpha_star = (sqrt(pi1*G/pi0) - 1)/(G - 1)", "as in Theorem 2")
    beta = d.assume("beta_star = (G/sqrt(pi1*G/pi0) - 1)/(G - 1)")
    error = d.assume("P_star = (2*pi0*sqrt(pi1*G/pi0) - 1)/(G - 1)")
    d.show("G > 1 and 0 < alpha_star < 1", by=alpha, keep=True)
    boundary = d.show(
        "G*alpha_star*beta_star = (1 - alpha_star)*(1 - beta_star)"
        " and pi0*alpha_star + pi1*beta_star = P_star",
        "the best point lies on the boundary",
        by=[alpha, beta, error],
    )
    return BestPoint(alpha, error, boundary)


def errors(d: Page) -> None:
    """Any rule for deciding, and its two long-run chances of error."""
    d.functions("d")
    d.symbol("d", "the chance that a state decides for $H1$")
    d.example(d=[1, "1/2", 0], alpha="5/26", beta="5/26")
    d.assume("forall j in 1..m: mu0(j) >= 0 and mu1(j) >= 0")
    d.assume("forall j in 1..m: 0 <= d(j) <= 1", "state $j$ decides for $H1$ with this chance")
    for h in HYPOTHESES:
        d.assume(f"sum(mu{h}(j), j, 1, m) = 1")
    d.assume("sum(d(j)*mu0(j), j, 1, m) = alpha", "this defines $alpha$")
    d.assume("sum((1 - d(j))*mu1(j), j, 1, m) = beta", "this defines $beta$")


def slack(d: Page) -> None:
    """How far (21) and (22) are from equality."""
    d.symbol("U", "the slack in the bound on $alpha$")
    d.symbol("W", "the slack in the bound on $beta$")
    d.define("U", "alpha - L(1)*(1 - beta)", "the slack in (21)")
    d.define("W", "L(1)*G*beta - (1 - alpha)", "the slack in (22)")


def up_and_down(d: Page) -> None:
    """The chances of the observations that move a counter."""
    for h in HYPOTHESES:
        d.symbol(f"p{h}", f"the chance of an observation that moves up, under $H{h}$")
        d.symbol(f"q{h}", f"the chance of an observation that moves down, under $H{h}$")
    d.example(p0="3/4", q0="1/4", p1="1/4", q1="3/4")
    d.assume("p0 > 0 and q0 > 0 and p1 > 0 and q1 > 0")


def neighbour_moves(d: Page, h: str, size: str) -> dict[str, str]:
    """A closed chain that skips no state. Returns its functions by their names in flow-balance."""
    mu, move = f"mu{h}", f"P{h}"
    d.assume(f"forall j in 1..{size}: sum({move}(j, k), k, 1, {size}) = 1", "every row is a law")
    d.assume(
        f"forall k in 1..{size}: sum({mu}(j)*{move}(j, k), j, 1, {size}) = {mu}(k)",
        f"the law under $H{h}$ is stationary",
    )
    d.assume(
        f"forall j in 1..{size}, k in 1..{size}: k > j + 1 or j > k + 1 -> {move}(j, k) = 0",
        "no state is skipped",
    )
    return {"mu(j)": f"{mu}(j)", "P(j, k)": f"{move}(j, k)"}
