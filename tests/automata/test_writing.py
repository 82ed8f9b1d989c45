import random
from fractions import Fraction as F
from itertools import pairwise
from pathlib import Path

import pytest

from symfm.automata.analysis import analyze
from symfm.automata.loading import load
from symfm.automata.results import readable
from symfm.automata.writing import machine_mapping, machine_text
from symfm.errors import InputError
from symfm.terms.evaluate import evaluate

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")

NAMES = ['a_b% "x"', r"\input{x}\\", "label -> é:1, <b>&amp;", "node", "__start0", "H0|{"]
AWKWARD = {
    "states": NAMES,
    "start": {NAMES[0]: "1/3", NAMES[2]: "2/3"},
    "prior": "1/3",
    "decide": {"H0": NAMES[:2]},
    "H0": {NAMES[1]: "1/3", NAMES[2]: "2/3"},
    "H1": {NAMES[1]: "1/2", NAMES[2]: "1/2"},
    "on": {
        NAMES[1]: {a: {b: "1/7"} for a, b in pairwise(NAMES)},
        NAMES[2]: {NAMES[-1]: {NAMES[0]: "1e-400", NAMES[1]: "0.1234567890123456"}},
    },
}
FILES = [path for path in sorted(EXAMPLES.glob("*.*")) if 'states = "m"' not in path.read_text()]
SOURCES = [AWKWARD, [["1-p", "p"], [1, 0]], *FILES]


def written(model, path):
    path.write_text(machine_text(model, path.name), encoding="utf-8")
    return path


@pytest.mark.parametrize("ending", [".toml", ".json", ".dot"])
@pytest.mark.parametrize("source", SOURCES, ids=lambda x: getattr(x, "stem", type(x).__name__))
def test_a_written_file_reads_back_the_same(source, ending, tmp_path):
    model = load(source)
    again = load(written(model, tmp_path / f"machine{ending}"))
    assert machine_mapping(again) == machine_mapping(model)
    assert len(again.region.facts) == len(model.region.facts)


def test_aalpy_reads_what_is_written(require, tmp_path):
    aalpy = require(module="aalpy")
    path = written(load(AWKWARD), tmp_path / "machine.dot")
    mdp = aalpy.load_automaton_from_file(path, "mdp")
    assert [state.output for state in mdp.states] == ["H0"] * 2 + ["H1"] * 4
    moves = next(iter(mdp.initial_state.transitions.values()))
    assert sorted(chance for _, chance in moves) == [1 / 7, 6 / 7]


def test_what_aalpy_writes_is_read(require, tmp_path):
    aalpy = require(module="aalpy")
    low, high = aalpy.MdpState("q0", "H1"), aalpy.MdpState("q1", "H0")
    low.transitions.update(a=[(high, 1 / 3), (low, 2 / 3)], b=[(low, 1.0)])
    high.transitions.update(a=[(high, 1.0)], b=[(low, 0.1), (high, 0.9)])
    aalpy.save_automaton_to_file(aalpy.Mdp(high, [low, high]), tmp_path / "mdp")
    machine = load(tmp_path / "mdp.dot", h0="a=3/4,b=1/4", h1="a=1/4,b=3/4")
    assert (machine.states, machine.decide, machine.start) == (("q0", "q1"), ("H1", "H0"), {1: 1})
    assert machine.on["a"][0] == {0: F(2, 3), 1: F(1, 3)}
    with pytest.raises(InputError, match=r"H0 is missing.*--h0"):
        load(tmp_path / "mdp.dot")
    with pytest.raises(InputError, match=r"as in a=\.\.\.,b="):
        load(tmp_path / "mdp.dot", h0="3/4", h1="1/4")


def test_a_moore_machine_and_a_chain_in_dot(tmp_path):
    path = tmp_path / "graph.dot"
    path.write_text(
        'digraph { a [label="a|H1"]; b [label="b|H0"]; a -> b [label=H]; b -> a [label=T] }'
    )
    assert analyze(load(path, h0="3/4", h1="1/4")).error == F(1, 4)
    path.write_text('digraph { a -> b [label=0.5]; a -> a [label=0.5]; b -> a [label="1"] }')
    assert dict(analyze(path).long_run) == {"a": F(2, 3), "b": F(1, 3)}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("a -> ", "not valid DOT"),
        ("a -> b", "edge a -> b: it needs a label"),
        ('a [label=H0]; a -> b [label="x:1"]', "node b"),
        ('a -> b [label="x:0.5", chance="1/3"]', "disagrees"),
        ("{" * 50 + "}" * 50, "no subgraphs"),
        ("subgraph s { a -> b }", "no subgraphs"),
    ],
)
def test_bad_dot(body, message, tmp_path, capsys):
    path = tmp_path / "graph.dot"
    path.write_text(f"digraph {{ {body} }}")
    with pytest.raises(InputError, match=message):
        load(path)
    assert capsys.readouterr().out == ""


def random_machine(seed):
    pick = random.Random(seed)
    m, symbols = pick.randint(2, 9), "abc"[: pick.randint(2, 3)]

    def law(keys):
        weights = [pick.choice([1, 2, 7, 10**12]) for _ in keys]
        return {key: F(x, sum(weights)) for key, x in zip(keys, weights, strict=True)}

    def row():
        return law(pick.sample(range(1, m + 1), pick.randint(1, 2)))

    movers = [i for i in range(1, m + 1) if pick.random() < 0.8]
    on = {symbol: {i: row() for i in movers} for symbol in symbols}
    return {"states": m, "start": row(), "H0": law(symbols), "H1": law(symbols), "on": on}


def storm_long_run(stormpy, path, count, constants=""):
    program = stormpy.parse_prism_program(str(path))
    queries = ";".join(f"LRA=? [state={state}]" for state in range(1, count + 1))
    if constants:
        program, _ = stormpy.instantiate_constants(program, constants)
    properties = stormpy.parse_properties(queries, program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    results = (stormpy.model_checking(model, query) for query in properties)
    return [F(str(result.get_value(model.initial_states[0]))) for result in results]


@pytest.mark.parametrize("seed", range(20))
def test_storm_agrees_on_random_machines(require, seed, tmp_path):
    stormpy, result = require(module="stormpy"), analyze(random_machine(seed))
    count = len(result.machine.states)
    alone = written(result.machine, tmp_path / "machine.H0.pm")
    assert storm_long_run(stormpy, alone, count) == list(result.H0.long_run.values())
    both = written(result.machine, tmp_path / "machine.pm")
    assert storm_long_run(stormpy, both, count, "hypothesis=1") == list(result.H1.long_run.values())


def test_storm_reads_parameters_with_reserved_names(require, tmp_path):
    rise, fall = "F^2/(1 + state)", "(F - state)/(2*F*(1 + F))"
    result = analyze([[f"1 - {rise}", rise], [fall, f"1 - {fall}"]])
    path = written(result.model, tmp_path / "chain.pm")
    found = storm_long_run(require(module="stormpy"), path, 2, "F_=1/2,state_=1/5")
    point = {"F": F(1, 2), "state": F(1, 5)}
    assert found == [evaluate(readable(chance), point) for chance in result.long_run.values()]
