from fractions import Fraction
from random import Random

import pytest
import sympy

from symfm.algebra import elimination, interpolation, linear, shares
from symfm.algebra.field import Field
from symfm.algebra.series import limit
from symfm.algebra.values import formula
from symfm.algebra.watch import Watch
from symfm.errors import InputError, Undecided
from symfm.markov.chain import Chain
from symfm.markov.laws import Law, absorption_chances, flow_across, solve
from symfm.terms.tree import Sym

POINT = {"a": Fraction(2, 7), "b": Fraction(3, 11), "p": Fraction(5, 13)}


def projector(chain):
    """The limit of the averaged powers, from the left and right fixed vectors."""
    moves = sympy.Matrix(chain.size, chain.size, lambda i, j: chain.rows[i].get(j, 0))
    change = moves - sympy.eye(chain.size)
    right, left = (sympy.Matrix.hstack(*side.nullspace()) for side in (change, change.T))
    return right * (left.T * right).inv() * left.T


def at_point(value):
    if isinstance(value, Fraction):
        return value
    return value.substitute({Sym(name): number for name, number in POINT.items()}).constant


@pytest.fixture(params=["elimination", "interpolation"])
def method(request, monkeypatch):
    """Hold the solver of polynomial systems to one of its methods."""
    eliminated = linear._eliminated

    def give_up(*_):
        raise linear._OutOfPatience

    def persist(*arguments):
        return eliminated(*arguments[:-1], float("inf"))

    monkeypatch.setattr(linear, "_eliminated", persist if request.param[0] == "e" else give_up)


@pytest.mark.parametrize("seed", range(4))
def test_random_chains_agree_with_the_projector(random_chain, seed):
    rng = Random(seed)
    for _ in range(30):
        chain = random_chain(rng)
        solution, limits, states = solve(chain), projector(chain), range(chain.size)
        expected = [sum(x * limits[at, to] for at, x in chain.start.items()) for to in states]
        assert list(solution.long_run.values()) == expected
        classes = solution.classes.recurrent
        assert solution.absorption == [sum(expected[at] for at in c) for c in classes]
        assert solution.stationary == [{at: limits[at, at] for at in c} for c in classes]
        assert absorption_chances(chain) == {
            at: [sum(limits[at, to] for to in c) for c in classes]
            for at in solution.classes.transient
        }
        assert solution.long_run.formulas() == {at: str(expected[at]) for at in states}
        assert solution.long_run.support == [at for at in states if expected[at]]
        cut = rng.sample(states, chain.size // 2)
        assert solution.long_run.mass(cut) == sum(expected[at] for at in cut)
        out = sum(expected[i] * x for i in cut for j, x in chain.rows[i].items() if j not in cut)
        assert flow_across(chain, solution.long_run, cut) == (out, out)


def test_the_flow_is_unbalanced_under_another_law(chain_of):
    law = solve(chain_of([{1: "1"}, {0: "1"}])).long_run
    other = chain_of([{0: "1/2", 1: "1/2"}, {0: "1"}])
    assert flow_across(other, law, [0]) == (Fraction(1, 4), Fraction(1, 2))


def test_several_classes_need_a_start():
    solution = solve(Chain([{0: 1}, {1: 1}]))
    assert solution.long_run is None
    assert solution.absorption is None
    assert isinstance(solve(Chain([{1: 1}, {1: 1}])).long_run, Law)


def test_a_limit_is_not_a_substitution(chain_of, seeded):
    chain = chain_of(seeded.counter(5), start=2).substitute({"p": Fraction(3, 4), "k": 1})
    assert limit(solve(chain).long_run[0], "d") == Fraction(1, 82)
    assert solve(chain.substitute({"d": 0})).long_run[0] == Fraction(1, 10)


@pytest.mark.usefixtures("method")
def test_the_counter_has_its_closed_form(chain_of, seeded, value):
    ratio = value("p/(1-p)")
    weights = [1, *(value("d") * ratio**n for n in range(1, 11)), ratio**11 / value("k")]
    law = solve(chain_of(seeded.counter(12))).long_run
    assert list(law.values()) == [weight / sum(weights) for weight in weights]


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "size"), [("det", 5), ("det", 70), ("stoch", 3), ("stoch", 7)])
def test_symbolic_laws_agree_with_numeric_ones(chain_of, seeded, value, kind, size, seed):
    chain = chain_of(getattr(seeded, kind)(size, seed))
    law = solve(chain).long_run
    assert [*map(at_point, law.values())] == [*solve(chain.substitute(POINT)).long_run.values()]
    assert law.formulas() == {state: formula(chance) for state, chance in law.items()}
    # Reading a formula reduces it, and equality compares numerators and denominators.
    assert value(law.formulas()[0]) == law[0]


@pytest.mark.usefixtures("method")
def test_quotients_in_rows_and_in_the_start(chain_of, value):
    rows = [
        {1: "a/(1+a)", 2: "1/(1+a)"},
        {0: "p/3", 4: "1-p/3"},
        {2: "1/(2+b)", 3: "(1+b)/(2+b)"},
        {2: "1"},
        {4: "1"},
    ]
    chain = chain_of(rows, start={0: value("b"), 3: value("1-b")})
    expected = solve(chain.substitute(POINT)).long_run
    law = solve(chain).long_run
    assert [*map(at_point, law.values())] == list(expected.values())
    assert law.mass(range(5)) == 1
    assert at_point(law.mass([2, 4])) == expected[2] + expected[4]


@pytest.mark.usefixtures("method")
def test_long_coefficients_take_many_primes(chain_of, value):
    tiny = "p/10^3000"
    law = solve(chain_of([{0: f"1-{tiny}", 1: tiny}, {2: "1"}, {0: "1"}])).long_run
    assert law[0] == value(f"1/(1+2*{tiny})")


@pytest.mark.parametrize(("kind", "size"), [("irred", 150), ("irred", 400), ("reduc", 300)])
def test_large_numeric_chains_agree_with_a_dense_solve(chain_of, seeded, peers, kind, size):
    rows = getattr(seeded, kind)(size, 1)
    formulas = solve(chain_of(rows)).long_run.formulas()
    assert list(formulas.values()) == [str(chance) for chance in peers.flint_law(rows, "")]


@pytest.mark.parametrize("seed", range(8))
def test_dense_chains_with_unlike_denominators(peers, chain_of, seed):
    rng, rows = Random(seed), []
    for _ in range(size := rng.randint(8, 14)):
        weights = [rng.choice([1, 1, 2, 6, 10 ** (4 * seed)]) for _ in range(size)]
        rows.append({to: f"{weight}/{sum(weights)}" for to, weight in enumerate(weights)})
    formulas = solve(chain_of(rows)).long_run.formulas()
    assert list(formulas.values()) == [str(chance) for chance in peers.flint_law(rows, "")]


@pytest.mark.parametrize("peer", ["flint", "sympy", "storm", "maxima"])
@pytest.mark.parametrize(("kind", "size"), [("det", 9), ("stoch", 4), ("irred", 12), ("reduc", 15)])
def test_the_peers_do_the_same_job(require, chain_of, seeded, peers, value, peer, kind, size):
    generator = getattr(seeded, kind)
    rows, parameters = generator(size), seeded.PARAMETERS[generator]
    if peer == "storm":
        require(module="stormpy")
    if peer == "maxima":
        require("maxima")
        if kind == "reduc":
            rows = seeded.irred(size, 1)
        found = peers.maxima_law(rows, parameters, show=True)[1]
    else:
        found = getattr(peers, f"{peer}_law")(rows, parameters)
    if peer == "flint" and parameters:
        found = [f"({top})/({bottom})".replace("x", "p") for top, bottom in found]
    assert [value(str(chance)) for chance in found] == [*solve(chain_of(rows)).long_run.values()]


def test_a_wrong_solution_is_never_returned(chain_of, seeded, monkeypatch):
    extend = elimination.Elimination.extend

    def spoiled(system, known):
        return {key: entry + 1 for key, entry in extend(system, known).items()}

    monkeypatch.setattr(elimination.Elimination, "extend", spoiled)
    with pytest.raises(ArithmeticError, match="failed its check"):
        solve(chain_of(seeded.irred(10)))


@pytest.mark.usefixtures("method")
def test_stopping_at_too_few_primes_is_caught(chain_of, seeded, monkeypatch):
    chain = chain_of(seeded.det(90))
    expected = solve(chain).long_run
    monkeypatch.setattr(interpolation._MixedRadix, "look_complete", lambda _: True)
    assert solve(chain).long_run == expected


def test_chances_that_cannot_all_be_positive(chain_of):
    chain = chain_of([{0: "1", 1: "p", 2: "-p"}, {1: "1"}, {2: "1"}])
    with pytest.raises(InputError, match="no values of the parameters"):
        solve(chain)


def test_formulas_that_blow_up_are_refused():
    size = 30
    field = Field(Sym(f"up{state}") for state in range(size))
    ups = map(field.generator, range(size))
    rows = [{max(at - 1, 0): 1 - up, min(at + 1, size - 1): up} for at, up in enumerate(ups)]
    with pytest.raises(Undecided, match=r"too large.*--set"):
        solve(Chain(rows))


@pytest.mark.parametrize(
    ("module", "name", "kind"),
    [
        (elimination, "MAX_BITS", "irred"),
        (linear, "MAX_CORE", "irred"),
        (linear, "MAX_POLYNOMIAL_UPDATES", "det"),
        (shares, "MAX_CHARACTERS", "det"),
    ],
)
def test_limits_are_enforced(chain_of, seeded, monkeypatch, module, name, kind):
    monkeypatch.setattr(module, name, 3)
    with pytest.raises(Undecided, match=r"limit|too large"):
        solve(chain_of(getattr(seeded, kind)(60))).long_run.formulas()


def test_a_watch_limits_reports_and_cancels(chain_of, seeded):
    chain, reports = chain_of(seeded.det(30)), []
    with pytest.raises(Undecided, match=r"Stopped after 0 s.*--set"):
        solve(chain, Watch(seconds=0))
    solve(chain, Watch(lambda *report: reports.append(report)))
    assert reports
    assert all(0 <= done <= total for _, done, total in reports)

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(chain, Watch(interrupt))


def test_a_biased_ring_keeps_its_numbers_short(chain_of, monkeypatch):
    size = 4000
    monkeypatch.setattr(elimination, "MAX_BITS", 500 * size)
    rows = [{(at + 1) % size: "1/2", (at - 1) % size: "1/3", at: "1/6"} for at in range(size)]
    assert set(solve(chain_of(rows)).long_run.values()) == {Fraction(1, size)}
