"""The law of one observation: a coin, a list of chances, or a member of a named family."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symfm.automata.constants import Number, read_number
from symfm.automata.fields import named_chances, read_name, require_distinct
from symfm.errors import InputError
from symfm.terms.tree import ONE, ZERO, Call, Sqrt, Term, number

MAX_SYMBOLS = 10_000
MAX_TRIALS = 1_000
MAX_BINOMIAL_DIGITS = 4_000
MAX_PARAMETER_DIGITS = 100

Support = tuple[Fraction | None, Fraction | None]  # lower < x ≤ upper; None is no limit.


@dataclass(frozen=True)
class _Family:
    parameters: tuple[str, ...]
    needs: str
    allows: Callable[..., bool]
    support: Callable[..., Support] = lambda *_: (None, None)
    counts: bool = False


def _located(location: str, scale: str) -> _Family:
    return _Family((location, scale), f"{scale} > 0", lambda _, scale: scale > 0)


def _from_zero(_: Fraction) -> Support:
    return Fraction(-1), None


_FAMILIES = {
    "normal": _located("mean", "sd"),
    "cauchy": _located("location", "scale"),
    "laplace": _located("location", "scale"),
    "logistic": _located("location", "scale"),
    "exponential": _Family(("rate",), "rate > 0", lambda r: r > 0, lambda _: (Fraction(0), None)),
    "uniform": _Family(("low", "high"), "low < high", lambda a, b: a < b, lambda a, b: (a, b)),
    "poisson": _Family(("mean",), "mean > 0", lambda mean: mean > 0, _from_zero, counts=True),
    "geometric": _Family(("p",), "0 < p < 1", lambda p: 0 < p < 1, _from_zero, counts=True),
    "binomial": _Family(
        ("n", "p"),
        f"a whole n from 1 to {MAX_TRIALS} and 0 < p < 1",
        lambda n, p: n.denominator == 1 and 1 <= n <= MAX_TRIALS and 0 < p < 1,
        lambda n, _: (Fraction(-1), n),
        counts=True,
    ),
}


@dataclass(frozen=True)
class Table:
    """A law on a finite alphabet, as the chance of each symbol. The symbols need not be named."""

    chances: tuple[Fraction, ...]
    symbols: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.symbols:
            pairs = zip(self.symbols, self.chances, strict=True)
            return ",".join(f"{symbol}={number(chance)}" for symbol, chance in pairs)
        shown = self.chances[:1] if len(self.chances) == 2 else self.chances
        return ",".join(str(number(chance)) for chance in shown)


@dataclass(frozen=True)
class Named:
    """A member of one of the usual families."""

    family: str
    parameters: tuple[Fraction, ...]

    def __str__(self) -> str:
        return f"{self.family}({','.join(map(str, self.parameters))})"

    @property
    def counts(self) -> bool:
        """Whether the observations are whole numbers."""
        return _FAMILIES[self.family].counts

    @property
    def support(self) -> Support:
        return _FAMILIES[self.family].support(*self.parameters)

    @property
    def bulk(self) -> tuple[Fraction, Fraction]:
        """Roughly where the observations lie, and how widely they spread."""
        match self.family, self.parameters:
            case "exponential" | "geometric", (rate,):
                return Fraction(0), 1 / rate
            case "poisson", (mean,):
                return mean, Fraction(math.isqrt(math.ceil(mean)))
            case "uniform", (low, high):
                return (low + high) / 2, high - low
            case "binomial", (trials, p):
                return trials * p, Fraction(math.isqrt(int(trials)))
        return self.parameters[0], self.parameters[1]

    def chance_between(self, lower: Fraction | None, upper: Fraction | None) -> Term:
        """The chance that lower < x ≤ upper, as a constant for `symfm.algebra.reals`."""
        beyond = ONE if lower is None else self._chance_above(lower)
        return beyond if upper is None else beyond - self._chance_above(upper)

    def _chance_above(self, x: Fraction) -> Term:
        half = number(Fraction(1, 2))
        lowest, highest = self.support
        if lowest is not None and x <= lowest:
            return ONE
        if highest is not None and x >= highest:
            return ZERO
        match self.family, self.parameters:
            case "normal", (mean, sd):
                return half * Call("erfc", (number((x - mean) / sd) * Sqrt(half),))
            case "cauchy", (centre, scale):
                return (
                    half - Call("atan", (number((x - centre) / scale),)) / Call("atan", (ONE,)) / 4
                )
            case "laplace", (centre, _) if x == centre:
                return half
            case "laplace", (centre, scale):
                tail = half * Call("exp", (number(-abs(x - centre) / scale),))
                return tail if x >= centre else 1 - tail
            case "logistic", (centre, scale):
                return 1 / (1 + Call("exp", (number((x - centre) / scale),)))
            case "exponential", (rate,):
                return Call("exp", (number(-rate * x),))
            case "uniform", (low, high):
                return number((high - x) / (high - low))
            case "poisson", (mean,):
                return 1 - Call("poisson_cdf", (number(x // 1), number(mean)))
            case "geometric", (p,):
                return number(1 - p) ** (x // 1 + 1)
        return number(sum(binomial_chances(*self.parameters)[x // 1 + 1 :], Fraction(0)))


Law = Table | Named
LawSource = Law | Number | Iterable[Number] | Mapping[str, Number]


def binomial_chances(trials: Fraction, p: Fraction) -> tuple[Fraction, ...]:
    n = int(trials)
    return tuple(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1))


def read_law(source: LawSource) -> Law:
    """A law from its text, from a coin's chance of heads, or from a list or table of chances."""
    if isinstance(source, Table | Named):
        return source
    if isinstance(source, str) and "=" in source and not re.match(r"\s*\w+\s*\(", source):
        source = named_chances(source)
    if isinstance(source, Mapping):
        require_distinct(symbols := tuple(map(read_name, source)))
        # The 0 keeps a single entry from being read as a coin's chance of heads.
        chances = _table([*source.values(), *[0] * (len(source) == 1)]).chances
        return Table(chances[: len(symbols)], symbols)
    if not isinstance(source, str):
        return _table(list(source) if isinstance(source, Iterable) else [source])
    text = source.strip()
    if call := re.fullmatch(r"(?!sqrt\b)([A-Za-z]+)\s*\((.*)\)", text, re.DOTALL):
        return _named(call[1].lower(), call[2].split(","))
    if text.lower() in _FAMILIES:
        raise InputError(f"{text} needs its parameters: {_signature(text.lower())}")
    if re.fullmatch(r"0,\d\d+|0,[2-9]", text):
        raise InputError(f"write {text.replace(',', '.')} with a point: commas separate chances")
    if bracketed := re.fullmatch(r"\[(.*)\]|\(([^()]*,[^()]*)\)", text):
        text = bracketed[1] or bracketed[2] or ""
    return _table(list(text.split(",")))


def _table(entries: list[Number]) -> Table:
    if len(entries) > MAX_SYMBOLS:
        raise InputError(f"{len(entries):,} chances are past the limit of {MAX_SYMBOLS:,}")
    chances = tuple(map(read_number, entries))
    for chance in chances:
        if not 0 <= chance <= 1:
            raise InputError(f"the chance {number(chance)} is not between 0 and 1")
    if len(chances) == 1:
        return Table((chances[0], 1 - chances[0]))
    if (total := sum(chances, Fraction(0))) != 1:
        rounding = 0 < abs(total - 1) < Fraction(1, 50)
        hint = "; if they are rounded, write them as fractions" if rounding else ""
        raise InputError(f"the chances sum to {number(total)}, not 1{hint}")
    return Table(chances)


def _named(name: str, arguments: list[str]) -> Law:
    if name == "bernoulli" and len(arguments) == 1:
        return _table([arguments[0]])
    if name not in _FAMILIES:
        known = ", ".join(map(_signature, _FAMILIES))
        raise InputError(f"no family is called {name}; the families are {known}")
    family = _FAMILIES[name]
    if len(arguments) != len(family.parameters):
        raise InputError(f"write {_signature(name)}, with decimal points and not decimal commas")
    parameters = tuple(map(read_number, arguments))
    if any(max(abs(x.numerator), x.denominator) > 10**MAX_PARAMETER_DIGITS for x in parameters):
        raise InputError(
            f"a parameter of {name} is past the limit of {MAX_PARAMETER_DIGITS} digits"
        )
    if not family.allows(*parameters):
        raise InputError(f"{_signature(name)} needs {family.needs}")
    if name == "binomial":
        trials, p = parameters
        if trials * math.log10(p.denominator) > MAX_BINOMIAL_DIGITS:
            raise InputError(f"its chances are past the limit of {MAX_BINOMIAL_DIGITS:,} digits")
    return Named(name, parameters)


def _signature(name: str) -> str:
    return f"{name}({','.join(_FAMILIES[name].parameters)})"
