"""Checked theory, exact analysis and design of finite-memory hypothesis tests."""

from importlib import import_module
from typing import TYPE_CHECKING

from symfm.display import Displayed

__all__ = [
    "InputError",
    "Page",
    "Problem",
    "Undecided",
    "analyze",
    "bound",
    "derivation",
    "derive",
    "design_deterministic",
    "design_for_samples",
    "design_sweep",
    "epsilon_design",
    "load",
    "parse",
    "prove",
    "save",
]

if TYPE_CHECKING:
    from symfm.automata.loading import load
    from symfm.automata.problem import Problem
    from symfm.catalogue import derive
    from symfm.claims import prove
    from symfm.design.bound import bound
    from symfm.design.deterministic import design_deterministic
    from symfm.design.epsilon import epsilon_design
    from symfm.design.finite import design_for_samples, design_sweep
    from symfm.errors import InputError, Undecided
    from symfm.export.saving import save
    from symfm.families.analysis import analyze
    from symfm.proof.page import Page
    from symfm.proof.recipe import derivation
    from symfm.terms.parser import parse
else:
    # Each name is loaded on first use, so that importing symfm costs nothing.
    _HOMES = {
        "InputError": "errors",
        "Page": "proof.page",
        "Problem": "automata.problem",
        "Undecided": "errors",
        "analyze": "families.analysis",
        "bound": "design.bound",
        "derivation": "proof.recipe",
        "derive": "catalogue",
        "design_deterministic": "design.deterministic",
        "design_for_samples": "design.finite",
        "design_sweep": "design.finite",
        "epsilon_design": "design.epsilon",
        "load": "automata.loading",
        "parse": "terms.parser",
        "prove": "claims",
        "save": "export.saving",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'symfm' has no attribute {name!r}")
        return getattr(import_module(f"symfm.{_HOMES[name]}"), name)

    def __dir__():
        return __all__


Displayed.as_markdown = lambda record: import_module("symfm.export.notebook").markdown(record)
