"""A machine or chain as a DTMC in the PRISM language, which Storm reads too."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache

from symfm.algebra.values import Value
from symfm.automata.machine import HYPOTHESES, Machine, PlainChain, Row
from symfm.automata.results import readable
from symfm.terms.evaluate import evaluate
from symfm.terms.plain import digits
from symfm.terms.tree import Add, Div, Mul, Neg, Num, Pow, Sym, Term

_LARGEST_INT = 2**31 - 1
# The words of PRISM and Storm, and the names that the file itself uses.
_RESERVED = frozenset(
    """A C E F G I P R S T U W X LRA MP Pmax Pmin Rmax Rmin Smax Smin bool ceil clock const ctmc
    ctmdp double dtmc endinit endinvariant endmodule endobservables endplayer endrewards endsystem
    false filter floor formula func global hypothesis init int invariant label log ma machine max
    mdp min mod module multi nondeterministic observable observables of player pomdp popta pow prob
    probabilistic pta rate rewards round smg state stochastic system true""".split()  # noqa: SIM905
)


def write_prism(model: Machine | PlainChain, hypothesis: int | None) -> str:
    """States are numbered from 1. Without a hypothesis, a constant chooses between the two."""
    names = _identifiers([str(name) for name in model.region.field.generators])
    spell = cache(lambda value: _expression(readable(value), names))
    count, start = len(model.states), model.start or {}
    lines = ["dtmc", ""]
    if model.states != tuple(str(n) for n in range(1, count + 1)):
        lines += [f"// state {n} is {json.dumps(name)}" for n, name in enumerate(model.states, 1)]
    lines += [f"// range: {fact}" for fact in model.region.facts]
    lines += [
        f"const double {new};" + (f" // {old}" if new != old else "") for old, new in names.items()
    ]
    if isinstance(model, PlainChain):
        chains = {"": model.chain}
    elif hypothesis is None:
        lines.append("const int hypothesis; // 0 or 1")
        chains = {f"hypothesis={at} & ": chain for at, chain in enumerate(model.chains)}
    else:
        lines.append(f"// under {HYPOTHESES[hypothesis]}")
        chains = {"": model.chains[hypothesis]}
    lines += ["", "module machine"]
    if len(start) > 1:
        lines.append(
            f"  state : [0..{count}] init 0; // state 0 draws the start, in one extra step"
        )
        lines.append(f"  [] state=0 -> {_updates(start, spell)};")
    else:
        lines.append(f"  state : [1..{count}] init {min(start, default=0) + 1};")
    for guard, chain in chains.items():
        for state, row in enumerate(chain.rows, start=1):
            lines.append(f"  [] {guard}state={state} -> {_updates(row, spell)};")
    lines.append("endmodule")
    if isinstance(model, Machine) and model.decide:
        lines.append("")
        for side in HYPOTHESES:
            members = [f"state={n}" for n, x in enumerate(model.decide, start=1) if x == side]
            lines.append(f'label "{side}" = {" | ".join(members) or "false"};')
    return "\n".join(lines) + "\n"


def _updates(row: Row, spell: Callable[[Value], str]) -> str:
    return " + ".join(f"{spell(x)} : (state'={target + 1})" for target, x in sorted(row.items()))


def _identifiers(parameters: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for parameter in parameters:
        # Storm sees these words even inside a longer name.
        name = re.sub("^(?=true|false)|(?<=end)(?=module)", "_", parameter)
        while name in _RESERVED or (name != parameter and name in [*parameters, *names.values()]):
            name += "_"
        names[parameter] = name
    return names


def _expression(term: Term, names: dict[str, str]) -> str:
    parts = [_expression(child, names) for child in term.children]
    match term:
        case Num(value):
            # PRISM's integers have 32 bits; its decimals are exact in exact mode.
            return digits(value) + (".0" if value > _LARGEST_INT else "")
        case Sym(name):
            return names[name]
        case Neg():
            return f"(-{parts[0]})"
        case Add(terms):
            rest = (
                f"-{part[2:-1]}" if isinstance(child, Neg) else f"+{part}"
                for child, part in zip(terms[1:], parts[1:], strict=True)
            )
            return f"({parts[0]}{''.join(rest)})"
        case Mul():
            return "*".join(parts)
        case Div(_, denominator):
            simple = isinstance(denominator, Num | Sym | Add | Pow)
            return f"{parts[0]}/{parts[1] if simple else f'({parts[1]})'}"
        case Pow(_, exponent):
            return f"pow({parts[0]}, {evaluate(exponent)})"
    raise ValueError(f"{term} is not a rational function")
