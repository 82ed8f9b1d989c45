"""H69 Theorems 5 and 6, with (50) to (77)."""

from dataclasses import dataclass

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given
from ._machines import HYPOTHESES


@dataclass(frozen=True)
class Cut:
    """What holds at a cut of any ergodic machine."""

    balance: list[Step]
    positive: Step
    parts: Step
    signs: Step
    ratios: Step


@derivation("tight-spread", "Machines whose spread is near the bound")
def tight_spread(d: Page) -> None:
    """The spreads of ergodic machines tend to $gamma^(m - 1)$ exactly if, at every cut, nearly all
    the flow comes from the two states beside it, and on nearly the most telling observations. Each
    direction is an inequality in a tolerance."""
    d.symbol("epsilon", "a tolerance")
    d.symbol("eta", "a tolerance for all the conditions")
    for number in 1, 2:
        d.symbol(f"epsilon{number}", "a fraction of the flow that is not from beside the cut")
    for number in 3, 4:
        d.symbol(f"epsilon{number}", "how far a move may fall short of the most telling")
    d.symbol("C1", "a fixed share of the flow")
    d.symbol("C3", "a fixed margin")
    given.likelihood_ratios(d)
    d.assume("gamma > 1", "the hypotheses differ")
    given.chains(d)
    steady = given.steady_state(d)
    given.cut_flows(d)
    with d.case("1 <= t <= m - 1", title="The cut after state $t$"):
        cut = _cut(d, steady)
        with d.section("A wide spread needs the conditions"):
            d.example(epsilon=0)
            d.assume("epsilon >= 0 and L(m) >= L(1)*(gamma^(m - 1) - epsilon)")
            d.remark(
                "As $epsilon$ is arbitrary, weak inequalities serve for the printed strict ones."
            )
            d.let("e", "epsilon/gamma^t")
            ratios = _state_ratios(d)
            _from_above(d, cut, ratios)
            least = _from_below(d, steady, cut, ratios)
            _fractions_under_h0(d, steady, cut)
            _telling_moves(d, cut, ratios, least)
        with d.section("The conditions give a wide step"):
            step = _one_step(d, cut)
    with d.section("All cuts together"):
        _all_cuts(d, step)
    d.remark(
        """The conditions speak of where the flow across a cut comes from, not of where it lands.
        So they do not single out the counter: a machine may jump far, if it does so rarely."""
    )


def _cut(d: Page, steady: given.SteadyState) -> Cut:
    spread_bound = d.use("spread-bound")
    balance = []
    for h, name in zip(HYPOTHESES, "AB", strict=True):
        d.symbol(name, f"the flow across the cut under $H{h}$")
        d.define(name, f"up{h}(1, t)")
        balance.append(
            d.show(
                f"{name} = down{h}(t + 1, m)",
                "flow balance",
                by=spread_bound[f"balance-{h}"],
                covers=f"H69:{51 + int(h)}",
            )
        )
        for letter, formula, meaning in [
            ("u", f"sum(P{h}(t, k), k, t + 1, m)", "the chance of moving up from state $t$"),
            ("w", f"sum(P{h}(t + 1, k), k, 1, t)", "the chance of moving down from state $t + 1$"),
            ("X", f"up{h}(1, t - 1)", "the flow up across the cut from further below"),
            ("Y", f"down{h}(t + 2, m)", "the flow down across the cut from further above"),
        ]:
            d.symbol(letter + h, f"{meaning}, under $H{h}$", latex=f"{letter}^{{{h}}}")
            d.define(letter + h, formula, meaning if h == "0" else "")
    beside = d.show(
        " and ".join(
            f"sum(mu{h}(t)*P{h}(t, k), k, t + 1, m) = mu{h}(t)*u{h}"
            f" and sum(mu{h}(t + 1)*P{h}(t + 1, k), k, 1, t) = mu{h}(t + 1)*w{h}"
            for h in HYPOTHESES
        ),
        "the flows from the states beside the cut",
    )
    parts = d.show(
        "A = mu0(t)*u0 + X0 and A = mu0(t + 1)*w0 + Y0"
        " and B = mu1(t)*u1 + X1 and B = mu1(t + 1)*w1 + Y1",
        "take them out of the sums",
        by=[beside, *balance],
        covers="H69:72",
    )
    flows = spread_bound["flows"]
    signs = d.show(
        "X0 >= 0 and X1 >= 0 and Y0 >= 0 and Y1 >= 0"
        " and 0 <= l_min*u1 <= u0 <= l_max*u1 and 0 <= l_min*w1 <= w0 <= l_max*w1",
        "sum Lemma 1",
        by=flows,
    )
    ratios = d.show("mu0(t) = L(t)*mu1(t) and mu0(t + 1) = L(t + 1)*mu1(t + 1)", by=steady.ratios)
    positive = d.show(
        "B > 0 and A >= L(t + 1)*l_min*B > 0",
        "the machine is ergodic",
        by=[spread_bound["crossing"], spread_bound["down"], *balance],
    )
    d.show("A > 0 and B > 0", by=positive, keep=True)
    return Cut(balance, positive, parts, signs, ratios)


def _state_ratios(d: Page) -> tuple[Step, Step]:
    climb = d.use("spread-bound")["climb"]
    with d.case("1 <= i <= m", title="One state"):
        top = d.show("L(m) <= L(i)*gamma^(m - i)", "Lemma 2", by=d.at(climb, t="i", i="m"))
        each = d.show(
            "L(i)*gamma^(m - i) >= L(1)*(gamma^(i - 1) - epsilon)*gamma^(m - i)",
            by=[top, d.law("power_monotone", x=1, y="gamma", a="m - i")],
        )
    low = d.show(
        "forall j in 1..m: L(j) >= L(1)*(gamma^(j - 1) - epsilon)", by=each, covers="H69:50"
    )
    high = d.show(
        "forall j in 1..m: L(j) <= L(1)*gamma^(j - 1)",
        "Lemma 2",
        by=d.at(climb, t=1),
        covers="H69:53",
    )
    return low, high


def _weighted(weight: str, first: str = "t + 1") -> str:
    """The flow down across the cut under H1, with a weight on the state that it leaves."""
    return f"sum(sum(({weight})*mu1(j)*P1(j, k), k, 1, t), j, {first}, m)"


def _from_above(d: Page, cut: Cut, ratios: tuple[Step, Step]) -> None:
    spread_bound, (low, high) = d.use("spread-bound"), ratios
    most = d.show(
        "A <= L(1)*gamma^(t - 1)*l_max*up1(1, t) = L(1)*gamma^(t - 1)*l_max*B",
        by=[spread_bound["up"], high, cut.positive],
        name="most",
        covers=["H69:54", "H69:55"],
    )
    plain, scaled = _weighted("gamma^(j - 1) - epsilon"), _weighted("gamma^(j - t - 1) - e")
    least = d.show(
        f"down0(t + 1, m) >= L(1)*l_min*{plain}",
        "term by term",
        by=[spread_bound["flows"], low],
        covers="H69:56",
    )
    both = d.show(
        f"L(1)*gamma^(t - 1)*l_max*B >= L(1)*l_min*{plain}", by=[most, least, cut.balance[0]]
    )
    both = d.show(f"gamma^t*B >= {plain}", by=both, covers="H69:57")
    divided = d.show(
        f"down1(t + 1, m) >= {scaled}",
        "divide by $gamma^t$",
        by=[both, cut.balance[1], d.show(f"{plain} = gamma^t*{scaled}", "term by term")],
        covers="H69:58",
    )
    gap = "1 - gamma^(j - t - 1) + e"
    moved = d.show(
        f"{_weighted(gap)} = down1(t + 1, m) - {scaled} >= 0", by=divided, covers="H69:59"
    )
    first = d.show("sum((1 - gamma^0 + e)*mu1(t + 1)*P1(t + 1, k), k, 1, t) = e*mu1(t + 1)*w1")
    apart = d.show(
        f"e*mu1(t + 1)*w1 + {_weighted(gap, 't + 2')} >= 0",
        "take out state $t + 1$",
        by=[moved, first],
        covers="H69:60",
    )
    powers = d.show(
        "forall i in t + 2..m: gamma^(i - t - 1) >= gamma",
        by=d.law("power_monotone", x=1, y="gamma", a="i - t - 2"),
    )
    rest = d.show(f"{_weighted(gap, 't + 2')} <= (1 - gamma + e)*Y1", "term by term", by=powers)
    main = d.show("e*mu1(t + 1)*w1 + (1 - gamma + e)*Y1 >= 0", by=[apart, rest], covers="H69:61")
    with d.case("C1 > 0", "C3 > 0", title="If a fixed share came from further above"):
        _jumping_example(d)
        d.assume("Y1 >= C1*mu1(t + 1)*w1 and 1 - gamma + e <= -C3")
        costs = d.show("(1 - gamma + e)*Y1 <= -C3*Y1 <= -C3*C1*mu1(t + 1)*w1", by=cut.signs)
        kept = d.show(
            "e*mu1(t + 1)*w1 - C3*C1*mu1(t + 1)*w1 >= 0", by=[main, costs], covers="H69:62"
        )
        whole = d.show("C3*(mu1(t + 1)*w1 + Y1) > 0", by=[cut.parts, cut.positive])
        some = d.show("(e + C3)*mu1(t + 1)*w1 > 0", by=[main, costs, whole])
        d.show("e - C1*C3 >= 0", "so $epsilon$ cannot tend to 0", by=[kept, some], covers="H69:63")
    d.theorem(
        "Theorem 5, the flow down",
        "Y1/B <= e/(gamma - 1)",
        by=[d.show("(gamma - 1)*Y1 <= e*B", by=[main, cut.parts]), cut.positive],
        name="flow-down",
        corrects="H69:Theorem 5",
    )


def _jumping_example(d: Page) -> None:
    """Up on heads, and back to state 1 on tails."""
    for h, up, down in ("0", "3/4", "1/4"), ("1", "1/4", "3/4"):
        d.example({f"P{h}": [[down, up, 0], [down, 0, up], [down, 0, up]]})
    d.example(mu0=["1/4", "3/16", "9/16"], mu1=["3/4", "3/16", "1/16"], L=["1/3", 1, 9])
    d.example(epsilon=54, C1="1/3", C3=2)


def _from_below(d: Page, steady: given.SteadyState, cut: Cut, ratios: tuple[Step, Step]) -> Step:
    spread_bound, (low, high) = d.use("spread-bound"), ratios
    least = d.show(
        "down0(t + 1, m) >= L(1)*(gamma^t - epsilon)*l_min*down1(t + 1, m)",
        by=[spread_bound["down"], spread_bound["crossing"], low],
        covers="H69:68",
    )
    least = d.show(
        "A >= L(1)*(gamma^t - epsilon)*l_min*B", by=[least, *cut.balance], covers="H69:69"
    )
    lower = d.show(
        "forall j in 1..t - 1: L(j) <= L(1)*gamma^(t - 2)",
        by=[d.at(high, j="t - 1"), d.at(steady.ordered, k="t - 1")],
    )
    far = d.show(
        "X0 <= L(1)*gamma^(t - 1)*l_min*X1", "term by term", by=[spread_bound["flows"], lower]
    )
    near = d.show("mu0(t)*u0 <= L(1)*gamma^t*l_min*mu1(t)*u1", by=[cut.ratios, cut.signs, high])
    near = d.show("A - X0 <= L(1)*gamma^t*l_min*(B - X1)", by=[near, cut.parts])
    added = d.show(
        "L(1)*l_min*(gamma^t - gamma^(t - 1))*X1 <= L(1)*l_min*epsilon*B",
        by=[least, far, near],
    )
    d.theorem(
        "Theorem 5, the flow up",
        "X1/B <= gamma*e/(gamma - 1)",
        by=[added, cut.positive],
        name="flow-up",
        corrects="H69:Theorem 5",
    )
    return least


def _fractions_under_h0(d: Page, steady: given.SteadyState, cut: Cut) -> None:
    spread_bound = d.use("spread-bound")
    far = d.show(
        "X0 <= L(m)*l_max*X1 and Y0 <= L(m)*l_max*Y1",
        "term by term",
        by=[spread_bound["flows"], d.at(steady.ordered, k="m")],
    )
    whole = d.show(
        "L(m)*l_max*B <= gamma^m*A", by=[cut.positive, spread_bound["spread"], steady.ordered]
    )
    scaled = d.show(
        "X0*B <= L(m)*l_max*X1*B <= gamma^m*A*X1 and Y0*B <= L(m)*l_max*Y1*B <= gamma^m*A*Y1",
        by=[far, whole, cut.signs],
    )
    scaled = d.show("X0*B <= gamma^m*A*X1 and Y0*B <= gamma^m*A*Y1", by=scaled)
    d.theorem(
        "Theorem 5, under $H0$",
        "X0/A <= gamma^m*X1/B and Y0/A <= gamma^m*Y1/B",
        "so these fractions vanish too",
        by=scaled,
        name="fractions",
        corrects="H69:Theorem 5",
    )


def _telling_moves(d: Page, cut: Cut, ratios: tuple[Step, Step], least: Step) -> None:
    low, high = ratios
    d.example(epsilon1=0, epsilon2=0)
    d.assume("X0 = epsilon1*A and Y1 = epsilon2*B", "name two of the vanishing fractions")
    d.assume("epsilon1 < 1 and epsilon2 < 1 and epsilon < gamma^t", "true once $epsilon$ is small")
    whole = d.show("A = mu0(t)*u0/(1 - epsilon1)", by=cut.parts, covers="H69:64")
    back = d.show("mu1(t + 1)*w1 = (1 - epsilon2)*B", by=cut.parts)
    moves = d.show("u0 > 0 and w1 > 0", by=[whole, back, cut.positive, cut.ratios])
    moves = d.show("u0 > 0 and u1 > 0 and w1 > 0", by=[moves, cut.signs])
    d.let("factor", "L(1)*gamma^(t - 1)*(u0/u1)/(1 - epsilon1)")
    ratio = d.show("mu0(t) <= L(1)*gamma^(t - 1)*mu1(t)", by=[cut.ratios, high])
    scaled = d.show("mu0(t)*u0/(1 - epsilon1) <= factor*mu1(t)*u1", by=[ratio, moves])
    first = d.show("A <= factor*mu1(t)*u1", by=[whole, scaled, moves], covers="H69:65")
    part = d.show("B >= mu1(t)*u1", by=[cut.parts, cut.signs], covers="H69:66")
    scaled = d.show("factor*mu1(t)*u1 <= factor*B", by=[part, moves])
    most = d.show("A <= factor*B", by=[first, scaled, moves], covers="H69:67")
    both = d.show("L(1)*(gamma^t - epsilon)*l_min*B <= factor*B", by=[least, most, moves])
    d.theorem(
        "Theorem 5, the moves up",
        "u0/u1 >= (1 - epsilon1)*(gamma - epsilon/gamma^(t - 1))*l_min",
        "and the right side tends to $l_max$",
        by=[both, moves],
        name="moves-up",
        covers="H69:70",
        corrects="H69:Theorem 5",
    )
    d.let("lowest", "L(1)*(gamma^t - epsilon)")
    ratio = d.show("lowest*mu1(t + 1) <= mu0(t + 1)", by=[cut.ratios, low])
    scaled = d.show("lowest*mu1(t + 1)*w0 <= mu0(t + 1)*w0", by=[ratio, cut.signs])
    most = d.show(
        "lowest*mu1(t + 1)*w0 <= L(1)*gamma^(t - 1)*l_max*B",
        "the same argument for the moves down",
        by=[scaled, cut.parts, cut.signs, d.derivation["most"]],
    )
    d.theorem(
        "Theorem 5, the moves down",
        "w0/w1 <= l_min/((1 - epsilon2)*(1 - e))",
        by=[most, back, moves],
        name="moves-down",
        corrects="H69:Theorem 5",
    )


def _one_step(d: Page, cut: Cut) -> Step:
    d.example(eta=0)
    d.assume("0 <= eta < 1")
    d.assume("Y0 <= eta*A and X1 <= eta*B", "the first condition, to within $eta$")
    d.assume("u0 >= (1 - eta)*l_max*u1 and (1 - eta)*w0 <= l_min*w1", "and the second")
    d.define("epsilon1", "Y0/A")
    d.define("epsilon2", "X1/B")
    d.show("epsilon1 <= eta and epsilon2 <= eta", keep=True)
    down = d.show("A = mu0(t + 1)*w0/(1 - epsilon1)", by=cut.parts, covers="H69:71")
    part = d.show("A >= mu0(t)*u0", by=[cut.parts, cut.signs], covers="H69:73")
    first = d.show("mu0(t + 1)*w0/(1 - epsilon1) >= mu0(t)*u0", by=[down, part], covers="H69:74")
    up = d.show("B = mu1(t)*u1/(1 - epsilon2)", by=cut.parts)
    second = d.show(
        "mu1(t)*u1/(1 - epsilon2) >= mu1(t + 1)*w1",
        "likewise under $H1$",
        by=[up, cut.parts, cut.signs],
        covers="H69:75",
    )
    moves = d.show(
        "mu0(t + 1)*w0 > 0 and mu1(t)*u1 > 0",
        "both states beside the cut cross it",
        by=[cut.parts, d.show("Y0 < A and X1 < B")],
    )
    moves = d.show("w0 > 0 and u1 > 0", by=[moves, cut.ratios])
    moves = d.show("u0 > 0 and u1 > 0 and w0 > 0 and w1 > 0", by=[moves, cut.signs], keep=True)
    d.let("shares", "(1 - epsilon1)*(1 - epsilon2)")
    first = d.show(
        "L(t + 1)/L(t) >= (1 - epsilon1)*(u0/w0)*mu1(t)/mu1(t + 1)", by=[first, cut.ratios]
    )
    second = d.show("mu1(t)/mu1(t + 1) >= (1 - epsilon2)*w1/u1", by=second)
    second = d.show("(1 - epsilon1)*(u0/w0)*mu1(t)/mu1(t + 1) >= shares*(u0/u1)/(w0/w1)", by=second)
    step = d.show("L(t + 1)/L(t) >= shares*(u0/u1)/(w0/w1)", by=[first, second], covers="H69:76")
    d.define("epsilon3", "eta*l_max")
    d.define("epsilon4", "eta*l_min/(1 - eta)")
    telling = d.show("(u0/u1)/(w0/w1) >= (l_max - epsilon3)/(l_min + epsilon4)")
    telling = d.show(
        "shares*(u0/u1)/(w0/w1) >= shares*(l_max - epsilon3)/(l_min + epsilon4)", by=telling
    )
    near = d.show(
        "L(t + 1)/L(t) >= shares*(l_max - epsilon3)/(l_min + epsilon4)",
        by=[step, telling],
        covers="H69:77",
    )
    shares = d.show("shares >= (1 - eta)^2")
    shares = d.show("shares*(l_max - epsilon3)/(l_min + epsilon4) >= (1 - eta)^4*gamma", by=shares)
    return d.show("L(t + 1)/L(t) >= (1 - eta)^4*gamma", by=[near, shares])


def _all_cuts(d: Page, step: Step) -> None:
    d.example(eta=0)
    d.assume("0 <= eta < 1")
    for h in HYPOTHESES:
        d.let(f"flow{h}(a, b, c, e)", f"sum(sum(mu{h}(j)*P{h}(j, k), k, c, e), j, a, b)")
        d.let(f"rise{h}(c)", f"sum(P{h}(c, k), k, c + 1, m)")
        d.let(f"fall{h}(c)", f"sum(P{h}(c + 1, k), k, 1, c)")
    shares = d.assume(
        "forall c in 1..m - 1: flow0(c + 2, m, 1, c) <= eta*flow0(1, c, c + 1, m)"
        " and flow1(1, c - 1, c + 1, m) <= eta*flow1(1, c, c + 1, m)",
        "the first condition, at every cut",
    )
    moves = d.assume(
        "forall c in 1..m - 1: rise0(c) >= (1 - eta)*l_max*rise1(c)"
        " and (1 - eta)*fall0(c) <= l_min*fall1(c)",
        "and the second",
    )
    with d.case("1 <= t <= m - 1", title="Each cut"):
        each = d.show(
            "L(t + 1) >= (1 - eta)^4*gamma*L(t)",
            by=[step, d.at(shares, c="t"), d.at(moves, c="t")],
        )
    chain = d.show(
        "forall i in 1..m: L(i) >= ((1 - eta)^4*gamma)^(i - 1)*L(1)",
        "induction",
        by=each,
        induction=True,
    )
    d.theorem(
        "Theorem 6",
        "L(m) >= ((1 - eta)^4*gamma)^(m - 1)*L(1)",
        by=d.at(chain, i="m"),
        name="wide",
        corrects="H69:Theorem 6",
    )
