"""Bounds, ε-optimal designs and their reports, from the shell."""

from harness import Case, symfm

COINS = "--h0", "3/4", "--h1", "1/4"
CLOSE = "--h0", "0.501", "--h1", "0.499"
CAUCHY = "--h0", "cauchy(1,1)", "--h1", "cauchy(-1,1)"


def cases():
    yield Case("bound, coins", symfm("bound", *COINS, "--states", "5"))
    yield Case("bound, states for an error", symfm("bound", *CLOSE, "--error", "0.01"))
    yield Case("bound, Cauchy", symfm("bound", *CAUCHY, "--states", "2"))
    for name, laws, states in ("coins", COINS, 5), ("coins", CLOSE, 1150), ("Cauchy", CAUCHY, 4):
        job = symfm("design", *laws, "--states", str(states), "--epsilon", "1e-6")
        yield Case(f"epsilon design, {name}, {states} states", job)
    for ending in "tex", "pdf", "png":
        job = symfm("analyze", "examples/trapped-counter.toml", "-o", f"report.{ending}")
        yield Case(f"analysis report, .{ending}", job)
