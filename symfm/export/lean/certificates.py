"""Theorems of the kernel as certificates that Lean runs, each shared lemma being run once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from symfm.export.lean.data import Data, Node, Writer
from symfm.export.lean.rules import Rules
from symfm.export.lean.text import COMPUTED, Declarations, functions, laid_out, symbols
from symfm.export.traversal import postorder
from symfm.kernel import Theorem
from symfm.terms.tree import ZERO, And, Call, ForAll, Implies, Rel, Sqrt, Sym, Term
from symfm.terms.walk import canonical, free_symbols, substitute

# A shared proof of fewer rules than this is quicker to run again than to state.
_RULES_PER_LEMMA = 8
_ARITHMETIC_IN_RULES = 4
_REAL_LAWS = {"real_power", "exp_positive", "exp_add", "exp_tangent", "exp_log", "log_exp"}


@dataclass(frozen=True)
class Fact:
    """A theorem as Lean has it. `needs` are hypotheses that the kernel does without:
    that roots exist, and, with its source, whatever was taken on trust."""

    name: str
    needs: Mapping[Term, str]
    hypotheses: tuple[Term, ...]
    claim: Term
    analytic: bool
    """Whether the proof uses a law of exp or log."""

    @property
    def premises(self) -> tuple[Term, ...]:
        return (*self.needs, *self.hypotheses)


def root_exists(root: Sqrt) -> Term:
    return And((Rel(">=", root, ZERO), Rel("=", root**2, Call("max", (root.arg, ZERO)))))


class Certificates:
    """`names` are the theorems to state. Hypotheses are listed as they are in `order`."""

    def __init__(self, names: Sequence[tuple[Theorem, str]], order: Iterable[Term] = ()) -> None:
        self.data = Data()
        self._order = {claim: at for at, claim in enumerate(dict.fromkeys(order))}
        self._first: dict[Theorem, Theorem] = {}
        self._needs: dict[Theorem, dict[Term, str]] = {}
        self._analytic: set[Theorem] = set()
        sequents: dict[object, Theorem] = {}
        for theorem in postorder(
            [theorem for theorem, _ in names], lambda theorem: theorem.premises, set()
        ):
            sequent = theorem.claim, theorem.hypotheses, theorem.trusts
            self._first[theorem] = sequents.setdefault(sequent, theorem)
        stated = {self._first[theorem]: name for theorem, name in reversed(names)}
        proofs = list(postorder([self._first[each] for each, _ in names], self._premises, set()))
        for theorem in proofs:
            self._survey(theorem)
        lemmas = self._lemmas(proofs, stated)
        self._facts: dict[Theorem, Fact] = {}
        for theorem in filter(lemmas.__contains__, proofs):
            law = theorem.rule == "law" and f"law.{theorem.details[0]}"
            name = law or stated.get(theorem, f"lemma{len(self._facts)}")
            self._facts[theorem] = self._fact(theorem, name)
        self._lines = [self._declaration(theorem) for theorem in self._facts]

    def __getitem__(self, theorem: Theorem) -> Fact:
        return self._facts[self._first[theorem]]

    def declarations(self) -> Declarations:
        def nodes(line: Sequence[str | Node]) -> list[Node]:
            return [piece for piece in line if isinstance(piece, Node)]

        def written(line: Sequence[str | Node]) -> list[str]:
            definitions = list(writer.definitions(nodes(line)))
            pieces = (x if isinstance(x, str) else writer.text(x) for x in line)
            return [*definitions, laid_out(pieces, "  ") + "\n"]

        table: list[str | Node] = ["noncomputable def hypotheses :=", self.data.hypotheses()]
        writer = Writer([node for line in (table, *self._lines) for node in nodes(line)])
        return Declarations(written(table), [x for line in self._lines for x in written(line)])

    def _premises(self, theorem: Theorem) -> list[Theorem]:
        return [self._first[premise] for premise in theorem.premises]

    def _survey(self, theorem: Theorem) -> None:
        premises = self._premises(theorem)
        needs = [pair for premise in premises for pair in self._needs[premise].items()]
        match theorem.rule, theorem.details, theorem.claim:
            case "law", ("root",), _:
                needs = [(root_exists(Sqrt(Sym("x"))), "")]
            case "trust", (source,), claim:
                given = (premise.claim for premise in reversed(premises))
                trusted = reduce(lambda rest, premise: Implies(premise, rest), given, claim)
                needs = [*(pair for pair in needs if pair[0] != trusted), (trusted, source)]
            case "instantiate", (values, calls), _:
                needs = [(substitute(need, values, calls), source) for need, source in needs]
            case "generalize", _, ForAll(index):
                needs = [(ForAll(index, x) if index in free_symbols(x) else x, s) for x, s in needs]
        self._needs[theorem] = dict(needs)
        cited = theorem.rule == "law" and theorem.details[0] in _REAL_LAWS
        if cited or not self._analytic.isdisjoint(premises):
            self._analytic.add(theorem)

    def _lemmas(self, proofs: list[Theorem], stated: Mapping[Theorem, str]) -> set[Theorem]:
        """The laws, the theorems asked for, and what costs much and serves several of them."""
        lemmas = {*stated, *(theorem for theorem in proofs if theorem.rule == "law")}
        cost: dict[Theorem, int] = {}
        for theorem in proofs:
            own = _ARITHMETIC_IN_RULES if theorem.rule == "arithmetic" else theorem.rule != "assume"
            inner = sum(1 if x in lemmas else cost[x] for x in self._premises(theorem))
            cost[theorem] = min(own + inner, _RULES_PER_LEMMA)
        served: dict[Theorem, set[Theorem]] = {theorem: set() for theorem in proofs}
        for theorem in reversed(proofs):
            if len(served[theorem]) > 1 and cost[theorem] >= _RULES_PER_LEMMA:
                lemmas.add(theorem)
            for premise in self._premises(theorem):
                served[premise] |= {theorem} if theorem in lemmas else served[theorem]
        return lemmas

    def _fact(self, theorem: Theorem, name: str) -> Fact:
        def place(claim: Term) -> tuple[int, str]:
            return (
                (self._order[claim], "") if claim in self._order else (len(self._order), f"{claim}")
            )

        ordered = sorted(theorem.hypotheses, key=place, reverse=True)
        hypotheses = tuple(reversed({canonical(claim): claim for claim in ordered}.values()))
        analytic = theorem in self._analytic
        return Fact(name, self._needs[theorem], hypotheses, theorem.claim, analytic)

    def _declaration(self, theorem: Theorem) -> list[str | Node]:
        fact, data = self._facts[theorem], self.data
        head: list[str | Node] = [
            f"protected theorem {fact.name} : Valid {str(fact.analytic).lower()}",
            data.listed(map(data.position, fact.premises)),
            data.term(fact.claim),
        ]
        if theorem.rule == "law":
            return [*head, f":= {self._law(theorem, fact)}"]
        proofs: dict[Theorem, Node] = {}
        rules = Rules(
            data, lambda x: proofs[self._first[x]], lambda x: list(self._needs[self._first[x]])
        )

        def is_earlier(inner: Theorem) -> bool:
            return inner is not theorem and inner in self._facts

        for inner in postorder(
            [theorem], lambda x: [] if is_earlier(x) else self._premises(x), set()
        ):
            if is_earlier(inner):
                proofs[inner] = data.node("use", f"Checked.{self._facts[inner].name}")
            else:
                proofs[inner] = rules.translate(inner)
        return [*head, ":= certify", data.listed(rules.atoms), proofs[theorem], f"({COMPUTED})"]

    def _law(self, theorem: Theorem, fact: Fact) -> str:
        """In Lean a law takes its functions, real symbols and integers, in that order."""
        number, args = self.data.number, []
        for function in functions([fact.claim]):
            indices = "ij"[: function[1]]
            call = f"W.call {number(function)} [{', '.join(indices)}]"
            args.append(f"(fun {' '.join(indices)} => {call})")
        args += [f"({'ρ' if x.integer else 'W.real'} {number(x)})" for x in symbols([fact.claim])]
        name = theorem.details[0]
        owner = "(laws rfl)" if fact.analytic else "W" if name == "half_power" else "Law"
        return " ".join([f".of fun W ρ laws => {owner}.{name}", *args])
