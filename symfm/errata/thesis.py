"""Witnesses for the errata of the thesis."""

from collections.abc import Iterator
from fractions import Fraction

from symfm.algebra.series import limit
from symfm.algebra.surds import lowest_terms
from symfm.automata.analysis import analyze
from symfm.automata.problem import Problem
from symfm.design.bound import bound
from symfm.errata.facts import Fact, about, computed, machine, proved, term, trapped
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse_formula

_CAUCHY_RATIO = "(1 + (x + 1)^2)/(1 + (x - 1)^2)"


def minimum_of_three() -> Iterator[Fact]:
    yield proved(
        "For any $G = gamma^(m - 1) > 1$ the formula is at most $pi0$, and so too at most $pi1$.",
        "G > 1 and 0 < pi0 < 1 -> (2*sqrt(pi0*(1 - pi0)*G) - 1)/(G - 1) <= pi0",
        ["sqrt(pi0*(1 - pi0)*G) - (1 - pi0)"],
    )
    found = bound(Problem.of("3/5", "2/5", "9/10"), 2)
    formula = f"(2*sqrt(9/10*1/10*{found.gamma}) - 1)/({found.gamma} - 1)"
    value = evaluate(parse_formula(formula))
    yield proved(
        f"With two states, $pi0 = 9/10$ and coins 3/5 and 2/5 it gives ${value}$, where"
        f" $P_star = {found.P_star}$.",
        f"{formula} = value < 0 < least",
        value=value,
        least=found.P_star,
    )


def example_1c() -> Iterator[Fact]:
    problem = Problem.of("0.501", "0.499")
    needed, error = bound(problem, error="0.01").states, "1/(1 + (501/499)^({} - 1))".format
    yield computed(
        f"{needed} states reach .01, and {needed - 1} do not.",
        f"{error(needed)} <= 1/100 < {error(needed - 1)}",
    )
    yield computed(f"500 states give {about(parse_formula(error(500)))}.", f"{error(500)} > 1/10")


def example_3() -> Iterator[Fact]:
    at_root = _CAUCHY_RATIO.replace("x", "sqrt(2)")
    largest = lowest_terms(parse_formula(at_root))
    gamma, least = lowest_terms(largest * largest), lowest_terms(1 / (1 + largest))
    yield proved(
        f"The likelihood ratio is at most ${largest}$, which it takes at $x = sqrt(2)$. Changing"
        " the sign of $x$ inverts it.",
        f"{_CAUCHY_RATIO} <= largest = {at_root}",
        ["x - sqrt(2)"],
        largest=largest,
    )
    yield proved(
        f"So $gamma = {gamma}$, {about(gamma)}, and $P_star = {least}$.",
        "gamma = largest^2 > 339/10 and least = 1/(1 + largest)",
        gamma=gamma,
        least=least,
        largest=largest,
    )


def two_states() -> Iterator[Fact]:
    yield proved(
        "To err $P_star$, two states must move up only on the largest ratio. In Example 3 the"
        " ratio takes that value at one point alone, which has chance 0.",
        f"{_CAUCHY_RATIO} = 3 + 2*sqrt(2) -> (x - sqrt(2))^2 = 0",
    )


def closed_traps() -> Iterator[Fact]:
    closed, plain = analyze(trapped(3, 0)), analyze(trapped(3, 1))
    yield computed(
        f"For coins 3/4 and 1/4, three states started in the middle err {closed.error} at"
        f" $delta = 0$ and {plain.error} at $delta = 1$. $P_star = {plain.P_star}$.",
        "closed > plain > least",
        closed,
        plain,
        closed=closed.error,
        plain=plain.error,
        least=plain.P_star,
    )


def uniqueness() -> Iterator[Fact]:
    heads, tails = {1: {2: "delta"}, 2: {3: "delta"}}, {2: 1, 3: {1: "delta^2"}}
    family = machine(3, heads, tails, decide={"H0": [3]})
    found, near = analyze(family), analyze(family, {"delta": "1/1000"})
    yield proved(
        "For coins 3/4 and 1/4, let heads move three states up with chance $delta$. Let tails send"
        " state 2 to state 1, and state 3 there with chance $delta^2$. The error is"
        f" ${term(found.error)}$, which tends to $P_star = {found.P_star}$.",
        "delta > 0 -> least < error < least + delta",
        error=found.error,
        least=found.P_star,
    )
    yield computed(
        f"At $delta = 1/1000$ it is {about(near.error)}.",
        "error < least + 1/1000",
        near,
        error=near.error,
        least=near.P_star,
    )


def no_atom() -> Iterator[Fact]:
    yield proved(
        "In Example 2 the far right tail has some chance $a$ under $H0$ and $b < a$ under $H1$, and"
        " the far left tail the reverse. The error of two states is then least at $k = 1$ alone.",
        "a > b > 0 and k > 0 and k != 1 -> (k*b/(a + k*b) + b/(b + k*a))/2 > b/(a + b)",
    )


def time_averages() -> Iterator[Fact]:
    # Laps of heads feed a cycle of coprime length, whose phase then counts the laps.
    lap, cycle = 6, 5
    states, sink = lap + cycle + 1, lap + cycle
    turn = {lap + at: lap + (at + 1) % cycle for at in range(cycle)} | {sink: sink}
    heads = {at: (at + 1) % lap for at in range(lap)} | turn
    tails = dict.fromkeys(range(lap), sink) | {0: lap} | turn

    def clocked(moves: dict[int, int]) -> dict[int, int]:
        return {
            1 + state * cycle + time: 1 + to * cycle + (time + 1) % cycle
            for state, to in moves.items()
            for time in range(cycle)
        }

    found = analyze(machine(states * cycle, clocked(heads), clocked(tails), start=1))
    ratios = [found.ratios[str(1 + state * cycle)] for state in range(lap, states)]
    spread = max(ratios) / min(ratios)
    yield computed(
        f"For coins 3/4 and 1/4, heads walk round {lap} states. Tails lead from the first of them"
        f" into a cycle of {cycle} states, and from the others into a sink. At times divisible by"
        f" {cycle} the spread of these {states} states tends to {about(spread)}, above"
        f" ${found.gamma}^{states - 1}$.",
        f"spread > gamma^{states - 1}",
        found,
        spread=spread,
        gamma=found.gamma,
    )


def trap_range() -> Iterator[Fact]:
    factor = bound(Problem.of("3/4", "1/4", "1/5"), 2).k_star
    yield computed(
        f"Two states, coins 3/4 and 1/4 and $pi1 = 4/5$ give $k_star = {factor}$.",
        "k > 1",
        k=factor,
    )


def end_decisions() -> Iterator[Fact]:
    right, wrong = (analyze(trapped(3, "delta", decide={"H0": each})) for each in ([3], [1]))
    low, high = (limit(each.error, "delta") for each in (right, wrong))
    yield computed(
        "The conditions do not mention decisions. For coins 3/4 and 1/4 the three-state counter's"
        f" error tends to $P_star = {low}$, and to {high} if its ends swap their decisions.",
        "low = least < high",
        low=low,
        high=high,
        least=right.P_star,
    )


def tight_spread() -> Iterator[Fact]:
    fair = {"H": "1/2", "T": "1/2"}
    jumping = analyze(machine(3, {1: 2, 2: 3}, {2: 1, 3: 1}, H0=fair, H1=fair))
    law = jumping.H0.long_run
    share = law[3] / (law[2] + law[3])
    yield computed(
        "At $gamma = 1$ every spread is $gamma^(m - 1)$. Yet if heads move three states up and"
        f" tails return them to state 1, {share} of the flow into state 1 skips a state.",
        "spread = gamma^2 and share > 0",
        jumping,
        spread=jumping.spread,
        gamma=jumping.gamma,
        share=share,
    )
    closed = analyze(trapped(3, 0))
    yield computed(
        "With closed traps the three-state counter skips no state and moves only on the extreme"
        f" ratios, but its spread is {closed.spread}, not ${closed.gamma}^2$.",
        "spread < gamma^2",
        closed,
        spread=closed.spread,
        gamma=closed.gamma,
    )


def example_1a() -> Iterator[Fact]:
    two, four = (
        bound(Problem.of(*coins), 5).P_star for coins in [("0.99", "0.90"), ("0.9999", "0.9990")]
    )
    yield computed(
        f"Coins .99 and .90 give ${two}$, and .9999 and .9990 give {about(four)}.",
        "two < four < 1/101",
        two=two,
        four=four,
    )


def square_root() -> Iterator[Fact]:
    yield proved(
        "With $x = (p/q)^((m - 1)/2)$ that error is $1/(1 + x)$, and $P_star = 1/(1 + x^2)$.",
        "x > 1 -> (1 - 2/x)/(1 + x^2) < (1/(1 + x))^2 < 1/(1 + x^2)",
    )


def escape_time() -> Iterator[Fact]:
    chains = (analyze(trapped(3, Fraction(1, n)), passages=[[3]]).H0 for n in (1, 2, 3))
    one, two, three = (chain.passages[0].times["1"] for chain in chains)
    yield computed(
        f"For three states and $p = 3/4$, $T0$ is {one}, {two} and {three} as $1/delta$ is 1, 2"
        " and 3.",
        "three - two = two - one != one",
        one=one,
        two=two,
        three=three,
    )
