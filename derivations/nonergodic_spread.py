"""H69 Appendix II: Theorem A1, with (A0) to (A11)."""

from dataclasses import dataclass

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given
from . import _restart
from ._machines import HYPOTHESES


@derivation("nonergodic-spread", "The spread of a machine that is not ergodic")
def nonergodic_spread(d: Page) -> None:
    """A machine that is not ergodic wastes a state: from any start, fixed or random, its spread
    is at most $gamma^(m - 2)$. A counter with one transient state added reaches this bound."""
    d.parameters("gamma", "m")
    d.integers("u", "w", "m1", "m2", "j", "c")
    d.functions("s", "v0", "v1", "K", "e0", "e1")
    d.symbol("t", "the number of transient states that can be reached")
    d.symbol("s", "the chance of starting in a state")
    d.symbol("K", "the likelihood ratio of the visits to a transient state")
    d.symbol("u", "the number of states before the first class")
    d.symbol("w", "the number of states before the second class")
    d.symbol("m1", "the number of states in the first class")
    d.symbol("m2", "the number of states in the second class")
    d.symbol("S", "the chance of starting in a transient state")
    d.symbol("V", "the mean time spent in transient states under $H0$")
    for h in HYPOTHESES:
        d.symbol(f"R{h}", f"the chance of the first class under $H{h}$", latex=f"R^{{{h}}}")
        d.symbol(f"Q{h}", f"the chance of the second class under $H{h}$", latex=f"Q^{{{h}}}")
        d.symbol(f"v{h}", f"the mean number of visits under $H{h}$", latex=f"v^{{{h}}}")
        d.symbol(f"e{h}", f"the chance of leaving for a class under $H{h}$", latex=f"e^{{{h}}}")
    d.cite(
        "markov-chain-facts",
        """The states of a finite chain fall into transient ones and closed recurrent classes, and
        the chain ends in one of the classes. By Lemma 1 both hypotheses allow the same moves, so
        they have the same classes.""",
        covers="H69:Appendix I",
    )
    d.cite(
        "long-run-laws",
        """The long-run law is zero on transient states and stationary on each class. A class's
        mass is the chance of entering it: at the start, or on a visit to a transient state.""",
    )
    d.remark(
        """Number first the $t$ transient states that can be reached, if any. Then come the class
        with the greatest likelihood ratio and, if it is another, the class with the least."""
    )
    given.likelihood_ratios(d)
    with d.section("Any machine"):
        _example(d)
        chains = given.chains(d)
        d.assume("0 <= t <= m")
        visits = _restart.expected_visits(d, chains)

        with d.section("One class"):
            d.assume("t <= u and 1 <= m1 <= m - 1 and u + m1 <= m", "the machine is not ergodic")
            first = _recurrent_class(d, "u", "m1", "R")
            sides = _within_class(d, first)
            entry = _restart.entry(d, visits, first.entered)

            with d.section("Two classes"):
                d.assume("u + m1 <= w and m2 >= 1 and w + m2 <= m", "classes share no state")
                second = _recurrent_class(d, "w", "m2", "Q")
                _two_classes(d, first, second, sides, entry)
    _tightness(d)


@dataclass(frozen=True)
class RecurrentClass:
    steady: given.SteadyState
    masses: list[Step]
    entered: list[Step]


def _example(d: Page) -> None:
    """Start in state 1, then stay for ever in state 2 after heads and in state 3 after tails."""
    d.example(t=1, u=1, m1=1, w=2, m2=1, i=1, j=1, c=1, s=[1, 0, 0], L=[1, 3, "1/3"])
    d.example(P0=[[0, "3/4", "1/4"], [0, 1, 0], [0, 0, 1]], mu0=[0, "3/4", "1/4"])
    d.example(P1=[[0, "1/4", "3/4"], [0, 1, 0], [0, 0, 1]], mu1=[0, "1/4", "3/4"])
    d.example(v0=[1], v1=[1], K=[1], e0=[1], e1=[1], S=1, V=1)
    d.example(R0="3/4", R1="1/4", Q0="1/4", Q1="3/4")


def _recurrent_class(d: Page, before: str, size: str, mass: str) -> RecurrentClass:
    state = f"{before} + k"
    for h in HYPOTHESES:
        d.assume(
            f"forall j in 1..{size}: sum(P{h}({before} + j, {state}), k, 1, {size}) = 1",
            f"the class is closed under $H{h}$",
        )
    return RecurrentClass(
        steady=given.steady_state(d, size, before),
        masses=[
            d.assume(f"sum(mu{h}({state}), k, 1, {size}) = {mass}{h}", f"this defines ${mass}{h}$")
            for h in HYPOTHESES
        ],
        entered=[
            d.assume(
                f"{mass}{h} = sum(s({state}), k, 1, {size})"
                f" + sum(v{h}(j)*sum(P{h}(j, {state}), k, 1, {size}), j, 1, t)",
                f"the ways of entering the class under $H{h}$",
            )
            for h in HYPOTHESES
        ],
    )


def _within_class(d: Page, first: RecurrentClass) -> Step:
    moves = d.show(
        "forall j in 1..m1, k in 1..m1:"
        " 0 <= l_min*P1(u + j, u + k) <= P0(u + j, u + k) <= l_max*P1(u + j, u + k)",
        "Lemma 1",
    )
    shifted = {"L(j)": "L(u + j)"}
    for h in HYPOTHESES:
        shifted |= {f"mu{h}(j)": f"mu{h}(u + j)", f"P{h}(j, k)": f"P{h}(u + j, u + k)"}
    spread = d.show(
        "L(u + m1) <= L(u + 1)*gamma^(m1 - 1)",
        "the class is an ergodic machine with $m1$ states",
        by=[d.at(d.use("spread-bound")["spread"], shifted, m="m1"), moves],
    )
    pairs = d.show(
        "forall i in 1..m1, j in 1..m1: L(u + i) <= gamma^(m1 - 1)*L(u + j)",
        "the ratios are in order",
        by=[spread, d.at(first.steady.ordered, k="m1"), d.at(first.steady.ordered, j=1)],
    )
    theorem = d.theorem(
        "Theorem A1, within a class",
        "forall i in 1..m1, j in 1..m1: L(u + i)/L(u + j) <= gamma^(m1 - 1) <= gamma^(m - 2)",
        by=[pairs, d.law("power_monotone", x=1, y="gamma", a="m - 1 - m1")],
        name="one-class",
        covers=["H69:A0", "H69:Theorem A1"],
    )
    d.result("spread_bound", "gamma^(m - 2)", by=theorem)
    d.remark(
        """This settles Case I, a single class with transient states, and Case II, several classes
        and a start in one of them. Case III and random starts can reach two classes."""
    )
    d.let("mass0", "sum(mu0(u + k), k, 1, m1)")
    d.let("mass1", "sum(mu1(u + k), k, 1, m1)")
    summed = d.show(
        "mass1 > 0 and (forall i in 1..m1: L(u + i)*mass1 <= gamma^(m1 - 1)*mass0"
        " and mass0 <= gamma^(m1 - 1)*L(u + i)*mass1)",
        "compare one state with every other, and sum",
        by=[pairs, first.steady.ratios],
    )
    return d.show(
        "R1 > 0 and (forall i in 1..m1:"
        " L(u + i)*R1 <= gamma^(m1 - 1)*R0 and R0 <= gamma^(m1 - 1)*L(u + i)*R1)",
        by=[summed, *first.masses],
    )


def _two_classes(
    d: Page, first: RecurrentClass, second: RecurrentClass, sides: Step, entry: Step
) -> None:
    other = {"u": "w", "m1": "m2", "R0": "Q0", "R1": "Q1"}
    far = d.show(
        "Q1 > 0 and (forall i in 1..m2:"
        " L(w + i)*Q1 <= gamma^(m2 - 1)*Q0 and Q0 <= gamma^(m2 - 1)*L(w + i)*Q1)",
        "the same for the second class",
        by=d.at(sides, **other),
    )
    d.show(
        "R1 > 0 and Q1 > 0 and R0 > 0 and Q0 > 0",
        "both classes are reached",
        keep=True,
        by=[sides, far, d.at(first.steady.positive, j=1), d.at(second.steady.positive, j=1)],
    )
    d.let("odds", "R0*Q1/(R1*Q0)")
    with d.case("t >= 1", title="With transient states"):
        crossed = d.show(
            "R0*Q1 <= K(1)*l_min*gamma^t*R1*Q1 <= gamma^t*R1*Q0",
            by=[entry, d.at(entry, **other)],
        )
        mixed = d.show(
            "odds <= gamma^t",
            "the constant drops out",
            by=d.show("R0*Q1 <= gamma^t*R1*Q0", by=crossed),
            covers="H69:A11",
        )
    with d.case("t = 0", title="With none"):
        d.example(t=0, S=0, V=0, s=[0, "1/2", "1/2"], R0="1/2", R1="1/2", Q0="1/2", Q1="1/2")
        d.example(mu0=[0, "1/2", "1/2"], mu1=[0, "1/2", "1/2"], L=[1, 1, 1])
        direct = d.show(
            "odds = 1", "the start picks the class", by=[*first.entered, *second.entered]
        )
    odds = d.show("odds <= gamma^t", by=[mixed, direct])
    few = d.show(
        "gamma^(m1 + m2 + t - 2) <= gamma^(m - 2)",
        "there are only $m$ states",
        by=d.law("power_monotone", x=1, y="gamma", a="m - m1 - m2 - t"),
    )
    with d.case("1 <= i <= m1", "1 <= j <= m2", title="A state of each class"):
        d.show(
            "L(u + i)/L(w + j)"
            " = odds*((mu0(u + i)/R0)/(mu1(u + i)/R1))*((mu1(w + j)/Q1)/(mu0(w + j)/Q0))",
            "in terms of the laws within the classes",
            by=[first.steady.ratios, second.steady.ratios],
            covers="H69:A1",
        )
        apart = d.show(
            "L(u + i)/L(w + j) <= odds*gamma^(m1 - 1)*gamma^(m2 - 1)",
            by=[sides, far],
            covers="H69:A2",
        )
        scaled = d.show("odds*gamma^(m1 - 1)*gamma^(m2 - 1) <= gamma^(m1 + m2 + t - 2)", by=odds)
        bound = d.show(
            "L(u + i)/L(w + j) <= gamma^(m1 + m2 + t - 2) <= gamma^(m - 2)",
            by=[apart, scaled, few],
            covers="H69:A3",
        )
    d.theorem(
        "Theorem A1, across classes",
        "forall i in 1..m1, j in 1..m2: L(u + i)/L(w + j) <= gamma^(m - 2)",
        by=bound,
        name="two-classes",
        covers="H69:Theorem A1",
    )
    d.remark("Like Theorem 1, this is about shares of time, not about chosen times.")


def _tightness(d: Page) -> None:
    with d.section("The bound is reached"):
        d.remark("Take a counter on the states 1 to $m - 1$, and let state $m$ lead into it.")
        given.up_and_down(d)
        d.example(mu0=["1/4", "3/4"], mu1=["3/4", "1/4"])
        d.example(P0=[["1/4", "3/4"]] * 2, P1=[["3/4", "1/4"]] * 2)
        d.assume("m >= 2 and mu0(1) > 0 and mu1(1) > 0")
        d.assume("p0 = l_max*p1 and q0 = l_min*q1", "it moves on the most telling observations")
        laws = [_counter_law(d, h) for h in HYPOTHESES]
        d.theorem(
            "Theorem A1 is tight",
            "(mu0(m - 1)/mu1(m - 1))/(mu0(1)/mu1(1)) = gamma^(m - 2)",
            by=laws,
            name="tight",
        )


def _counter_law(d: Page, h: str) -> Step:
    mu, move = f"mu{h}", f"P{h}"
    functions = given.neighbour_moves(d, h, "m - 1")
    moves = d.assume(f"forall i in 1..m - 2: {move}(i, i + 1) = p{h} and {move}(i + 1, i) = q{h}")
    law = d.use("flow-balance")["geometric"]
    return d.show(
        f"{mu}(m - 1) = {mu}(1)*(p{h}/q{h})^(m - 2)",
        f"the counter's law under $H{h}$",
        by=[d.at(law, functions, m="m - 1", i="m - 1", p=f"p{h}", q=f"q{h}"), moves],
    )
