"""The automatic prover. It proposes certificates, and nothing in it is trusted."""
