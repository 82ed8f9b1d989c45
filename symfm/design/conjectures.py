"""Verdicts on Flower and Hellman's conjectures: proof, apart from what searches suggest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, cast

from symfm.automata.writing import machine_mapping
from symfm.design.found import Design
from symfm.design.refutations import REFUTERS, Refutation

MARGIN = Fraction(1, 10**5)
"""One search beats another only by more than this share of the error."""

Grid = Mapping[tuple[int, int], Design]
"""Designs by their numbers of states and of samples."""


@dataclass(frozen=True)
class Evidence:
    """What searches suggest. It proves nothing: any of them may have missed the optimum."""

    leans: Literal["for", "against", "mixed"]
    text: str


@dataclass(frozen=True)
class Verdict:
    number: int
    statement: str
    paper: str
    """What the paper concluded."""
    refutation: Refutation | None
    evidence: Evidence

    @property
    def status(self) -> Literal["refuted", "unknown"]:
        return "refuted" if self.refutation else "unknown"

    def lines(self) -> list[str]:
        exact = "neither proved nor refuted."
        if self.refutation:
            exact = f"refuted, {self.refutation.scope}. {self.refutation.argument}"
        return [
            f"The paper: {self.paper}.",
            f"Exact: {exact}",
            f"Numerical evidence ({self.evidence.leans}): {self.evidence.text}",
        ]

    def to_json(self) -> dict[str, Any]:
        refutation = self.refutation and {
            "scope": self.refutation.scope,
            "argument": self.refutation.argument,
            "witnesses": [design_json(witness) for witness in self.refutation.witnesses],
        }
        return {
            "name": f"FH72:Conjecture {self.number}",
            "statement": self.statement,
            "paper": self.paper,
            "status": self.status,
            "exact_refutation": refutation,
            "numerical_evidence": {"leans": self.evidence.leans, "text": self.evidence.text},
        }


def design_json(design: Design) -> dict[str, Any]:
    return {
        "states": design.task.states,
        "samples": design.task.samples,
        "error_at_N": design.error.as_json(),
        "optimality": design.optimality,
        "machine": machine_mapping(design.machine),
    }


def verdicts(symmetric: Grid, middle: Grid, free: Grid, adjacent: Grid) -> list[Verdict]:
    """`adjacent` repeats, without jumps, each search of `middle` whose machine has one."""
    conjectures = [
        ("Heads move only up, and tails only down.", "assumed", _on_direction(free)),
        ("Moves are between adjacent states.", "found true", _on_jumps(middle, adjacent)),
        (
            "The best machine is symmetric.",
            "found false for odd m; conjectured for even m, and as N grows",
            _on_symmetry(symmetric, middle),
        ),
        ("Only moves towards the centre are random.", "found true", _on_outward(middle)),
        (
            "The chances of leaving the ends fall monotonically to 0.",
            "found true",
            _on_monotony(symmetric, middle),
        ),
    ]
    return [
        Verdict(number, statement, paper, REFUTERS[number]() if number in REFUTERS else None, seen)
        for number, (statement, paper, seen) in enumerate(conjectures)
    ]


def chance(design: Design, symbol: str, source: int, target: int) -> Fraction:
    """The paper's p_ij(symbol), with states numbered from 1."""
    return cast(Fraction, design.machine.on[symbol][source - 1].get(target - 1, Fraction(0)))


def has_jumps(design: Design) -> bool:
    return any(abs(target - source) > 1 for _, source, target, _ in _moves(design))


def _moves(design: Design) -> Iterator[tuple[str, int, int, object]]:
    for symbol, rows in design.machine.on.items():
        for source, row in enumerate(rows):
            yield from ((symbol, source, to, x) for to, x in row.items() if to != source)


def _beaten(losers: Grid, winners: Grid) -> list[tuple[int, int]]:
    return [
        at for at, x in losers.items() if winners[at].error.upper < x.error.lower * (1 - MARGIN)
    ]


def _among(places: Sequence[tuple[int, int]], grid: Grid) -> str:
    example = f", first at m = {places[0][0]}, N = {places[0][1]:,}" if places else ""
    return f"in {len(places) or 'none'} of {len(grid)} cases{example}"


def _on_direction(free: Grid) -> Evidence:
    contrary = [
        at
        for at, design in free.items()
        if not design.meets_limit
        and any((to > source) != (symbol == "H") for symbol, source, to, _ in _moves(design))
    ]
    return Evidence(
        "against" if contrary else "for",
        "With any start and any moves allowed, a contrary move is in the best machine found "
        f"{_among(contrary, free)}. Machines that match unlimited memory are not counted: many do.",
    )


def _on_jumps(middle: Grid, adjacent: Grid) -> Evidence:
    helped = _beaten(adjacent, middle)
    return Evidence(
        "against" if helped else "for",
        f"From the middle, allowing jumps lowers the least error found {_among(helped, middle)}.",
    )


def _on_symmetry(symmetric: Grid, middle: Grid) -> Evidence:
    beaten = _beaten(symmetric, middle)
    even = [(m, n) for m, n in beaten if m % 2 == 0]
    last = max(symmetric)
    ratio = float(symmetric[last].error) / float(middle[last].error)
    return Evidence(
        "against" if beaten else "for",
        f"From the middle, an asymmetric machine beats the best symmetric one found "
        f"{_among(beaten, middle)}; {len(even) or 'none'} of these have even m. At m = {last[0]}, "
        f"N = {last[1]:,} the symmetric one errs about {ratio:.3g} times as often.",
    )


def _on_outward(middle: Grid) -> Evidence:
    def randomises_outwards(design: Design) -> bool:
        centre = Fraction(design.task.states - 1, 2)
        moves = _moves(design)
        return any(x != 1 and abs(to - centre) > abs(at - centre) for _, at, to, x in moves)

    outward = [at for at, design in middle.items() if randomises_outwards(design)]
    return Evidence(
        "against" if outward else "for",
        "From the middle, the best machine found randomises a move away from the centre "
        f"{_among(outward, middle)}.",
    )


def _on_monotony(symmetric: Grid, middle: Grid) -> Evidence:
    def rises(grid: Grid) -> list[tuple[int, int]]:
        # With two states, or as good as unlimited memory, the best chances are far from unique.
        ends = {
            (m, n): (chance(design, "H", 1, 2), chance(design, "T", m, m - 1))
            for (m, n), design in sorted(grid.items())
            if m > 2 and not design.meets_limit
        }
        return [
            later
            for earlier, later in pairwise(ends)
            if earlier[0] == later[0] and any(map(Fraction.__lt__, ends[earlier], ends[later]))
        ]

    tied, loose = rises(symmetric), rises(middle)
    return Evidence(
        "against" if tied and loose else "mixed" if tied or loose else "for",
        f"As N doubles, a chance of leaving an end rises {_among(tied, symmetric)} for symmetric "
        f"machines, and without symmetry {_among(loose, middle)}.",
    )
