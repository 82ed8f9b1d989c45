"""Checked theory, exact analysis and design of finite-memory hypothesis tests."""

from importlib import import_module
from typing import TYPE_CHECKING

# Loaded on first use, so that importing symfm costs nothing.
_HOMES = {
    "InputError": "errors",
    "Page": "proof.page",
    "Undecided": "errors",
    "derivation": "proof.recipe",
}
__all__ = ["InputError", "Page", "Undecided", "derivation"]

if TYPE_CHECKING:
    from symfm.errors import InputError, Undecided
    from symfm.proof.page import Page
    from symfm.proof.recipe import derivation
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'symfm' has no attribute {name!r}")
        return getattr(import_module(f"symfm.{_HOMES[name]}"), name)
