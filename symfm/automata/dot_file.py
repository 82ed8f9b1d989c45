"""DOT in AALpy's convention: a node's label is its decision, an edge's label `input:chance`.

What the convention has no place for goes into attributes that AALpy and Graphviz pass over.
Names are escaped as HTML entities, which Graphviz draws as the characters they stand for.
"""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from symfm.algebra.values import Value, formula
from symfm.automata.fields import at, read_formula, shown
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain
from symfm.errors import InputError
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import ONE, Term

MAX_CHARACTERS = 500_000

_START = "__start0"
_PLAIN_NAME = re.compile(r"(?!(?i:node|edge|graph|digraph|subgraph|strict)$)[A-Za-z][A-Za-z0-9_]*")
# AALpy takes any line with "label" or "->" in it for a node or an edge.
_UNSAFE = re.compile(r'["&<>:,|\[\]{}=]|l(?=abel)|_(?=_start)')
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_ONE_DIGRAPH = "the file must hold one digraph, with no subgraphs"
_FLOAT = re.compile(r"0?\.0*[1-9][0-9]{14,16}|[1-9]\.[0-9]{14,16}e-[0-9]+")


def write_dot(model: Machine | PlainChain) -> str:
    names, start = model.states, model.start
    is_plain = all(_PLAIN_NAME.fullmatch(name) and "label" not in name for name in names)
    numbered = names == tuple(str(at + 1) for at in range(len(names)))
    ids = names if is_plain or numbered else [f"s{at + 1}" for at in range(len(names))]
    lines = [f'{key}="{value}";' for key, value in _graph_attributes(model).items()]
    for state, name in enumerate(names):
        decide = model.decide if isinstance(model, Machine) else None
        label = decide[state] if decide else _escaped(name)
        named = f', xlabel="{_escaped(name)}"' if decide else ""
        named += f', state="{_escaped(name)}"' if ids is not names else ""
        lines.append(f'{ids[state]} [label="{label}"{named}];')
    for prefix, source, target, chance in _edges(model):
        lines.append(f"{ids[source]} -> {ids[target]} [{_edge_attributes(prefix, chance)}];")
    # AALpy needs one initial state, whatever the file's own start is.
    lines += [
        f'{_START} [shape=none, label=""];',
        f'{_START} -> {ids[min(start or [0])]} [label=""];',
    ]
    return "digraph machine {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def read_dot(text: str, has_laws: bool) -> dict[str, Any]:
    """The machine file that the graph stands for, or a chain file if no edge names an input."""
    graph = _graph(text)
    attributes = _unquoted(graph.get_attributes())
    nodes: dict[str, dict[str, str]] = {}
    for node in sorted(graph.get_nodes(), key=lambda node: node.get_sequence()):
        if node.get_name() == "graph":
            attributes |= _unquoted(node.get_attributes())
        elif node.get_name() not in ("node", "edge"):
            nodes.setdefault(_node(node.get_name()), {}).update(_unquoted(node.get_attributes()))
        elif _unquoted(node.get_attributes()).get("label", r"\N") != r"\N":
            raise InputError(f"give each {node.get_name()} its own label, and no default one")
    edges = [
        (_node(edge.get_source()), _node(edge.get_destination()), _unquoted(edge.get_attributes()))
        for edge in sorted(graph.get_edges(), key=lambda edge: edge.get_sequence())
    ]
    for source, target, _ in edges:
        nodes |= {end: nodes.get(end, {}) for end in (source, target)}
    names = {
        node: _unescaped(found.get("state", node))
        for node, found in nodes.items()
        if not node.startswith("__start")
    }
    file = _settings(attributes) | {"states": list(names.values())}
    moves = [edge for edge in edges if edge[0] in names]
    if stray := [target for _, target, _ in edges if target not in names]:
        raise InputError(f"an edge leads into {stray[0]}, which is no state")
    starts = [names[target] for source, target, _ in edges if source not in names]
    if len(starts) > 1:
        raise InputError("more than one edge marks the start")
    if starts and "start" not in attributes:
        file["start"] = starts[0]
    is_machine = (
        has_laws or "H0" in file or any(":" in found.get("label", "") for *_, found in moves)
    )
    on: dict[str, dict[str, dict[str, Term]]] = {}
    for source, target, found in moves:
        with at(f"edge {source} -> {target}"):
            symbol, chance = _move(found, is_machine)
        row = on.setdefault(symbol, {}).setdefault(names[source], {})
        row[names[target]] = row[names[target]] + chance if names[target] in row else chance
    if not is_machine:
        return file | {"rows": on.get("", {})}
    return file | {"on": on, "decide": _decisions({names[node]: nodes[node] for node in names})}


def _graph_attributes(model: Machine | PlainChain) -> dict[str, str]:
    def pairs(chances: Mapping[str, Value]) -> str:
        return ", ".join(f"{_escaped(name)}:{_formula(x)}" for name, x in chances.items())

    found = {"rankdir": "LR"}
    if isinstance(model, Machine):
        found |= dict(zip(HYPOTHESES, map(pairs, model.laws), strict=True))
        found["prior"] = _formula(model.prior)
    if model.assume:
        found["assume"] = "; ".join(_formula_text(str(fact)) for fact in model.assume)
    if model.start is None or len(model.start) > 1:
        found["start"] = pairs({model.states[at]: x for at, x in (model.start or {}).items()})
    return found


def _edges(model: Machine | PlainChain) -> Iterator[tuple[str, int, int, Value]]:
    if isinstance(model, Machine):
        tables = {f"{_escaped(symbol)}:": rows for symbol, rows in model.on.items()}
    else:
        tables = {"": tuple(model.chain.rows)}
    for state in range(len(model.states)):
        for prefix, rows in tables.items():
            yield from ((prefix, state, target, x) for target, x in rows[state].items())


def _edge_attributes(prefix: str, chance: Value) -> str:
    if not isinstance(chance, Fraction):
        return f'label="{prefix}{_formula(chance)}"'
    # AALpy reads the label as a float, so the exact chance stands beside it where they differ.
    label = repr(float(chance))
    exact = "" if Fraction(label) == chance and not _FLOAT.fullmatch(label) else formula(chance)
    return f'label="{prefix}{label}"' + (f', chance="{exact}"' if exact else "")


def _formula(value: Value) -> str:
    return _formula_text(formula(value))


def _formula_text(text: str) -> str:
    return text.replace("label", "&#108;abel").replace("->", "-&#62;")


def _escaped(name: str) -> str:
    return _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", name).replace("\\", "\\\\")


def _unescaped(text: str) -> str:
    return html.unescape(text.replace("\\\\", "\\"))


def _graph(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a DOT file is limited to {MAX_CHARACTERS:,} characters: use JSON")
    # pydot's time is exponential in the depth of subgraphs, so they are refused unread.
    if _QUOTED_OR_COMMENT.sub("", text).count("{") > 1:
        raise InputError(_ONE_DIGRAPH)
    from pydot.dot_parser import GraphParser
    from pyparsing import ParseBaseException

    try:
        graphs = GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        raise InputError(f"not valid DOT near line {error.lineno}: {shown(error.line)}") from None
    if graphs[0].get_type() != "digraph":
        raise InputError(_ONE_DIGRAPH)
    return graphs[0]


def _id(raw: str) -> str:
    return raw[1:-1].replace('\\"', '"') if raw.startswith('"') and raw.endswith('"') else raw


def _node(raw: str) -> str:
    """A node's name, without the port that says where an arrow is drawn, as in `a:ne`."""
    found = re.match(r'"(?:[^"\\]|\\.)*"|[^:]*', raw, re.DOTALL)
    return _id(found[0] if found else raw)


def _unquoted(attributes: Mapping[str, str | None]) -> dict[str, str]:
    return {_key(_id(key)): _id(value or "") for key, value in attributes.items()}


def _key(text: str) -> str:
    """The one spelling of an attribute's name, or of H0 written as h0, H₀ or H_0."""
    text = unicodedata.normalize("NFKC", text).lower()
    found = re.fullmatch(r"[<$]?h[_ ]?(?:\{|<sub>)?([01])(?:\}|</sub>)?[>$]?", text)
    return f"H{found[1]}" if found else text


def _settings(attributes: Mapping[str, str]) -> dict[str, Any]:
    file: dict[str, Any] = {}
    for key in (*HYPOTHESES, "start"):
        if text := attributes.get(key):
            pairs = [pair.rpartition(":") for pair in text.split(",")]
            file[key] = {_unescaped(name): html.unescape(chance) for name, _, chance in pairs}
            if len(file[key]) < len(pairs) or not all(name for name, *_ in pairs):
                raise InputError(
                    f'{key}: write each name once with its chance, as in "a:1/4, b:3/4"'
                )
    if "prior" in attributes:
        file["prior"] = html.unescape(attributes["prior"])
    if attributes.get("assume"):
        file["assume"] = html.unescape(attributes["assume"]).split(";")
    return file


def _move(attributes: Mapping[str, str], is_machine: bool) -> tuple[str, Term]:
    label = attributes.get("label", "").strip()
    if not label:
        raise InputError("it needs a label, input:chance")
    symbol, colon, written = label.rpartition(":")
    if is_machine and not colon:
        return _unescaped(label), ONE
    written = html.unescape(written.strip())
    # AALpy prints floats, so its 0.3333333333333333 stands for 1/3.
    chance = read_formula(float(written) if _FLOAT.fullmatch(written) else written)
    if "chance" in attributes:
        exact = read_formula(attributes["chance"])
        if not 0 <= evaluate(exact) <= 1 or repr(float(evaluate(exact))) != written:
            raise InputError(f"its label disagrees with chance={shown(exact)}: remove one")
        chance = exact
    return _unescaped(symbol.strip()), chance


def _output(label: str) -> str:
    """AALpy labels the states of a Moore machine `name|output`, and some files add braces."""
    if label.startswith("{"):
        label = label[1:].removesuffix("}")
    return label.rpartition("|")[2].strip()


def _decisions(nodes: Mapping[str, Mapping[str, str]]) -> dict[str, list[str]] | None:
    """The rule that the labels give. Labels that are just names leave it to Bayes."""
    labels = {name: _unescaped(_output(found.get("label", name))) for name, found in nodes.items()}
    chosen = {name: _key(label) for name, label in labels.items() if _key(label) in HYPOTHESES}
    if not chosen or all(label == name for name, label in labels.items()):
        return None
    if others := [name for name in labels if name not in chosen]:
        raise InputError(f"node {others[0]}: the label must be H0 or H1, like the other nodes'")
    return {side: [name for name in chosen if chosen[name] == side] for side in HYPOTHESES}
