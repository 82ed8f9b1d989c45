"""Every formula in m, against the exact analysis of single machines."""

import random

import pytest

from symfm.automata.cases import cases_of

SYMMETRIC = {"states": "m", "H0": {"H": "p", "T": "1-p"}, "H1": {"H": "1-p", "T": "p"}}
COINS = {"states": "m", "H0": {"H": "p0", "T": "1-p0"}, "H1": {"H": "p1", "T": "1-p1"}}
NUMBERS = {"states": "m", "H0": {"H": "3/4", "T": "1/4"}, "H1": {"H": "1/2", "T": "1/2"}}
COUNTER = {"H": {"i": "i+1"}, "T": {"i": "i-1"}}
TRAPPED = {"H": {1: {2: "delta"}, "i": "i+1"}, "T": {"i": "i-1", "m": {"m-1": "k*delta"}}}
STOPPING = {"H": {"i": "i+1", 1: 1}, "T": {"i": "i-1", "m": "m"}}
EITHER_SIDE = [{"p": "3/4"}, {"p": "1/2"}, {"p": "1/5"}]

FAMILIES = {
    "counter": (SYMMETRIC | {"on": COUNTER}, EITHER_SIDE),
    "any coins and prior": (
        COINS | {"on": TRAPPED, "prior": "pi0"},
        [
            {"p0": p0, "p1": p1, "delta": "1/7", "k": "5/2", "pi0": "2/5"}
            for p0, p1 in [("3/4", "1/3"), ("1/2", "2/3"), ("1/5", "1/2"), ("1/2", "1/2")]
        ],
    ),
    "numbers": (NUMBERS | {"on": COUNTER, "decide": {"H0": ["m-1", "m"]}}, [{}]),
    "reset": (
        SYMMETRIC
        | {
            "assume": "p > 1/2",
            "decide": {"H0": "m"},
            "on": {"H": {"i": {"i+1": "delta"}}, "T": {"i": 1, "m": {1: "delta^(m-1)"}}},
        },
        [{"p": "2/3", "delta": "1/10"}],
    ),
    "reset upwards": (
        COINS | {"on": {"H": {"i": "m"}, "T": {"i": "i-1"}}, "decide": {"H1": "1..m/3"}},
        [{"p0": "3/4", "p1": "1/3"}, {"p0": "1/4", "p1": "1/3"}],
    ),
    "Krylov": (
        COINS
        | {
            "on": {"H": {"i": "i+1"}, "T": {"i": {"i+1": "1/2", "i-1": "1/2"}}},
            "decide": {"H0": "(m+1)/2..m"},
        },
        [{"p0": "3/4", "p1": "1/3"}],
    ),
    "ratios that turn": (
        SYMMETRIC
        | {
            "assume": "p > 1/2",
            "on": {"H": {"i": "i+1", 1: {}, 2: 1}, "T": {"i": "i-1", 1: 2, 2: 3}},
        },
        [{"p": "3/4"}],
    ),
    "three symbols in any order": (
        {
            "states": "m",
            "H0": {"a": "a0", "b": "b0", "c": "1-a0-b0"},
            "H1": {"a": "a1", "b": "b1", "c": "1-a1-b1"},
            "on": {"a": {"i": "i+1"}, "c": {"i": "i-1"}},
            "decide": {"H1": 1},
        },
        [
            {"a0": "1/2", "b0": "1/3", "a1": "1/4", "b1": "1/20"},
            {"a0": "1/3", "b0": "1/3", "a1": "1/2", "b1": "1/3"},
        ],
    ),
    "chances in m": (
        NUMBERS
        | {
            "on": {
                "H": {"i": {"i+1": "1/m"}, 2: {3: "2^(-m)"}},
                "T": {"i": "i-1", "m-1": {"m-2": "x"}},
            }
        },
        [{"x": "1/3"}, {"x": "9/10"}],
    ),
    "a symbol that settles it": (
        {
            "states": "m",
            "H0": {"a": "1/2", "b": "1/4", "c": "1/4"},
            "H1": {"a": "1/3", "b": "2/3"},
            "on": {"a": {"i": "i+1"}, "b": {"i": "i-1"}, "c": {"i": "i+1"}},
        },
        [{}],
    ),
    "the proof's own names": (
        {
            "states": "m",
            "H0": {"H": "alpha", "T": "1-alpha"},
            "H1": {"H": "gamma", "T": "1-gamma"},
            "assume": "alpha > gamma",
            "on": {"H": {"i": {"i+1": "t"}}, "T": {"i": {"i-1": "n*r0"}}},
        },
        [{"alpha": x, "gamma": "1/3", "t": "1/2", "n": "2", "r0": "1/4"} for x in ("1/2", "2/3")],
    ),
    "resting at the top": (
        SYMMETRIC | {"on": {"H": {"i": "i+1"}, "T": {"i": 1, "m": "m"}}, "prior": "1/3"},
        EITHER_SIDE,
    ),
    "resting under one hypothesis": (
        COINS | {"H1": {"T": 1}, "on": COUNTER},
        [{"p0": "3/4"}, {"p0": "1/2"}],
    ),
    "powers of powers": (
        NUMBERS
        | {"on": COUNTER | {"H": {"i": {"i+1": "d^m"}, 1: 2}}, "assume": ["d > 0", "3*d^m < 1"]},
        [{"d": "1/3"}],
    ),
    "an equation, and a prior in m": (
        {"states": "m", "H0": {"H": "p", "T": "q"}, "H1": {"H": "q", "T": "p"}, "on": COUNTER}
        | {"assume": ["p + q = 1", "p > q"], "prior": "1/m", "decide": {"H1": "1..3"}},
        [{"p": "3/4"}],
    ),
    "stopping, with a slow state": (
        NUMBERS | {"on": STOPPING | {"H": {"i": "i+1", 1: 1, 2: {3: "1/2"}}}},
        [{}],
    ),
    "stopping": (SYMMETRIC | {"on": STOPPING}, EITHER_SIDE),
    "stopping, from the middle": (
        COINS | {"on": STOPPING, "start": "(m+1)/2", "assume": "p0 > p1"},
        [{"p0": "3/4", "p1": "1/2"}, {"p0": "2/3", "p1": "1/5"}],
    ),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_formulas_agree_with_single_machines(name, cross_check):
    cross_check(*FAMILIES[name])


def test_the_fair_coin_is_split_off(cross_check):
    result = cross_check(*FAMILIES["counter"], sizes=(2, 3))
    assert [str(case.when) for case in cases_of(result.error)] == ["(p != 1/2,)", "(p = 1/2,)"]
    assert result.tight


def random_family(seed):
    """Three symbols, with random rows at up to two states of each end."""
    choose = random.Random(seed).choice
    up, down, stops = choose(
        [("i+1", "i-1", x) for x in (0, 0, 1)] + [("i+1", 1, 0), ("m", "i-1", 0)]
    )

    def row(sure):
        moves = {target: choose([0, "1/2", "1/3", "1/5"]) for target in (up, down)}
        return moves | {sure: choose(["1/2", "1/4", "x/2"])} if sure else moves

    on = {}
    for symbol, sure in ("a", up), ("b", None), ("c", down):
        keys = ["i", *(key for key in (1, 2, "m-1", "m") if choose([0, 0, 1]))]
        on[symbol] = {key: row(sure) for key in keys}
        on[symbol].get(1, {}).pop(1, None)
        on[symbol].get("m", {}).pop("m", None)
        on[symbol] |= {1: {}, "m": {}} if stops else {}
    laws = [
        ["1/2", "1/3", "1/6"],
        ["1/6", "1/3", "1/2"],
        ["1/4", "1/2", "1/4"],
        ["1/10", "1/10", "4/5"],
    ]
    first = choose(laws)
    second = choose([law for law in laws if law != first])
    h0, h1 = (dict(zip("abc", law, strict=True)) for law in (first, second))
    file = {"states": "m", "H0": h0, "H1": h1, "on": on, "prior": choose(["1/2", "1/3"])}
    return file, [{"x": x} for x in ("1/3", "4/5")] if "x/2" in str(on) else [{}]


@pytest.mark.parametrize("seed", [2, 7, 15, 17])
def test_random_families(seed, cross_check):
    cross_check(*random_family(seed), sizes=(3, 4, 5, 6))
