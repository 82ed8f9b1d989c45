"""Closed forms in the number of states, for a family of machines, with their proofs."""
