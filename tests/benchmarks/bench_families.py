"""Closed forms in m, with their proofs, from the shell."""

from harness import Case, symfm


def cases():
    for name in "counter-family", "reset", "sequential-test":
        yield Case(f"every m, {name}", symfm("analyze", f"examples/{name}.toml"))
