"""The papers' results, one to a file."""
