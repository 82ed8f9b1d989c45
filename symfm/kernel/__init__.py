"""Theorems and the rules that make them. Nothing else in symfm has to be right for a proof to be.

Every rule records its name, premises and details in the theorem, and has a Lean translation.
"""

from symfm.kernel.arithmetic import Certificate, Multiple, Product, arithmetic, gap
from symfm.kernel.laws import LAWS, law
from symfm.kernel.logic import (
    assume,
    cases,
    conjoin,
    conjunct,
    discharge,
    disjoin,
    generalize,
    induction,
    instantiate,
    modus_ponens,
    rewrite,
    specialize,
    trust,
)
from symfm.kernel.theorem import Rejected, Theorem, same

__all__ = [
    "LAWS",
    "Certificate",
    "Multiple",
    "Product",
    "Rejected",
    "Theorem",
    "arithmetic",
    "assume",
    "cases",
    "conjoin",
    "conjunct",
    "discharge",
    "disjoin",
    "gap",
    "generalize",
    "induction",
    "instantiate",
    "law",
    "modus_ponens",
    "rewrite",
    "same",
    "specialize",
    "trust",
]
