"""Theorems and the rules that make them."""
