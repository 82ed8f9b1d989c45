from fractions import Fraction

import pytest

from symfm.algebra.field import Field
from symfm.errors import InputError
from symfm.markov.chain import Chain
from symfm.terms.tree import Sym

THIRD = Fraction(1, 3)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "at least one state"),
        ([{0: 1}, {0: THIRD, 1: THIRD}], {"names": ["a", "b"]}, "state b sums to 2/3"),
        ([{}], {}, "sums to 0"),
        ([{0: 2, 1: -1}, {1: 1}], {}, "state 1 has the negative chance -1"),
        ([{1: 1}], {}, "names 1, not a state"),
        ([{-1: 1}], {}, "names -1, not a state"),
        ([{0: 1.0}], {}, "not a fraction"),
        ([{0: 1}, {1: 1}], {"names": ["a", "a"]}, "different names"),
        ([{0: 1}], {"start": 3}, "the start names 3"),
        ([{0: 1}], {"start": {0: THIRD}}, "the start sums to 1/3"),
    ],
)
def test_bad_chains_are_refused_with_their_place(rows, options, message):
    with pytest.raises(InputError, match=message):
        Chain(rows, **options)


def test_a_symbolic_row_must_sum_to_one_identically(chain_of):
    with pytest.raises(InputError, match=r"sums to 2\*p"):
        chain_of([{0: "p", 1: "p"}, {1: "1"}])


def test_fields_cannot_be_mixed(value):
    other = Field([Sym("q")]).generator(0)
    with pytest.raises(InputError, match="another field"):
        Chain([{0: value("p"), 1: value("1-p")}, {0: other, 1: 1 - other}])


def test_a_chance_that_cancels_is_no_move(chain_of):
    chain = chain_of([{0: "1", 1: "(1+p)*(1-p)+p^2-1"}, {0: "1"}])
    assert chain.rows == [{0: 1}, {0: 1}]
    assert chain.field is None


def test_substituting_redraws_the_graph(chain_of, seeded):
    chain = chain_of(seeded.counter(3)).substitute({"d": Fraction(0), "p": THIRD})
    assert chain.rows == [{0: 1}, {0: 2 * THIRD, 2: THIRD}, {2: 1}]


@pytest.mark.parametrize(
    ("values", "message"),
    [({"z": 1}, "no parameter z"), ({"p": 0}, "divides by zero"), ({"p": THIRD}, "negative")],
)
def test_bad_values_are_refused(chain_of, values, message):
    with pytest.raises(InputError, match=message):
        chain_of([{0: "1/p", 1: "1-1/p"}, {0: "1"}]).substitute(values)


def test_names_and_starts():
    chain = Chain([{1: 1}, {0: 1}], ["left", "right"])
    assert chain.started_at(chain.index("right")).start == {1: 1}
    assert chain.start is None
    with pytest.raises(InputError, match="no state up"):
        chain.index("up")
