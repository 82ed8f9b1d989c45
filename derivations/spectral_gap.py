"""H69 Appendix III: the eigenvalue that the thesis leaves open."""

from symfm import Page, derivation
from symfm.proof.record import Step

FACTOR = "(x - delta*(p + k*q))*U(n) + delta*(1 + k - k*delta)*p*q*U(n - 1)"
CLOSE = (
    "U(n) > 0"
    " and 0 <= p*q*V(n - 1)/V(n) <= p*q*U(n - 1)/U(n) <= p*q*V(n - 1)/V(n) + (m - 2)*x"
    " and p*q*U(n - 1)/U(n) <= p + q"
)


@derivation("spectral-gap", "The spectral gap")
def spectral_gap(d: Page) -> None:
    """The counter forgets its start at the rate of its second eigenvalue. The distance of that
    eigenvalue from 1 is a known multiple of $delta$, up to an explicit term in $delta^2$."""
    d.integers("m", "j")
    d.functions("D", "U", "V")
    d.parameters("p", "k", "m")
    d.symbol("m", "the number of states")
    d.symbol("delta", "the chance of leaving state 1 on heads")
    d.symbol("k", "the matching factor: state $m$ is left on tails with chance $k*delta$")
    d.symbol("x", "the distance of an eigenvalue from 1")
    d.symbol("chi", "the characteristic polynomial at $1 - x$")
    d.symbol("D", "a leading minor of the characteristic matrix")
    d.symbol("U", "a minor on inner states alone")
    d.symbol("V", "the same minor at $x = 0$")
    d.symbol("sigma", "the slope of the gap in $delta$")
    d.let("n", "m - 1")
    d.example(m=2, j=1, p="3/4", q="1/4", k=1, delta="1/10", x="1/10", U=[1], V=[1], chi=0)

    d.assume("m >= 2")
    with d.section("The characteristic polynomial"):
        d.cite(
            "tridiagonal-determinant",
            "Each leading minor of a tridiagonal matrix is its last diagonal entry times the minor"
            " before, less the product of its last two off-diagonal entries times the one before"
            " that.",
        )
        d.remark(
            "The counter moves up with chance $p$ and down with chance $q$, but leaves its ends"
            " with chances $delta*p$ and $k*delta*q$. Subtract its matrix from $1 - x$ times the"
            " identity. Let $D(j)$ be the leading minor of order $j$, $chi$ the determinant, and"
            " $U(j)$ the minor on $j - 1$ neighbouring inner states."
        )
        d.example({"D(j)": "1 + j*(delta*p - x - 1)"})
        inner = minors(d, "U", "p + q - x")
        start = d.assume("D(0) = 1 and D(1) = delta*p - x")
        second = d.assume("m >= 3 -> D(2) = (p + q - x)*D(1) - delta*p*q*D(0)")
        later = d.assume("forall j in 3..m - 1: D(j) = (p + q - x)*D(j - 1) - p*q*D(j - 2)")
        last = d.assume(
            "(m = 2 -> chi = (k*delta*q - x)*D(1) - k*delta^2*p*q*D(0))"
            " and (m >= 3 -> chi = (k*delta*q - x)*D(m - 1) - k*delta*p*q*D(m - 2))"
        )
        d.let("lead(j)", "(delta*p - x)*U(j) - delta*p*q*U(j - 1)")
        leading = d.show(
            "forall j in 2..m - 1: D(j) = lead(j) and D(j - 1) = lead(j - 1)",
            "both sides obey one recurrence",
            by=[start, second, later, *inner],
            induction=True,
        )
        d.let("factor", FACTOR)
        with d.case("m >= 3", title="With inner states"):
            d.example({"U(j)": "j*(2 - j) + j*(j - 1)/2"}, m=3, x=0, D=[], chi=0)
            d.example({"D(j)": "(1 - j)*(2 - j)/2 + j*(2 - j)*delta*p + j*(j - 1)/2*delta*p^2"})
            longer = d.show(
                "chi = x*factor",
                "the last row",
                by=[last, d.at(leading, j="n"), d.at(inner[1], j="n")],
            )
        d.theorem(
            "The characteristic polynomial",
            "chi = x*factor",
            by=[longer, last, start, inner[0]],
            split="m = 2",
            name="polynomial",
        )

    with d.case("p > 0", "q > 0", title="The inner minors"):
        at_zero = minors(d, "V", "p + q")
        biased = d.show(
            "forall j in 1..n: (p - q)*V(j) = p^j - q^j"
            " and (p - q)*V(j - 1) = p^(j - 1) - q^(j - 1)",
            "induction",
            by=at_zero,
            induction=True,
        )
        with d.case("p = q", title="With no drift"):
            d.example(p="1/2", q="1/2")
            fair = d.show(
                "forall j in 1..n: V(j) = j*p^(j - 1) and p*V(j - 1) = (j - 1)*p^(j - 1)",
                "induction",
                by=at_zero,
                induction=True,
            )

        positive = d.show(
            "forall j in 1..n: V(j) > 0 and V(j) >= p*V(j - 1)",
            "induction",
            by=at_zero,
            induction=True,
        )
        nonzero = d.show("V(n) > 0", by=positive, keep=True, name="positive")

        with d.case("p >= q", "x >= 0", "m^2*x <= p", title="Near $x = 0$"):
            inner = minors(d, "U", "p + q - x")
            d.remark(
                "Write $a$ for $p*q*V(j - 1)/V(j)$ and $b$ for $p*q*U(j - 1)/U(j)$. The recurrence"
                " takes $a$ to $p*q/(p + q - a)$ and $b$ to $p*q/(p + q - x - b)$."
            )
            with d.case(
                "1 <= j <= m",
                "0 <= a <= q",
                "j*a <= (j - 1)*p",
                "a <= b <= a + (j - 1)*x",
                title="One turn of the recurrence",
            ):
                d.example(a=0, b=0)
                small = d.show("j^2*x <= m^2*x", by=d.law("power_monotone", x="j", y="m", a=2))
                room = d.show("j*(p + q - x - b) >= j*q", by=small)
                wide = d.show("p + q - x - b >= q", by=room, keep=True)
                d.show("p + q - a >= p", keep=True)
                moved = d.show(
                    "(p + q - a)*(p + q - x - b) >= p*(p + q - x - b) >= p*q", "the last two"
                )
                passed = d.show(
                    ratios("p*q/(p + q - a)", "p*q/(p + q - x - b)", "(j + 1)", "j"),
                    "the bounds pass to the next ratios",
                    by=moved,
                )
            d.let("a(j)", "p*q*V(j - 1)/V(j)")
            d.let("b(j)", "p*q*U(j - 1)/U(j)")
            held = f"U(j) > 0 and V(j) > 0 and {ratios('a(j)', 'b(j)')}"
            with d.case("1 <= j <= m - 2", held, title="From one minor to the next"):
                d.example(m=3, x=0, U=[1, 1], V=[1, 1])
                now = {"a": "a(j)", "b": "b(j)"}
                steps = d.show(
                    "V(j + 1) = (p + q - a(j))*V(j) and U(j + 1) = (p + q - x - b(j))*U(j)",
                    "the recurrences",
                    by=[at_zero[1], inner[1]],
                )
                signs = d.show("U(j + 1) > 0 and V(j + 1) > 0", by=[steps, d.at(wide, now)])
                after = d.show(
                    "U(j + 1) > 0 and V(j + 1) > 0 and "
                    + ratios("a(j + 1)", "b(j + 1)", "(j + 1)", "j"),
                    by=[steps, signs, d.at(passed, now)],
                )
            always = d.show(
                f"forall j in 1..n: {held}", "induction", by=d.at(after, j="j"), induction=True
            )
            close = d.show(CLOSE, "the last of them", by=d.at(always, j="n"))

        d.assume("k > 0 and p + q <= 1")
        with d.case("delta > 0", "x >= 0", "2*m^2*x <= p + q", title="A small root"):
            inner = minors(d, "U", "p + q - x")
            near = d.show(
                CLOSE,
                "the minors are symmetric in $p$ and $q$",
                by=[close, d.at(close, p="q", q="p"), inner[1], at_zero[1]],
                split="p >= q",
            )
            d.show("U(n) > 0", by=near, keep=True)
            named = [d.define("a", "p*q*V(n - 1)/V(n)"), d.define("b", "p*q*U(n - 1)/U(n)")]
            near = d.show("0 <= a <= b <= a + (m - 2)*x and b <= 1", by=near)
            named.append(d.define("sigma", "p + k*q - (1 + k)*a"))
            root = d.assume(f"{FACTOR} = 0", "$1 - x$ is a further eigenvalue")
            solved = d.show(
                "x = delta*sigma - delta*(1 + k)*(b - a) + k*delta^2*b", "divide by $U(n)$"
            )
            plain = [root, *named]
            terms = d.show(
                "0 <= k*delta^2*b <= k*delta^2"
                " and 0 <= delta*(1 + k)*(b - a) <= delta*(1 + k)*(m - 2)*x",
                by=near,
                ignore=plain,
            )
            upper = d.show("x <= delta*sigma + k*delta^2", by=[solved, terms], ignore=plain)
            scaled = d.show(
                "delta*(1 + k)*(m - 2)*x <= delta^2*(1 + k)*(m - 2)*(sigma + k*delta)",
                by=upper,
                ignore=plain,
            )
            d.theorem(
                "The gap, to second order",
                "-delta^2*(1 + k)*(m - 2)*(sigma + k*delta) <= x - delta*sigma <= k*delta^2",
                by=[solved, terms, upper, scaled],
                ignore=plain,
                name="gap",
            )

        d.cite(
            "eigenvalue-continuity",
            "The eigenvalues of a matrix move continuously with its entries. A chain that surely"
            " ends in an absorbing state has the eigenvalue 1 once for each such state, and the"
            " rest inside the unit circle.",
        )
        d.remark(
            "The last step is in words. At $delta = 0$ both ends absorb, so for small $delta$ just"
            " two eigenvalues are near the unit circle, both near 1. One is 1, so the other is real"
            " and the theorem applies to it: the gap is $delta*sigma$, to within a multiple of"
            " $delta^2$."
        )
        d.let("a", "p*q*V(n - 1)/V(n)")
        with d.case("p != q", title="The slope"):
            slope = d.theorem(
                "The slope of the gap",
                "p + k*q - (1 + k)*a = (p - q)*(p^n + k*q^n)/(p^n - q^n)",
                "this is $sigma$",
                by=d.at(biased, j="n"),
                split=["p < q", "p > q"],
                name="slope",
                covers="H69:Appendix III",
            )
        with d.case("p = q", title="The slope with no drift"):
            d.example(p="1/2", q="1/2")
            level = d.theorem(
                "The slope of the gap with no drift",
                "p + k*q - (1 + k)*a = p*(1 + k)/n",
                by=d.at(fair, j="n"),
                name="level",
            )

    with d.case("0 < p < 1", "k > 0", title="For a coin"):
        at_zero = minors(d, "V", "p + (1 - p)", "p*(1 - p)")
        for condition, step, value in (
            ("p != 1/2", slope, "(2*p - 1)*(p^n + k*(1 - p)^n)/(p^n - (1 - p)^n)"),
            ("p = 1/2", level, "(1 + k)/(2*n)"),
        ):
            with d.case(condition, title="Biased" if step is slope else "Fair"):
                d.example(p="3/4" if step is slope else "1/2")
                claim = f"p + k*(1 - p) - (1 + k)*p*(1 - p)*V(n - 1)/V(n) = {value}"
                shown = d.show(
                    claim,
                    by=[d.at(nonzero, q="1 - p"), d.at(step, q="1 - p"), *at_zero],
                    split=["p < 1/2", "p > 1/2"],
                )
                d.result("gap_slope", value, by=shown)


def minors(d: Page, f: str, diagonal: str, product: str = "p*q") -> list[Step]:
    return [
        d.assume(f"{f}(0) = 0 and {f}(1) = 1"),
        d.assume(f"forall j in 2..m - 1: {f}(j) = ({diagonal})*{f}(j - 1) - {product}*{f}(j - 2)"),
    ]


def ratios(a: str, b: str, j: str = "j", before: str = "(j - 1)") -> str:
    return (
        f"0 <= {a} <= q and {j}*({a}) <= {before}*p and {a} <= {b} <= {a} + {before}*x and {b} <= p"
    )
