"""H69 Theorem 2: (18) to (31)."""

from symfm import Page, derivation
from symfm.proof.calculus import minimise

from . import _machines as given

BOUNDARY = "1 - alpha - beta + alpha*beta*(1 - G)"
BAND = "forall i in 1..m: k*mu1(i) <= mu0(i) <= k*G*mu1(i)"
LAWS = "sum(mu0(i), i, 1, m) = 1 and sum(mu1(i), i, 1, m) = 1"
REGULAR = ["0 < pi0 < 1", "G > pi0/pi1", "G > pi1/pi0"]
BOUND = "pi0*alpha + pi1*beta >= (2*sqrt(pi0*pi1*G) - 1)/(G - 1)"
DEGENERATE = "pi0*G <= pi1 or pi1*G <= pi0 -> pi0*alpha + pi1*beta >= min(pi0, pi1)"
SQUARE = ["0 <= alpha <= 1", "0 <= beta <= 1"]


@derivation("error-bound", "The lower bound on the error")
def error_bound(d: Page) -> None:
    """A spread of at most $gamma^(m - 1)$ ties the two error chances together. The least Bayes
    error that this allows is $P_star$, and no machine with $m$ states does better."""
    spread = d.use("spread-bound")
    d.integers("m")
    d.functions("mu0", "mu1", "d")
    d.parameters("gamma", "m", "pi0")
    d.symbol("gamma", "the largest likelihood ratio of an observation over the smallest")
    d.symbol("pi0", "the prior chance of $H0$")
    d.symbol("pi1", "the prior chance of $H1$")
    d.symbol("alpha", "the long-run chance of error under $H0$")
    d.symbol("beta", "the long-run chance of error under $H1$")
    d.symbol("P_star", "the greatest lower bound on the error")
    d.let("G", "gamma^(m - 1)")
    d.example(gamma=9, m=3, pi0="1/2", alpha="1/10", beta="1/10", **{"lambda": "1/18"})

    d.assume("gamma >= 1")
    d.assume("m >= 1")
    d.assume("0 <= pi0 <= 1")
    d.define("pi1", "1 - pi0")

    with d.section("From the spread to a constraint"):
        d.example(k="1/9", mu0=["1/13", "3/13", "9/13"], mu1=["9/13", "3/13", "1/13"], d=[1, 1, 0])
        laws = d.assume(LAWS)
        d.assume("forall i in 1..m: mu0(i) >= 0 and mu1(i) >= 0")
        d.assume("k > 0", "the least state likelihood ratio")
        d.assume(BAND, "the spread is at most $G$")
        decisions(d)
        right = d.show(
            "1 = sum(mu0(i), i, 1, m) = alpha + sum((1 - d(i))*mu0(i), i, 1, m)"
            " and 1 = sum(mu1(i), i, 1, m) = beta + sum(d(i)*mu1(i), i, 1, m)",
            "each state decides one way or the other",
            by=laws,
        )
        first = d.show(
            "alpha >= k*sum(d(i)*mu1(i), i, 1, m) = k*(1 - beta)",
            "term by term",
            by=right,
            covers="H69:21",
        )
        second = d.show(
            "beta >= sum((1 - d(i))*mu0(i), i, 1, m)/(k*G) = (1 - alpha)/(k*G)",
            "likewise",
            by=right,
            covers="H69:22",
        )
        signs = d.show(
            "alpha >= 0 and beta >= 0"
            " and sum((1 - d(i))*mu0(i), i, 1, m) >= 0 and sum(d(i)*mu1(i), i, 1, m) >= 0",
            "no term is negative",
        )
        chances = d.show("0 <= alpha <= 1 and 0 <= beta <= 1", by=[right, signs], name="chances")
        d.theorem(
            "The operating characteristic",
            "alpha*beta >= (1 - alpha)*(1 - beta)/G",
            "multiply",
            by=[first, second, chances],
            name="constraint",
            covers="H69:23",
        )

    with d.section("The least error under the constraint"):
        for condition in SQUARE:
            d.assume(condition)
        d.assume("alpha*beta >= (1 - alpha)*(1 - beta)/G")
        d.show(
            "alpha > 0 and beta > 0 -> (1 - alpha)*(1 - beta)/(alpha*beta) <= G",
            "the same, rearranged",
            covers="H69:24",
        )
        d.theorem(
            "The Neyman–Pearson boundary",
            "beta >= (1 - alpha)/(1 + alpha*(G - 1))",
            "solve for $beta$",
            name="neyman-pearson",
        )

        with d.case(*REGULAR, title="The regular case"):
            d.show("G > 1", "one of the two ratios is at least 1", split="pi0 <= pi1", keep=True)
            found = minimise(
                d,
                "pi0*alpha + pi1*beta",
                BOUNDARY,
                over=("alpha", "beta"),
                domain=SQUARE,
                value="P_star",
                covers=[f"H69:{number}" for number in range(25, 32)],
            )
            d.result("lambda", "lambda_star", by=found.stationary)
            d.result("alpha_star", "alpha_star", by=found.feasible)
            d.result("beta_star", "beta_star", by=found.feasible)
            d.result("P_star", "P_star", by=found.least)
            d.theorem(
                "The lower bound",
                BOUND,
                by=found.least,
                name="regular",
                covers="H69:18",
            )
            d.show(
                "lambda_star = sqrt(pi0*pi1/G) and alpha_star = (sqrt(pi1/pi0*G) - 1)/(G - 1)"
                " and beta_star = (sqrt(pi0/pi1*G) - 1)/(G - 1)",
                "the values agree with the thesis",
                name="as-printed",
            )
            d.show("0 < P_star < pi0 and P_star < pi1", "memory helps", name="helps")

        for favoured, other, alpha, beta in ("pi0", "pi1", 0, 1), ("pi1", "pi0", 1, 0):
            with d.case(
                f"{favoured} > {other}", f"{other}*G <= {favoured}", title="The prior decides"
            ):
                d.example(pi0="99/100" if beta else "1/100")
                corner(d, alpha, beta, other, f"{favoured}-decides")

        with d.case("pi0 = pi1", "G = 1", title="Nothing to learn"):
            d.example(gamma=1, alpha="1/2", beta="1/2")
            d.remark("Here the formula is $0/0$, and every point with $alpha + beta = 1$ is best.")
            corner(d, "1/2", "1/2", "1/2", "no-information")

        d.theorem(
            "The lower bound outside the regular case",
            DEGENERATE,
            "these three cases are all that is left",
            by=[d.derivation[name] for name in ("pi0-decides", "pi1-decides", "no-information")],
            name="degenerate",
            covers="H69:18",
        )

        with d.case("pi0 = pi1", title="Equal priors"):
            d.theorem(
                "The lower bound for equal priors",
                "pi0*alpha + pi1*beta >= 1/(gamma^((m - 1)/2) + 1)",
                "cancel $sqrt(G) - 1$, or else $G = 1$",
                by=[d.derivation["regular"], d.derivation["no-information"]],
                name="equal-priors",
                covers="H69:19b",
            )

        with d.case("0 < pi0 < 1", "c0 > 0", "c1 > 0", title="Unequal costs"):
            d.example(c0=4, c1=1, alpha=0, beta=1)
            d.remark(
                "Let an error cost $c0$ under $H0$ and $c1$ under $H1$, and minimise the risk."
            )
            d.assume("G > c0*pi0/(c1*pi1)")
            d.assume("G > c1*pi1/(c0*pi0)")
            d.show("G > 1", split="c0*pi0 <= c1*pi1", keep=True)
            minimise(
                d,
                "c0*pi0*alpha + c1*pi1*beta",
                BOUNDARY,
                over=("alpha", "beta"),
                domain=SQUARE,
                value="R_star",
                prefix="costs-",
            )

    with d.section("Any ergodic machine"):
        given.likelihood_ratios(d)
        given.chains(d)
        steady = given.steady_state(d)
        d.example(d=[1, 1, 0])
        d.assume(LAWS)
        d.define("k", "L(1)")
        decisions(d)
        band = d.show(
            f"k > 0 and ({BAND})",
            "Theorem 1",
            by=[spread["chain-band"], d.at(steady.positive, j=1)],
            covers="H69:20",
        )
        signs = d.show(
            "forall i in 1..m: mu0(i) >= 0 and mu1(i) >= 0", by=[steady.ratios, steady.positive]
        )
        feasible = d.show(
            "0 <= alpha <= 1 and 0 <= beta <= 1 and alpha*beta >= (1 - alpha)*(1 - beta)/G",
            by=[band, signs, chances, d.derivation["constraint"]],
        )
        with d.case(*REGULAR, title="The regular case"):
            d.theorem(
                "Theorem 2",
                BOUND,
                by=[feasible, d.derivation["regular"]],
                name="theorem-2",
                covers="H69:Theorem 2",
            )
        d.theorem(
            "Theorem 2, the other cases",
            DEGENERATE,
            by=[feasible, d.derivation["degenerate"]],
            name="theorem-2-degenerate",
            covers="H69:Theorem 2",
        )
        d.remark(
            "A machine that is not ergodic has a spread of at most $gamma^(m - 2)$, by Theorem A1."
            " It meets the same constraint, and so the same bound."
        )


def decisions(d: Page) -> None:
    """Any decision rule, randomised or not, and its two error chances."""
    d.assume("forall i in 1..m: 0 <= d(i) <= 1", "state $i$ decides $H1$ with chance $d(i)$")
    d.define("alpha", "sum(d(i)*mu0(i), i, 1, m)")
    d.define("beta", "sum((1 - d(i))*mu1(i), i, 1, m)")


def corner(d: Page, alpha: int | str, beta: int | str, least: str, name: str) -> None:
    """A case in which a rule that ignores the data is best."""
    d.define("alpha_star", alpha)
    d.define("beta_star", beta)
    d.define("P_star", least)
    point = d.show(
        "alpha_star*beta_star = (1 - alpha_star)*(1 - beta_star)/G"
        " and pi0*alpha_star + pi1*beta_star = P_star",
        "a point that needs no data",
    )
    bound = d.show("pi0*alpha + pi1*beta >= P_star", "none does better", name=name)
    d.result("alpha_star", "alpha_star", by=point)
    d.result("beta_star", "beta_star", by=point)
    d.result("P_star", "P_star", by=bound)
