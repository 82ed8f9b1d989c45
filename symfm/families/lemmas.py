"""What is true of every family, proved once. A family's own proof cites these steps."""

from functools import cache

from symfm.proof.page import Page
from symfm.proof.recipe import Recipe, derivation
from symfm.proof.record import Derivation, Step

NO_LIBRARY = dict[str, Derivation]().__getitem__


def lemma(d: Page, name: str) -> Step:
    """The step of that name. Only the groups that a page uses are proved and printed with it."""
    return d.use(_proved(_GROUPS[name]))[name]


@cache
def _proved(recipe: Recipe) -> Derivation:
    return recipe.run(NO_LIBRARY)


def _declare(d: Page) -> None:
    d.integers("m", "a", "b", "c", "e", "n", "i", "j")
    d.functions("mu", "u", "v", "w", "L", *(x + h for x in ("mu", "u", "v") for h in "01"))
    d.symbol("m", "the number of states")
    d.example(m=2, a=1, b=2, n=1, mu=["1/4", "3/4"], u=["3/4"], v=[0, "1/4"])


def _example(up: str, down: str) -> dict[str, list[object]]:
    """Two states, with a drift up under one hypothesis and down under the other."""
    rising: dict[str, list[object]] = {"mu": ["1/4", "3/4"], "u": ["3/4"], "v": [0, "1/4"]}
    falling: dict[str, list[object]] = {"mu": ["3/4", "1/4"], "u": ["1/4"], "v": [0, "3/4"]}
    return {x + h: law[x] for h, law in ((up, rising), (down, falling)) for x in law}


def _tied(h: str = "") -> str:
    return f"forall i in 1..m - 1: mu{h}(i)*u{h}(i) = mu{h}(i + 1)*v{h}(i + 1)"


@derivation("tied-law", "A law whose neighbouring states are tied")
def _one_law(d: Page) -> None:
    """Two states are tied if $mu(i)*u(i) = mu(i + 1)*v(i + 1)$."""
    _declare(d)
    with d.case("a <= b"):
        total = d.law("total", x="b", y="a")
        d.show("a = b or a + 1 <= b", "for taking cases on a state", by=total, name="next")
    with d.case(title="Moves between neighbours"):
        first = d.assume("mu(1)*u(1) = mu(2)*v(2)", "the balance of state 1")
        inner = d.assume(
            "forall i in 2..m - 1: mu(i)*(u(i) + v(i)) = mu(i - 1)*u(i - 1) + mu(i + 1)*v(i + 1)",
            "and of the inner states",
        )
        d.show(_tied(), "induction", by=[first, inner], induction=True, name="cuts")
    with d.case("m >= 1", title="Every state is visited"):
        tied = d.assume(_tied())
        d.assume("forall i in 1..m - 1: u(i) > 0 and v(i + 1) > 0")
        whole = d.assume("sum(mu(i), i, 1, m) = 1")
        with d.case("mu(1) <= 0", contrary=True):
            none = d.show("forall i in 1..m: mu(i) <= 0", "induction", by=tied, induction=True)
            never = d.show("false", by=[whole, d.show("sum(mu(i), i, 1, m) <= 0", by=none)])
        first = d.show("mu(1) > 0", by=never)
        d.show(
            "forall i in 1..m: mu(i) > 0",
            "induction",
            by=[tied, first],
            induction=True,
            name="positive",
        )


@derivation("tied-rest", "A tied law with an end that is never left")
def _rest(d: Page) -> None:
    """Nothing flows out of that end, so nothing can flow into it."""
    _declare(d)
    d.assume("m >= 2")
    tied, whole = d.assume(_tied()), d.assume("sum(mu(i), i, 1, m) = 1")
    with d.case("forall i in 1..m - 1: u(i) > 0", "v(m) = 0", title="The last state"):
        d.example(mu=[0, 1], v=[0, 0])
        claim = "forall n in 1..m - 1: mu(m - n) = 0"
        back = d.show(claim, "induction", by=tied, induction=True)
        empty = d.show("forall i in 1..m - 1: mu(i) = 0", by=back)
        rest = d.show("sum(mu(i), i, 1, m - 1) = 0", "term by term", by=empty)
        d.show(f"mu(m) = 1 and ({empty.claim})", by=[empty, rest, whole], name="rests-up")
    with d.case("forall i in 1..m - 1: v(i + 1) > 0", "u(1) = 0", title="The first state"):
        d.example(mu=[1, 0], u=[0])
        empty = d.show("forall i in 2..m: mu(i) = 0", "induction", by=tied, induction=True)
        rest = d.show("sum(mu(i), i, 2, m) = 0", "term by term", by=empty)
        d.show(f"mu(1) = 1 and ({empty.claim})", by=[empty, rest, whole], name="rests-down")


@derivation("tied-ratios", "The likelihood ratios of two tied laws")
def _two_laws(d: Page) -> None:
    """From one state to the next, the ratio changes by a factor that the chances fix."""
    _declare(d)
    d.example(_example("0", "1"), L=["1/3", 3], l_min="1/3", l_max=3)
    tied = [d.assume(_tied(h)) for h in "01"]
    for h in "01":
        d.assume(f"forall i in 1..m - 1: u{h}(i) > 0 and v{h}(i + 1) > 0")
        d.assume(f"forall i in 1..m: mu{h}(i) > 0")
    ratio = d.assume("forall i in 1..m: mu0(i) = L(i)*mu1(i)", "this defines $L(i)$")
    d.show("forall i in 1..m: L(i) > 0", by=ratio, keep=True)
    step = d.show(
        "forall i in 1..m - 1: L(i + 1)*u1(i)*v0(i + 1) = L(i)*u0(i)*v1(i + 1)",
        "divide one balance by the other",
        by=[*tied, ratio],
    )
    for name, op in ("rising", "<="), ("falling", ">="):
        if name == "falling":
            d.example(_example("1", "0"), L=[3, "1/3"])
        with d.case("1 <= n <= m - 1", f"u1(n)*v0(n + 1) {op} u0(n)*v1(n + 1)", title="One cut"):
            one = d.show(f"L(n) {op} L(n + 1)", by=step, name=f"{name}-once")
        with d.case("1 <= a", "b <= m", title=f"A {name} stretch"):
            slope = d.assume(f"forall i in a..b - 1: u1(i)*v0(i + 1) {op} u0(i)*v1(i + 1)")
            near = d.show(f"forall i in a..b - 1: L(i) {op} L(i + 1)", by=[d.at(one, n="i"), slope])
            with d.case("a <= n"):
                far = d.show(
                    f"forall i in n..b: L(n) {op} L(i)", "induction", by=near, induction=True
                )
            d.show(f"forall i in a..b: L(a) {op} L(i) {op} L(b)", by=far, name=name)

    with d.case("0 < l_min <= l_max", title="The spread bound"):
        folded = [d.define("gamma", "l_max/l_min")]
        d.show("gamma >= 1", keep=True)
        up = d.assume("forall i in 1..m - 1: l_min*u1(i) <= u0(i) <= l_max*u1(i)")
        down = d.assume("forall i in 1..m - 1: l_min*v1(i + 1) <= v0(i + 1) <= l_max*v1(i + 1)")
        near = d.show(
            "forall i in 1..m - 1: L(i + 1) <= gamma*L(i) and L(i) <= gamma*L(i + 1)",
            by=[step, up, down],
        )
        with d.case("1 <= n"):
            far = d.show(
                "forall i in n..m: L(i) <= gamma^(i - n)*L(n) and L(n) <= gamma^(i - n)*L(i)",
                "induction",
                by=near,
                induction=True,
                ignore=folded,
            )
        with d.case("1 <= a <= b <= m"):
            apart = d.show(
                "L(a) <= gamma^(m - 1)*L(b) and L(b) <= gamma^(m - 1)*L(a)",
                by=[
                    d.at(far, n="a", i="b"),
                    d.show(
                        "gamma^(b - a) <= gamma^(m - 1)",
                        by=d.law("power_monotone", x=1, y="gamma", a="m - 1 - b + a"),
                        ignore=folded,
                    ),
                ],
                ignore=folded,
            )
        d.show(
            "forall i in 1..m, j in 1..m: L(i) <= gamma^(m - 1)*L(j)",
            by=[d.at(apart, a="i", b="j"), d.at(apart, a="j", b="i")],
            split="i <= j",
            ignore=folded,
            name="bound",
        )


@derivation("tied-sums", "Sums on either side of a state")
def _sides(d: Page) -> None:
    """These turn facts on the differences of absorption chances into facts on the chances."""
    _declare(d)
    d.example(
        w=[1, "3/4", 0], mu0=["1/4", "3/4"], mu1=["3/4", "1/4"], L=["1/3", 3], G=9, c=1, e=1, j=1
    )
    with d.case():
        drops = d.assume("forall i in 1..m - 1: mu(i) = w(i) - w(i + 1)")
        claim = "forall n in 1..m: sum(mu(i), i, 1, n - 1) = w(1) - w(n)"
        d.show(claim, "induction", induction=True, name="telescope", by=drops)
    with d.case("1 <= n <= m - 1", "forall i in 1..m: mu(i) > 0"):
        parts = d.show("sum(mu(i), i, 1, n) > 0 and sum(mu(i), i, n + 1, m) > 0", "term by term")
        claim = "0 < sum(mu(i), i, 1, n) < sum(mu(i), i, 1, m)"
        d.show(
            claim,
            by=[parts, d.law("sum_split", {"f(i)": "mu(i)"}, a=1, b="m", c="n")],
            name="both-sides",
        )
    with d.case("1 <= a", "b <= m", "1 <= c", "e <= m", "forall i in 1..m: mu1(i) > 0"):
        ratio = d.assume("forall i in 1..m: mu0(i) = L(i)*mu1(i)")
        within = d.assume("forall i in 1..m, j in 1..m: L(i) <= G*L(j)")
        with d.case("a <= j <= b"):
            claim = "mu0(j)*sum(mu1(i), i, c, e) <= G*mu1(j)*sum(mu0(i), i, c, e)"
            one = d.show(claim, "term by term", by=[ratio, within])
        with d.case("forall j in a..b: x*mu0(j) <= y*mu1(j)"):
            d.example(x=0, y=1)
            added = d.show("x*sum(mu0(i), i, a, b) <= y*sum(mu1(i), i, a, b)", "term by term")
        d.let("A", "sum(mu1(i), i, c, e)")
        d.let("B", "G*sum(mu0(i), i, c, e)")
        d.show(
            "A*sum(mu0(i), i, a, b) <= B*sum(mu1(i), i, a, b)",
            "add these up",
            by=[
                d.show("forall j in a..b: A*mu0(j) <= B*mu1(j)", by=one),
                d.at(added, x="A", y="B"),
            ],
            name="ranges",
        )


@derivation("mirror-crossing", "Where a geometric sequence crosses its mirror image")
def _mirror(d: Page) -> None:
    """They cross in the middle."""
    _declare(d)
    d.example(r=2)
    for name, op in ("lower-half", "<="), ("upper-half", ">="):
        with d.case("r > 1", f"n {op} (m + 1)/2"):
            d.example(m=1)
            gap = "m + 1 - 2*n" if op == "<=" else "2*n - m - 1"
            d.show(
                f"r^(n - 1) {op} r^(m - n)",
                by=d.law("power_monotone", x=1, y="r", a=gap),
                name=name,
            )


@derivation("crossing", "Where two geometric sequences cross")
def _crossing(d: Page) -> None:
    """The one with the greater ratio is the smaller before that point, and the greater after."""
    _declare(d)
    d.example(x=1, y=1, r=2, s=1)
    with d.case("x <= y"):
        growing = d.show(
            "exp(x) <= exp(y)",
            by=[d.law("exp_add", x="x", y="y - x"), d.law("exp_tangent", x="y - x")],
        )
    with d.case("x > 0", "y > 0", "r > s", "s > 0"):
        d.let("tau", "1 + log(y/x)/log(r/s)")
        slope = d.show(
            "log(r/s) > 0",
            by=[d.law("exp_log", x="s/r"), d.at(growing, x="log(r/s)", y=0)],
            split="log(r/s) > 0",
            keep=True,
            name="slope",
        )
        power = d.show(
            "exp((n - 1)*log(r/s)) = (r/s)^(n - 1)", by=d.law("real_power", x="r/s", y="n - 1")
        )
        sides = "(n - 1)*log(r/s)", "log(y/x)"
        for name, op, (low, high) in ("before", "<=", sides), ("after", ">=", sides[::-1]):
            d.show(
                f"n {op} tau -> x*r^(n - 1) {op} y*s^(n - 1)",
                "the exponential is increasing",
                by=[slope, power, d.at(growing, x=low, y=high)],
                name=name,
            )


@derivation("extremes", "The least and the greatest of two numbers")
def _extremes(d: Page) -> None:
    """Citing these spares a proof the cases of which is which."""
    d.example(x=1, y=2)
    d.show("min(x, y) <= x and min(x, y) <= y", name="min")
    d.show("max(x, y) >= x and max(x, y) >= y", name="max")
    d.show("x > 0 and y > 0 -> min(x, y) > 0", name="min-positive")


_GROUPS = {
    **dict.fromkeys(["rests-up", "rests-down"], _rest),
    **dict.fromkeys(["min", "max", "min-positive"], _extremes),
    **dict.fromkeys(["next", "cuts", "positive"], _one_law),
    **dict.fromkeys(["rising", "falling", "rising-once", "falling-once", "bound"], _two_laws),
    **dict.fromkeys(["telescope", "both-sides", "ranges"], _sides),
    **dict.fromkeys(["lower-half", "upper-half"], _mirror),
    **dict.fromkeys(["slope", "before", "after"], _crossing),
}
