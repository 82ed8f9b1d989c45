"""Reading and analysing machines, from the shell and from Python."""

import json
import random
from functools import partial
from pathlib import Path

from harness import Case, call, symfm

TRAPPED = "examples/trapped-counter.toml"
FAMILY = "examples/counter-family.toml"
NUMBERS = "--set", "p=3/4", "--set", "delta=1/100"


def random_machine(size, heads, chances):
    pick = random.Random(0)
    states = range(1, size + 1)
    up = {i: {i % size + 1: pick.choice(chances)} for i in states}
    away = {i: {j: pick.choice(chances)} for i in states if (j := pick.choice(states)) != i}
    laws = {"H0": {"H": heads, "T": f"1-{heads}"}, "H1": {"H": f"1-{heads}", "T": heads}}
    Path("machine.json").write_text(
        json.dumps({"states": size, **laws, "on": {"H": up, "T": away}})
    )


def warm_analyze():
    from symfm.automata.analysis import analyze

    analyze("examples/weather.csv")
    return analyze


def cases():
    yield Case("analyze, 5 states, numbers", symfm("analyze", TRAPPED, *NUMBERS, "--set", "k=1"))
    yield Case("analyze, 5 states, 3 parameters", symfm("analyze", TRAPPED))
    job = call(lambda analyze: analyze(TRAPPED), setup=warm_analyze)
    yield Case("analyze, 5 states, 3 parameters, Python", job)
    yield Case("analyze, counter 50, 2 parameters", symfm("analyze", FAMILY, "--set", "m=50"))
    yield Case(
        "analyze, counter 1000, numbers", symfm("analyze", FAMILY, "--set", "m=1000", *NUMBERS)
    )
    for size, heads, chances in (10, "p", ["1"]), (300, "3/5", ["1", "1/2", "3/10"]):
        setup = partial(random_machine, size, heads, chances)
        job = symfm("analyze", "machine.json", "--json", setup=setup)
        yield Case(f"analyze, random {size}, heads {heads}", job)
