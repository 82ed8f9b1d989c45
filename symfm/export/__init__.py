"""Documents, proof scripts and figures printed from checked records."""
