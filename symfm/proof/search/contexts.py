"""Building the context of a goal. Steps share most of their facts, so they share the work too."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from symfm.kernel import Theorem
from symfm.proof.search import calls, powers, roots, sums
from symfm.proof.search.context import Context
from symfm.proof.search.deduction import Missing, Stuck
from symfm.proof.search.facts import Fact, Vocabulary, on_integers
from symfm.proof.search.ledger import Memo
from symfm.terms.tree import Call, Pow, Rel, Sqrt, Sum, Term
from symfm.terms.walk import atoms, divisors

_RULES = {Pow: powers.RULES, Sqrt: roots.RULES, Sum: sums.RULES, Call: calls.RULES}
_ROOMS = 16, 48, 256

_Stage = tuple[Theorem | Term, ...]
"""Facts to add, or atoms to meet."""


@dataclass
class Contexts:
    memo: Memo
    _built: dict[tuple[object, ...], list[Context]] = field(default_factory=dict)

    def on_integers(
        self,
        facts: Sequence[Fact],
        definitions: Mapping[Term, Theorem],
        hypotheses: frozenset[Term],
    ) -> Context:
        stage = tuple(fact.theorem for fact in facts if on_integers(fact.claim))
        return self._build([stage], definitions, hypotheses, _ROOMS[1])

    def of_goal(
        self,
        goal: Term,
        facts: Sequence[Fact],
        definitions: Mapping[Term, Theorem],
        hypotheses: frozenset[Term],
    ) -> tuple[Context, Missing | None]:
        """The context of the facts, and any condition that the goal lacks in it."""
        stages = _stages(goal, facts, Vocabulary(definitions))
        for room in _ROOMS:
            with suppress(OverflowError):
                context = self._build(stages, definitions, hypotheses, room)
                try:
                    context.add_waiting()
                    context.require_divisors(goal)
                    for side in goal.children:
                        context.of(side)
                except Missing as missing:
                    if refutation := context.refute(None, 1):
                        raise context.contradiction(refutation) from None
                    return context, missing
                return context, None
        raise Stuck(f"the step has more than {_ROOMS[-1]} unknowns")

    def _build(
        self,
        stages: Sequence[_Stage],
        definitions: Mapping[Term, Theorem],
        hypotheses: frozenset[Term],
        room: int,
    ) -> Context:
        context = Context(self.memo, hypotheses, room, _RULES)
        key: tuple[object, ...] = (room,)
        for stage in filter(None, stages):
            # Each case and premise is assumed anew, so facts are told apart by what they say.
            key += (tuple(e.claim if isinstance(e, Theorem) else e for e in stage),)
            built = self._built.setdefault(key, [])
            done = next((each for each in built if each.suits(definitions, hypotheses)), None)
            if done is None:
                done = context.fork(definitions, hypotheses)
                _run(done, stage)
                done.hypotheses = frozenset(done.relied_on)
                built.append(done)
            context = done
        return context.fork(definitions, hypotheses)


def _run(context: Context, stage: _Stage) -> None:
    context.waiting += [each for each in stage if isinstance(each, Theorem)]
    context.add_waiting()
    for atom in stage:
        if isinstance(atom, Term):
            with suppress(Missing):
                context.of(atom)


def _stages(goal: Term, facts: Sequence[Fact], vocabulary: Vocabulary) -> list[_Stage]:
    """Plain facts, then the goal's powers, then facts on other atoms, then roots.

    An equation must come before the atoms that hang on it, and a root, which may eliminate an
    unknown, after every atom that holds the unknown.
    """

    def order(fact: Fact) -> tuple[int, ...]:
        claim = fact.claim
        equation = isinstance(claim, Rel) and claim.op == "="
        # Among facts on atoms, signs come before the equations that need them.
        return (
            not on_integers(claim),
            len(divisors(claim)),
            equation == bool(vocabulary.cost(claim)),
        )

    def stage(cost: int, wanted: bool | None) -> _Stage:
        chosen = (
            f for f in facts if vocabulary.cost(f.claim) == cost and wanted in (None, f.wanted)
        )
        return tuple(fact.theorem for fact in sorted(chosen, key=order))

    met = [atom for term in vocabulary.unfolded([goal]) for atom in atoms(term)]
    for atom in met:  # The list grows.
        met += atoms(atom.arg) if isinstance(atom, Sqrt) else ()
    exponentials = (atom for atom in met if isinstance(atom, Pow) and vocabulary.cost(atom) == 1)
    radicals = ((atom,) for atom in dict.fromkeys(met) if isinstance(atom, Sqrt))
    return [
        stage(0, None),
        tuple(dict.fromkeys(exponentials)),
        stage(1, False),
        stage(1, True),
        stage(2, False),
        stage(2, True),
        *radicals,
    ]
