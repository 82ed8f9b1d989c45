"""Each rule of the kernel as a rule of the checker in Lean."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce

from symfm.export.lean.data import PAIR, Data, Node
from symfm.export.traversal import postorder
from symfm.kernel import Certificate, Product, Theorem
from symfm.terms.tree import ForAll, Or, Sym, Term, disjunction
from symfm.terms.walk import Lambda, atoms, canonical, free_symbols, substitute


class Rules:
    """Writes one certificate, collecting the atoms of its arithmetic.

    `proof` gives a premise's translation, and `needs` what Lean must be given beside the
    kernel's own hypotheses.
    """

    def __init__(
        self,
        data: Data,
        proof: Callable[[Theorem], Node],
        needs: Callable[[Theorem], Sequence[Term]],
    ) -> None:
        self.data, self.node, self.proof, self.needs = data, data.node, proof, needs
        self.atoms: dict[Node, None] = {}

    def assumed(self, claim: Term) -> Node:
        return self.node("assume", self.data.position(claim))

    def translate(self, theorem: Theorem) -> Node:
        """For every rule but `law`, which is the use of a theorem."""
        node, data, claim = self.node, self.data, theorem.claim
        proofs = [self.proof(premise) for premise in theorem.premises]
        match theorem.rule, theorem.details:
            case "assume", _:
                return self.assumed(claim)
            case "trust", _:
                return self._applied(self.assumed(self.needs(theorem)[-1]), proofs)
            case "discharge", _:
                return node("discharge", self.data.position(claim.children[0]), *proofs)
            case "modus_ponens", _:
                return node("mp", *proofs)
            case "conjoin", _:
                return self._nested("conjoin", proofs) if proofs else node("trivial")
            case "conjunct", (position,):
                rest = reduce(lambda proof, _: node("rest", proof), range(position), proofs[0])
                last = position == len(theorem.premises[0].claim.children) - 1
                return rest if last else node("first", rest)
            case "disjoin", (position,):
                return self._disjoin(claim.children, position, proofs[0])
            case "cases", _ if theorem.premises[0].claim == Or(()):
                return node("absurd", data.term(claim), *proofs)
            case "cases", _:
                return node("mp", self._nested("cases", proofs[1:]), proofs[0])
            case "generalize", _ if isinstance(claim, ForAll):
                return self._generalize(claim.index, theorem.premises[0])
            case "specialize", (value,):
                return node("specialize", data.index(value), *proofs)
            case "instantiate", (values, functions):
                return self._instantiate(theorem.premises[0], values, functions)
            case "rewrite", (hole, template) if hole.integer:
                sides = map(data.index, theorem.premises[0].claim.children)
                return node("rewriteIndex", *sides, data.term(template, (hole,)), *proofs)
            case "rewrite", (hole, template):
                return node("rewrite", data.number(hole), data.term(template), *proofs)
            case "induction", _ if isinstance(claim, ForAll):
                above, body = claim.body.children
                start = data.index(above.children[0])
                return node("induction", start, data.term(body, (claim.index,)), *proofs)
            case "arithmetic", (certificate,):
                return self._arithmetic(theorem, certificate)
        raise NotImplementedError(f"the rule {theorem.rule} has no translation")

    def _applied(self, proof: Node, premises: Iterable[Node]) -> Node:
        return reduce(lambda rule, premise: self.node("mp", rule, premise), premises, proof)

    def _nested(self, head: str, parts: Sequence[Node]) -> Node:
        return reduce(lambda rest, part: self.node(head, part, rest), reversed(parts))

    def _discharged(self, hypotheses: Sequence[Term], proof: Node) -> Node:
        for hypothesis in reversed(hypotheses):
            proof = self.node("discharge", self.data.position(hypothesis), proof)
        return proof

    def _disjoin(self, parts: Sequence[Term], position: int, proof: Node) -> Node:
        if later := parts[position + 1 :]:
            proof = self.node("left", self.data.term(disjunction(later)), proof)
        for earlier in reversed(parts[:position]):
            proof = self.node("right", self.data.term(earlier), proof)
        return proof

    def _generalize(self, index: Sym, premise: Theorem) -> Node:
        varying = [need for need in self.needs(premise) if index in free_symbols(need)]
        at = self.data.index(index)
        met = (self.node("specialize", at, self.assumed(ForAll(index, x))) for x in varying)
        proof = self._applied(self._discharged(varying, self.proof(premise)), met)
        general = (ForAll(index, x) if x in varying else x for x in self.needs(premise))
        fixed = sorted(map(self.data.position, [*general, *sorted(premise.hypotheses, key=str)]))
        return self.node("generalize", self.data.number(index), self.data.listed(fixed), proof)

    def _instantiate(
        self, premise: Theorem, values: dict[Sym, Term], functions: dict[str, Lambda]
    ) -> Node:
        data, needs = self.data, self.needs(premise)
        changed = [(symbol, value) for symbol, value in values.items() if symbol != value]
        tables = (
            [(data.number(x), data.term(value)) for x, value in changed if not x.integer],
            [(data.number(x), data.index(value)) for x, value in changed if x.integer],
            [
                (data.number((name, len(f.parameters))), data.term(f.body, f.parameters))
                for name, f in functions.items()
            ],
        )
        pairs = (data.listed(self.node(PAIR, *pair) for pair in table) for table in tables)
        proof = self.node("instantiate", *pairs, self._discharged(needs, self.proof(premise)))
        return self._applied(proof, (self.assumed(substitute(x, values, functions)) for x in needs))

    def _arithmetic(self, theorem: Theorem, certificate: Certificate) -> Node:
        products = [product for product in certificate.products if product.coefficient]
        parts = [self._product(product) for product in products] + [
            self.node("multiple", self.data.term(each.multiplier), self.proof(each.equation))
            for each in certificate.multiples
        ]
        written = [
            theorem.claim,
            *(multiple.multiplier for multiple in certificate.multiples),
            *(fact.claim for fact in certificate.facts),
        ]
        for atom in (atom for term in written for atom in atoms(term)):
            if not isinstance(atom, Sym):
                self.atoms[self.data.term(atom)] = None
        facts = [
            *map(self.proof, certificate.nonzero),
            *(self._gap(fact) for product in products for fact in product.over),
            *map(self.proof, _in_order(certificate.substitutions)),
        ]
        return self.node(
            "arithmetic",
            self.data.term(theorem.claim),
            self._nested("total", parts) if parts else self.node("nothing"),
            self.data.listed(dict.fromkeys(facts)),
        )

    def _gap(self, fact: Theorem) -> Node:
        return self.node("gap", self.proof(fact))

    def _product(self, product: Product) -> Node:
        top, bottom = Fraction(product.coefficient).as_integer_ratio()
        above = [self._gap(fact) for fact in product.facts]
        below = [self._gap(fact) for fact in product.over]
        if top != 1 or not (above or below):
            above.insert(0, self.node("positive", top))
        if bottom != 1:
            below.append(self.node("positive", bottom))
        return self._nested("product", [*above, *(self.node("reciprocal", x) for x in below)])


def _in_order(substitutions: Sequence[Theorem]) -> list[Theorem]:
    """Each after those that its right side needs."""
    by_atom = {canonical(fact.claim.children[0]): fact for fact in substitutions}

    def needed(fact: Theorem) -> list[Theorem]:
        used = map(canonical, atoms(fact.claim.children[1]))
        return [by_atom[atom] for atom in used if atom in by_atom]

    return list(postorder(list(by_atom.values()), needed, set()))
