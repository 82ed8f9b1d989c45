"""Formulas and claims as immutable trees, with their parser and printers."""
