"""A machine of FH72's class that errs less than P* when N is known."""

from symfm import Page, derivation
from symfm.proof.record import Step

from ._facts import first_step


@derivation("absorbing-end", "An absorbing end")
def absorbing_end(d: Page) -> None:
    """Let state $m$ absorb, decide $H0$ only there, and tune the upward chances to the number $N$
    of samples. The error then tends to a limit $L$ that can lie below $P_star$. The thesis's bound
    is not contradicted, as it fixes the machine before time runs."""
    d.integers("m", "N", "t", "i", "j")
    d.functions("s", "s0", "s1", "g", "a", "b", "F", "G")
    d.functions("a0", "b0", "g0", "a1", "b1", "g1")
    d.parameters("p", "m")
    d.symbol("m", "the number of states")
    d.symbol("N", "the number of samples")
    d.symbol("s", "the chance of not being absorbed within so many samples, from a state")
    d.symbol("R", "the ratio of the two hypotheses' rates of absorption")
    d.symbol("L", "the limit of the error")
    d.symbol("tau", "the number of samples times the rate of absorption under $H1$")
    d.let("n", "m - 1")
    d.example(m=2, N=1, t=0, i=1, j=1, c=1, y="1/2", q="1/2", a=["1/4"], g=[1, 0], rho="3/4")
    d.example({"s(t, i)": "(2 - i)*(3/4)^t"}, b=[0])

    first_step(d)
    d.assume("m >= 2")
    d.assume("N >= 0")
    with d.section("The chance of not being absorbed"):
        d.remark("State $i$ moves up with chance $a(i)$ and down with chance $b(i)$.")
        d.let("moved(i)", moved("g"))
        chances = d.assume(
            "b(1) = 0 and (forall i in 1..n: a(i) >= 0 and b(i) >= 0 and a(i) + b(i) <= 1)"
        )
        fresh, absorbed, moves = survival(d, "s", "a(i)", "b(i)")
        with d.section("Comparison with a geometric decay"):
            d.assume("rho >= 0 and g(m) = 0")
            above = d.assume("forall i in 1..n: c <= g(i)")
            decays = d.assume("forall i in 1..n: moved(i) <= rho*g(i)", "one move shrinks $g(i)$")
            below = "forall i in 1..m: c*s(t, i) <= rho^t*g(i)"
            with d.case("0 <= t <= N - 1", below, "1 <= j <= n", title="One more sample"):
                near = d.show(
                    "a(j)*c*s(t, j + 1) <= a(j)*rho^t*g(j + 1)"
                    " and (1 - a(j) - b(j))*c*s(t, j) <= (1 - a(j) - b(j))*rho^t*g(j)"
                    " and b(j)*c*s(t, j - 1) <= b(j)*rho^t*g(j - 1)",
                    "weigh the bounds at the neighbours",
                    by=chances,
                    split=["j = 1", "j > 1"],
                )
                scaled = d.show("rho^t*moved(j) <= rho^(t + 1)*g(j)", by=d.at(decays, i="j"))
                one = d.show(
                    "c*s(t + 1, j) <= rho^(t + 1)*g(j)",
                    by=[near, scaled, d.at(moves, t="t", i="j")],
                )
            with d.case("0 <= t <= N - 1", below, title="At every state"):
                more = d.show(
                    "forall j in 1..m: c*s(t + 1, j) <= rho^(t + 1)*g(j)",
                    by=[one, d.at(absorbed, t="t + 1")],
                    split=["j = m", "j < m"],
                )
            with d.case("1 <= j <= m", title="Before any sample"):
                at_first = d.show(
                    "c*s(0, j) <= g(j)",
                    by=[fresh, above, d.at(absorbed, t=0)],
                    split=["j = m", "j < m"],
                )
            compared = d.theorem(
                "Comparison",
                f"forall t in 0..N: {below}",
                "induction on the time",
                by=[more, at_first],
                induction=True,
                name="comparison",
            )

        with d.case("0 < y < 1", "0 < q <= 1", title="Equal upward chances"):
            equal = [
                d.assume("forall i in 1..n: a(i) = y*q"),
                d.assume("forall i in 2..n: b(i) = q"),
            ]
            d.example({"F(i)": "1 - y^(m - i)", "G(i)": "1 - y^(m - i) - (m - i)*y^n*(1 - y)"})
            d.define("epsilon", "q*y^n", "the rate of absorption")
            low = d.assume("forall i in 0..m: F(i) = 1 - y^(m - i)", "this defines $F(i)$")
            high = d.assume(
                "forall i in 0..m: G(i) = 1 - y^(m - i) - (m - i)*y^n*(1 - y)", "and this $G(i)$"
            )
            bernoulli = d.show(
                "forall j in 0..n: j*y^j*(1 - y) <= y*(1 - y^j)",
                "induction",
                induction=True,
            )
            with d.case("1 <= i <= n", title="Two functions that shrink"):
                powers = d.show(
                    "0 < y^n <= y^(m - i) <= y",
                    by=[d.law("power_monotone", x="y", y=1, a=a) for a in ("i - 1", "n - i")],
                )
                sizes = d.show(
                    "1 - y <= F(i) <= 1 and (1 - y)^2 <= G(i) <= 1",
                    by=[d.at(low, i="i"), d.at(high, i="i"), powers, d.at(bernoulli, j="m - i")],
                )
                d.let("drop", "y^(n - i)*(1 - y)")
                changes = d.show(
                    "F(i + 1) = F(i) - drop and G(i + 1) = G(i) - drop + y^n*(1 - y) and"
                    " F(i - 1) = F(i) + y*drop and G(i - 1) = G(i) + y*drop - y^n*(1 - y)",
                    "the neighbouring values",
                    by=[low, high],
                )
                here = d.show(
                    "a(i) = y*q and (i = 1 and b(i) = 0 or b(i) = q)",
                    by=equal,
                    split=["i = 1", "i > 1"],
                )
                steady = d.show(
                    f"{moved('G')} = G(i) - epsilon*(1 - y)^2",
                    "up to a factor, $G(i)$ is the mean time until absorption",
                    by=[changes, here],
                    ignore=[chances],
                )
                slow = d.show(
                    f"{moved('F')} >= (1 - epsilon)*F(i)",
                    "a move changes the mean of $F(i)$ only from state 1",
                    by=[changes, here, sizes],
                    ignore=[chances],
                )
                shrink = d.show(f"{moved('G')} <= (1 - epsilon*(1 - y)^2)*G(i)", by=[steady, sizes])
            last = d.show("F(m) = 0 and G(m) = 0", by=[low, high])
            small = d.show("0 < epsilon <= 1 and epsilon*(1 - y)^2 <= 1")
            d.assume("1 <= j <= n", "the starting state")
            lower = {"g(i)": "-F(i)", "c": "-1", "rho": "1 - epsilon"}
            upper = {"g(i)": "G(i)", "c": "(1 - y)^2", "rho": "1 - epsilon*(1 - y)^2"}
            least = d.show(
                "s(N, j) >= (1 - epsilon)^N*F(j)",
                by=[small, last, sizes, slow, d.at(compared, lower, t="N", i="j")],
            )
            most = d.show(
                "(1 - y)^2*s(N, j) <= (1 - epsilon*(1 - y)^2)^N*G(j)",
                by=[small, last, sizes, shrink, d.at(compared, upper, t="N", i="j")],
            )
            d.theorem(
                "Absorption at a steady rate",
                "(1 - y)*(1 - epsilon)^N <= s(N, j) <= (1 - epsilon*(1 - y)^2)^N/(1 - y)^2",
                by=[least, most, small, d.at(sizes, i="j")],
                name="survival",
            )

    with d.case("1/2 < p < 1", "u > 0", title="Both hypotheses"):
        d.example(p="3/4", u="1/4")
        d.remark(
            "Heads move the machine up with chance $u$, and tails move it down. So $y$ is"
            " $u*p/(1 - p)$ under $H0$ and $u*(1 - p)/p$ under $H1$, and the last theorem gives"
            " two rates."
        )
        d.define("epsilon0", "(1 - p)*(u*p/(1 - p))^n")
        d.define("epsilon1", "p*(u*(1 - p)/p)^n")
        d.theorem(
            "The ratio of the rates", "epsilon0/epsilon1 = (p/(1 - p))^(2*m - 3)", name="ratio"
        )
        d.cite(
            "exponential-limit",
            "If $N*x$ tends to $tau$ as $N$ grows, then $(1 - x)^N$ tends to $exp(-tau)$.",
        )
        d.remark(
            "The passage to the limit is in words. Call the ratio $R$, and choose $u$ so that"
            " $N*epsilon1 = tau$. Then $u$ and $y$ tend to 0, and the two bounds on the chance of"
            " not being absorbed meet. Under equal priors the error tends to"
            " $(exp(-R*tau) + 1 - exp(-tau))/2$, from any state but the last."
        )

    with d.case("R > 1", title="The best rate"):
        d.example(R=27, tau=1)
        d.let("best", "log(R)/(R - 1)")
        error = "(exp(-R*{0}) + 1 - exp(-{0}))/2".format
        convex = d.show(
            "exp(-R*x) >= exp(-x)*(1 - (R - 1)*x) >= 1 + R*(exp(-x) - 1)",
            "the tangents at 0 of two exponentials",
            by=[
                d.law("exp_add", x="-x", y="-(R - 1)*x"),
                d.show(
                    "exp(-x)*(1 + x) <= 1",
                    "as $exp(x) >= 1 + x$",
                    by=d.law("exp_add", x="x", y="-x"),
                ),
            ],
        )
        ends = d.show(
            "R*exp(-R*best) = exp(-best)",
            "the derivative in $tau$ vanishes here",
            by=[d.law("exp_add", x="log(R)", y="-R*best")],
        )
        attained = d.show(f"{error('best')} = {limit('R')}", "the value at this $tau$", by=ends)
        shifted = d.show(
            "exp(-tau) = exp(-best)*exp(best - tau)"
            " and exp(-R*tau) = exp(-R*best)*exp(R*(best - tau))",
            "split the exponents",
            by=[
                d.law("exp_add", x="-best", y="best - tau"),
                d.law("exp_add", x="-R*best", y="R*(best - tau)"),
            ],
        )
        best = d.theorem(
            "No $tau$ does better",
            f"{error('tau')} >= {error('best')} = {limit('R')}",
            by=[shifted, ends, attained, d.at(convex, x="tau - best")],
            name="best",
        )
    with d.case("1/2 < p < 1", title="The limit"):
        d.example(p="3/4")
        ratio = d.define("R", "(p/(1 - p))^(2*m - 3)")
        d.show("R > 1", by=d.law("power_strict", x=1, y="p/(1 - p)", a="2*m - 3"), keep=True)
        found = d.theorem(
            "The family's limit",
            f"(exp(-R*tau) + 1 - exp(-tau))/2 >= {limit('R')}",
            "with equality at $tau = log(R)/(R - 1)$",
            by=d.at(best, R="R"),
            ignore=[ratio],
            name="limit",
        )
        d.result("limit", limit("R"), by=found)
        d.result("rate_ratio", "R", by=found)
        d.remark("Whether some other family tends to less than this $L$ is left open.")

    with d.case("m = 3", title="A machine that beats $P_star = 1/10$"):
        d.remark(
            "Let $p = 3/4$. Heads move state 1 up with chance $1/14$ and state 2 with chance"
            " $1/21$. Tails move state 2 down. The machine starts in state 2."
        )
        d.example(m=3, N=1)
        d.example({"s0(t, i)": "min(1, 3 - i)*(1 - t*(i - 1)/28)"})
        d.example({"s1(t, i)": "min(1, 3 - i)*(1 - t*(i - 1)/84)"})
        d.example(a0=["3/56", "1/28"], b0=[0, "1/4"], g0=["28/25", 1, 0])
        d.example(a1=["1/56", "1/84"], b1=[0, "3/4"], g1=[-1, "-64/65", 0])
        bounds = []
        for h, heads, tails, test, c, rho, bound in (
            (0, "3/4", "1/4", ("28/25", "1"), 1, "174/175", "<= (174/175)^N"),
            (1, "1/4", "3/4", ("-1", "-64/65"), -1, "3639/3640", ">= 64/65*(3639/3640)^N"),
        ):
            s, a, b, g = (f"{name}{h}" for name in "sabg")
            d.assume(
                f"{a}(1) = ({heads})/14 and {a}(2) = ({heads})/21"
                f" and {b}(1) = 0 and {b}(2) = {tails}",
                f"the moves under $H{h}$",
            )
            equations = survival(d, s, f"{a}(i)", f"{b}(i)")
            d.assume(
                f"{g}(1) = {test[0]} and {g}(2) = {test[1]} and {g}(3) = 0",
                "this defines a function to compare with",
            )
            needs = (
                f"{a}(i) >= 0 and {b}(i) >= 0 and {a}(i) + {b}(i) <= 1",
                f"{c} <= {g}(i)",
                f"{moved(g, f'{a}(i)', f'{b}(i)')} <= ({rho})*{g}(i)",
            )
            with d.case("1 <= i <= n", title="At each of the two states"):
                each = d.show(" and ".join(needs), split=["i = 1", "i = 2", "i > 1"])
            both = d.show(" and ".join(f"(forall i in 1..n: {x})" for x in needs), by=each)
            chain = {"s(t, i)": f"{s}(t, i)", **{f"{f}(i)": f"{f}{h}(i)" for f in "abg"}}
            compare = d.at(compared, chain, c=c, rho=rho, t="N", i=2)
            bounds.append(d.show(f"{s}(N, 2) {bound}", by=[*equations, both, compare]))
        d.theorem(
            "At 512 samples the error is below $P_star$",
            "N = 512 -> s0(N, 2)/2 + (1 - s1(N, 2))/2 < 1/10",
            by=bounds,
            name="beats",
        )


def moved(g: str, up: str = "a(i)", down: str = "b(i)") -> str:
    return f"{up}*{g}(i + 1) + {down}*{g}(i - 1) + (1 - {up} - {down})*{g}(i)"


def limit(ratio: str) -> str:
    return f"(1 - (1 - 1/{ratio})*{ratio}^(-1/({ratio} - 1)))/2"


def survival(d: Page, s: str, up: str, down: str) -> tuple[Step, Step, Step]:
    fresh = d.assume(f"forall i in 1..n: {s}(0, i) = 1")
    absorbed = d.assume(f"forall t in 0..N: {s}(t, m) = 0")
    moves = d.assume(
        f"forall t in 0..N - 1, i in 1..n: {s}(t + 1, i) = {up}*{s}(t, i + 1)"
        f" + {down}*{s}(t, i - 1) + (1 - {up} - {down})*{s}(t, i)"
    )
    return fresh, absorbed, moves
