"""An exact counterexample to a step that was not proved."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from symfm.errors import InputError
from symfm.proof.examples import point
from symfm.proof.page import StepFailed
from symfm.terms.evaluate import holds
from symfm.terms.tree import Term, number


def refute_step(failed: StepFailed) -> Mapping[str, Term] | None:
    """A point at which the hypotheses in force hold and the claim does not."""
    with suppress(InputError):
        if failed.example and not holds(failed.claim, point(failed.example)):
            return {k: number(v) for k, v in failed.example.items() if isinstance(v, Fraction)}
    return None
