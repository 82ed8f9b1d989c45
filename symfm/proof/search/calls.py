"""Functions: equal arguments give equal values, and the built-in ones have their laws."""

from symfm.kernel import Theorem
from symfm.proof.search.context import AtomRules, Context
from symfm.proof.search.deduction import congruence, instance
from symfm.proof.search.ledger import formula
from symfm.terms.tree import ZERO, Call, Rel, Term


def _rewrite(context: Context, call: Term) -> Theorem | None:
    for arg in call.children:
        context.require_divisors(arg)
    match call:
        case Call("abs", (x,)):
            return instance("abs", x=x)
        case Call("min" | "max" as name, (x, y)):
            left = context.apply(f"{name}_left", 1, x=x, y=y)
            if not (found := left or context.apply(f"{name}_right", 1, x=x, y=y)):
                context.undecided.append(Rel("<=", x, y))
            return found
        case Call("exp", (Call("log", (x,)),)):
            return context.apply("exp_log", 1, x=x)
        case Call("log", (Call("exp", (x,)),)):
            return instance("log_exp", x=x)
    standard = [formula(context.of(arg)) for arg in call.children]
    if found := context.recall(Rel("=", call, call.rebuilt(standard))):
        return None if call == call.rebuilt(standard) else found
    pairs = enumerate(zip(call.children, standard, strict=True))
    changes = {at: context.equal(old, new) for at, (old, new) in pairs if old != new}
    return context.remember(congruence(call, changes)) if changes else None


def _learn(context: Context, call: Term) -> None:
    match call:
        case Call("exp", (x,)) if call in context.generators:
            context.add(instance("exp_positive", x=x))
            context.add(instance("exp_tangent", x=x))
            if x == ZERO:
                context.add(instance("exp_add", x=x, y=x))


RULES = AtomRules(_rewrite, _learn)
