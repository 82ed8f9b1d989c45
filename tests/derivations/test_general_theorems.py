"""The theorems about any machine: the spread, attainment, and machines near the bound."""

import inspect
from fractions import Fraction as F
from importlib import import_module
from random import Random

import pytest
import sympy

from symfm import analyze, derive
from symfm.proof import examples
from symfm.terms.evaluate import evaluate, holds

NAMES = [
    "spread-bound",
    "nonergodic-spread",
    "general-observations",
    "attainment",
    "near-optimal",
    "tight-spread",
]
COIN = [F(3, 4), F(1, 4)], [F(1, 4), F(3, 4)]
DIE = [F(1, 2), F(1, 6), F(1, 3)], [F(1, 8), F(3, 8), F(1, 2)]


@pytest.mark.parametrize("name", NAMES)
def test_every_step_is_proved_and_only_a_reductio_lacks_an_example(name):
    found = derive(name)
    assert found.status == "proved"
    assert not any(step.theorem.trusts for step in found.steps)
    refuted = [set(step.context) for step in found.steps if str(step.claim) == "false"]
    for step in found.steps:
        if step.kind in ("step", "theorem") and step.example is None:
            assert step.kind == "step" and set(step.context) in refuted, step


def test_theorem_1_assumes_nothing_about_the_matrices_but_how_they_arise():
    band = derive("spread-bound")["band"]
    assert band.theorem.hypotheses <= {step.claim for step in band.context}
    assert derive("spread-bound")["lemma-1"].claim not in band.theorem.hypotheses


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("spread-bound", "k*gamma^(m - 1)*mu1(i))", "k*gamma^(m - 2)*mu1(i))"),
        ("spread-bound", "L(i) <= l_max/l_min", "L(i) < l_max/l_min"),
        ("nonergodic-spread", '"odds <= gamma^t",\n', '"odds <= gamma^(t - 1)",\n'),
        ("nonergodic-spread", 'L(w + j) <= gamma^(m - 2)"', 'L(w + j) < gamma^(m - 2)"'),
        ("nonergodic-spread", "mu1(1)) = gamma^(m - 2)", "mu1(1)) = gamma^(m - 1)"),
        ("general-observations", "(2*sqrt(pi0*pi1*G) - 1)", "(sqrt(pi0*pi1*G) - 1)"),
        ("general-observations", "alpha <= epsilon and", "alpha <= epsilon^2 and"),
        ("attainment", "m >= 3 -> P_e > P_star", "m >= 2 -> P_e > P_star"),
        ("near-optimal", "P_e <= P_star + (G + 2)*epsilon", "P_e <= P_star"),
        ("near-optimal", "L(m)/L(1) >= G - G*sigma/eta", "L(m)/L(1) >= G"),
        ("tight-spread", "Y1/B <= e/(gamma - 1)", "Y1/B <= e/gamma^2"),
        ("tight-spread", "((1 - eta)^4*gamma)^(m - 1)", "gamma^(m - 1)"),
    ],
)
def test_a_false_variant_is_rejected(name, right, wrong):
    module = import_module(f"symfm.derivations.{name.replace('-', '_')}")
    source = inspect.getsource(module)
    assert source.count(right) == 1
    namespace = {"__name__": module.__name__, "__package__": module.__package__}
    exec(source.replace(right, wrong), namespace)
    variant = derive(namespace[name.replace("-", "_")])
    assert variant.status != "proved"
    line = source[: source.index(right)].count("\n") + 1
    assert abs(int(variant.failure.place.rpartition(":")[2]) - line) <= 2


class Concrete:
    """A machine, analysed, as a point at which a theorem's hypotheses and claim can be evaluated.

    `rule[x][j]` gives the chances of the next states. The states are numbered as the theorems ask:
    group by group, each in order of likelihood ratio.
    """

    def __init__(self, laws, rule, start=None, prior=F(1, 2)):
        m, symbols = len(rule[0]), range(len(rule))
        structure = {
            "states": m,
            "prior": prior,
            "on": {
                f"x{x}": {str(j + 1): _named(row) for j, row in enumerate(rule[x])} for x in symbols
            },
            **{f"H{h}": {f"x{x}": laws[h][x] for x in symbols} for h in (0, 1)},
            **({"start": _named(start)} if start else {}),
        }
        self.analysis = found = analyze(structure)
        self.laws, self.rule, self.m, self.prior = laws, rule, m, prior
        self.mu = [[_exact(law) for law in h.long_run.values()] for h in (found.H0, found.H1)]
        self.ratio = [a / b if b else F(0) for a, b in zip(*self.mu, strict=True)]
        self.order = sorted(range(m), key=self.ratio.__getitem__)

    def move(self, h, j, k):
        return sum(law * rows[j][k] for law, rows in zip(self.laws[h], self.rule, strict=True))

    def listed(self, values):
        return {(at,): values[state] for at, state in enumerate(self.order, 1)}

    def point(self, **more):
        ratios = [a / b for a, b in zip(*self.laws, strict=True)]
        pairs = [
            (j, a, k, b) for j, a in enumerate(self.order, 1) for k, b in enumerate(self.order, 1)
        ]
        values = {"m": self.m, "M": len(ratios), "l_min": min(ratios), "l_max": max(ratios)}
        values |= {"gamma": self.analysis.gamma, "L": self.listed(self.ratio)}
        values["T"] = {
            (j, k, x): rows[a][b] for j, a, k, b in pairs for x, rows in enumerate(self.rule, 1)
        }
        for h in 0, 1:
            values[f"f{h}"] = {(x,): law for x, law in enumerate(self.laws[h], 1)}
            values[f"P{h}"] = {(j, k): self.move(h, a, b) for j, a, k, b in pairs}
            values[f"mu{h}"] = self.listed(self.mu[h])
        values |= more
        return {key: each if isinstance(each, dict) else F(each) for key, each in values.items()}

    def bayes_point(self, alpha_star, beta_star, **more):
        found = self.analysis
        return self.point(
            pi0=self.prior,
            pi1=1 - self.prior,
            alpha=found.alpha,
            beta=found.beta,
            alpha_star=alpha_star,
            beta_star=beta_star,
            P_star=_exact(found.P_star),
            d=self.listed([F(each == "H1") for each in found.decide.values()]),
            **more,
        )


def _named(chances):
    return {str(k + 1): chance for k, chance in enumerate(chances) if chance}


def _exact(value):
    return F(str(value))


def check(name, step_name, point):
    """The theorem applies at the point, and is true there."""
    step = derive(name)[step_name]
    for hypothesis in step.context:
        point = examples.extended(point, hypothesis)
        assert point is not None, hypothesis
    assert holds(step.claim, examples.point(point))
    return point


def random_row(random, m, targets):
    weights = [random.randint(1, 30) ** 2 if k in targets else 0 for k in range(m)]
    return [F(weight, sum(weights)) for weight in weights]


def random_machine(seed, m):
    random = Random(seed)

    def row(j):
        return random_row(random, m, {(j + 1) % m, *random.sample(range(m), 2)})

    return Concrete(DIE, [[row(j) for j in range(m)] for _ in DIE[0]])


def counter(m, delta, k=1, *, sides=0, leak=0, jump=False):
    """The trapped counter. `leak` is a chance of moving up on tails; `jump` falls to state 1."""

    def row(j, to, chance):
        chances = [F(0)] * m
        chances[j] += 1 - chance
        chances[min(max(to, 0), m - 1)] += chance
        return chances

    up = [row(j, j + 1, delta if j == 0 or jump else 1) for j in range(m)]
    down = [row(j, 0 if jump else j - 1, k * delta if j == m - 1 else 1) for j in range(m)]
    if jump:
        down[-1] = row(m - 1, 0, delta ** (m - 1))
    if leak:
        down[0] = row(0, 1, leak)
    return [up, down, *[[row(j, j, 1) for j in range(m)]] * sides]


@pytest.mark.parametrize("seed", range(4))
def test_any_ergodic_machine_meets_the_hypotheses_and_the_bounds(seed):
    machine = random_machine(seed, 3 + seed)
    for step in "lemma-1", "lemma-2", "band":
        check("spread-bound", step, machine.point())
    found = machine.analysis
    assert found.spread == max(machine.ratio) / min(machine.ratio) <= found.spread_bound
    (bound,) = derive("spread-bound").results["spread_bound"]
    assert evaluate(bound.value, {"gamma": found.gamma, "m": machine.m}) == found.spread_bound
    for t in range(1, machine.m):
        point = machine.point(t=t, epsilon=found.spread_bound - found.spread)
        for step in "flow-down", "flow-up", "fractions":
            check("tight-spread", step, point)


@pytest.mark.parametrize(
    ("t", "m1", "m2", "random_start"), [(3, 2, 2, False), (2, 1, 3, True), (0, 2, 2, True)]
)
def test_any_machine_with_two_classes_meets_the_hypotheses_of_theorem_a1(t, m1, m2, random_start):
    random, m = Random(t), t + m1 + m2
    first, second = range(t, t + m1), range(t + m1, m)
    targets = [range(m)] * t + [first] * m1 + [second] * m2
    start = random_row(random, m, range(m) if random_start else [0])
    machine = Concrete(DIE, [[random_row(random, m, to) for to in targets] for _ in DIE[0]], start)
    visits = []
    for h in 0, 1:
        staying = sympy.Matrix(t, t, lambda j, k, h=h: machine.move(h, j, k))
        solved = sympy.Matrix(1, t, start[:t]) * (sympy.eye(t) - staying).inv()
        visits.append([*map(_exact, solved), *[F(1)] * (m - t)])
    ratios = [a / b for a, b in zip(*visits, strict=True)]
    passing = sorted(range(t), key=ratios.__getitem__)
    for one, other in (first, second), (second, first):
        classes = [sorted(each, key=machine.ratio.__getitem__) for each in (one, other)]
        machine.order = passing + classes[0] + classes[1]
        values = {"t": t, "u": t, "m1": len(one), "w": t + len(one), "m2": len(other)}
        values |= {"s": machine.listed(start), "K": machine.listed(ratios)}
        values |= {"S": sum(start[:t]), "V": sum(visits[0][:t])}
        for h in 0, 1:
            exits = [sum(machine.move(h, j, k) for k in range(t, m)) for j in range(m)]
            values |= {f"v{h}": machine.listed(visits[h]), f"e{h}": machine.listed(exits)}
            values[f"R{h}"] = sum(machine.mu[h][j] for j in one)
            values[f"Q{h}"] = sum(machine.mu[h][j] for j in other)
        for step in "one-class", "two-classes":
            check("nonergodic-spread", step, machine.point(**values))
    assert machine.analysis.spread <= machine.analysis.gamma ** (m - 2)


@pytest.mark.parametrize("m", [3, 5])
def test_a_counter_with_a_transient_state_reaches_the_bound(m):
    entering = [F(1)] + [F(0)] * (m - 1)
    rule = [[*([*row, F(0)] for row in rows), entering] for rows in counter(m - 1, F(1))]
    machine = Concrete(COIN, rule)
    machine.order = list(range(m))
    point = machine.point(p0=F(3, 4), q0=F(1, 4), p1=F(1, 4), q1=F(3, 4))
    check("nonergodic-spread", "tight", point)
    assert machine.analysis.spread == machine.analysis.spread_bound == 9 ** (m - 2)
    best = F(1, 1 + 3 ** (m - 1))
    point = machine.bayes_point(best, best, k=machine.ratio[0])
    check("attainment", "not-ergodic", point)


def test_three_outcomes_approach_the_bound():
    """Here gamma = 9, and prior 4/5 puts the best point at (7/160, 17/80) with k = 7/17."""
    laws = [F(1, 2), F(1, 6), F(1, 3)], [F(1, 8), F(3, 8), F(1, 2)]
    delta, k = F(1, 1000), F(7, 17)
    machine = Concrete(laws, counter(3, delta, k, sides=1), prior=F(4, 5))
    values = {"p0": F(1, 2), "q0": F(1, 6), "p1": F(1, 8), "q1": F(3, 8), "delta": delta, "k": k}
    values |= {"a": {(1,): F(1)}, "b": {(2,): F(1)}, "epsilon": 0, "t": 2}
    values |= {
        "u": machine.listed([delta, F(1), F(0)]),
        "v": machine.listed([F(0), F(1), k * delta]),
    }
    point = machine.bayes_point(F(7, 160), F(17, 80), **values)
    for step in "near-limit", "quotient", "limit":
        check("general-observations", step, point)
    assert 0 < machine.analysis.error - _exact(machine.analysis.P_star) < delta


def test_an_observation_that_rules_out_a_hypothesis_gives_no_error():
    stay, move = [F(1), F(0)], [F(0), F(1)]
    laws = [F(1, 3), F(2, 3)], [F(0), F(1)]
    assert Concrete(laws, [[move, move], [stay, move]], stay).analysis.error == 0


def test_two_states_attain_the_bound_only_on_the_extreme_observations():
    exact = Concrete(COIN, counter(2, F(1, 3)))
    point = exact.bayes_point(
        F(1, 4), F(1, 4), delta=F(1, 3), p0="3/4", q0="1/4", p1="1/4", q1="3/4"
    )
    for step in "two-states", "extreme-up", "extreme-down":
        check("attainment", step, point)
    assert exact.analysis.error == F(1, 4)
    assert Concrete(COIN, counter(2, F(1, 3), leak=F(1, 100))).analysis.error > F(1, 4)


@pytest.mark.parametrize("jump", [False, True], ids=["leaking", "jumping"])
def test_machines_near_the_bound(jump):
    delta, best = F(1, 10**7), F(1, 10)
    rule = counter(3, delta, jump=True) if jump else counter(3, delta, leak=delta**2)
    machine = Concrete(COIN, rule)
    found = machine.analysis
    excess, missing = found.error - best, 81 - found.spread
    assert 0 < excess < 10 * delta and 0 < missing < 1000 * delta
    check("attainment", "ergodic", machine.bayes_point(best, best))
    check("near-optimal", "sufficient", machine.bayes_point(best, best, epsilon=1000 * delta))
    point = machine.bayes_point(best, best, epsilon=excess, eta=F(1, 20), sigma=3240 * excess)
    for step in "spread", "inner", "first":
        check("near-optimal", step, point)
    check("tight-spread", "wide", machine.point(eta=100 * delta))
    for t in 1, 2:
        cut = check("tight-spread", "flow-down", machine.point(t=t, epsilon=missing))
        shares = {"epsilon1": cut["X0"] / cut["A"], "epsilon2": cut["Y1"] / cut["B"]}
        for step in "moves-up", "moves-down":
            check("tight-spread", step, machine.point(t=t, epsilon=missing, **shares))
