"""H69 Theorem 4, with (43) to (49)."""

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given
from ._machines import HYPOTHESES


@derivation("near-optimal", "Machines whose error is near the bound")
def near_optimal(d: Page) -> None:
    """The errors of a sequence of machines tend to $P_star$ exactly if their spreads tend to
    $gamma^(m - 1)$, the states between the ends lose their mass, and $mu0(1)$ tends to
    $alpha_star$. Each direction is an inequality in a tolerance $epsilon$."""
    d.symbol("epsilon", "a tolerance")
    given.likelihood_ratios(d)
    best = given.regular_priors(d)
    attainment = d.use("attainment")
    with d.section("In the limit"):
        _limit(d, best)
    with d.section("Before the limit"):
        d.remark(
            """A machine that is not ergodic has a spread of at most $gamma^(m - 2)$, and errs a
            fixed amount more than $P_star$. So in either direction the machines of a sequence are
            ergodic in the end."""
        )
        given.errors(d)
        given.chains(d)
        steady = given.steady_state(d)
        d.assume("d(1) = 1 and d(m) = 0", "the ends decide as they should")
        d.show("0 <= alpha <= 1 and 0 <= beta <= 1", by=attainment["chances"], keep=True)
        for h in HYPOTHESES:
            d.let(f"inner{h}", f"sum(mu{h}(j), j, 2, m - 1)")
        ends = _ends(d)
        with d.section("The conditions suffice"):
            _sufficient(d, steady, ends, best.boundary)
        with d.section("The conditions are needed"):
            _necessary(d, ends)


def _limit(d: Page, best: given.BestPoint) -> None:
    d.remark(
        "Write $a0$ and $a1$ for the limits of the mass of state 1, $b0$ and $b1$ of state $m$."
    )
    d.symbol("C", "the limit of the likelihood ratio of state 1")
    for h in HYPOTHESES:
        d.symbol(f"a{h}", f"the limit of $mu{h}(1)$")
        d.symbol(f"b{h}", f"the limit of $mu{h}(m)$")
    d.example(a0="1/10", b0="9/10", a1="9/10", b1="1/10", C="1/9")
    d.let("z", "sqrt(pi1*G/pi0)")
    d.assume("C > 0 and a0 = C*a1 and b0 = C*G*b1", "the full spread")
    d.assume("a0 + b0 = 1", "no mass between the ends")
    d.assume("a0 = (z - 1)/(G - 1)", "the third condition")
    d.show("b0 = 1 - (z - 1)/(G - 1) = (G - z)/(G - 1)", covers=["H69:43", "H69:44"])
    d.show(
        "a1 = (1/C)*((z - 1)/(G - 1)) and b1 = (1/(C*G))*((G - z)/(G - 1))",
        covers=["H69:45", "H69:46"],
    )
    d.assume("a1 + b1 = 1", "no mass between the ends under $H1$ either", covers="H69:47")
    ratio = d.show("C = z/G", "solve", covers="H69:48")
    d.show(
        "pi0*a0 + pi1*b1 = (2*sqrt(pi0*pi1*G) - 1)/(G - 1) = P_star",
        by=[ratio, best.error],
        name="limit",
        covers="H69:49",
    )


def _ends(d: Page) -> Step:
    """The errors differ from the masses of the ends by at most the mass between them."""
    parts = [
        d.show(
            f"sum({term}, j, 1, m) = {first} + sum({term}, j, 2, m - 1) + {last}",
            "take off both ends",
            by=d.law("sum_split", {"f(j)": term}, a=1, b="m", c="m - 1"),
        )
        for term, first, last in [
            ("mu0(j)", "mu0(1)", "mu0(m)"),
            ("mu1(j)", "mu1(1)", "mu1(m)"),
            ("d(j)*mu0(j)", "d(1)*mu0(1)", "d(m)*mu0(m)"),
            ("(1 - d(j))*mu1(j)", "(1 - d(1))*mu1(1)", "(1 - d(m))*mu1(m)"),
        ]
    ]
    inner = d.show(
        "0 <= sum(d(j)*mu0(j), j, 2, m - 1) <= inner0"
        " and 0 <= sum((1 - d(j))*mu1(j), j, 2, m - 1) <= inner1",
        "term by term",
    )
    return d.show(
        "0 <= alpha - mu0(1) <= inner0 and 0 <= beta - mu1(m) <= inner1"
        " and mu0(1) + mu0(m) <= 1 and mu1(1) + mu1(m) <= 1",
        by=[*parts, inner],
    )


def _trapped_example(d: Page) -> None:
    """The three-state counter with traps of 1/100000."""
    for h, up, down in ("0", "3/4", "1/4"), ("1", "1/4", "3/4"):
        rise, fall = f"{up}/100000", f"{down}/100000"
        rows = [[f"1 - {rise}", rise, 0], [down, 0, up], [0, fall, f"1 - {fall}"]]
        d.example({f"P{h}": rows})
    law = [f"{weight}/1000003" for weight in (100000, 3, 900000)]
    d.example(mu0=law, mu1=law[::-1], alpha="200003/2000006", beta="200003/2000006")


def _sufficient(d: Page, steady: given.SteadyState, ends: Step, point: Step) -> None:
    d.example(epsilon="1/4")
    d.assume("epsilon >= 0 and L(m)/L(1) >= G - epsilon", "the first condition")
    d.assume("inner0 <= epsilon and inner1 <= epsilon", "the second")
    d.assume("-epsilon <= mu0(1) - alpha_star <= epsilon", "the third")
    masses = d.show(
        "0 <= mu0(1) and 0 <= mu0(m) <= 1 - mu0(1) and 0 <= mu1(m) and 0 <= mu1(1) <= 1 - mu1(m)",
        by=ends,
    )
    cross = d.show("(L(m)/L(1))*mu0(1)*mu1(m) = mu0(m)*mu1(1)", by=steady.ratios)
    most = d.show("(L(m)/L(1))*mu0(1)*mu1(m) <= (1 - mu0(1))*(1 - mu1(m))", by=[cross, masses])
    near = d.show(
        "(G - epsilon)*mu0(1)*mu1(m) <= (1 - mu0(1))*(1 - mu1(m))",
        "the ends are nearly on the boundary",
        by=[most, masses],
    )
    d.let("lever", "1 + mu1(m)*(G - 1)")
    moved = d.show(
        "(mu1(m) - beta_star)*(1 + alpha_star*(G - 1))"
        " <= (alpha_star - mu0(1))*lever + epsilon*mu0(1)*mu1(m)",
        "and the best point is on it",
        by=[near, point],
    )
    small = d.show(
        "(alpha_star - mu0(1))*lever <= epsilon*lever <= epsilon*G"
        " and epsilon*mu0(1)*mu1(m) <= epsilon",
        by=masses,
    )
    last = d.show(
        "(mu1(m) - beta_star)*(1 + alpha_star*(G - 1)) <= (G + 1)*epsilon", by=[moved, small]
    )
    last = d.show("mu1(m) - beta_star <= (G + 1)*epsilon", by=last)
    both = d.show(
        "alpha <= alpha_star + (G + 2)*epsilon and beta <= beta_star + (G + 2)*epsilon",
        by=[last, ends],
    )
    weighted = d.show("P_e <= pi0*alpha_star + pi1*beta_star + (G + 2)*epsilon", by=both)
    d.theorem(
        "Theorem 4, sufficiency",
        "P_e <= P_star + (G + 2)*epsilon",
        by=[weighted, point],
        name="sufficient",
        corrects="H69:Theorem 4",
    )


def _necessary(d: Page, ends: Step) -> None:
    attainment = d.use("attainment")
    d.symbol("eta", "a margin that keeps $alpha$ away from 0 and 1")
    d.symbol("sigma", "a bound on the slack")
    _trapped_example(d)
    d.example(epsilon="1/200000", eta="1/20", sigma="81/5000")
    d.remark("Fix a margin $eta$. Then $sigma$ is a fixed multiple of $epsilon$.")
    given.slack(d)
    d.assume("eta > 0 and 2*eta <= alpha_star <= 1 - 2*eta")
    near = d.assume("P_e <= P_star + epsilon", "the error is near the bound")
    d.assume("G*epsilon <= pi0*(G - 1)*eta^2", "$epsilon$ is small")
    d.assume("pi1*eta*sigma = G*epsilon", "this defines $sigma$")
    costs = d.show(
        "pi0*(G - 1)*(alpha - alpha_star)^2 <= G*epsilon"
        " and pi1*(alpha*W + (1 - alpha)*U) <= G*epsilon",
        by=[attainment["cost"], near],
    )
    close = d.show("(alpha - alpha_star)^2 <= eta^2", by=costs)
    away = d.show(
        "eta <= alpha <= 1 - eta", by=d.show("-eta <= alpha - alpha_star <= eta", by=close)
    )
    slack = d.show(
        "U + W <= sigma",
        by=[
            d.show("eta*(U + W) <= alpha*W + (1 - alpha)*U", by=[away, attainment["slack"]]),
            d.show("alpha*W + (1 - alpha)*U <= eta*sigma", by=costs),
        ],
    )
    less = d.show(
        "(G - L(m)/L(1))*eta <= (G - L(m)/L(1))*(1 - alpha)",
        by=[d.use("spread-bound")["spread"], away],
    )
    more = d.show("G*W <= G*sigma", by=[attainment["slack"], slack])
    missing = d.show(
        "(G - L(m)/L(1))*eta <= G*sigma", by=[less, attainment["missing-spread"], more]
    )
    spread = d.theorem(
        "Theorem 4, the spread",
        "L(m)/L(1) >= G - G*sigma/eta",
        by=missing,
        name="spread",
        corrects="H69:Theorem 4",
    )
    d.assume("2*gamma*sigma <= (gamma - 1)*eta", "$epsilon$ is smaller still")
    d.let("margin", "L(m)/gamma^(m - 2) - L(1)")
    lost = d.show("G*sigma/eta <= G*(gamma - 1)/(2*gamma)")
    wide = d.show("L(m)/L(1) >= G*(gamma + 1)/(2*gamma)", by=[spread, lost])
    wide = d.show("margin >= L(1)*(gamma - 1)/2", by=wide)
    d.let("most", "2*G*sigma/(gamma - 1)")
    with d.case("2 <= i <= m - 1", title="A state between the ends"):
        d.example(i=2)
        light = d.show(
            "L(1)*(gamma - 1)*mu1(i) <= 2*sigma", by=[attainment["between"], wide, slack]
        )
        heavy = d.show(
            "mu0(i) <= L(1)*G*mu1(i) and mu1(i) <= L(1)*G*mu1(i)",
            "Theorem 1",
            by=[d.use("spread-bound")["chain-band"], attainment["least"]],
        )
        each = d.show("mu0(i) <= most and mu1(i) <= most", by=[light, heavy])
    each = d.show("forall j in 2..m - 1: mu0(j) <= most and mu1(j) <= most", by=each)
    summed = [
        d.law("sum_monotone", {"f(j)": f"mu{h}(j)", "g(j)": "most"}, a=2, b="m - 1")
        for h in HYPOTHESES
    ]
    inner = d.theorem(
        "Theorem 4, the states between the ends",
        "inner0 <= (m - 2)*most and inner1 <= (m - 2)*most",
        "sum",
        by=[each, *summed],
        name="inner",
        corrects="H69:Theorem 4",
    )
    d.theorem(
        "Theorem 4, the first state",
        "0 <= alpha - mu0(1) <= (m - 2)*most and (alpha - alpha_star)^2 <= G*epsilon/(pi0*(G - 1))",
        "so $mu0(1)$ tends to $alpha_star$",
        by=[ends, inner, costs],
        name="first",
        corrects="H69:Theorem 4",
    )
