"""A lower bound on the error of every counter with traps at its ends, by branch and bound.

The coins are 3/4 and 1/4, the priors equal, and the start in the middle. Two such counters can be
run on the same tosses and the same random draws so that neither passes the other. So the chance of
being at or below a state falls as the lower trap opens, and rises as the upper one does. The laws
at two corners of a box of traps then bound the laws in all of it.
"""

from fractions import Fraction
from functools import cache
from itertools import accumulate

from symfm.algebra.balls import enclose, precision
from symfm.algebra.powers import ball_power
from symfm.algebra.watch import Watch

_NARROWEST = Fraction(1001, 1000)
_HEADS = Fraction(3, 4)
_GRID = 2**40
Span = tuple[Fraction, Fraction]


def errs_more(states: int, samples: int, least: Fraction, *, symmetric: bool) -> bool:
    """Whether all these counters are shown to err more than `least`, under any decision rule."""

    @cache
    def below(low: Fraction, high: Fraction) -> list[tuple[int, int]]:
        return _cumulative(states, samples, low, high)

    def masses(low: Span, high: Span) -> list[int]:
        least, most = below(low[1], high[0]), below(low[0], high[1])
        return [max(0, least[at + 1][0] - most[at][1]) for at in range(states)]

    whole = Fraction(0), Fraction(1)
    boxes = [(whole, whole)]
    while boxes:
        low, high = boxes.pop()
        # H1 is H0 in a mirror, and a counter errs as much as its mirror image.
        if low[0] > high[1]:
            continue
        if sum(map(min, masses(low, high), reversed(masses(high, low)))) > 2 * least * _GRID:
            continue
        if max(_stretch(low, samples), _stretch(high, samples)) < _NARROWEST:
            return False
        if symmetric:
            boxes += [(half, half) for half in _halves(low)]
        elif _stretch(low, samples) >= _stretch(high, samples):
            boxes += [(half, high) for half in _halves(low)]
        else:
            boxes += [(low, half) for half in _halves(high)]
    return True


def _stretch(span: Span, samples: int) -> Fraction:
    return (span[1] * samples + 1) / (span[0] * samples + 1)


def _halves(span: Span) -> tuple[Span, Span]:
    middle = (span[0] + span[1]) / 2
    return (span[0], middle), (middle, span[1])


def _cumulative(states: int, samples: int, low: Fraction, high: Fraction) -> list[tuple[int, int]]:
    """Under H0, bounds on the chance of the lowest 0, 1, ... states, in units of 1/_GRID."""
    p, q, last = _HEADS, 1 - _HEADS, states - 1
    rows = [{0: 1 - low * p, 1: low * p}]
    rows += [{at - 1: q, at + 1: p} for at in range(1, last)]
    rows += [{last - 1: high * q, last: 1 - high * q}]
    middle = {last // 2, states // 2}
    start = dict.fromkeys(middle, Fraction(1, len(middle)))
    with precision(96):
        sums = map(enclose, accumulate(ball_power(start, rows, samples, Watch())))
        return [(0, 0), *((int(x.lower * _GRID), int(x.upper * _GRID) + 1) for x in sums)]
