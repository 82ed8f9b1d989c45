"""H69 Appendix III: (A12) to (A22), with the escape times in closed form."""

from symfm import Page, derivation

from ._facts import first_step


@derivation("escape-time", "The escape time")
def escape_time(d: Page) -> None:
    """The mean time that the counter takes from its wrong end to its right one, in closed form.
    It is affine in $1/delta$, so the traps that lower the error also slow the counter down."""
    d.integers("m", "i", "h")
    d.functions("f", "t", "s", "a", "u", "v")
    d.parameters("p", "delta", "m", "p1", "k")
    d.symbol("m", "the number of states")
    d.symbol("delta", "the factor that slows the move out of state 1")
    d.symbol("t", "the mean time from a state to state $m$")
    d.symbol("a", "the chance of reaching state $m$ before state 1")
    d.symbol("T0", "the mean time from state 1 to state $m$ under $H0$")
    d.symbol("T1", "the mean time from state $m$ to state 1 under $H1$")
    d.symbol("T_prime", "the escape time")
    d.let("n", "m - 1")
    d.let("w", "1 - (q/p)^n")
    d.example(m=3, i=2, h=1, p="3/4", q="1/4", c=1, delta="1/3", t=["20/3", "8/3", 0])
    d.example(f=["20/3", "8/3", 0], a=[0, "3/4", 1], u=[0, "3/4", 0], v=[0, "1/4", 0])

    first_step(d)
    d.assume("m >= 2")

    with d.case("p > 0", "q > 0", title="The walk between the ends"):
        d.remark("The counter moves up with chance $p$ and down with chance $q$.")
        walk = d.assume(
            "forall i in 2..m - 1: p*(f(i) - f(i + 1)) = c + q*(f(i - 1) - f(i))",
            "a mean time has $c = 1$, and an absorption chance has $c = 0$",
        )
        d.let("first", "f(1) - f(2)")
        with d.case("p != q", title="With a drift"):
            steps = d.show(
                "forall i in 1..m - 1:"
                " f(i) - f(i + 1) = c/(p - q) + (first - c/(p - q))*(q/p)^(i - 1)",
                "induction",
                by=walk,
                induction=True,
            )
            drifting = d.show(
                "forall i in 1..m: f(1) - f(i)"
                " = c*(i - 1)/(p - q) + (first - c/(p - q))*p*(1 - (q/p)^(i - 1))/(p - q)",
                "add up the differences",
                by=steps,
                induction=True,
            )
        with d.case("p = q", title="With none"):
            d.example(p="1/2", q="1/2", f=[6, 4, 0])
            steps = d.show(
                "forall i in 1..m - 1: f(i) - f(i + 1) = first + c*(i - 1)/p",
                "induction",
                by=walk,
                induction=True,
            )
            level = d.show(
                "forall i in 1..m: f(1) - f(i) = (i - 1)*first + c*(i - 1)*(i - 2)/(2*p)",
                "add up the differences",
                by=steps,
                induction=True,
            )

        with d.case("f(1) = 0 and f(m) = 0", "c = 0", title="Uniqueness"):
            d.example(f=[0, 0, 0], c=0)
            pinned = d.show(
                "f(2) = 0",
                "the first difference must vanish",
                by=[d.at(drifting, i="m"), d.at(level, i="m")],
                split=["p < q", "p > q"],
            )

    with d.case("p > 0", "q > 0", "delta > 0", title="From one end to the other"):
        d.assume("t(m) = 0", "$t(i)$ is the mean time from state $i$ to state $m$")
        trap = d.assume("t(1) = 1 + delta*p*t(2) + (1 - delta*p)*t(1)", "the first move from 1")
        inside = d.assume(
            "forall i in 2..m - 1: t(i) = 1 + p*t(i + 1) + q*t(i - 1) + (1 - p - q)*t(i)",
            "and from any other state",
        )
        d.define("T0", "t(1)", covers="H69:A13")
        leave = d.show(
            "T0 = 1/(delta*p) + t(2)",
            "the wait in state 1, and the time from state 2",
            by=trap,
            covers=["H69:A18", "H69:A19"],
        )
        times = {"f(i)": "t(i)"}
        with d.case("p != q", title="With a drift"):
            biased = d.theorem(
                "The escape time",
                "T0 = (w*(1/delta - 1) + n)/(p - q) - q*w/(p - q)^2",
                "the walk at $i = m$",
                by=[leave, inside, d.at(drifting, times, c=1, i="m")],
                name="biased",
            )
            d.show(
                "delta*T0 = w/(p - q) + delta*((n - w)/(p - q) - q*w/(p - q)^2) and w/(p - q) > 0",
                "so $T0$ is affine in $1/delta$, and proportional to it only in the limit",
                by=biased,
                split=["p < q", "p > q"],
                name="affine",
            )
        with d.case("p = q", title="With none"):
            d.example(p="1/2", q="1/2", t=[14, 8, 0])
            fair = d.theorem(
                "The escape time with no drift",
                "T0 = (n*(1/delta - 1) + n*m/2)/p",
                "the walk at $i = m$",
                by=[leave, inside, d.at(level, times, c=1, i="m")],
                name="fair",
            )

        with d.section("The thesis's decomposition"):
            d.remark(
                "From state $i$ the walk next meets state $m$ with chance $a(i)$, and otherwise"
                " state 1. Let $u(i)$ and $v(i)$ be the mean time until then, counted only in the"
                " first case and only in the second."
            )
            ends = d.assume(
                "a(1) = 0 and a(m) = 1 and u(1) = 0 and u(m) = 0 and v(1) = 0 and v(m) = 0"
            )
            moves = [
                d.assume(f"forall i in 2..m - 1: {first_move(name, source)}")
                for name, source in [("a", ""), ("u", "a(i) + "), ("v", "1 - a(i) + ")]
            ]
            rest = {"f(i)": "t(i) - u(i) - v(i) - (1 - a(i))*t(1)"}
            parts = d.show(
                "t(2) = u(2) + v(2) + (1 - a(2))*T0",
                "the difference is a walk with $c = 0$ that vanishes at both ends",
                by=[ends, inside, *moves, d.at(pinned, rest, c=0)],
                covers=["H69:A20", "H69:A21"],
            )
            d.show(
                "T0*a(2) = 1/(delta*p) + u(2) + v(2)",
                "solve for $T0$; none of $a(2)$, $u(2)$ and $v(2)$ depends on $delta$",
                by=[leave, parts],
                covers="H69:A22",
            )

    with d.case("0 < delta <= 1", title="For coins"):
        d.example(p1="1/4", k=1, pi0="1/2", s=[0, "8/3", "20/3"])
        with d.case("0 < p < 1", title="Under $H0$"):
            equations = [
                d.assume("t(m) = 0 and t(1) = 1 + delta*p*t(2) + (1 - delta*p)*t(1)"),
                d.assume("forall i in 2..m - 1: t(i) = 1 + p*t(i + 1) + (1 - p)*t(i - 1)"),
            ]
            with d.case("p != 1/2", title="A biased coin"):
                d.let("w", "1 - ((1 - p)/p)^n")
                time = "(w*(1/delta - 1) + n)/(2*p - 1) - (1 - p)*w/(2*p - 1)^2"
                step = d.show(f"t(1) = {time}", by=[*equations, d.at(biased, q="1 - p")])
                d.result("T0", time, by=step)
            with d.case("p = 1/2", title="A fair coin"):
                d.example(p="1/2", t=[14, 8, 0])
                time = "2*n*(1/delta - 1) + n*m"
                step = d.show(f"t(1) = {time}", by=[*equations, d.at(fair, q="1 - p")])
                d.result("T0", time, by=step)

        with d.case("0 < p1 < 1", "k > 0", "k*delta <= 1", title="Under $H1$"):
            d.remark(
                "Let $s(i)$ be the mean time from state $i$ to state 1, so that $T1 = s(m)$."
                " Reversing the order of the states gives the equations under $H0$.",
                covers="H69:A14",
            )
            d.let("out", "k*delta*(1 - p1)")
            equations = [
                d.assume("s(1) = 0 and s(m) = 1 + out*s(m - 1) + (1 - out)*s(m)"),
                d.assume("forall i in 2..m - 1: s(i) = 1 + p1*s(i + 1) + (1 - p1)*s(i - 1)"),
            ]
            mirror = {"t(i)": "s(m + 1 - i)", "p": "1 - p1", "q": "p1", "delta": "k*delta"}
            with d.case("p1 != 1/2", title="A biased coin"):
                d.let("w", "1 - (p1/(1 - p1))^n")
                time = "(w*(1/(k*delta) - 1) + n)/(1 - 2*p1) - p1*w/(1 - 2*p1)^2"
                step = d.show(f"s(m) = {time}", by=[*equations, d.at(biased, mirror)])
                d.result("T1", time, by=step)
            with d.case("p1 = 1/2", title="A fair coin"):
                d.example(p1="1/2", s=[0, 8, 14])
                time = "2*n*(1/(k*delta) - 1) + n*m"
                step = d.show(f"s(m) = {time}", by=[*equations, d.at(fair, mirror)])
                d.result("T1", time, by=step)
        d.remark(
            "The escape time $T_prime = pi0*T0 + pi1*T1$ is then affine in $1/delta$ too.",
            covers="H69:A12",
        )

    with d.case("p > q", "q > 0", title="The first end that is reached"):
        d.let("r", "p/q")
        ends = d.assume("a(1) = 0 and a(m) = 1")
        move = d.assume(f"forall i in 2..m - 1: {first_move('a')}")
        rising = d.show(
            "forall i in 1..m: a(i) = a(2)*(1 - (q/p)^(i - 1))/(1 - q/p)",
            "the walk with $c = 0$",
            by=[ends, move, d.at(drifting, {"f(i)": "a(i)"}, c=0)],
        )
        ruin = d.show(
            "forall i in 1..m: a(i) = (1 - (q/p)^(i - 1))/w",
            "the gambler's ruin",
            by=[ends, rising, d.at(rising, i="m")],
            name="ruin",
        )
        d.assume("m = 2*h + 1")
        wrong = d.show(
            "1 - a(h + 1) = 1/(1 + r^h)",
            "from the middle; by symmetry this is also the error at the first end reached",
            by=ruin,
            covers=["H69:A15", "H69:A16"],
        )
        d.define("P_star", "1/(1 + r^(2*h))", "under equal priors")
        d.theorem(
            "That error is a little less than $sqrt(P_star)$",
            "(1 - 2/r^h)*P_star < (1 - a(h + 1))^2 < P_star",
            by=wrong,
            name="root",
            corrects="H69:A17",
        )


def first_move(f: str, source: str = "") -> str:
    return f"(p + q)*{f}(i) = {source}p*{f}(i + 1) + q*{f}(i - 1)"
