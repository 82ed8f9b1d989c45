"""Machines built or searched for a problem."""
