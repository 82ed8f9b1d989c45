"""Derivations as people and scripts read them: the appendix, its outline, and JSON."""
