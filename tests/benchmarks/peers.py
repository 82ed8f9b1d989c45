"""Other tools on the same job: the long-run chance of every state from state 0, in lowest terms.

Each takes rows of formulas from `chains` and a string of one-letter parameters. Chains with
parameters must be irreducible.
"""

import ast
import operator
import subprocess
from functools import cache

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def converted(rows, number, symbols):
    """The rows in a tool's own arithmetic, given its integers and its parameters."""

    def value(node):
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        return symbols[node.id] if isinstance(node, ast.Name) else number(node.value)

    read = cache(lambda text: value(ast.parse(text, mode="eval").body))
    return [{to: read(text) for to, text in row.items()} for row in rows]


def by_classes(rows, solve, zero, one):
    """The long-run law from a routine that solves `sum(entries[j, i] * x[i]) = right[j]`."""
    import networkx as nx

    def leaving(states):
        place = {state: at for at, state in enumerate(states)}
        entries = {(at, at): one for at in place.values()}
        for state in states:
            for to in rows[state].keys() & place.keys():
                key = place[to], place[state]
                entries[key] = entries.get(key, zero) - rows[state][to]
        return entries

    graph = nx.DiGraph([(state, to) for state, row in enumerate(rows) for to in row])
    classes = [sorted(states) for states in nx.attracting_components(graph)]
    transient = sorted(set(graph).difference(*classes))
    arrivals, law = [one] + [zero] * (len(rows) - 1), [zero] * len(rows)
    if 0 in transient:
        visits = solve(leaving(transient), arrivals[: len(transient)])
        for state, count in zip(transient, visits, strict=True):
            for to, chance in rows[state].items():
                arrivals[to] += count * chance
    for states in classes:
        last = len(states) - 1
        entries = leaving(states) | {(last, at): one for at in range(len(states))}
        share = sum((arrivals[state] for state in states), zero)
        for state, mass in zip(states, solve(entries, [zero] * last + [one]), strict=True):
            law[state] = share * mass
    return law


def sympy_law(rows, parameters):
    """SymPy's sparse DomainMatrix over the rationals or the rational functions."""
    from sympy import QQ, ZZ
    from sympy.polys.matrices import DomainMatrix

    domain = ZZ.frac_field(*parameters) if parameters else QQ
    symbols = dict(zip(parameters, domain.gens if parameters else (), strict=True))

    def solve(entries, right):
        size = len(right)
        system = entries | {(at, size): value for at, value in enumerate(right)}
        nonzero = {key: value for key, value in system.items() if value}
        reduced = DomainMatrix.from_dok(nonzero, (size, size + 1), domain).rref()[0]
        return reduced[:, size].to_list_flat()

    return by_classes(converted(rows, domain, symbols), solve, domain.zero, domain.one)


def flint_law(rows, parameters):
    """python-flint with nothing around it: one dense solve a class, or Bareiss's elimination."""
    from flint import fmpq, fmpq_mat, fmpz_mpoly_ctx, fmpz_poly

    def solve(entries, right):
        matrix = fmpq_mat(len(right), len(right))
        for key, value in entries.items():
            matrix[key] = value
        return matrix.solve(fmpq_mat(len(right), 1, right)).entries()

    if not parameters:
        return by_classes(converted(rows, fmpq, {}), solve, fmpq(0), fmpq(1))
    if len(parameters) == 1:
        number, generators = fmpz_poly, [fmpz_poly([0, 1])]
    else:
        context = fmpz_mpoly_ctx.get(tuple(parameters), "lex")
        number, generators = context.constant, context.gens()
    rates = converted(rows, number, dict(zip(parameters, generators, strict=True)))
    weights = _tree_weights(rates, number(0), number(1))
    total = sum(weights, number(0))
    return [(weight / (common := weight.gcd(total)), total / common) for weight in weights]


def _tree_weights(rows, zero, one):
    """Remove states, those with fewest paths through them first. Every rate stays a minor."""
    out = {at: {to: rate for to, rate in row.items() if to != at} for at, row in enumerate(rows)}
    into = {state: set() for state in out}
    for state, row in out.items():
        for to in row:
            into[to].add(state)
    minors, touched, removed = [one], dict.fromkeys(out, 0), []

    def current(rate, state):
        stale = touched[state] < len(minors) - 1
        return rate * minors[-1] / minors[touched[state]] if stale else rate

    while len(out) > 1:
        gone = min(out, key=lambda state: len(into[state]) * len(out[state]))
        exits = {to: current(rate, gone) for to, rate in out.pop(gone).items()}
        minor, entries = sum(exits.values(), zero), {}
        for state in into.pop(gone):
            through = out[state].pop(gone)
            entries[state] = current(through, state)
            row = {to: rate * minor for to, rate in out[state].items()}
            for to in exits.keys() - {state}:
                row[to] = row.get(to, zero) + through * exits[to]
                into[to].add(state)
            out[state] = {to: rate / minors[touched[state]] for to, rate in row.items()}
            touched[state] = len(minors)
        for to in exits:
            into[to].remove(gone)
        minors.append(minor)
        removed.append((gone, minor, entries))
    weights = dict.fromkeys(out, minors[-1])
    for gone, minor, entries in removed[::-1]:
        weights[gone] = sum((weights[at] * rate for at, rate in entries.items()), zero) / minor
    return [weights[state] for state in range(len(rows))]


def storm_law(rows, parameters):
    """Storm's exact engine. With parameters it has no steady-state query, so the balance equations
    are posed as one expected-reward query, which is far faster than a query for each state."""
    import stormpy

    environment = stormpy.environments.exact()
    if not parameters:
        chances = [{to: stormpy.Rational(text) for to, text in row.items()} for row in rows]
        model = _storm_model(stormpy.Rational, chances, 0)
        result = stormpy.analysis.compute_steady_state_distribution(model, environment=environment)
        return [result.get_value(state) for state in range(len(rows))]

    from stormpy.numbers.developer.cln import factorization_cache

    def number(integer):
        coefficient = stormpy.RationalFunctionCoefficient(integer)
        return stormpy.RationalFunction(stormpy.Polynomial(coefficient))

    def symbol(name):
        variable = stormpy.RawPolynomial(stormpy.numbers.Variable(name))
        return stormpy.RationalFunction(stormpy.Polynomial(variable, factorization_cache))

    chances = converted(rows, number, {name: symbol(name) for name in parameters})
    # Visits to j between returns to 0 are P[0, j] plus the sum of P[i, j] times the visits to i.
    backward = [{} for _ in rows]
    for state in range(1, len(rows)):
        for to in chances[state].keys() - {0}:
            backward[to][state] = chances[state][to]
    for row in backward:
        if (rest := number(1) - sum(row.values(), number(0))) != number(0):
            row[0] = rest
    rewards = [chances[0][to] if to and to in chances[0] else number(0) for to in range(len(rows))]
    model = _storm_model(stormpy.RationalFunction, backward, len(rows) - 1, rewards)
    query = stormpy.parse_property('R=? [F "first"]')
    result = stormpy.model_checking(model, query, environment=environment)
    visits = [number(1), *map(result.get_value, range(1, len(rows)))]
    total = sum(visits, number(0))
    return [count / total for count in visits]


def _storm_model(kind, rows, start, rewards=None):
    from stormpy import datastructures, models

    matrix = datastructures.SparseMatrixBuilder[kind](rows=len(rows), columns=len(rows))
    for state, row in enumerate(rows):
        for to in sorted(row):
            matrix.add_next_value(state, to, row[to])
    labels = models.StateLabeling(len(rows))
    for label, state in ("init", start), ("first", 0):
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    earned = {"visits": models.SparseRewardModel[kind](rewards)} if rewards else {}
    return models.SparseDtmc[kind](
        models.SparseModelComponents[kind](matrix.build(), labels, earned)
    )


def maxima_law(rows, parameters, show=False):
    """Maxima's `linsolve`, for irreducible chains. Returns its own count of CPU seconds, which
    leaves out start-up, and the formulas if `show` is set."""
    inflow = [[] for _ in rows]
    for state, row in enumerate(rows):
        for to, text in row.items():
            inflow[to].append(f"({text})*x{state}")
    unknowns = [f"x{state}" for state in range(len(rows))]
    equations = [f"{x}={'+'.join(terms)}" for x, terms in zip(unknowns, inflow, strict=True)]
    equations[-1] = f"{'+'.join(unknowns)}=1"
    script = (
        "display2d:false$ linel:1000000$ began:elapsed_run_time()$\n"
        f"law:linsolve([{','.join(equations)}],[{','.join(unknowns)}])$\n"
        'print("seconds",elapsed_run_time()-began)$\n'
    ) + 'for x in law do print("chance",rhs(x))$\n' * show
    done = subprocess.run(
        ["maxima", "--very-quiet"], input=script, capture_output=True, text=True, check=True
    )
    lines = [line.split(maxsplit=1) for line in done.stdout.splitlines() if " " in line.strip()]
    seconds = [float(text) for label, text in lines if label == "seconds"]
    if not seconds or "error" in done.stdout.lower():
        raise RuntimeError(done.stdout[-200:])
    return seconds[0], [text.strip() for label, text in lines if label == "chance"]
