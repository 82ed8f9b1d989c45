"""Steps as SMT-LIB queries."""
