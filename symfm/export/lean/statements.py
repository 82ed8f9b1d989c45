"""A checked fact as a theorem that a person can read, with a variable for each root."""

from collections.abc import Callable, Mapping

from symfm.export.lean.certificates import Fact, root_exists
from symfm.export.lean.data import Data
from symfm.export.lean.roots import presupposed, roots
from symfm.export.lean.text import (
    Function,
    Names,
    Printer,
    functions,
    is_analytic,
    laid_out,
    symbols,
)
from symfm.terms.tree import ZERO, And, Rel, Sqrt, Term
from symfm.terms.walk import canonical

_ANALYTIC = ["(exp log : K → K)", "(rpow : K → K → K)", "(real_laws : RealLaws exp log rpow)"]


class Statement:
    """`labels` name the hypotheses. `is_real` says whether they make a radicand nonnegative."""

    def __init__(
        self, fact: Fact, labels: Mapping[Term, str], is_real: Callable[[Sqrt], bool]
    ) -> None:
        self.fact, self.claims = fact, [*fact.premises, fact.claim]
        self.names = Names(self.claims)
        found = roots(self.claims)
        self.analytic = fact.analytic or any(map(is_analytic, self.claims))
        self.roots = self.names.roots(found)
        meant = set(presupposed([*fact.hypotheses, fact.claim]))
        self._real = {root for root in found if root in meant or is_real(root)}
        self._exists = {root_exists(root): root for root in found}
        self._defining: dict[Term, Term] = {
            root: And((Rel(">=", root, ZERO), Rel("=", root**2, root.arg)))
            if root in self._real
            else root_exists(root)
            for root in found
        }
        wanted = {claim: labels.get(canonical(claim), "h") for claim in fact.hypotheses}
        wanted |= {self._defining[root]: f"{name}_root" for root, name in self.roots.items()}
        for need, source in fact.needs.items():
            if need not in self._exists:
                wanted[need] = "trusted" if source else "roots_exist"
        self.hypotheses = {
            claim: self.names.of(("hypothesis", claim), name) for claim, name in wanted.items()
        }

    def trusted(self) -> list[str]:
        """A sentence for each hypothesis that stands for something taken on trust."""
        sources = ((need, source) for need, source in self.fact.needs.items() if source)
        return [f"`{self.hypotheses[need]}` is not proved: {source}." for need, source in sources]

    def theorem(self, name: str, data: Data) -> str:
        printer = Printer("K", self.names, self.roots)
        statement = [
            f"protected theorem {name} {{K : Type}} [OrderedField K]",
            *(_ANALYTIC if self.analytic else ()),
            *printer.binders(self.claims),
            *(f"({label} : {printer.claim(claim)})" for claim, label in self.hypotheses.items()),
        ]
        statement[-1] += " :"
        lines = [laid_out(statement), laid_out([f"    {printer.claim(self.fact.claim)} := by"])]
        for root, claim in self._defining.items():
            law = "root_unique" if root in self._real else "root_clamped"
            lines.append(f"  obtain rfl := Law.{law} _ _ {self.hypotheses[claim]}")
        reads = "readsGiven real_laws" if self.analytic else "reads (K := K)"
        proof = [
            f"  exact Checked.{self.fact.name}.{reads}",
            *self._assignments(printer, data),
            *map(self._premise, self.fact.premises),
        ]
        return "\n".join([*lines, laid_out(proof)])

    def _premise(self, claim: Term) -> str:
        if claim not in self._exists:
            return self.hypotheses[claim]
        root = self._exists[claim]
        label = self.hypotheses[self._defining[root]]
        return f"(Law.clamp {label})" if root in self._real else label

    def _assignments(self, printer: Printer, data: Data) -> list[str]:
        def called(function: Function) -> str:
            args = "".join(f" (argument _args {at})" for at in range(function[1]))
            return f"(fun _args => {printer.name(function)}{args})"

        reals, ints, calls = "unused", "unused", "uncalled"
        for symbol in reversed(symbols(self.claims)):
            assigned = f"assign {data.number(symbol)} {printer.name(symbol)}"
            if symbol.integer:
                ints = f"({assigned} {ints})"
            else:
                reals = f"({assigned} {reals})"
        for function in functions(self.claims):
            calls = f"(assign {data.number(function)} {called(function)} {calls})"
        return [reals, calls, ints]
