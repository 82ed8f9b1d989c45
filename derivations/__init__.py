"""The papers' results, one to a file. `error_bound.py` holds the derivation `error-bound`."""

ORDER = (
    "flow-balance",
    "spread-bound",
    "nonergodic-spread",
    "error-bound",
    "counter",
    "matching-factor",
    "general-observations",
    "attainment",
    "near-optimal",
    "tight-spread",
    "escape-time",
    "spectral-gap",
    "finite-time",
    "absorbing-end",
)
"""The order of the papers. Any other file follows these."""
