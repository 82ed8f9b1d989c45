"""Symbolic regression tests for pytest."""
