"""Recurrent classes, their periods, and the transient and unreachable states."""

from dataclasses import dataclass
from math import gcd
from typing import Any

import networkx as nx

from symfm.markov.chain import Chain


@dataclass(frozen=True)
class Classes:
    """States are in the chain's order, and classes in the order of their first states."""

    recurrent: list[list[int]]
    periods: list[int]
    transient: list[int]
    unreachable: list[int]

    @property
    def irreducible(self) -> bool:
        return len(self.recurrent) == 1 and not self.transient


def classify(chain: Chain) -> Classes:
    """Classify the states. Without a start, no state counts as unreachable."""
    graph = transition_graph(chain)
    recurrent: list[list[int]] = []
    transient: list[int] = []
    for component in nx.strongly_connected_components(graph):
        if all(component.issuperset(chain.rows[state]) for state in component):
            recurrent.append(sorted(component))
        else:
            transient += component
    recurrent.sort()
    unreachable = []
    if chain.start is not None and (transient or len(recurrent) > 1):
        unreachable = sorted(set(graph) - reachable(graph, list(chain.start)))
    periods = [_period(chain, graph, states) for states in recurrent]
    return Classes(recurrent, periods, sorted(transient), unreachable)


def transition_graph(chain: Chain) -> Any:
    """The networkx digraph with an edge for each move that has a nonzero chance."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(chain.size))
    graph.add_edges_from((state, to) for state, row in enumerate(chain.rows) for to in row)
    return graph


def reachable(graph: Any, sources: list[int]) -> set[int]:
    """The sources and every state that they lead to."""
    return {state for layer in nx.bfs_layers(graph, sources) for state in layer}


def _period(chain: Chain, graph: Any, states: list[int]) -> int:
    if any(state in chain.rows[state] for state in states):
        return 1
    depth = nx.single_source_shortest_path_length(graph, states[0])
    return gcd(*{depth[state] + 1 - depth[to] for state in states for to in chain.rows[state]})
