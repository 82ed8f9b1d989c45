import json
from fractions import Fraction as F
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import sympy

from symfm.automata.family import EVERY_OTHER, Family, Position
from symfm.automata.loading import load, read_structure
from symfm.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"
COINS = {"H0": {"H": "3/4", "T": "1/4"}, "H1": {"H": "1/4", "T": "3/4"}}
MACHINE = {"states": 2, **COINS, "on": {"H": {1: 2}, "T": {2: 1}}}
ROWS = [{0: F(1, 4), 1: F(3, 4)}, {0: F(1)}]


@pytest.fixture
def saved(tmp_path):
    def save(ending, text):
        path = tmp_path / f"input{ending}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0.25,0.75\n1,0\n", "12"),
        ("\ufeff0,25;0,75\r\n1;0\r\n", "12"),
        ('"0,25","0,75"\n1,\n', "12"),
        ("25%\t75 %\n100%\t0%", "12"),
        ("sep=|\n1/4|3/4\n1|0\n", "12"),
        ("My chain,\n\n 1/4 , 1 − 1/4 \n,\n1,0\nSource: a guess,\n", "12"),
        ("# a, comment\n.25,.75,\n1,0,\n", "12"),
        ("a,b\n.25,.75\n1,0\n", "ab"),
        ("a,.25,.75\nb,1,0\n", "ab"),
        ("from/to,B,A\na,.75,.25\nb,0,1\n", "ab"),
        (",0,1\n0,.25,.75\n1,1,0\n", "01"),
        ('"é","雨"\n"é",.25,.75\n"雨",1,0\n', "é雨"),
        (",a,,b,\na,.25,,.75,\nb,1,,0,\n", "ab"),
    ],
)
def test_a_table_as_people_save_it(saved, text, names):
    chain = load(saved(".csv", text)).chain
    assert (chain.rows, chain.names) == (ROWS, list(names))


def test_a_symmetric_table_is_not_taken_for_one_with_names(saved):
    assert load(saved(".csv", "p,1-p\n1-p,p\n")).states == ("1", "2")
    assert load(saved(".csv", ",1\n1,\n")).chain.rows == [{1: 1}, {0: 1}]
    assert load(saved(".csv", "1,\n1,\n")).chain.rows == [{0: 1}, {0: 1}]


@pytest.mark.parametrize(
    ("ending", "text", "message"),
    [
        (".csv", "1/3,1/3\n0,1\n", "row 1 sums to 2/3, not 1"),
        (".csv", "0.2,0.6\n0.8,0.4\n", "columns sum to 1, so transpose"),
        (".csv", "0.333,0.333,0.333\n0,1,0\n0,0,1\n", "If 0.333 is rounded.*1/3"),
        (".csv", "25,75\n100,0\n", "percentages"),
        (".csv", "1.5,−0.5\n0,1\n", "row 1, column 2: the chance -1/2 is negative"),
        (".csv", "0,5,0,5\n1,0\n", "decimal commas"),
        (".csv", "0.5,,0.25\n0.5,,0.5\n0,,1\n", "row 1 sums to 3/4"),
        (".csv", ",a,b,note\na,1,0,x\nb,0,1,y\n", "not square"),
        (".csv", "1,0,0\n0,1,0\n", "not square"),
        (".csv", ",a,b\na,1,0\nc,0,1\n", 'row name "c"'),
        (".csv", "#N/A,1\n0,1\n", "missing value"),
        (".csv", "1,0\n0,9^9^9^9\n", "row 2, column 2.*limit"),
        (".csv", "é,1".encode("latin-1"), "not UTF-8"),
        (".csv", " \n", "empty"),
        (".json", '{"matrix": [[1]], "matrix": [[1]]}', "twice"),
        (".json", '{"matrix": [[NaN]]}', "not a finite number"),
        (".json", '{"matrix": [[true]]}', "a number or a formula belongs here"),
        (".json", "[" * 100_000, "nested too deeply"),
        (".json", "3", "list of rows"),
        (".toml", "matrix = [[1/2]]", "go in quotes"),
        (".toml", "matrix = [[1e-999999999]]", "limit"),
        (".toml", "states = 1\n[H0]\na = 1\n[H1]\na = 1\n[on.a]\nstart = 1", "must come before"),
        (".txt", "1", "must end in"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(saved, ending, text, message):
    with pytest.raises(InputError, match=f"input{ending}: .*{message}"):
        load(saved(ending, text))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        load(tmp_path / "absent.toml")


def test_decimals_in_files_are_exact(saved):
    text = "matrix = [[1e-30, 0.999_999_999_999_999_999_999_999_999_999], [0.1, 0.9]]"
    assert load(saved(".toml", text)).chain.rows[0][0] == F(1, 10**30)


def test_keys_in_any_case_and_names_with_stray_spaces(saved):
    loose = {"States ": "2", "h0": {"H": "75%", " T": "0,25"}, "H₁": COINS["H1"], "start": None}
    loose["ON"] = {"H": {" 1": "2 "}, "T": {"2": {"1": 1.0}}}
    assert load(saved(".json", json.dumps(loose))) == load(MACHINE)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"on": {"H": {1: {1: "1/3", 2: "1/3"}}}}, "on.H.1: the row sums to 2/3"),
        ({"on": {"H": {1: {2: "3/2"}}}}, "on.H.1: the row sums to 3/2"),
        ({"on": {"H": {1: {2: "-1/2"}}}}, "on.H.1.2: the chance -1/2 is negative"),
        ({"on": {"H": {1: 3}}}, 'on.H.1: unknown state "3"; the states are 1, 2'),
        ({"on": {"h": {1: 2}}}, 'unknown symbol "h"; did you mean "H"'),
        ({"on": {"H": {1: {2: "sqrt(2)/2"}}}}, "on.H.1.2: .*not a rational number"),
        ({"on": {"H": {1: {2: "1/(a-a)"}}}}, "divides by zero"),
        ({"on": {"H": {1: {2: "__import__('os')"}}}}, "on.H.1.2: cannot read"),
        ({"on": {"H": {1: {2: "1 + a^2"}}}}, "range of the parameters is empty"),
        ({"H0": {"H": "p", "T": "q"}}, "H0 sums to p \\+ q, not 1"),
        ({"H1": {"h": "1/4", "T": "3/4"}}, "different cases"),
        ({"H0": {"H": "p", "T": "1-p"}, "assume": ["p > 1"]}, "empty"),
        ({"H0": {"H": "p", "T": "1-p"}, "assume": ["p^2 > 2*p"]}, "empty"),
        ({"H0": {"H": "p", "T": "1-p"}, "assume": ["P > 1/2"]}, 'did you mean "p"'),
        ({"assume": ["p"]}, "assume: .*not a claim"),
        ({"priors": "1/2"}, 'unknown key "priors"; did you mean "prior"'),
        ({"prior": 1}, "strictly between"),
        ({"start": {1: "1/2"}}, "start sums to 1/2"),
        ({"decide": {"H0": [1], "H1": [1, 2]}}, "under both"),
        ({"decide": {"H0": [1], "H1": []}}, "state 2 is under neither"),
        ({"states": 10**10}, "limit of 1,000,000 states"),
        ({"states": 0}, "at least one"),
        ({"states": ["a", "a "]}, "twice"),
        ({"states": ["a", "\x1b[0m"]}, "control character"),
        ({"matrix": [[1]]}, "plain chain takes no"),
    ],
)
def test_a_bad_machine_names_its_place(change, message):
    with pytest.raises(InputError, match=message):
        load(MACHINE | change)


def test_unassigned_chance_stays():
    machine = load(MACHINE | {"on": {"H": {1: {2: "1/10"}}}})
    assert machine.on == {"H": ({1: F(1, 10), 0: F(9, 10)}, {1: 1}), "T": ({0: 1}, {1: 1})}


def test_settings_come_before_the_graph_and_must_fit_the_file():
    path = EXAMPLES / "trapped-counter.toml"
    assert load(path, {"δ": 0}).on["H"][0] == {0: 1}
    assert [str(x) for x in load(path, {"k": "1/(2*delta)"}).region.field.generators] == [
        "p",
        "delta",
    ]
    for values, message in [
        ({"q": 1}, 'unknown parameter "q"'),
        ({"p": "1/4"}, "with p = 1/4 this is false"),
        ({"delta": 2}, "on.H.1: the row sums to 2"),
        ({"k": "p", "p": "3/4"}, "p is set too"),
    ]:
        with pytest.raises(InputError, match=message):
            load(path, values)


@pytest.mark.parametrize(
    ("file", "facts"),
    [
        ({"matrix": [["p", "q"], ["q", "p"]], "assume": "p + q = 1"}, ["0 < p < 1"]),
        ({"matrix": [[1, "p*(1-p) - p + p^2"], [0, 1]]}, []),
        (MACHINE | {"states": 3, "on": {"H": {1: {2: "a", 3: "2*a"}}}}, ["a > 0", "1 - 3*a > 0"]),
        (EXAMPLES / "tsetlin.toml", ["0 < s < 1", "s < r < 1"]),
    ],
)
def test_the_range_is_stated_briefly(file, facts):
    assert [str(fact) for fact in load(file).region.facts] == facts


@pytest.mark.parametrize(
    "source",
    [
        [[0.25, 0.75], [1, 0]],
        [{1: "1/4", 2: F(3, 4)}, {1: 1}],
        {"rows": {"1": {"1": "1/4", "2": "3/4"}, "2": "1"}},
        np.array([[0.25, 0.75], [1, 0]], dtype=np.float32),
        list(np.array([[0.25, 0.75], [1, 0]])),
        np.array([["1/4", "3/4"], ["1", "0"]]),
        scipy.sparse.csr_array([[0.25, 0.75], [1, 0]]),
        sympy.Matrix([[sympy.Rational(1, 4), 0.75], [1, 0]]),
        nx.DiGraph([(1, 1, {"weight": 0.25}), (1, 2, {"weight": "3/4"}), (2, 1, {})]),
        nx.MultiDiGraph([(1, 1, {"chance": 0.25}), *[(1, 2, {"chance": 0.375})] * 2, (2, 1, {})]),
    ],
    ids=lambda source: type(source).__name__,
)
def test_python_objects(source):
    assert load(source).chain.rows == ROWS


def test_a_float_is_the_simplest_fraction_that_rounds_to_it():
    assert load(np.array([[1 / 3, 2 / 3], [0.1, 0.9]])).chain.rows[0] == {0: F(1, 3), 1: F(2, 3)}


def test_a_graph_with_symbols_is_a_machine():
    graph = nx.MultiDiGraph([(1, 2, {"symbol": "H"}), (2, 1, {"symbol": "T"})], **COINS)
    assert load(graph) == load(MACHINE)
    with pytest.raises(InputError, match="directed"):
        load(nx.path_graph(2))


def test_the_laws_can_be_replaced():
    assert load(MACHINE, h0="0.9", h1="T=2/3,H=1/3").laws == (
        {"H": F(9, 10), "T": F(1, 10)},
        {"H": F(1, 3), "T": F(2, 3)},
    )


def test_a_family_member_is_the_machine_written_out():
    member = load(EXAMPLES / "counter-family.toml", {"m": 5}, start="(m+1)/2")
    assert member == load(EXAMPLES / "trapped-counter.toml", {"k": 1})


def test_a_family_keeps_its_moves_as_written():
    family = Family.read(read_structure(EXAMPLES / "counter-family.toml", {}))
    assert list(family.on["T"]) == [Position("m", 0), EVERY_OTHER]
    assert list(family.on["T"][EVERY_OTHER]) == [Position("i", -1)]


def test_a_family_stays_put_past_its_ends_and_may_use_m_and_i():
    on = {"H": {"i": {"i+1": "1/m", "i": "1-1/m"}}, "T": {"i": {"i-1": "1/i"}}}
    machine = load({"states": "m", **COINS, "on": on}, {"m": 3})
    assert machine.on["H"][1:] == ({1: F(2, 3), 2: F(1, 3)}, {2: 1})
    assert machine.on["T"] == ({0: 1}, {0: F(1, 2), 1: F(1, 2)}, {1: F(1, 3), 2: F(2, 3)})


@pytest.mark.parametrize(
    ("on", "values", "message"),
    [
        ({"i": "i+1"}, {}, "--set m="),
        ({"i": "i+1"}, {"m": "5/2"}, "whole"),
        ({"i": "i+1"}, {"m": "1e10"}, "limit"),
        ({"i": "2*i"}, {"m": 4}, "not a state of a family"),
        ({"i": ["i+1"]}, {"m": 4}, "on.H.i: .*not a list"),
        ({"3": "1"}, {"m": 2}, "no state 3"),
        ({"2": "1", "m": {"1": "1/2"}}, {"m": 2}, "2 and m are one state"),
    ],
)
def test_a_bad_family(on, values, message):
    with pytest.raises(InputError, match=message):
        load({"states": "m", **COINS, "on": {"H": on}}, values)
