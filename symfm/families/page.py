"""A page whose steps unfold only the definitions that they speak of."""

from collections.abc import Sequence
from typing import Unpack

from symfm.proof.citing import Instance
from symfm.proof.page import Options, Page
from symfm.proof.reading import Written
from symfm.proof.record import Step
from symfm.terms.tree import Sym, Term
from symfm.terms.walk import free_symbols


class NarrowPage(Page):
    """Otherwise the prover would look into every long definition that a kept step uses."""

    def show(self, claim: Written, reason: str = "", **options: Unpack[Options]) -> Step:
        return super().show(claim, reason, **self._narrowed(claim, options))

    def theorem(
        self, title: str, claim: Written, reason: str = "", **options: Unpack[Options]
    ) -> Step:
        return super().theorem(title, claim, reason, **self._narrowed(claim, options))

    def _narrowed(self, claim: Written, options: Options) -> Options:
        by, ignored = options.get("by", ()), [*options.get("ignore", ())]
        terms = [self.term(claim)]
        for reason in by if isinstance(by, Sequence) else [by]:
            terms += _spoken(reason)
        used = set[Sym]().union(*map(free_symbols, terms))
        for step in reversed(self._scope.context):
            if step.kind == "definition" and step not in ignored:
                if step.claim.children[0] in used:
                    used |= free_symbols(step.claim)
                else:
                    ignored.append(step)
        return {**options, "ignore": ignored}


def _spoken(reason: Step | Instance) -> list[Term]:
    if isinstance(reason, Instance):
        return [reason.source.claim, *reason.values.values()]
    return [reason.claim]
