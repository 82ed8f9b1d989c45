from pathlib import Path

import pytest

from symfm import analyze, parse
from symfm.algebra.complements import merged
from symfm.algebra.field import Field
from symfm.automata.results import readable
from symfm.export.results.shorthand import Shorthand
from symfm.terms.pretty import pretty_lines
from symfm.terms.tree import Sym
from symfm.terms.walk import free_symbols, substitute

COUNTER = Path(__file__).parents[2] / "examples" / "trapped-counter.toml"


@pytest.mark.parametrize("values", [{}, {"k": 1}, {"delta": "Z"}, {"p": "3/4"}])
def test_named_denominators_keep_every_value(values):
    found = analyze(COUNTER, values)
    field, short = found.region.field, Shorthand(found.region.field)
    columns = [found.H0.long_run.values(), found.H1.long_run.values(), found.ratios.values()]
    names = short.learn(columns)
    assert not set(names) & set(field.generators)
    assert names or "p" in values
    for value in [*columns[0], *columns[1], *columns[2], found.alpha, found.error]:
        assert field.of(substitute(readable(short.write(value)), names)) == value


def test_the_error_weighs_alpha_and_beta_by_the_prior(tmp_path):
    (file := tmp_path / "a.toml").write_text('prior = "1/3"\n' + COUNTER.read_text())
    found = analyze(file)
    error = Shorthand(found.region.field).error(found)
    parts = {Sym("alpha"): found.alpha.term(), Sym("beta"): found.beta.term()}
    assert free_symbols(error) == set(parts)
    assert found.region.field.of(substitute(error, parts)) == found.error


def test_a_parameter_called_alpha_is_not_confused_with_the_error():
    found = analyze(COUNTER, {"delta": "alpha"})
    assert Shorthand(found.region.field).error(found) == found.error


@pytest.mark.parametrize(
    ("factored", "shortest"),
    [
        ("a/(2*(a + b)*(a^2 - a*b + b^2))", "a/(2*(a^3 + b^3))"),
        ("(a - b)*(a^2 + a*b + b^2)", "(a - b)*(a^2 + a*b + b^2)"),
        ("(a + b)*(a^2 + b^2)", "(a + b)*(a^2 + b^2)"),
    ],
)
def test_factors_merge_only_where_that_is_shorter(factored, shortest):
    assert str(merged(parse(factored), Field([Sym("a"), Sym("b")]))) == shortest


@pytest.mark.parametrize("width", range(40, 90, 7))
def test_lines_break_between_summands_and_never_in_a_small_factor(width):
    summands = " + ".join(f"{n}*k*p^{n}*(1 - p)^{12 - n}" for n in range(2, 11))
    for line in pretty_lines(parse(f"p*({summands})/(1 - p)"), width)[1:]:
        assert line.lstrip()[0] in "+/"
