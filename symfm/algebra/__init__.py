"""Rational functions, elimination and balls: the only room that imports flint."""
