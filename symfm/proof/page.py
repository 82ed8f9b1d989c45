"""The step builder: the page on which an author writes a derivation."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from symfm import kernel
from symfm.errors import InputError, Undecided
from symfm.kernel import Theorem
from symfm.proof import examples
from symfm.proof.citing import Instance, facts_of
from symfm.proof.defined import require_defined
from symfm.proof.induction import by_induction
from symfm.proof.reading import Reader, Written
from symfm.proof.record import Block, Case, Derivation, Kind, Remark, Step, unfolded
from symfm.proof.scope import Scope
from symfm.proof.search.deadline import OutOfTime, within
from symfm.proof.search.deduction import Stuck, excluded_middle
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.terms.evaluate import Point, evaluate, holds
from symfm.terms.parser import parse_name
from symfm.terms.tree import FALSE, And, Call, Infinity, Rel, Sym, Term, conjunction
from symfm.terms.walk import free_symbols, subterms

Reason: TypeAlias = Step | Instance
Numbers: TypeAlias = str | Sequence[str]

MAX_STEP_SECONDS = 60

_OWN_FOLDER = Path(__file__).parent


class Labels(TypedDict, total=False):
    name: str
    """Lets other derivations cite the step."""
    covers: Numbers
    corrects: Numbers


class Options(Labels, total=False):
    by: Reason | Sequence[Reason]
    """The steps to use, besides the hypotheses, definitions and kept steps in force."""
    split: Written | Sequence[Written]
    """Comparisons to take cases on."""
    keep: bool
    """Keeps the step in force for the rest of the section or case."""
    ignore: Sequence[Step]
    """Hypotheses and definitions to do without. An ignored definition's symbol is not unfolded."""
    induction: bool
    """Proves the claim by induction on its first index."""


class StepFailed(Stuck):
    """A step was not proved. `known` are the claims that it could use."""

    def __init__(self, claim: Term, cause: Undecided, known: Sequence[Term], scope: Scope) -> None:
        super().__init__(str(cause))
        self.claim, self.known = claim, tuple(known)
        self.context, self.example = scope.context, scope.example()


def author_place() -> str:
    """The file and line of the nearest caller outside the step builder."""
    frame = sys._getframe(1)
    while frame.f_back and (
        Path(frame.f_code.co_filename).parent == _OWN_FOLDER
        or frame.f_globals["__name__"] == "contextlib"
    ):
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"


class Page:
    """Each call states one line, and fails unless the kernel accepts it.

    Formulas are strings in symfm's grammar. In prose they stand between dollar signs.
    """

    def __init__(self, derivation: Derivation, library: Callable[[str], Derivation]) -> None:
        self.derivation, self._library = derivation, library
        self._reader, self._prover = Reader(derivation), Prover()
        self._scope, self._count = Scope(derivation.items), 0

    def integers(self, *names: str) -> None:
        """Declare symbols that range over the integers. All others are real."""
        self.derivation.integers.update(map(parse_name, names))

    def functions(self, *names: str) -> None:
        """Declare real functions of integer indices, such as `mu` in `mu(i)`."""
        self.derivation.functions.update(map(parse_name, names))

    def parameters(self, *names: str) -> None:
        """Declare the symbols in which results are given."""
        self.derivation.parameters += tuple(map(parse_name, names))

    def symbol(self, name: str, meaning: str, latex: str = "") -> None:
        """Enter a symbol in the table of notation."""
        self.derivation.meanings[parse_name(name)] = self._reader.prose(meaning)
        if latex:
            self.derivation.notation[parse_name(name)] = latex

    def let(self, head: str, formula: Written) -> None:
        """A shorthand such as `G` or `S(a, b)` for this block. Readers see it spelled out."""
        name, value = self._reader.binding(head, formula)
        self._reader.shorthands[name] = value

    def term(self, written: Written) -> Term:
        """Read a formula or claim with this page's declarations."""
        return self._reader.term(written)

    def unfolded(self, written: Written) -> Term:
        """The formula with the defined symbols spelled out."""
        return unfolded(self.term(written), self._scope.context)

    @property
    def symbols(self) -> frozenset[Sym]:
        """The symbols that the hypotheses and definitions in force speak of."""
        return frozenset[Sym]().union(*(free_symbols(step.claim) for step in self._scope.context))

    @property
    def point(self) -> Point:
        """The example last given, with the symbols defined since."""
        return examples.point(self._scope.example() or self._scope.given)

    def remark(self, text: str, covers: Numbers = ()) -> None:
        self._scope.items.append(Remark(self._reader.prose(text), _several(covers)))

    def cite(self, fact: str, text: str, covers: Numbers = ()) -> None:
        """Rely on a named textbook fact, which then appears in `trusts`."""
        self._scope.items.append(Remark(self._reader.prose(text), _several(covers), fact))

    @contextmanager
    def section(self, title: str) -> Iterator[None]:
        with self._block("section", title, ()):
            yield

    @contextmanager
    def case(self, *conditions: Written, title: str = "", contrary: bool = False) -> Iterator[None]:
        """A block with further hypotheses. `contrary` marks those that are to be refuted.

        Cited from outside, a step of the block says that the conditions imply its claim.
        """
        with self._block("case", title, conditions, contrary):
            yield

    @contextmanager
    def _block(
        self,
        kind: Literal["section", "case"],
        title: str,
        conditions: Sequence[Written],
        contrary: bool = False,
    ) -> Iterator[None]:
        outer, shorthands = self._scope, dict(self._reader.shorthands)
        outer.items.append(block := Block(kind, self._reader.prose(title), []))
        self._scope = outer.inner(block.items, contrary)
        try:
            for condition in conditions:
                self.assume(condition)
            yield
        finally:
            self._scope, self._reader.shorthands = outer, shorthands

    def example(self, functions: Mapping[str, Any] | None = None, /, **values: Any) -> None:
        """Give a point at which the hypotheses hold. Lists are tables that count from 1."""
        given = {**(functions or {}), **values}
        tables = {name: rows for name, rows in given.items() if isinstance(rows, list | dict)}
        symbols, formulas = self._reader.bindings(
            {k: v for k, v in given.items() if k not in tables}
        )
        self._scope.give_example(
            {name: evaluate(value) for name, value in symbols.items()}
            | {parse_name(name): examples.table(rows, self.term) for name, rows in tables.items()}
            | formulas
        )

    def assume(self, claim: Written, reason: str = "", **labels: Unpack[Labels]) -> Step:
        """A hypothesis, in force for the rest of the block and carried by what uses it."""
        return self._suppose("hypothesis", self._reader.claim(claim), reason, labels)

    def define(
        self, symbol: str, formula: Written, reason: str = "", **labels: Unpack[Labels]
    ) -> Step:
        """Give a new symbol a meaning for the rest of the block."""
        name, meaning = self.term(symbol), self.term(formula)
        if not isinstance(name, Sym) or name in self.symbols | free_symbols(meaning):
            raise InputError(f"{symbol} cannot be defined here: it is not a new symbol")
        return self._suppose("definition", Rel("=", name, meaning), reason, labels)

    def _suppose(self, kind: Kind, claim: Term, reason: str, labels: Labels) -> Step:
        with self._reporting(claim, self._scope.facts):
            require_defined(self._prover, claim, self._scope.facts)
        step = self._record(kind, kernel.assume(claim), reason, labels)
        self._scope.context += (step,)
        return step

    def show(self, claim: Written, reason: str = "", **options: Unpack[Options]) -> Step:
        """Prove a claim."""
        return self._prove("step", claim, reason, options)

    def theorem(
        self, title: str, claim: Written, reason: str = "", **options: Unpack[Options]
    ) -> Step:
        """Prove a claim that deserves a statement of its own."""
        return self._prove("theorem", claim, reason, options, title)

    def admit(self, claim: Written, reason: str = "", **labels: Unpack[Labels]) -> Step:
        """Take a claim on trust. It taints all that follows, and the derivation is not proved."""
        stated, premises = self._reader.claim(claim), [step.theorem for step in self._scope.context]
        theorem = kernel.trust(stated, f"assumed at {author_place()}: {stated}", premises)
        return self._record("assumed", theorem, reason, labels)

    def holds(self, claim: Written, by: Reason | Sequence[Reason] = ()) -> bool:
        """Whether a proof is found. Nothing is written down."""
        with suppress(InputError):
            if self._scope.example() and not holds(self._reader.claim(claim), self.point):
                return False
        return bool(self._prover.attempt(self._reader.claim(claim), self._facts(_several(by)), 2))

    def _prove(
        self, kind: Kind, written: Written, reason: str, options: Options, title: str = ""
    ) -> Step:
        claim, reasons = self._reader.claim(written), _several(options.get("by", ()))
        ignored = {step.theorem for step in options.get("ignore", ())}
        facts = [fact for fact in self._facts(reasons) if fact.theorem not in ignored]
        for condition in map(self.term, _several(options.get("split", ()))):
            if not isinstance(condition, Rel):
                raise InputError(f"cases are taken on one comparison, not on {condition}")
            facts.append(Fact(excluded_middle(condition)))
        example = self._scope.example()
        if (
            example is None
            and not self._scope.contrary
            and self._prover.attempt(FALSE, self._scope.facts)
        ):
            raise InputError("the hypotheses contradict each other")
        with self._reporting(claim, facts):
            require_defined(self._prover, claim, facts)
            if options.get("induction"):
                theorem = by_induction(self._prover, claim, facts)
            else:
                theorem = self._prover.prove(claim, facts)
        if stray := theorem.hypotheses - {step.claim for step in self._scope.context}:
            raise kernel.Rejected(
                f"the proof of {claim} rests on {min(map(str, stray))}, not in force"
            )
        sources = (each.source if isinstance(each, Instance) else each for each in reasons)
        uses = tuple(dict.fromkeys(each for each in sources if isinstance(each, Step)))
        step = self._record(
            kind,
            theorem,
            reason,
            options,
            uses=uses,
            example=example,
            title=self._reader.prose(title),
        )
        if options.get("keep"):
            self._scope.kept += (step,)
        return step

    def _facts(self, reasons: Sequence[Reason]) -> list[Fact]:
        facts = self._scope.facts
        for reason in reasons:
            if not isinstance(reason, Step | Instance):
                raise InputError(f"a reason is a step, not {reason!r}")
            cited = reason if isinstance(reason, Instance) else Instance(reason)
            facts += facts_of(cited, self._scope.context)
        return facts

    @contextmanager
    def _reporting(self, claim: Term, facts: Sequence[Fact]) -> Iterator[None]:
        try:
            with within(MAX_STEP_SECONDS):
                yield
        except (Stuck, OutOfTime) as error:
            known = dict.fromkeys(fact.claim for fact in facts)
            raise StepFailed(claim, error, list(known), self._scope) from None

    def _record(
        self, kind: Kind, theorem: Theorem, reason: str, labels: Labels, **more: Any
    ) -> Step:
        if unknown := labels.keys() - Options.__optional_keys__:
            raise InputError(f"a step has no option {min(unknown)}")
        self._count += 1
        step = Step(
            kind,
            theorem,
            self._reader.prose(reason),
            self.derivation.name,
            self._count,
            author_place(),
            self._scope.context,
            name=labels.get("name", ""),
            covers=_several(labels.get("covers", ())),
            corrects=_several(labels.get("corrects", ())),
            **more,
        )
        self._scope.items.append(step)
        return step

    def use(self, source: str | Derivation) -> Derivation:
        """A derivation, or the library's of that name, whose named steps can then be cited."""
        found = self._library(source) if isinstance(source, str) else source
        if found not in self.derivation.depends:
            self.derivation.depends.append(found)
        return found

    def at(
        self, step: Step, functions: Mapping[str, Written] | None = None, /, **values: Written
    ) -> Instance:
        """A step with formulas for its symbols, leading indices, or functions such as `"f(i)"`."""
        return Instance(step, *self._reader.bindings({**(functions or {}), **values}))

    def law(
        self, name: str, functions: Mapping[str, Written] | None = None, /, **values: Written
    ) -> Instance:
        """One of the kernel's laws, with formulas for its symbols and functions."""
        if name not in kernel.LAWS:
            raise InputError(f"there is no law {name}; there are: {', '.join(kernel.LAWS)}")
        return Instance(kernel.law(name), *self._reader.bindings({**(functions or {}), **values}))

    def result(self, name: str, value: Written, by: Step) -> None:
        """Report a formula that the step is about, with the step's conditions on the parameters."""
        formula = self.term(value)
        meanings = [step.claim.children for step in by.context if step.kind == "definition"]
        if formula not in subterms(by.claim) and formula != Infinity():
            raise InputError(f"the result {formula} does not occur in the step {by.claim}")
        formula = next((meaning for symbol, meaning in meanings if symbol == formula), formula)

        def on_parameters(term: Term) -> bool:
            nodes = list(subterms(term := unfolded(term, by.context)))
            called = any(isinstance(n, Call) and n.name in self.derivation.functions for n in nodes)
            return not called and all(
                s.name in self.derivation.parameters for s in free_symbols(term)
            )

        if not on_parameters(formula):
            raise InputError(f"the result {formula} is not a formula in the declared parameters")
        stated = [step.claim for step in by.context if step.kind != "definition"]
        needed = (claim for claim in stated if _sharpened(claim) not in set(stated) - {claim})
        case = Case(conjunction(filter(on_parameters, needed)), formula, by)
        self.derivation.results.setdefault(name, []).append(case)


def _sharpened(claim: Term) -> Term:
    """The claim with each <= made <, which then implies it."""
    if isinstance(claim, And):
        return And(tuple(map(_sharpened, claim.parts)))
    return Rel("<", *claim.children) if isinstance(claim, Rel) and claim.op == "<=" else claim


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, list | tuple) else (given,)
