"""Exact solutions of sparse linear systems, each checked against its equations."""

from flint import fmpz_mat

from symfm.algebra.elimination import Elimination, Equations
from symfm.algebra.ordering import pivots
from symfm.algebra.ring import Element, Ring
from symfm.algebra.watch import Watch

DENSE_SHARE = 0.5


def null_vector(ring: Ring, equations: Equations, free: int, watch: Watch) -> dict[int, Element]:
    """A solution of the homogeneous `equations` in which the unknown `free` is not zero."""
    square = {own: equation for own, equation in equations.items() if own != free}

    def tick(done: int) -> None:
        watch.tick("solving", done, 2 * len(square), symbolic=ring.symbolic)

    system = Elimination(ring, square, tick)
    for step in pivots(square):
        if not ring.symbolic and step.cost > 30 + DENSE_SHARE * len(system.remaining):
            break
        system.eliminate(step)
    known = {free: ring.one}
    if core := list(system.remaining):
        matrix = fmpz_mat([[system.remaining[j].get(i, 0) for i in core] for j in core])
        right = fmpz_mat([[-system.remaining[j].get(free, 0)] for j in core])
        tops, bottom = matrix.solve(right).numer_denom()
        known = dict(zip([*core, free], [*tops.entries(), bottom], strict=True))
    solution = system.extend(known)
    if not solution[free] or any(
        ring.total(entry * solution[key] for key, entry in equation.items())
        for equation in equations.values()
    ):
        raise ArithmeticError("a solution failed its check against the equations")
    return solution
