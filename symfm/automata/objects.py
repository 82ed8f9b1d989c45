"""Lists, NumPy arrays, SciPy and SymPy matrices and networkx graphs, as the structure of a file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from symfm.automata.fields import at, read_formula, require_distinct, shown
from symfm.errors import InputError
from symfm.terms.tree import Term

_CHANCE_KEYS = ("chance", "probability", "weight")
_LIKE_A_CHANCE = re.compile("p|pr|prob.*|rate|chance|weight", re.IGNORECASE)
_GRAPH_KEYS = ("H0", "H1", "prior", "start", "decide", "assume")


def as_file(source: Any) -> Mapping[Any, Any]:
    if isinstance(source, Mapping):
        return source
    if hasattr(source, "is_directed"):
        return _graph_file(source)
    if hasattr(source, "reindex") and hasattr(source, "columns"):
        return _frame_file(source)
    return {"rows" if _is_tables(source) else "matrix": source}


def matrix_rows(matrix: Any) -> list[dict[int, Any]]:
    """The entries of a square matrix by row and column, without those that are plainly zero."""
    if hasattr(matrix, "shape"):
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"the matrix is not square: its shape is {tuple(matrix.shape)}")
        rows: list[dict[int, Any]] = [{} for _ in range(matrix.shape[0])]
        for (row, column), entry in _entries(matrix):
            rows[row][int(column)] = entry
        return rows
    if not isinstance(matrix, list | tuple):
        raise InputError(f"a list of rows belongs here, not {shown(matrix)}")
    for number, row in enumerate(matrix, start=1):
        if not (isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1):
            raise InputError(f"row {number} must be a list, not {shown(row)}")
        if len(row) != len(matrix):
            raise InputError(
                f"the matrix is not square: it has {len(matrix)} rows, "
                f"and row {number} has {len(row)} entries"
            )
    return [
        {column: x for column, x in enumerate(row) if x not in ("0", "", 0) or x is False}
        for row in matrix
    ]


def _entries(matrix: Any) -> Any:
    if hasattr(matrix, "todok"):  # SymPy and SciPy
        return sorted(matrix.todok().items(), key=lambda item: item[0])
    import numpy

    array = numpy.asarray(matrix)
    places = (array != (0 if array.dtype.kind != "U" else "")).nonzero()
    return zip(zip(*places, strict=True), array[places], strict=True)


def _frame_file(frame: Any) -> dict[str, Any]:
    """A pandas table, whose columns are matched to its rows by name if the names are the same."""
    names = list(frame.index)
    if len(names) == len(frame.columns) and set(names) == set(frame.columns):
        return {"states": list(map(str, names)), "matrix": frame[names]}
    return {"matrix": frame}


def _is_tables(source: object) -> bool:
    return isinstance(source, Sequence) and any(isinstance(row, Mapping) for row in source[:1])


def _graph_file(graph: Any) -> dict[str, Any]:
    """A chain, or a machine if the edges have a `symbol`."""
    if not graph.is_directed():
        raise InputError("the graph must be directed")
    names = [str(node) for node in graph]
    require_distinct(names)
    file = {key: graph.graph[key] for key in _GRAPH_KEYS if key in graph.graph} | {"states": names}
    on: dict[Any, dict[str, dict[str, Term]]] = {}
    for source, target, data in graph.edges(data=True):
        with at(f"edge {source} -> {target}"):
            given = [data[key] for key in _CHANCE_KEYS if key in data]
            is_misnamed = any(_LIKE_A_CHANCE.fullmatch(str(key)) for key in data)
            is_one_of_several = "symbol" not in data and graph.out_degree(source) > 1
            if not given and (is_misnamed or is_one_of_several):
                raise InputError(f"it needs one of the attributes {', '.join(_CHANCE_KEYS)}")
            chance = read_formula(given[0] if given else 1)
        row = on.setdefault(data.get("symbol"), {}).setdefault(str(source), {})
        row[str(target)] = row[str(target)] + chance if str(target) in row else chance
    if set(on) <= {None}:
        return file | {"rows": on.get(None, {})}
    if None in on:
        raise InputError("some edges have a symbol and some have none")
    return file | {"on": on}
