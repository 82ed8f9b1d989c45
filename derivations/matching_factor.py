"""H69 (37) and (40)."""

from symfm import Page, derivation
from symfm.proof.calculus import derivative, solutions
from symfm.terms.tree import Sym
from symfm.terms.walk import substitute

REGULAR = ["G > pi0/pi1", "G > pi1/pi0"]
SYMMETRIC = "(sqrt(pi1*G/pi0) - 1)/(sqrt(G) - sqrt(pi1/pi0))"
PRINTED = f"sqrt((gamma0*gamma1)^(m - 1))*({SYMMETRIC})"
NUMBERS = ["H69:37", "H69:40"]


@derivation("matching-factor", "The best matching factor")
def matching_factor(d: Page) -> None:
    """The factor $k$ sets how the counter shares its error between the hypotheses. Differentiating
    the limiting error gives the best one."""
    d.integers("m")
    d.parameters("p0", "p1", "m", "pi0")
    d.symbol("k_star", "the best matching factor")
    d.symbol("gamma0", "the odds of heads under $H0$")
    d.symbol("gamma1", "the odds of heads under $H1$")
    d.let("A", "gamma0^(m - 1)")
    d.let("B", "gamma1^(m - 1)")
    d.let("G", "gamma^(m - 1)")
    d.example(m=3, pi0="1/2", k=2, gamma0=3, gamma1="1/3", p0="3/4", p1="1/4", delta="1/10")
    d.assume("m >= 2")
    d.assume("0 < pi0 < 1")
    d.define("pi1", "1 - pi0")
    d.assume("k > 0")
    error = d.term("pi0*k/(k + A) + pi1*B/(k + B)")
    starred = substitute(error, {Sym("k"): Sym("k_star")})

    with d.case("gamma0 >= gamma1 > 0", title="In terms of the odds"):
        d.define("gamma", "gamma0/gamma1")
        d.remark(f"The counter's limiting error is $P = pi0*alpha_lim + pi1*beta_lim = {error}$.")
        slope, _ = derivative(d, error, "k", called="P")
        with d.case(*REGULAR, title="The regular case"):
            helps = d.show("G > 1", split="pi0 <= pi1", keep=True)
            roots = solutions(d, slope, "k")
            d.show(f"{slope} = 0 -> {' or '.join(f'k = {root}' for root in roots)}", "solve")
            (best,) = [root for root in roots if not d.holds(f"{root} < 0")]
            for root in (root for root in roots if root != best):
                d.show(f"{root} < 0", "so this root is no factor")
            d.define("k_star", PRINTED)
            agrees = d.show(
                f"{best} = k_star > 0", "the other root is the thesis's", name="formula"
            )
            regular = d.theorem(
                "No factor does better",
                f"{error} >= {starred} = (2*sqrt(pi0*pi1*G) - 1)/(G - 1)",
                "the difference is a square over positive factors",
                name="best",
            )
        with d.case("pi1*G <= pi0", title="The prior favours $H0$"):
            d.example(pi0="99/100")
            d.define("k_star", 0)
            zero = d.show(f"{error} >= pi1 = {starred}", "the least error", name="zero")
        with d.case("pi0*G <= pi1", title="The prior favours $H1$"):
            d.example(pi0="1/100")
            endless = d.show(
                f"pi0 <= {error} <= pi0 + pi1*B/k",
                "the error tends to its least value as $k$ grows",
                name="endless",
            )

    with d.case("0 < p1 <= p0 < 1", title="In terms of the coins"):
        d.define("gamma0", "p0/(1 - p0)")
        d.define("gamma1", "p1/(1 - p1)")
        d.show("gamma0 >= gamma1 > 0", keep=True)
        d.define("gamma", "gamma0/gamma1")
        with d.case(*REGULAR, title="The regular case"):
            d.show("G > 1", by=helps, keep=True)
            d.define("k_star", PRINTED)
            chosen = d.theorem(
                "The best factor for any two coins",
                f"k_star > 0 and {error} >= {starred}",
                by=[agrees, regular],
                name="coins",
                covers="H69:40",
            )
            d.result("k_star", "k_star", by=chosen)
            with d.case("p1 = 1 - p0", title="The symmetric coin"):
                d.show(f"k_star = {SYMMETRIC}", name="symmetric", covers="H69:37")
        with d.case("pi0 > pi1", "pi1*G <= pi0", title="The prior favours $H0$"):
            d.example(pi0="99/100")
            d.define("k_star", 0)
            d.result("k_star", "k_star", by=d.show(zero.claim, by=zero, covers=NUMBERS))
        with d.case("pi1 > pi0", "pi0*G <= pi1", title="The prior favours $H1$"):
            d.example(pi0="1/100")
            d.result("k_star", "inf", by=d.show(endless.claim, by=endless, covers=NUMBERS))
        with d.case("pi0 = pi1", "p0 = p1", title="Nothing to learn"):
            d.example(p1="3/4")
            d.define("k_star", 1)
            same = d.show(f"{error} = {starred}", "every factor is as good as any other")
            d.result("k_star", "k_star", by=same)

    with d.case("delta > 0", title="Valid chances"):
        d.theorem(
            "The traps must be chances",
            "delta <= min(1, 1/k) -> delta <= 1 and k*delta <= 1",
            "the thesis leaves this unsaid, and it matters when $k_star > 1$",
            name="chances",
        )
        d.show(
            "delta <= 1 and k*delta <= 1 -> delta <= min(1, 1/k)", "and no larger $delta$ will do"
        )
