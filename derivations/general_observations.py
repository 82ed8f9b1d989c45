"""H69 (42) and Appendix IV."""

from symfm import Page, derivation
from symfm.proof.record import Step

from . import _machines as given
from ._machines import HYPOTHESES


@derivation("general-observations", "Observations other than coin tosses")
def general_observations(d: Page) -> None:
    """A counter that moves only on the most telling observations, and ignores the rest, behaves
    as it does on a coin. So the bound is approached for any observations, also if $gamma$ is
    infinite."""
    d.symbol("epsilon", "a tolerance")
    d.cite(
        "finite-alphabets",
        "For general measures, read each sum over the observations as an integral.",
    )
    with d.section("Three outcomes"):
        given.likelihood_ratios(d)
        best = given.regular_priors(d)
        given.up_and_down(d)
        telling = _three_outcomes(d)
        _counter(d, best, telling)
    with d.section("An infinite likelihood ratio"):
        _decisive_observation(d)
        _unbounded_ratio(d)
        _symmetric_sets(d)
        d.remark("If instead the least likelihood ratio is 0, exchange the hypotheses.")


def _three_outcomes(d: Page) -> Step:
    d.integers("M")
    d.functions("f0", "f1", "a", "b")
    d.symbol("a", "1 for the observations that count as heads, else 0")
    d.symbol("b", "1 for the observations that count as tails, else 0")
    d.remark(
        """Call heads the observations with a likelihood ratio within $epsilon$ of the greatest,
        and tails those within $epsilon$ of the least. All others are sides. If both extremes have
        positive chance, as in any finite alphabet, take $epsilon = 0$."""
    )
    d.example(M=3, epsilon=0, a=[1, 0, 0], b=[0, 1, 0], p0="3/8", q0="1/8", p1="1/8", q1="3/8")
    d.example(f0=["3/8", "1/8", "1/2"], f1=["1/8", "3/8", "1/2"])
    d.assume("0 <= epsilon < l_max")
    d.assume("forall x in 1..M: a(x)*f0(x) >= (l_max - epsilon)*a(x)*f1(x)", "heads")
    d.assume("forall x in 1..M: b(x)*f0(x) <= (l_min + epsilon)*b(x)*f1(x)", "tails")
    for h in HYPOTHESES:
        d.let(f"heads{h}", f"sum(a(x)*f{h}(x), x, 1, M)")
        d.let(f"tails{h}", f"sum(b(x)*f{h}(x), x, 1, M)")
    chances = d.assume("heads0 = p0 and tails0 = q0 and heads1 = p1 and tails1 = q1")
    sums = d.show(
        "heads0 >= (l_max - epsilon)*heads1 and tails0 <= (l_min + epsilon)*tails1", "term by term"
    )
    return d.show("p0 >= (l_max - epsilon)*p1 and q0 <= (l_min + epsilon)*q1", by=[sums, chances])


def _counter(d: Page, best: given.BestPoint, telling: Step) -> None:
    counter = d.use("counter")
    d.functions("u", "v")
    d.remark(
        """The counter moves up on heads and down on tails, and stays on sides. State $i$ heeds
        heads with chance $u(i)$ and tails with chance $v(i)$."""
    )
    d.example(delta="1/2", u=["1/2", 1, 0], v=[0, 1, "1/2"], k=1)
    d.example(P0=[["13/16", "3/16", 0], ["1/8", "1/2", "3/8"], [0, "1/16", "15/16"]])
    d.example(P1=[["15/16", "1/16", 0], ["3/8", "1/2", "1/8"], [0, "3/16", "13/16"]])
    d.example(mu0=["2/23", "3/23", "18/23"], mu1=["18/23", "3/23", "2/23"])
    d.assume("k*(1 - alpha_star) = (p0/q0)^(m - 1)*alpha_star and k > 0", "the matching factor")
    d.assume("0 < delta <= 1 and k*delta <= 1 and 1 <= t <= m - 1")
    traps = [
        d.assume("u(1) = delta and v(m) = k*delta", "the traps"),
        d.assume("forall i in 2..m - 1: u(i) = 1 and v(i) = 1"),
    ]
    balance = []
    for h in HYPOTHESES:
        functions = given.neighbour_moves(d, h, "m")
        moves = d.assume(
            f"forall i in 1..m - 1: P{h}(i, i + 1) = u(i)*p{h} and P{h}(i + 1, i) = v(i + 1)*q{h}"
        )
        balance.append(
            d.show(
                f"forall i in 1..m - 1: mu{h}(i)*u(i)*p{h} = mu{h}(i + 1)*v(i + 1)*q{h}",
                "detailed balance, in which sides play no part",
                by=[d.at(d.use("flow-balance")["detailed"], functions), moves],
            )
        )
        d.assume(f"sum(mu{h}(i), i, 1, m) = 1")
        d.let(f"inner{h}", f"sum((p{h}/q{h})^(i - 1), i, 2, m - 1)")
    d.let("alpha", "sum(mu0(i), i, 1, t)")
    d.let("beta", "1 - sum(mu1(i), i, 1, t)")
    d.define("alpha_lim", "k/(k + (p0/q0)^(m - 1))")
    d.define("beta_lim", "1/(1 + k*(q1/p1)^(m - 1))")
    near = d.show(
        "alpha <= alpha_lim + delta*inner0 and beta <= beta_lim + delta*inner1",
        "as for a coin, deciding for $H1$ up to state $t$",
        by=[counter["limits"], *traps, *balance],
    )
    weighted = d.show(
        "pi0*alpha <= pi0*(alpha_lim + delta*inner0) and pi1*beta <= pi1*(beta_lim + delta*inner1)",
        by=near,
    )
    d.theorem(
        "The counter's error tends to its limit",
        "pi0*alpha + pi1*beta <= pi0*alpha_lim + pi1*beta_lim + delta*(pi0*inner0 + pi1*inner1)",
        by=weighted,
        name="near-limit",
    )
    d.let("used", "(p0*q1/(q0*p1))^(m - 1)")
    limit = d.show(
        "pi0*alpha_lim + pi1*beta_lim"
        " = pi0*alpha_star + pi1*(1 - alpha_star)/(1 + (used - 1)*alpha_star)",
        "the limit depends on the observations through one quotient",
    )
    d.show(
        "p0*q1/(q0*p1) >= (l_max - epsilon)/(l_min + epsilon)",
        "which tends to $gamma$; the limit is continuous in it, and falls as it grows",
        by=telling,
        name="quotient",
    )
    with d.case("p0 = l_max*p1", "q0 = l_min*q1", title="Both extremes occur"):
        d.theorem(
            "The limit is the bound",
            "pi0*alpha_lim + pi1*beta_lim = (2*sqrt(pi0*pi1*G) - 1)/(G - 1) = P_star",
            by=[limit, best.alpha, best.error],
            name="limit",
            covers="H69:42",
        )


def _decisive_observation(d: Page) -> None:
    d.integers("N", "n")
    d.functions("y0", "y1")
    d.symbol("N", "the number of observations")
    for h in HYPOTHESES:
        d.symbol(f"y{h}", f"the chance of still being in state 1, under $H{h}$")
    with d.case("0 < p0 <= 1", "p1 = 0", title="Heads rule out $H1$"):
        d.remark("Start in state 1, which decides for $H1$. Move to state 2 for good on heads.")
        d.example({"y0(n)": "(1/2)^n", "y1(n)": 1}, p0="1/2", p1=0, N=1)
        start = d.assume("y0(0) = 1 and y1(0) = 1 and N >= 0")
        steps = d.assume(
            "forall n in 0..N - 1: y0(n + 1) = (1 - p0)*y0(n) and y1(n + 1) = (1 - p1)*y1(n)"
        )
        d.theorem(
            "The error vanishes",
            "forall n in 0..N: y1(n) = 1 and 0 <= y0(n) and y0(n)*(1 + n*p0) <= 1",
            "induction; the errors at time $n$ are $y0(n)$ and $1 - y1(n)$",
            by=[start, steps],
            induction=True,
            name="decisive",
            covers="H69:Appendix IV",
        )


def _unbounded_ratio(d: Page) -> None:
    with d.case("0 < epsilon <= 1", "0 < p0 <= 1", "0 <= p1 <= epsilon^2*p0", title="Nearly so"):
        d.remark(
            """Heads are now the observations with a likelihood ratio of at least $1/epsilon^2$.
            Move up on heads, and down with chance $epsilon*p0$ whatever is seen."""
        )
        d.example(epsilon="1/2", p0="1/2", p1="1/8", alpha="1/3", beta="1/3")
        d.assume("alpha*p0 = (1 - alpha)*epsilon*p0", "flow balance under $H0$")
        d.assume("(1 - beta)*p1 = beta*epsilon*p0", "and under $H1$")
        d.theorem(
            "Two states come as close to no error as one likes",
            "alpha <= epsilon and beta <= epsilon",
            name="unbounded",
            covers="H69:Appendix IV",
        )


def _symmetric_sets(d: Page) -> None:
    with d.case("p0 > q0", "q0 > 0", "k > 0", title="The matching factor need not be small"):
        d.remark(
            """Let the priors be equal, and let heads and tails change places with the hypotheses,
            as the two tails of a normal law do. However far out they lie, $k = 1$ is best."""
        )
        d.example(p0="3/4", q0="1/4", k=2)
        error = "(k*q0/(p0 + k*q0) + q0/(q0 + k*p0))/2"
        d.show(
            f"{error} >= q0/(p0 + q0) and (k != 1 -> {error} > q0/(p0 + q0))"
            f" and (k = 1 -> {error} = q0/(p0 + q0))",
            "the difference has the factor $(k - 1)^2$",
            name="factor-one",
            corrects="H69:Appendix IV",
        )
