import runpy
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from symfm.algebra.field import Field
from symfm.markov.chain import Chain
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture(scope="session")
def seeded():
    """The benchmarks' generators of chains."""
    return SimpleNamespace(**runpy.run_path(BENCHMARKS / "chains.py"))


@pytest.fixture(scope="session")
def peers():
    return SimpleNamespace(**runpy.run_path(BENCHMARKS / "peers.py"))


@pytest.fixture(scope="session")
def field():
    return Field(map(Sym, "abdkp"))


@pytest.fixture(scope="session")
def value(field):
    return lambda text: field.of(parse(text))


@pytest.fixture(scope="session")
def chain_of(value):
    """Make a chain from rows {next state: formula}."""
    return lambda rows, start=0: Chain(
        [{to: value(text) for to, text in row.items()} for row in rows], start=start
    )


@pytest.fixture(scope="session")
def random_chain():
    """Make a small chain of fractions, which is often reducible or periodic."""

    def spread(rng, size):
        targets = rng.sample(range(size), min(size, rng.choice([1, 1, 2, 2, 3])))
        weights = {to: rng.randint(1, 5) for to in targets}
        return {to: Fraction(weight, sum(weights.values())) for to, weight in weights.items()}

    def make(rng):
        size = rng.randint(1, 8)
        return Chain([spread(rng, size) for _ in range(size)], start=spread(rng, size))

    return make
