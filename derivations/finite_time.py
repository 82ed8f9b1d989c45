"""FH72: the constants of its model of the error after N samples, and what the model implies."""

from symfm import Page, derivation
from symfm.proof.record import Step


@derivation("finite-time", "The error after finitely many samples")
def finite_time(d: Page) -> None:
    """Flower and Hellman take the symmetric counter with traps $delta$ at its ends, and model its
    error after $N$ samples by $P_star + k1*delta + k2*exp(-k3*delta*N)$. That form is their
    assumption. Proved here are the three constants, each from its own equations, and the model's
    exact minimum."""
    counter, escape, gap = d.use("counter"), d.use("escape-time"), d.use("spectral-gap")
    d.integers("m", "h", "N", "M", "i", "j")
    d.functions("mu", "u", "v", "a", "V", "X", "Y")
    d.parameters("p", "m")
    d.symbol("k1", "the slope of the long-run error in $delta$")
    d.symbol("k2", "the excess error at the first end that is reached")
    d.symbol("k3", "the slope of the spectral gap in $delta$")
    d.symbol("delta_star", "the best $delta$ in the model")
    d.symbol("N", "the number of samples")
    d.symbol("r", "the odds of heads under $H0$")
    d.let("n", "m - 1")
    d.example(m=3, h=1, p="3/4", delta="1/2", u=["1/2", 1, 0], v=[0, 1, "1/2"], V=[1, 1])
    d.example(mu=["2/23", "3/23", "18/23"], a=[0, "3/4", 1])

    with d.case("m >= 2", "1/2 < p < 1", title="The three constants"):
        d.remark(
            "The priors are equal and the machine is symmetric, so its error is the chance under"
            " $H0$ of the lower half of the states, with half of a middle state."
        )
        odds = d.define("r", "p/(1 - p)")
        d.show("r > 1", keep=True)
        d.define("P_star", "1/(1 + r^n)")
        coin = {"q": "1 - p"}

        with d.case("0 < delta <= 1", title="In the long run"):
            law = [
                d.assume("u(1) = delta and v(m) = delta"),
                d.assume("forall i in 2..n: u(i) = 1 and v(i) = 1"),
                d.assume("forall i in 1..n: mu(i)*u(i)*p = mu(i + 1)*v(i + 1)*(1 - p)"),
                d.assume("sum(mu(i), i, 1, m) = 1"),
            ]
            d.define("c", "(r^n - r)/((r - 1)*(1 + r^n))")
            d.show(
                "c >= 0",
                by=d.law("power_monotone", x=1, y="r", a="m - 2"),
                keep=True,
                ignore=[odds],
            )
            with d.case("1 <= h <= n", title="The lowest $h$ states"):
                sums = [d.at(counter["geometric-sum"], r="p/(1 - p)", a=2, b=b) for b in "hn"]
                mass = d.show(
                    "sum(mu(i), i, 1, h) = P_star*(1 + delta*(r^h - r)/(r - 1))/(1 + c*delta)",
                    "the counter's law, with its geometric sums",
                    by=[*law, *sums, d.at(counter["mass"], coin, k=1, t="h")],
                )
            for parity, error, slope in (
                (
                    ODD,
                    "sum(mu(i), i, 1, h)/2 + sum(mu(i), i, 1, h + 1)/2",
                    "w*(r + 1)*(w - 1)^2/(2*(r - 1)*(1 + r^n)^2)",
                ),
                (EVEN, "sum(mu(i), i, 1, h)", "w*(w - 1)*(w - r)/(r*(r - 1)*(1 + r^n)^2)"),
            ):
                with d.case(*parity[:2], title=parity[2]):
                    if parity is EVEN:
                        d.example(m=2, mu=["1/4", "3/4"], v=[0, "1/2"])
                    half = half_power(d, parity)
                    d.define("k1", slope)
                    step = d.theorem(
                        "The long-run error",
                        f"{error} = P_star + k1*delta/(1 + c*delta)",
                        "so it is $P_star + k1*delta$, to within a multiple of $delta^2$",
                        by=[half, mass, *[d.at(mass, h="h + 1")] * (parity is ODD)],
                        ignore=[odds, *law],
                        covers="FH72:Long-run error",
                    )
                    d.result("k1", "k1", by=step)

        with d.section("At the first end that is reached"):
            d.remark(
                "While $delta*N$ is small, the machine stays at the first end that it reaches. Let"
                " $a(i)$ be the chance under $H0$ that this is state $m$, from state $i$."
            )
            walk = [
                d.assume("a(1) = 0 and a(m) = 1"),
                d.assume("forall i in 2..n: a(i) = p*a(i + 1) + (1 - p)*a(i - 1)"),
            ]
            with d.case("1 <= h <= m", title="From any state"):
                ruin = d.show(
                    "a(h) = (1 - 1/r^(h - 1))/(1 - 1/r^n)",
                    "the gambler's ruin",
                    by=[*walk, d.at(escape["ruin"], coin, i="h")],
                )
            for parity, error, excess in (
                (ODD, "1 - a(h + 1)", "1/(1 + w) - P_star"),
                (EVEN, "1 - a(h)/2 - a(h + 1)/2", "(w + w/r - 2)/(2*(r^n - 1)) - P_star"),
            ):
                with d.case(*parity[:2], title=parity[2]):
                    if parity is EVEN:
                        d.example(m=2, a=[0, 1])
                    half = half_power(d, parity)
                    d.define("k2", excess)
                    step = d.theorem(
                        "The early error",
                        f"{error} = P_star + k2",
                        "from the middle",
                        by=[half, ruin, d.at(ruin, h="h + 1")],
                        ignore=[odds, *walk],
                    )
                    d.result("k2", "k2", by=step)

        with d.section("The rate at which the start is forgotten"):
            minors = [
                d.assume("V(0) = 0 and V(1) = 1", "the minors of the spectral gap's derivation"),
                d.assume("forall j in 2..n: V(j) = V(j - 1) - p*(1 - p)*V(j - 2)"),
            ]
            d.define("k3", "(2*p - 1)*(r^n + 1)/(r^n - 1)")
            step = d.theorem(
                "The slope of the gap",
                "V(n) > 0 and 1 - 2*p*(1 - p)*V(n - 1)/V(n) = k3",
                "at $k = 1$",
                by=[*minors, d.at(gap["positive"], coin), d.at(gap["slope"], coin, k=1)],
            )
            d.result("k3", "k3", by=step)

    with d.case("k1 > 0", "k2 > 0", "k3 > 0", "N >= 1", title="The model's minimum"):
        d.example(k1=1, k2="1/2", k3="1/2", N=4)
        d.remark(
            "The model joins the early error to the long-run error by one exponential. What"
            " follows is exact for the model, and an approximation for the machine, whose"
            " $delta$ must also lie between 0 and 1.",
            covers="FH72:Error at N",
        )
        d.define("delta_star", "log(N*k2*k3/k1)/(k3*N)")
        d.let("least", "k1/(k3*N)*(1 + log(N*k2*k3/k1))")
        decay = d.show(
            "k2*exp(-k3*delta_star*N) = k1/(k3*N)",
            "the derivative vanishes at this $delta$",
            by=d.law("exp_add", x="log(N*k2*k3/k1)", y="-k3*delta_star*N"),
        )
        attained = d.show(
            "k1*delta_star + k2*exp(-k3*delta_star*N) = least",
            by=decay,
            covers="FH72:Least error at N",
        )
        tangent = d.show(
            "k2*exp(-k3*delta*N) >= k2*exp(-k3*delta_star*N)*(1 + k3*(delta_star - delta)*N)",
            "an exponential lies above its tangent",
            by=d.law("exp_add", x="-k3*delta_star*N", y="k3*(delta_star - delta)*N"),
        )
        d.theorem(
            "In the model, the best $delta$ and the excess error fall as $log(N)/N$",
            "k1*delta + k2*exp(-k3*delta*N) >= k1*delta_star + k2*exp(-k3*delta_star*N) = least",
            by=[tangent, decay, attained],
            name="minimum",
            covers="FH72:Best delta",
        )

    with d.case("p > 0", "q > 0", "N >= 0", "M = 2^N", title="With unlimited memory"):
        d.example(p="9/10", q="1/10", N=1, M=2, X=["9/10", "1/10"], Y=["1/10", "9/10"])
        d.example(i=1, z="3/10", w="9/100")
        d.remark(
            "Number the $M$ sequences of $N$ tosses, and let $X(i)$ and $Y(i)$ be the chances of"
            " one under $H0$ and $H1$. The best rule errs on it with half the smaller of the two."
            " Each toss puts $p$ into one of them and $q$ into the other."
        )
        pairs = "forall i in 1..M: X(i) > 0 and Y(i) > 0 and X(i)*Y(i) = {}^N".format
        with d.case("z > 0", "w = z^2", title="For any product of the two chances"):
            product = d.assume(pairs("w"))
            with d.case("1 <= i <= M", title="One sequence"):
                one = d.show(
                    "min(X(i), Y(i)) <= z^N",
                    "the smaller of two numbers is at most their geometric mean",
                    by=product,
                )
            total = d.law("sum_monotone", {"f(i)": "min(X(i), Y(i))", "g(i)": "z^N"}, a=1, b="M")
            added = d.show(
                "sum(min(X(i), Y(i)), i, 1, M)/2 <= (2*z)^N/2",
                "add over the sequences",
                by=[one, total],
            )
        product = d.assume(pairs("(p*q)"))
        d.theorem(
            "The Chernoff bound",
            "sum(min(X(i), Y(i)), i, 1, M)/2 <= (2*sqrt(p*q))^N/2",
            by=[product, d.at(added, z="sqrt(p*q)", w="p*q")],
            name="chernoff",
            covers="FH72:Chernoff bound",
        )


Parity = tuple[str, str, str, str]
ODD = "(-1)^m = -1", "m = 2*h + 1", "An odd number of states", "(m - 1)/2"
EVEN = "(-1)^m = 1", "m = 2*h", "An even number of states", "m/2"


def half_power(d: Page, parity: Parity) -> Step:
    d.let("w", f"r^({parity[3]})")
    return d.show("w = r^h")
