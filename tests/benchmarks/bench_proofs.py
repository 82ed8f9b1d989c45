"""Derivations and claims. The yardstick for a derivation is the time to import SymPy."""

import sys

from harness import Case, call, process, symfm

IMPORT = {"import sympy": process(sys.executable, "-c", "import sympy")}
CLAIMS = {
    "radical": ("(2*sqrt(a*(1-a)*G) - 1)/(G - 1) <= a", ["G > 1", "0 < a < 1"]),
    "symbolic power": ("1/(1 + r^m) < 1/(1 + r^(m-1))", ["r > 1"]),
    "degree 12": ("(1 + x)^12 >= 1 + 12*x + 66*x^2", ["x >= 0"]),
    "five unknowns": ("(a+b)*(b+c)*(c+d)*(d+e) > a*b*c*d", [f"{x} > 0" for x in "abcde"]),
}


def load_prove():
    from symfm import prove

    prove("x^2 + y^2 >= x*y")
    return prove


def cases():
    yield Case("help", symfm("--help"))
    for name in "flow-balance", "error-bound", "counter":
        yield Case(f"derive {name}", symfm("derive", name), IMPORT)
    main = "flow-balance", "error-bound", "counter", "matching-factor"
    yield Case("derive, the four main results", symfm("derive", *main), IMPORT)
    yield Case("derive, both papers", symfm("derive"), IMPORT)
    for ending in "lean", "smt2":
        yield Case(f"derive, both papers, .{ending}", symfm("derive", "-o", f"all.{ending}"))
    yield Case(
        "derive error-bound --verify", symfm("derive", "error-bound", "--verify"), large=True
    )
    yield Case("errata", symfm("errata"), IMPORT)
    for name, (claim, facts) in CLAIMS.items():
        options = [f"--assume={fact}" for fact in facts]
        yield Case(f"prove, {name}, shell", symfm("prove", claim, *options))
        job = call(lambda prove, *given: prove(*given), claim, facts, setup=load_prove)
        yield Case(f"prove, {name}, API", job)
    yield Case("prove, refuted, shell", symfm("prove", "sqrt(x^2) = x", status=1))
