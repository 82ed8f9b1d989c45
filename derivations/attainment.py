"""H69 Theorem 3, with its exceptions corrected."""

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given


@derivation("attainment", "When the bound is attained")
def attainment(d: Page) -> None:
    """To err with chance $P_star$ a machine needs the full spread and no mass between its end
    states. With three states or more it cannot have both. With two it can, exactly if both extreme
    likelihood ratios are observed with positive chance."""
    given.likelihood_ratios(d)
    with d.section("The regular case"):
        best = given.regular_priors(d)
        d.let("room", "G*alpha*beta - (1 - alpha)*(1 - beta)")
        d.let("off", "pi0*(G - 1)*(alpha - alpha_star)^2")
        excess = d.show(
            "(1 + alpha*(G - 1))*(P_e - P_star) = off + pi1*room",
            "an identity in $alpha$ and $beta$",
            by=[best.alpha, best.error],
        )
        with d.section("Any machine"):
            given.errors(d)
            right = d.show(
                "sum((1 - d(j))*mu0(j), j, 1, m) = sum(mu0(j), j, 1, m) - sum(d(j)*mu0(j), j, 1, m)"
                " = 1 - alpha and sum(d(j)*mu1(j), j, 1, m)"
                " = sum(mu1(j), j, 1, m) - sum((1 - d(j))*mu1(j), j, 1, m) = 1 - beta",
                "the chances of being right",
            )
            signs = d.show(
                "sum(d(j)*mu0(j), j, 1, m) >= 0 and sum((1 - d(j))*mu0(j), j, 1, m) >= 0"
                " and sum(d(j)*mu1(j), j, 1, m) >= 0 and sum((1 - d(j))*mu1(j), j, 1, m) >= 0"
            )
            d.show(
                "0 <= alpha <= 1 and 0 <= beta <= 1", by=[signs, right], keep=True, name="chances"
            )
            _not_ergodic(d, right, excess)
            with d.section("Ergodic machines"):
                given.chains(d)
                steady = given.steady_state(d)
                _slack(d, steady, right, excess)
                _ergodic(d, steady)
        _two_states(d, best.boundary)
    _prior_decides(d)


def _not_ergodic(d: Page, right: Step, excess: Step) -> None:
    d.use("nonergodic-spread")
    with d.section("Machines that are not ergodic"):
        d.example(k="1/3", mu0=["1/4", "3/4", 0], mu1=["3/4", "1/4", 0], d=[1, 0, 0])
        d.example(alpha="1/4", beta="1/4")
        d.assume(
            "k > 0 and (forall j in 1..m: k*mu1(j) <= mu0(j) <= k*gamma^(m - 2)*mu1(j))",
            "Theorem A1, with $k$ the least likelihood ratio of a state that has mass",
        )
        sums = d.show(
            "sum(d(j)*mu0(j), j, 1, m) >= k*sum(d(j)*mu1(j), j, 1, m)"
            " and sum((1 - d(j))*mu0(j), j, 1, m)"
            " <= k*gamma^(m - 2)*sum((1 - d(j))*mu1(j), j, 1, m)",
            "term by term",
        )
        sides = d.show(
            "alpha >= k*(1 - beta) and 1 - alpha <= k*gamma^(m - 2)*beta", by=[sums, right]
        )
        narrow = d.show("(1 - alpha)*(1 - beta) <= gamma^(m - 2)*alpha*beta", "multiply", by=sides)
        wide = d.show("1 - alpha <= gamma^(m - 2)*beta", by=narrow)
        room = d.show(
            "room >= gamma^(m - 2)*(gamma - 1)*alpha*beta >= (gamma - 1)*alpha*(1 - alpha)",
            "the narrower spread leaves room",
            by=[narrow, wide],
        )
        d.let("unit", "pi0*pi1*(gamma - 1)")
        d.let("distance", "unit*(alpha_star*(1 - alpha_star))^2")
        room = d.show("room >= (gamma - 1)*alpha*(1 - alpha)", by=room)
        wider = d.show("G - 1 >= pi1*(gamma - 1)", by=d.show("gamma^(m - 2) >= 1"))
        square = d.show("off >= unit*(alpha - alpha_star)^2", by=wider)
        parts = d.show(
            "pi1*room >= pi1*(gamma - 1)*alpha*(1 - alpha) >= unit*alpha*(1 - alpha)", by=room
        )
        least = d.show(
            "unit*((alpha - alpha_star)^2 + alpha*(1 - alpha)) >= distance > 0",
            "the left side is linear in $alpha$",
        )
        paid = d.show(
            "(1 + alpha*(G - 1))*(P_e - P_star) >= distance > 0", by=[excess, square, parts, least]
        )
        above = d.show("P_e > P_star", by=d.show("(1 + alpha*(G - 1))*(P_e - P_star) > 0", by=paid))
        most = d.show("(1 + alpha*(G - 1))*(P_e - P_star) <= G*(P_e - P_star)", by=above)
        d.theorem(
            "Theorem 3, if not ergodic",
            "G*(P_e - P_star) >= distance > 0",
            "such machines stay a fixed distance above the bound",
            by=[paid, most],
            name="not-ergodic",
            corrects="H69:Theorem 3",
        )


def _slack(d: Page, steady: given.SteadyState, right: Step, excess: Step) -> None:
    """What the excess error says about the spread and about the states between the ends."""
    spread_bound = d.use("spread-bound")
    given.slack(d)
    d.let("low(j)", "d(j)*(mu0(j) - L(1)*mu1(j))")
    d.let("high(j)", "(1 - d(j))*(L(1)*G*mu1(j) - mu0(j))")
    band = spread_bound["chain-band"]
    terms = d.show("forall j in 1..m: low(j) >= 0 and high(j) >= 0", "Theorem 1", by=band)
    sums = d.show(
        "0 <= sum(low(j), j, 1, m) = sum(d(j)*mu0(j), j, 1, m) - L(1)*sum(d(j)*mu1(j), j, 1, m) = U"
        " and 0 <= sum(high(j), j, 1, m)"
        " = L(1)*G*sum((1 - d(j))*mu1(j), j, 1, m) - sum((1 - d(j))*mu0(j), j, 1, m) = W",
        "each state has a share in the slack",
        by=[terms, right],
    )
    slack = d.show("U >= 0 and W >= 0", by=sums, name="slack")
    least = d.show(
        "0 < L(1) <= 1 <= L(1)*G",
        "both laws sum to 1",
        by=d.show(
            "L(1)*sum(mu1(j), j, 1, m) <= sum(mu0(j), j, 1, m) <= L(1)*G*sum(mu1(j), j, 1, m)",
            "sum Theorem 1",
            by=band,
        ),
        name="least",
    )
    shared = d.show("0 <= alpha*W + (1 - alpha)*U = L(1)*room", by=slack)
    room = d.show("0 <= alpha*W + (1 - alpha)*U <= room", by=[shared, least])
    d.let("weighted", "pi1*(alpha*W + (1 - alpha)*U)")
    d.let("cost", "off + weighted")
    parts = d.show("off >= 0 and weighted >= 0", by=slack)
    paid = d.show("0 <= cost <= (1 + alpha*(G - 1))*(P_e - P_star)", by=[excess, room, parts])
    above = d.show("P_e >= P_star", "Theorem 2", by=paid)
    most = d.show("(1 + alpha*(G - 1))*(P_e - P_star) <= G*(P_e - P_star)", by=above)
    d.theorem(
        "The cost of slack",
        "off <= G*(P_e - P_star) and weighted <= G*(P_e - P_star)",
        by=[paid, most, parts],
        name="cost",
    )
    top = d.show(
        "sum((1 - d(j))*mu0(j), j, 1, m) <= L(m)*sum((1 - d(j))*mu1(j), j, 1, m)",
        "no ratio exceeds the last",
        by=[steady.ratios, d.at(steady.ordered, k="m")],
    )
    top = d.show("1 - alpha <= L(m)*beta", by=[top, right])
    d.show(
        "(G - L(m)/L(1))*(1 - alpha) <= (L(m)/L(1))*W <= G*W",
        "so spread that is missing shows up as slack",
        by=[top, slack, spread_bound["spread"]],
        name="missing-spread",
    )
    with d.case("2 <= i <= m - 1", title="A state between the ends"):
        d.example(i=2)
        climb = spread_bound["climb"]
        between = d.show(
            "L(m) <= L(2)*gamma^(m - 2) and L(2) <= L(i) <= L(m - 1) <= L(1)*gamma^(m - 2)",
            "Lemma 2, from either end",
            by=[d.at(climb, t=2, i="m"), d.at(climb, t=1, i="m - 1")],
        )
        d.let("margin", "L(m)/gamma^(m - 2) - L(1)")
        apart = d.show(
            "margin <= L(i) - L(1) and margin <= L(1)*(gamma - 1) <= L(1)*G - L(i)",
            "its ratio is far from both extremes",
            by=[between, spread_bound["spread"]],
        )
        share = d.show(
            "margin*mu1(i) <= low(i) + high(i)", "whatever it decides", by=[apart, steady.ratios]
        )
        within = [
            d.law("sum_term", {"f(j)": f"{part}(j)"}, a=1, b="m", c="i") for part in ("low", "high")
        ]
        parts = d.show(
            "low(i) <= sum(low(j), j, 1, m) and high(i) <= sum(high(j), j, 1, m)",
            "no term exceeds its sum",
            by=[terms, *within],
        )
        d.show("margin*mu1(i) <= U + W", by=[share, parts, sums], name="between")


def _ergodic(d: Page, steady: given.SteadyState) -> None:
    here, spread = d.derivation, d.use("spread-bound")["spread"]
    with d.case("P_e <= P_star", title="A machine that attains the bound"):
        _two_state_example(d)
        zero = d.show("off <= 0 and weighted <= 0", by=here["cost"])
        best = d.show("alpha = alpha_star", by=zero)
        tight = d.show("U <= 0 and W <= 0", by=[zero, best, here["slack"]])
        full = d.show(
            "L(m) = L(1)*G",
            "it has the full spread",
            by=[here["missing-spread"], tight, best, spread],
        )
        with d.case("m >= 3", title="If it had a third state", contrary=True):
            third = d.show(
                "false", "state 2 would have no mass", by=[d.at(here["between"], i=2), tight, full]
            )
        two = d.show("m = 2", by=third)
        _extreme_moves(d, steady, full, two)
    d.theorem(
        "Theorem 3, if ergodic",
        "m >= 3 -> P_e > P_star",
        by=two,
        name="ergodic",
        corrects="H69:Theorem 3",
    )


def _two_state_example(d: Page) -> None:
    """The machine that remembers the last toss."""
    d.example(m=2, L=["1/3", 3], mu0=["1/4", "3/4"], mu1=["3/4", "1/4"], d=[1, 0])
    d.example(P0=[["1/4", "3/4"]] * 2, P1=[["3/4", "1/4"]] * 2)
    d.example(**dict.fromkeys(["alpha", "beta", "alpha_star", "beta_star", "P_star"], "1/4"))


def _extreme_moves(d: Page, steady: given.SteadyState, full: Step, two: Step) -> None:
    spread_bound = d.use("spread-bound")
    balance = d.show(
        "mu0(1)*P0(1, 2) = mu0(2)*P0(2, 1) and mu1(1)*P1(1, 2) = mu1(2)*P1(2, 1) > 0",
        "flow balance",
        by=[
            two,
            *(d.at(spread_bound[step], t=1) for step in ("balance-0", "balance-1", "crossing")),
        ],
    )
    occur = d.show("P1(1, 2) > 0 and P1(2, 1) > 0", "both moves occur", by=balance)
    ratio = d.show(
        "P0(1, 2)*P1(2, 1) = gamma*P0(2, 1)*P1(1, 2)", by=[balance, full, two, steady.ratios]
    )
    extreme = d.show(
        "P0(1, 2) = l_max*P1(1, 2) and P0(2, 1) = l_min*P1(2, 1)",
        "Lemma 1 holds with equality",
        by=[ratio, occur],
    )
    with d.section("Its rule"):
        machine = given.machine(d, given.LAST_TOSS_RULE)
        for way, j, k, gap in [
            ("up", 1, 2, "l_max*{1} - {0}"),
            ("down", 2, 1, "{0} - l_min*{1}"),
        ]:
            d.let("waste(x)", f"T({j}, {k}, x)*({gap.format('f0(x)', 'f1(x)')})")
            means = [f"sum(T({j}, {k}, x)*f{h}(x), x, 1, M)" for h in given.HYPOTHESES]
            total = d.show(
                "(forall x in 1..M: waste(x) >= 0)"
                f" and sum(waste(x), x, 1, M) = {gap.format(*means)} = 0",
                by=[extreme, *(d.at(matrix, j=j, k=k) for matrix in machine.matrices)],
            )
            d.theorem(
                f"Moving {way} needs an extreme observation",
                f"P1({j}, {k}) > 0 and (forall i in 1..M: waste(i) = 0)",
                "the move occurs, and only on the extreme ratio, which so has positive chance",
                by=[occur, total, d.law("sum_term", {"f(x)": "waste(x)"}, a=1, b="M", c="i")],
                name=f"extreme-{way}",
                corrects="H69:Theorem 3",
            )


def _two_states(d: Page, point: Step) -> None:
    with d.case("m = 2", title="Two states attain the bound"):
        _two_state_example(d)
        given.up_and_down(d)
        d.example(delta=1)
        d.assume("p0 = l_max*p1 and q0 = l_min*q1", "both extreme ratios are observed")
        d.define("k", "alpha_star*p0/((1 - alpha_star)*q0)")
        d.assume("0 < delta <= 1 and k*delta <= 1", "any such $delta$ will do")
        d.remark(
            """Move up on the greatest ratio with chance $delta$, and down on the least with chance
            $k*delta$. State 1 decides for $H1$."""
        )
        d.assume("alpha*delta*p0 = (1 - alpha)*k*delta*q0", "flow balance under $H0$")
        d.assume("(1 - beta)*delta*p1 = beta*k*delta*q1", "and under $H1$")
        first = d.show("alpha = alpha_star", "solve")
        second = d.show("beta = beta_star", by=point)
        d.theorem(
            "The first exception",
            "P_e = P_star",
            by=[first, second, point],
            name="two-states",
            corrects="H69:Theorem 3",
        )


def _prior_decides(d: Page) -> None:
    with d.section("The other exceptions"):
        d.example(pi0="99/100", pi1="1/100", c=0)
        d.assume("sum(mu0(j), j, 1, m) = 1 and sum(mu1(j), j, 1, m) = 1")
        d.assume("c = 0 and pi1 <= pi0 or c = 1 and pi0 <= pi1", "always name the likelier one")
        d.theorem(
            "The second exception",
            "pi0*c*sum(mu0(j), j, 1, m) + pi1*(1 - c)*sum(mu1(j), j, 1, m) = min(pi0, pi1)",
            "outside the regular case this error is $P_star$",
            name="prior-decides",
            corrects="H69:Theorem 3",
        )
        d.remark(
            """The third exception is an observation that only one hypothesis can produce. Then
            $gamma$ is infinite, and the machine of Appendix IV attains the bound, which is 0."""
        )
