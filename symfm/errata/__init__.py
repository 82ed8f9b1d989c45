"""Printed statements of the two papers that need a correction, each with a witness."""
