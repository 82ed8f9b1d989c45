"""What is in force at one place in a derivation."""

from __future__ import annotations

from dataclasses import dataclass, field

from symfm.errors import InputError
from symfm.proof import examples
from symfm.proof.record import Example, Item, Step
from symfm.proof.search.facts import Fact
from symfm.terms.evaluate import NotRational, Undefined


@dataclass
class Scope:
    items: list[Item]
    context: tuple[Step, ...] = ()
    kept: tuple[Step, ...] = ()
    contrary: bool = False
    """Whether the hypotheses are meant to be refuted."""
    given: Example = field(default_factory=dict)
    given_here: bool = False
    _example: Example | None = None
    _checked: int = 0

    def inner(self, items: list[Item], contrary: bool) -> Scope:
        contrary = contrary or self.contrary
        return Scope(
            items,
            self.context,
            self.kept,
            contrary,
            self.given,
            False,
            self._example,
            self._checked,
        )

    @property
    def facts(self) -> list[Fact]:
        return [
            Fact(step.theorem, "definition" if step.kind == "definition" else "standing")
            for step in self.context + self.kept
        ]

    def give_example(self, values: Example) -> None:
        self._example = self.given = {**self.given, **values}
        self.given_here, self._checked = True, 0

    def example(self) -> Example | None:
        """The author's point, if every hypothesis holds at it."""
        for step in self.context[self._checked :]:
            if self._example is None:
                break
            try:
                self._example = examples.extended(self._example, step)
            except (NotRational, Undefined):
                self._example = None
                break
            if self._example is None and self.given_here:
                raise InputError(f"the example does not satisfy {step.claim}")
        self._checked = len(self.context)
        return self._example
