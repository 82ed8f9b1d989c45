"""Input that could be taken for another machine than the one meant."""

from fractions import Fraction as F

import networkx as nx
import pytest

from symfm import InputError, load
from symfm.automata.writing import machine_text

GRAPH = 'digraph {{ {} a -> b [label="H"]; b -> a [label="T"]; }}'


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return load(tmp_path / name, h0="3/4", h1="1/4")


@pytest.mark.parametrize("label", ['"h{}"', '"H_{}"', '"$H_{{{}}}$"', "<H<sub>{}</sub>>"])
def test_a_decision_is_read_however_it_is_typeset(tmp_path, label):
    nodes = f"a [label={label.format(0)}]; b [Label={label.format(1)}];"
    assert read(tmp_path, "m.dot", GRAPH.format(nodes)).decide == ("H0", "H1")


def test_dot_keys_take_any_case_and_a_port_is_no_state(tmp_path):
    text = 'digraph { Prior="0.9"; a:e -> "b:c":w [label="H"]; "b:c" -> a [label="T"]; }'
    machine = read(tmp_path, "m.dot", text)
    assert (machine.states, machine.prior) == (("a", "b:c"), F(9, 10))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.dot", GRAPH.format('node [label="H0"]; a; node [label="H1"]; b;'), "own label"),
        ("m.toml", "states = " + "9" * 5000, "too long to read"),
        ("m.toml", "states =\xa02", "no-break spaces"),
        ("m.json", '```json\n{"states": 2}\n```', "lines of ```"),
        ("m.json", '{"states": 2,\n}', "no comma after the last"),
    ],
    ids=lambda value: value[:20],
)
def test_the_cause_is_named(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, text)


def test_a_percent_sign_after_a_sum_is_ambiguous():
    with pytest.raises(InputError, match="what % applies to"):
        load([["p + 5%", "1 - (p + 5)/100"], [1, 0]])


def test_a_chance_under_another_name_is_not_taken_for_certainty():
    graph = nx.DiGraph([(1, 2, {"symbol": "H", "prob": 0.5}), (2, 1, {"symbol": "T"})])
    with pytest.raises(InputError, match="edge 1 -> 2: it needs one of"):
        load(graph, h0="3/4", h1="1/4")


def test_a_data_frames_columns_go_by_name():
    class Frame:
        index, columns, reindex = "ab", "ba", None

        def __getitem__(self, names):
            return [[row[name] for name in names] for row in ({"b": 1, "a": 0}, {"b": 0, "a": 1})]

    chain = load(Frame())
    assert (chain.states, list(chain.chain.rows)) == (("a", "b"), [{1: 1}, {0: 1}])


def test_storm_reads_names_that_hold_its_words(require, tmp_path):
    chain = load([["true_rate", "1 - true_rate"], ["endmodule", "1 - endmodule"]])
    (tmp_path / "chain.pm").write_text(machine_text(chain, ".pm"))
    program = require(module="stormpy").parse_prism_program(str(tmp_path / "chain.pm"))
    assert [constant.name for constant in program.constants] == ["_true_rate", "end_module"]
