import re
from importlib import import_module
from pathlib import Path

import pytest

from symfm import InputError, Problem, catalogue, load, prove
from symfm.cli import options
from symfm.proof.results import evaluate_results

# One constant for each row of the table, in its order.
CONSTANTS = """
terms.parser.MAX_LENGTH terms.parser.MAX_DEPTH terms.grammar.MAX_DECIMAL_EXPONENT
terms.evaluate.MAX_BITS terms.evaluate.MAX_RANGE
algebra.polynomials.MAX_DEGREE algebra.polynomials.MAX_TERMS algebra.polynomials.MAX_TERM_PAIRS
automata.files.MAX_BYTES automata.dot_file.MAX_CHARACTERS automata.fields.MAX_STATES
automata.parameters.MAX_PARAMETERS automata.fields.MAX_NAME_LENGTH
claims.MAX_SECONDS proof.z3_child.MAX_MEGABYTES proof.page.MAX_STEP_SECONDS
proof.results.MAX_INTEGER
automata.chain_analysis.MAX_SAMPLES markov.finite_time.MAX_SYMBOLIC_STEPS algebra.series.MAX_ORDER
automata.chain_analysis.MAX_SYMBOLIC_ORDER export.lean.machine.MAX_STATES
families.shape.MAX_OFFSET families.shape.MAX_LEAST_SIZE
algebra.linear.MAX_CORE algebra.linear.MAX_POLYNOMIAL_UPDATES algebra.elimination.MAX_TERM_PAIRS
algebra.elimination.MAX_TERMS algebra.elimination.MAX_BITS algebra.shares.MAX_CHARACTERS
markov.relaxation.MAX_CLASS_STATES
automata.observations.MAX_SYMBOLS automata.observations.MAX_TRIALS automata.constants.MAX_DIGITS
automata.observations.MAX_PARAMETER_DIGITS
design.bound.MAX_STATES design.epsilon.MAX_STATES design.epsilon.MAX_LAW_DIGITS
design.epsilon.LEAST_EPSILON_EXPONENT design.observation_sets.MAX_POISSON_MEAN
design.task.MAX_STATES markov.finite_time.MAX_STEPS design.task.MAX_CHANCES design.task.MAX_EFFORT
cli.design._LONGEST_RANGE design.finite.MAX_SWEEP design.rerun.MAX_STATES
export.documents.pdf.MAX_SECONDS_PER_PASS export.checking.checkers.MAX_LEAN_SECONDS
"""
NUMBERS = {
    "tower": "9^9^9^9",
    "brackets": "(" * 100_000 + "1" + ")" * 100_000,
    "quotient": "3^1900000/7^900000",
    "product": "*".join(["9^60000"] * 3000),
    "squares": "(" * 40 + "3" + ")^2" * 40,
    "long sum": "sum(i, i, 1, 1000000000000)",
    "nested sums": "sum(sum(i*j, j, 1, 99999), i, 1, 99999)",
}
EXPANSIONS = {
    "degree": "p^(10^9)",
    "product": "*".join(f"(p{at} + q{at})" for at in range(40)),
    "fractions": "+".join(f"1/(p{at} + q{at})" for at in range(30)),
    "squares": "(" * 40 + "p + q + 1" + ")^2" * 40,
    "squared monomial": "(" * 40 + "2*p" + ")^2" * 40,
}


def test_the_table_states_the_constants():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"\| ([0-9,¹⁸]+) \|$", page, re.MULTILINE)
    for name, text in zip(CONSTANTS.split(), stated, strict=True):
        module, _, constant = name.rpartition(".")
        value = abs(getattr(import_module(f"symfm.{module}"), constant))
        assert value == (10**18 if text == "10¹⁸" else int(text.replace(",", ""))), name


@pytest.mark.parametrize("formula", NUMBERS.values(), ids=NUMBERS)
def test_a_huge_number_is_refused_wherever_it_stands(formula):
    for read in (
        lambda: load([[formula]]),
        lambda: load([["p", "1 - p"], [1, 0]], {"p": formula}),
        lambda: options.settings([f"p=q + {formula}"]),
        lambda: Problem.of([formula, "1/2"], "1/4"),
        lambda: Problem.of("3/4", "1/4", formula),
    ):
        with pytest.raises(InputError, match="limit"):
            read()


@pytest.mark.parametrize("formula", EXPANSIONS.values(), ids=EXPANSIONS)
def test_a_huge_expansion_is_refused(formula):
    with pytest.raises(InputError, match="limit"):
        load([[formula, f"1 - ({formula})"], [1, 0]])


def test_a_result_is_not_written_out_for_a_huge_m():
    with pytest.raises(InputError, match="m is past the limit"):
        evaluate_results(catalogue.load("counter"), options.settings(["m=10^5"]))


def test_numbers_of_over_4300_digits_pass_through_the_prover():
    assert prove("x^2 + 3^10000 > 3^10000 - 1/7^9000")
    assert prove("x > 1/3^10000", ["3^10000*x > y", "7^9000*y > 7^9000 + 1"])


def test_a_proof_stops_in_the_middle_of_an_evaluation():
    assert repr(prove("sum(1/i^2, i, 1, 100000) > 2", timeout=0.05)) == "unknown: the time ran out"
