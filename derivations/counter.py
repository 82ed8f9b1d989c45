"""H69 (33) to (36), (38), (39) and (41)."""

from symfm import Page, derivation

from ._facts import first_step

UP = ["1/2", 1, 0]
DOWN = [0, 1, "1/2"]


@derivation("counter", "The saturable counter")
def counter(d: Page) -> None:
    """The counter moves up on heads and down on tails. Traps at its ends hold it there, and as
    they tighten its error chances approach the boundary of what $m$ states allow."""
    flow = d.use("flow-balance")
    d.integers("m", "t", "h", "a")
    d.functions("mu", "mu0", "mu1", "P", "u", "v", "w")
    d.parameters("p0", "p1", "q0", "q1", "m", "t", "delta", "k")
    d.symbol("delta", "the chance of leaving state 1 on heads")
    d.symbol("k", "the matching factor: state $m$ is left on tails with chance $k*delta$")
    d.symbol("t", "the last state that decides $H1$")
    d.symbol("P", "the chance of a move from one state to another", latex="p")
    d.let("S(a, b)", "sum(r^(i - 1), i, a, b)")
    d.example(m=3, t=1, h=1, a=1, r=3, p="3/4", q="1/4", delta="1/2", k=1, u=UP, v=DOWN)

    with d.case("r > 0", title="Geometric sums"):
        geometric = d.show(
            "forall b: b >= a - 1 -> (r - 1)*S(a, b) = r^b - r^(a - 1)",
            "induction",
            induction=True,
            name="geometric-sum",
        )

    with d.case(
        "p > 0", "q > 0", "p != q", "h >= 1", title="Without traps, on an even number of states"
    ):
        d.example(mu=["1/4", "3/4"])
        d.assume("sum(mu(i), i, 1, 2*h) = 1")
        law = d.assume("forall i in 1..2*h: mu(i) = mu(1)*(p/q)^(i - 1)", "flow balance")
        halves = d.show(
            "sum(mu(i), i, 1, h) = mu(1)*sum((p/q)^(i - 1), i, 1, h)"
            " and sum(mu(i), i, 1, 2*h) = mu(1)*sum((p/q)^(i - 1), i, 1, 2*h)",
            "term by term",
            by=law,
        )
        sums = [d.at(geometric, r="p/q", a=1, b=b) for b in ("h", "2*h")]
        lower = d.show(
            "sum(mu(i), i, 1, h) = (1 - (p/q)^h)/(1 - (p/q)^(2*h)) = 1/((p/q)^h + 1)",
            "two geometric sums",
            by=[halves, *sums],
            split="p < q",
            covers="H69:33",
        )
    with d.case("p > q", "q > 0", "h >= 1", title="Its error under equal priors"):
        d.example(mu0=["1/4", "3/4"], mu1=["3/4", "1/4"])
        for law_of, ratio in ("mu0", "p/q"), ("mu1", "q/p"):
            d.assume(f"sum({law_of}(i), i, 1, 2*h) = 1")
            d.assume(f"forall i in 1..2*h: {law_of}(i) = {law_of}(1)*({ratio})^(i - 1)")
        d.theorem(
            "The plain counter's error",
            "sum(mu0(i), i, 1, h)/2 + (1 - sum(mu1(i), i, 1, h))/2 = 1/((p/q)^h + 1)",
            "the lower half decides $H1$",
            by=[d.at(lower, {"mu(i)": "mu0(i)"}), d.at(lower, {"mu(i)": "mu1(i)"}, p="q", q="p")],
            name="plain",
            covers="H69:34",
        )

    with d.case("m >= 2", "0 < delta <= 1", "k > 0", "k*delta <= 1", title="With traps"):
        d.remark("State $i$ heeds heads with chance $u(i)$ and tails with chance $v(i)$.")
        ends = d.assume("u(1) = delta and v(m) = k*delta")
        inner = d.assume("forall i in 2..m - 1: u(i) = 1 and v(i) = 1")
        d.assume("1 <= t <= m - 1")

        with d.case("p > 0", "q > 0", title="One hypothesis"):
            d.example(mu=["2/23", "3/23", "18/23"])
            with d.section("The balance equations"):
                d.example(P=[["5/8", "3/8", 0], ["1/4", 0, "3/4"], [0, "1/8", "7/8"]])
                d.assume("forall j in 1..m: sum(P(j, l), l, 1, m) = 1")
                d.assume("forall l in 1..m: sum(mu(j)*P(j, l), j, 1, m) = mu(l)")
                d.assume("forall j in 1..m, l in 1..m: l > j + 1 or j > l + 1 -> P(j, l) = 0")
                moves = d.assume(
                    "forall i in 1..m - 1: P(i, i + 1) = u(i)*p and P(i + 1, i) = v(i + 1)*q"
                )
                d.show(
                    balance("mu", "p", "q"),
                    "detailed balance",
                    by=[flow["detailed"], moves],
                    name="balance",
                )

            d.let("r", "p/q")
            d.let("S(a, b)", "sum(r^(i - 1), i, a, b)")
            cuts = d.assume(balance("mu", "p", "q"), "from here on, only this is needed")
            whole = d.assume("sum(mu(i), i, 1, m) = 1")
            rising = d.show(
                "forall i in 1..m - 1: mu(i)*u(i) = delta*r^(i - 1)*mu(1)",
                "induction",
                by=[cuts, inner, ends],
                induction=True,
            )
            middle = d.show(
                "forall i in 2..m - 1: mu(i) = delta*r^(i - 1)*mu(1)",
                by=[rising, inner],
                name="middle",
            )
            last = d.show(
                "mu(m) = r^(m - 1)/k*mu(1)",
                "the last cut",
                by=[d.at(cuts, i="m - 1"), d.at(rising, i="m - 1"), ends],
                name="last",
            )
            below = d.show(
                "forall b in 1..m - 1: sum(mu(i), i, 2, b) = delta*S(2, b)*mu(1)",
                "term by term",
                by=middle,
            )
            signs = d.show("S(2, t) >= 0 and S(t + 1, m - 1) >= 0 and S(2, m - 1) >= 0", keep=True)
            d.define("Z", "1 + delta*S(2, m - 1) + r^(m - 1)/k")
            first = d.show(
                "mu(1) = 1/Z",
                "the law sums to 1",
                by=[
                    whole,
                    last,
                    d.at(below, b="m - 1"),
                    d.law("sum_split", {"f(i)": "mu(i)"}, a=1, b="m", c="m - 1"),
                ],
                name="first",
            )
            mass = d.theorem(
                "The stationary mass up to a state",
                "sum(mu(i), i, 1, t) = (1 + delta*S(2, t))/Z",
                by=[first, d.at(below, b="t")],
                name="mass",
            )
            parts = d.law("sum_split", {"f(i)": "r^(i - 1)"}, a=2, b="m - 1", c="t")
            near = d.theorem(
                "Its limit as the traps close",
                "-delta*S(2, m - 1) <= sum(mu(i), i, 1, t) - k/(k + r^(m - 1))"
                " <= delta*S(2, m - 1)",
                "the inner states weigh at most this much",
                by=[mass, parts, signs],
                name="limit",
            )

        with d.case("p0 > 0", "q0 > 0", "p1 > 0", "q1 > 0", title="Both hypotheses"):
            d.example(p0="3/4", q0="1/4", p1="1/4", q1="3/4", pi0="1/2")
            d.example(mu0=["2/23", "3/23", "18/23"], mu1=["18/23", "3/23", "2/23"])
            d.let("S0(a, b)", "sum((p0/q0)^(i - 1), i, a, b)")
            d.let("S1(a, b)", "sum((p1/q1)^(i - 1), i, a, b)")
            for j in 0, 1:
                d.assume(balance(f"mu{j}", f"p{j}", f"q{j}"))
                d.assume(f"sum(mu{j}(i), i, 1, m) = 1")
            d.define("alpha", "sum(mu0(i), i, 1, t)")
            d.define("beta", "1 - sum(mu1(i), i, 1, t)")
            under = [({"mu(i)": f"mu{j}(i)", "p": f"p{j}", "q": f"q{j}"}) for j in (0, 1)]
            d.show("S0(2, m - 1) >= 0 and S1(2, m - 1) >= 0", keep=True)
            exact = {
                "alpha": "(1 + delta*S0(2, t))/(1 + delta*S0(2, m - 1) + (p0/q0)^(m - 1)/k)",
                "beta": "1 - (1 + delta*S1(2, t))/(1 + delta*S1(2, m - 1) + (p1/q1)^(m - 1)/k)",
            }
            errors = d.theorem(
                "The exact error at any $delta$",
                f"alpha = {exact['alpha']} and beta = {exact['beta']}",
                by=[d.at(mass, each) for each in under],
                name="exact",
            )
            d.define("alpha_lim", "k/(k + (p0/q0)^(m - 1))")
            d.define("beta_lim", "1/(1 + k*(q1/p1)^(m - 1))")
            limits = d.theorem(
                "The limits as $delta$ falls to 0",
                "-delta*S0(2, m - 1) <= alpha - alpha_lim <= delta*S0(2, m - 1)"
                " and -delta*S1(2, m - 1) <= beta - beta_lim <= delta*S1(2, m - 1)",
                by=[d.at(near, each) for each in under],
                name="limits",
                covers="H69:38",
            )
            for name, formula in exact.items():
                d.result(name, formula, by=errors)
                d.result(f"{name}_lim", f"{name}_lim", by=limits)

    with d.case(
        "m >= 2",
        "k > 0",
        "p0 > 0",
        "q0 > 0",
        "p1 > 0",
        "q1 > 0",
        title="The limits lie on the boundary",
    ):
        d.example(p0="3/4", q0="1/4", p1="1/4", q1="3/4", pi0="1/2")
        d.define("alpha_lim", "k/(k + (p0/q0)^(m - 1))")
        d.define("beta_lim", "1/(1 + k*(q1/p1)^(m - 1))")
        d.define("gamma", "p0*q1/(q0*p1)")
        d.theorem(
            "The counter meets the constraint with equality",
            "(1 - alpha_lim)*(1 - beta_lim)/(alpha_lim*beta_lim) = gamma^(m - 1)",
            name="boundary",
            covers="H69:39",
        )
        with d.case("p1 = q0", "q1 = p0", title="The symmetric coin"):
            d.show("beta_lim = 1/(1 + k*(p0/q0)^(m - 1))", covers="H69:35")
            d.show(
                "(1 - alpha_lim)*(1 - beta_lim)/(alpha_lim*beta_lim) = (p0/q0)^(2*(m - 1))",
                covers="H69:36",
            )

    with d.case("m >= 2", "gamma > 1", "0 < pi0 < 1", title="The best point of the boundary"):
        d.let("G", "gamma^(m - 1)")
        d.example(gamma=9, pi0="1/2", alpha_lim="1/10", beta_lim="1/10")
        d.define("pi1", "1 - pi0")
        d.remark("Choose $k$ to put $alpha_lim$ at $alpha_star$.")
        d.assume("(1 - alpha_lim)*(1 - beta_lim) = G*alpha_lim*beta_lim")
        d.assume("alpha_lim = (sqrt(pi1*G/pi0) - 1)/(G - 1)")
        d.theorem(
            "The counter approaches the bound",
            "pi0*alpha_lim + pi1*beta_lim = (2*sqrt(pi0*pi1*G) - 1)/(G - 1)",
            name="optimal",
            covers="H69:41",
        )

    with d.case("p > q", "q > 0", "h >= 1", title="Closed traps"):
        d.let("r", "p/q")
        d.example(w=[1, "1/4", 0])
        d.remark(
            "At $delta = 0$ both ends absorb. On $2*h + 1$ states let $w(i)$ be the chance of"
            " ending in state 1 from state $i$."
        )
        first_step(d)
        walls = d.assume("w(1) = 1 and w(2*h + 1) = 0")
        steps = d.assume("forall i in 2..2*h: (p + q)*w(i) = p*w(i + 1) + q*w(i - 1)")
        drops = d.show(
            "forall i in 1..2*h: w(i) - w(i + 1) = (w(1) - w(2))*(q/p)^(i - 1)",
            "induction",
            by=steps,
            induction=True,
        )
        falls = d.show(
            "forall i in 1..2*h + 1: (w(1) - w(i))*(1 - q/p) = (w(1) - w(2))*(1 - (q/p)^(i - 1))",
            "add the differences, by induction",
            by=drops,
            induction=True,
        )
        ruin = d.theorem(
            "The error from the middle at $delta = 0$",
            "w(h + 1) = 1/(1 + r^h)",
            by=[d.at(falls, i="h + 1"), d.at(falls, i="2*h + 1"), walls],
            name="closed",
        )
        d.show(
            "w(h + 1) > 1/(1 + r^(2*h))",
            "worse than the limit at $k = 1$: the error jumps at $delta = 0$",
            by=ruin,
            name="jump",
        )


def balance(law: str, up: str, down: str) -> str:
    return f"forall i in 1..m - 1: {law}(i)*u(i)*{up} = {law}(i + 1)*v(i + 1)*{down}"
