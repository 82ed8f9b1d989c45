"""Symbolic regression tests for pytest. Formulas are compared by meaning, never as strings.

pytest loads this package for every project, so it imports the prover only when it is used.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

__all__ = ["assert_equivalent", "assert_holds"]


def assert_holds(
    claim: str,
    assume: str | Sequence[str] = (),
    *,
    integers: Collection[str] = (),
    use: Sequence[str] = (),
    timeout: float = 10,
) -> None:
    """Fail unless the claim is proved for all values that satisfy the assumptions."""
    __tracebackhide__ = True
    from symfm.claims import prove

    if not (answer := prove(claim, assume, integers=integers, use=use, timeout=timeout)):
        raise AssertionError(f"{claim}: {answer}")


def assert_equivalent(
    actual: object,
    expected: object,
    assume: str | Sequence[str] = (),
    *,
    integers: Collection[str] = (),
    timeout: float = 10,
) -> None:
    """Fail unless, under the assumptions, the two have equal values at the same points."""
    __tracebackhide__ = True
    from symfm.testing.comparison import difference
    from symfm.testing.piecewise import piecewise

    sides = [piecewise(each, assume, integers) for each in (actual, expected)]
    if found := difference(sides[0], sides[1], timeout):
        raise AssertionError(found)
