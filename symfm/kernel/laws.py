"""The laws of order, powers, roots and finite sums that proofs start from.

x, y and z are real; a, b, c and d are integers; f and g are any real functions of integers.
Every operation is total, as in Lean: 0^0 is 1, and x/0 and 0^-1 are 0. No rule computes with
a quotient unless its divisor is shown to be nonzero.
"""

from functools import cache

from symfm.kernel.theorem import Theorem, _conclude, require
from symfm.terms.parser import parse_claim

LAWS = {
    "reflexive": "x = x",
    "square": "x^2 >= 0",
    "total": "x <= y or x > y",
    "equal_or_not": "x = y or x != y",
    "distinct": "x != y -> x < y or x > y",
    "antisymmetry": "x <= y and x >= y -> x = y",
    "discrete": "a < b -> a + 1 <= b",
    "min_left": "x <= y -> min(x, y) = x",
    "min_right": "x >= y -> min(x, y) = y",
    "max_left": "x >= y -> max(x, y) = x",
    "max_right": "x <= y -> max(x, y) = y",
    "abs": "abs(x) = max(x, -x)",
    "power_add": "x != 0 or a >= 0 and b >= 0 -> x^(a + b) = x^a*x^b",
    "power_product": "(x*y)^a = x^a*y^a",
    "power_power": "(x^a)^b = x^(a*b)",
    "power_of_one": "1^a = 1",
    "power_nonzero": "x != 0 -> x^a != 0",
    "power_positive": "x > 0 -> x^a > 0",
    "power_nonnegative": "x >= 0 -> x^a >= 0",
    "power_monotone": "0 <= x <= y and a >= 0 -> x^a <= y^a",
    "power_strict": "0 <= x < y and a >= 1 -> x^a < y^a",
    "root": "x >= 0 -> sqrt(x) >= 0 and sqrt(x)^2 = x",
    "root_unique": "y >= 0 and y^2 = x -> sqrt(x) = y",
    "half_power": "x > 0 and 2*y = a -> x^y = sqrt(x^a)",
    "real_power": "x > 0 -> x^y = exp(y*log(x))",
    "exp_positive": "exp(x) > 0",
    "exp_add": "exp(x + y) = exp(x)*exp(y)",
    "exp_tangent": "exp(x) >= 1 + x",
    "exp_log": "x > 0 -> exp(log(x)) = x",
    "log_exp": "log(exp(x)) = x",
    "sum_empty": "b < a -> sum(f(i), i, a, b) = 0",
    "sum_single": "a = b -> sum(f(i), i, a, b) = f(a)",
    "sum_split": (
        "a - 1 <= c <= b -> sum(f(i), i, a, b) = sum(f(i), i, a, c) + sum(f(i), i, c + 1, b)"
    ),
    "sum_constant": "a - 1 <= b -> sum(x, i, a, b) = (b - a + 1)*x",
    "sum_linear": "sum(x*f(i) + y*g(i), i, a, b) = x*sum(f(i), i, a, b) + y*sum(g(i), i, a, b)",
    "sum_equal": "(forall i in a..b: f(i) = g(i)) -> sum(f(i), i, a, b) = sum(g(i), i, a, b)",
    "sum_monotone": "(forall i in a..b: f(i) <= g(i)) -> sum(f(i), i, a, b) <= sum(g(i), i, a, b)",
    "sum_strict": (
        "(forall i in a..b: f(i) < g(i)) and a <= b -> sum(f(i), i, a, b) < sum(g(i), i, a, b)"
    ),
    "sum_term": "(forall i in a..b: f(i) >= 0) and a <= c <= b -> f(c) <= sum(f(i), i, a, b)",
    "sum_shift": "sum(f(i), i, a, b) = sum(f(i + c), i, a - c, b - c)",
    "sum_reflect": "sum(f(i), i, a, b) = sum(f(c - i), i, c - b, c - a)",
    "sum_swap": "sum(sum(f(i, j), j, c, d), i, a, b) = sum(sum(f(i, j), i, a, b), j, c, d)",
}


@cache
def law(name: str) -> Theorem:
    require(name in LAWS, "there is no law named {}", name)
    claim = parse_claim(LAWS[name], integers=["a", "b", "c", "d"], functions=["f", "g"])
    return _conclude("law", claim, details=(name,))
