"""H69 (14), (32) and (32a)."""

from symfm import Page, derivation


@derivation("flow-balance", "Flow balance")
def flow_balance(d: Page) -> None:
    """In the steady state as much probability crosses any cut one way as the other. For a chain
    that moves between neighbours this fixes the stationary law."""
    d.integers("m", "t", "i")
    d.functions("mu", "P", "c")
    d.symbol("m", "the number of states")
    d.symbol("P", "the chance of a move from one state to another", latex="p")
    d.symbol("mu", "the stationary chance of a state")
    d.let("flow(j, k)", "mu(j)*P(j, k)")
    d.example(m=3, t=1, i=1, p="3/4", q="1/4", mu=["1/13", "3/13", "9/13"], c=[1, 0, 1])
    d.example(P=[["1/4", "3/4", 0], ["1/4", 0, "3/4"], [0, "1/4", "3/4"]])

    rows = d.assume("forall j in 1..m: sum(P(j, k), k, 1, m) = 1", "every row is a law")
    steady = d.assume(
        "forall k in 1..m: sum(flow(j, k), j, 1, m) = mu(k)",
        "the law is stationary",
        covers="H69:5",
    )

    with d.section("Any cut"):
        d.remark("Let $c(j)$ be 1 for the states of a set $C$ and 0 for the others.")
        leaving = d.show(
            "sum(c(j)*sum(flow(j, k), k, 1, m), j, 1, m) = sum(c(j)*mu(j), j, 1, m)",
            "the flow out of the states of $C$",
            by=d.show(
                "forall j in 1..m: sum(flow(j, k), k, 1, m) = mu(j)*sum(P(j, k), k, 1, m) = mu(j)",
                "all of a state's mass moves somewhere",
                by=rows,
                name="outflow",
            ),
        )
        entering = d.show(
            "sum(sum(c(k)*flow(j, k), j, 1, m), k, 1, m)"
            " = sum(c(k)*sum(flow(j, k), j, 1, m), k, 1, m) = sum(c(k)*mu(k), k, 1, m)",
            "the flow into them",
            by=steady,
        )
        net = d.show(
            "sum(sum(c(j)*(1 - c(k))*flow(j, k), k, 1, m), j, 1, m)"
            " - sum(sum((1 - c(j))*c(k)*flow(j, k), k, 1, m), j, 1, m)"
            " = sum(c(j)*sum(flow(j, k), k, 1, m), j, 1, m)"
            " - sum(sum(c(k)*flow(j, k), k, 1, m), j, 1, m)",
            "moves within $C$ cancel",
        )
        swap = d.law("sum_swap", {"f(j, k)": "c(k)*flow(j, k)"}, a=1, b="m", c=1, d="m")
        d.theorem(
            "Flow balance",
            "sum(sum(c(j)*(1 - c(k))*flow(j, k), k, 1, m), j, 1, m)"
            " = sum(sum((1 - c(j))*c(k)*flow(j, k), k, 1, m), j, 1, m)",
            "exchange the order of summation",
            by=[leaving, entering, net, swap],
            name="any-cut",
            covers=["H69:14", "H69:14a", "H69:14b"],
        )

    with d.section("The cut after a state"):
        d.assume("0 <= t <= m")
        d.let("across(a, b, e, f)", "sum(sum(flow(j, k), k, e, f), j, a, b)")
        with d.case("1 <= i <= t", title="A state below the cut"):
            out = d.show(
                "sum(flow(i, k), k, 1, t) + sum(flow(i, k), k, t + 1, m) = mu(i)",
                "split its outflow at the cut",
                by=[
                    d.derivation["outflow"],
                    d.law("sum_split", {"f(k)": "flow(i, k)"}, a=1, b="m", c="t"),
                ],
            )
            into = d.show(
                "sum(flow(j, i), j, 1, t) + sum(flow(j, i), j, t + 1, m) = mu(i)",
                "and its inflow",
                by=[steady, d.law("sum_split", {"f(j)": "flow(j, i)"}, a=1, b="m", c="t")],
            )
        leaving = d.show(
            "across(1, t, 1, t) + across(1, t, t + 1, m) = sum(mu(j), j, 1, t)",
            "sum the outflows",
            by=out,
        )
        entering = d.show(
            "sum(sum(flow(j, k), j, 1, t), k, 1, t) + sum(sum(flow(j, k), j, t + 1, m), k, 1, t)"
            " = sum(mu(k), k, 1, t)",
            "sum the inflows",
            by=into,
        )
        swaps = [
            d.law("sum_swap", {"f(j, k)": "flow(j, k)"}, a=first, b=last, c=1, d="t")
            for first, last in [("1", "t"), ("t + 1", "m")]
        ]
        cut = d.theorem(
            "Flow balance after a state",
            "across(1, t, t + 1, m) = across(t + 1, m, 1, t)",
            "exchange the order of summation",
            by=[leaving, entering, *swaps],
            name="cut",
        )

    with d.section("Moves between neighbours"):
        near = d.assume(
            "forall j in 1..m, k in 1..m: k > j + 1 or j > k + 1 -> P(j, k) = 0",
            "no state is skipped",
        )
        with d.case("1 <= t <= m - 1", title="One cut"):
            d.let("up(a, b)", "sum(sum(flow(j, k), k, t + 1, m), j, a, b)")
            d.let("down(a, b)", "sum(sum(flow(j, k), k, 1, t), j, a, b)")
            none = d.show(
                "up(1, t - 1) = 0 and sum(flow(t, k), k, t + 2, m) = 0"
                " and down(t + 2, m) = 0 and sum(flow(t + 1, k), k, 1, t - 1) = 0",
                "these moves skip a state",
                by=near,
            )
            edge = d.show(
                "flow(t, t + 1) = flow(t + 1, t)", "one move is left each way", by=[cut, none]
            )
        detailed = d.theorem(
            "Detailed balance",
            "forall i in 1..m - 1: mu(i)*P(i, i + 1) = mu(i + 1)*P(i + 1, i)",
            by=edge,
            name="detailed",
        )

        with d.case("p > 0", "q > 0", title="The saturable counter"):
            moves = d.assume(
                "forall i in 1..m - 1: P(i, i + 1) = p and P(i + 1, i) = q",
                "up with chance $p$, down with chance $q$; under the other hypothesis they swap",
            )
            ratio = d.show(
                "forall i in 1..m - 1: mu(i + 1) = (p/q)*mu(i)",
                "detailed balance",
                by=[detailed, moves],
                covers="H69:32",
            )
            d.theorem(
                "The counter's stationary law",
                "forall i in 1..m: mu(i) = mu(1)*(p/q)^(i - 1)",
                "induction",
                by=ratio,
                induction=True,
                name="geometric",
                covers="H69:32a",
            )
