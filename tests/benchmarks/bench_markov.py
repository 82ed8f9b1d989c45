"""Exact long-run laws beside Storm, SymPy, Maxima and bare FLINT; classes; finite time."""

import json
from fractions import Fraction
from functools import partial
from importlib import import_module
from pathlib import Path

import peers
from chains import PARAMETERS, counter, det, irred, reduc, stoch
from harness import Case, call, symfm

SEEDS = (0, 1, 2)
BESIDE_TOOLS = [(counter, 200), (det, 80), (det, 160), (stoch, 14), (stoch, 18), (irred, 300)]
BESIDE_FLINT = [(det, 320), (stoch, 26), (irred, 1500)]


def importing(*modules):
    def setup():
        for module in modules:
            import_module(module)

    return setup


ENGINE = importing("symfm.markov.laws", "symfm.terms.parser", "symfm.algebra.interpolation")


def build(rows, parameters):
    from symfm.algebra.field import Field
    from symfm.markov.chain import Chain
    from symfm.terms.tree import Sym

    field = Field(map(Sym, parameters))
    symbols = {name: field.generator(at) for at, name in enumerate(parameters)}
    return Chain(peers.converted(rows, Fraction, symbols), start=0)


def long_run(rows, parameters):
    from symfm.markov.laws import solve

    return list(solve(build(rows, parameters)).long_run.values())


def write_chain(kind, size, seed):
    rows = [{to + 1: text for to, text in row.items()} for row in kind(size, seed)]
    Path("chain.json").write_text(json.dumps({"rows": rows, "start": 1}))


def on_chain(function, kind, size, seed, setup):
    """A job whose time leaves out the imports and the making of the chain."""

    def rows():
        setup()
        return kind(size, seed)

    return call(function, PARAMETERS[kind], setup=rows)


def maxima(kind, size, seed):
    return peers.maxima_law(kind(size, seed), PARAMETERS[kind])[0]


def beside_tools(*chain):
    tools = {
        "Storm": on_chain(peers.storm_law, *chain, importing("stormpy")),
        "SymPy": on_chain(peers.sympy_law, *chain, importing("sympy", "networkx")),
    }
    if chain[0] is not reduc:
        tools["Maxima"] = partial(maxima, *chain)
    return Case(label("law", *chain), on_chain(long_run, *chain, ENGINE), tools, 10, large=True)


def from_shell(*chain, **peer_jobs):
    job = symfm("analyze", "chain.json", "--json", setup=partial(write_chain, *chain))
    return Case(label("analyze --json", *chain), job, peer_jobs, 2, large=True)


def label(job, kind, size, seed):
    return f"{job}, {kind.__name__} {size}, seed {seed}"


def trapped_counter(size):
    import_module("symfm.markov.finite_time")
    import_module("symfm.markov.relaxation")
    values = {"p": Fraction(3, 4), "k": Fraction(1), "d": Fraction(1, 10**30)}
    return build(counter(size), "dkp").substitute(values)


def classes(rows, parameters):
    from symfm.markov.classes import classify

    classify(build(rows, parameters))


def far_future(chain):
    from symfm.markov.finite_time import law_after

    law_after(chain, 10**18)


def time_constant(chain):
    from symfm.markov.relaxation import time_constant

    time_constant(chain)


def cases():
    for kind, size in [*BESIDE_TOOLS, (reduc, 1000)]:
        for seed in SEEDS[: 1 if kind is counter else None]:
            yield beside_tools(kind, size, seed)
    for kind, size in BESIDE_FLINT:
        for seed in SEEDS:
            bare = on_chain(peers.flint_law, kind, size, seed, importing("flint", "networkx"))
            yield from_shell(kind, size, seed, FLINT=bare)
    yield from_shell(det, 640, 0)
    for kind in det, reduc:
        job = on_chain(classes, kind, 100_000, 0, ENGINE)
        yield Case(label("classes", kind, 100_000, 0), job)
    for size in 5, 100:
        setup = partial(trapped_counter, size)
        yield Case(f"law after 10^18 steps, counter {size}", call(far_future, setup=setup))
        yield Case(f"time constant, counter {size}", call(time_constant, setup=setup))
