"""One ASCII name for each way of typing a symbol: `pi0` for `pi_0`, `π₀` and `\\pi_{0}`."""

import re

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_LOWER.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {
    name.title(): GREEK[name].upper()
    for name in ("gamma", "delta", "theta", "lambda", "xi", "pi", "sigma", "phi", "psi", "omega")
}

_SPELLED = {letter: name for name, letter in GREEK.items()}
_SPELLED |= {"ϵ": "epsilon", "ϕ": "phi", "µ": "mu", "ℓ": "l"}
_TO_ASCII = str.maketrans(_SPELLED | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)))
_COMMANDS = "|".join([*GREEK, "varepsilon", "varphi", "vartheta", "varrho", "ell"])
_STAR = r"\^(?:\*|\\(?:star|ast)|\{\s*(?:\*|\\star|\\ast)\s*\})"
_PRIME = r"['′’]|\^\\prime|\^\{\s*\\prime\s*\}"
_SUBSCRIPT = r"[₀-₉]+|_[0-9]+|_[A-Za-z][A-Za-z0-9]*|_\{\s*\\?[A-Za-z0-9]+\s*\}"

NAME_PATTERN = (
    rf"(?:\\(?:{_COMMANDS})(?![A-Za-z])|[{''.join(_SPELLED)}][0-9]*|[A-Za-z][A-Za-z0-9]*)"
    rf"(?:{_SUBSCRIPT})*(?:{_STAR}|{_PRIME})?"
)


def ascii_name(written: str) -> str:
    """The name of a symbol that matches `NAME_PATTERN`."""
    name = re.sub(_STAR, "_star", re.sub(_PRIME, "_prime", written.translate(_TO_ASCII)))
    name = re.sub(r"\\var|[\\{}\s]", "", name.replace(r"\ell", "l"))
    return re.sub(r"(?<=[A-Za-z])_(?=[0-9])", "", name)
