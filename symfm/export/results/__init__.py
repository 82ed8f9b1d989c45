"""Reports and figures of an analysis, a bound or a design."""
