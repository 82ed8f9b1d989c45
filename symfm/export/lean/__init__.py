"""Theorems, machines and witnesses as Lean 4."""
