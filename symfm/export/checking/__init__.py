"""Runs Lean, z3 and cvc5 on what was exported."""
