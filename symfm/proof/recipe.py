"""A derivation's source, and running it to get its record."""

import gc
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from symfm.errors import InputError, SymfmError
from symfm.proof.examples import point
from symfm.proof.page import Page, StepFailed
from symfm.proof.reading import Reader
from symfm.proof.record import Derivation, Failure
from symfm.terms.evaluate import holds
from symfm.terms.tree import Term, number
from symfm.terms.walk import conjuncts

_REFUTING_SECONDS = 3


@contextmanager
def rare_collection() -> Iterator[None]:
    """Proofs are large and long-lived, and Python's usual garbage collection rescans them often."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    write: Callable[[Page], None]

    def run(self, library: Callable[[str], Derivation]) -> Derivation:
        """Check every step. One that fails ends the derivation and is its `failure`."""
        with rare_collection():
            return self._run(library)

    def _run(self, library: Callable[[str], Derivation]) -> Derivation:
        record = Derivation(self.name, self.title)
        try:
            try:
                self.write(Page(record, library))
            except StepFailed as failed:
                place, found = self._place(failed), _counterexample(failed)
                record.failure = Failure(place, failed.claim, str(failed), failed.known, found)
            record.summary = Reader(record).prose(self.write.__doc__ or "")
        except SymfmError as error:
            raise InputError(f"{self._place(error)}: {error}") from error
        return record

    def _place(self, error: Exception) -> str:
        code = self.write.__code__
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
        return f"{Path(code.co_filename).name}:{lines[-1] if lines else code.co_firstlineno}"


def _counterexample(failed: StepFailed) -> Mapping[str, Term] | None:
    """A point at which the hypotheses in force hold and the step's claim does not."""
    from symfm.proof.refutation import by_name, counterexample

    with suppress(InputError):
        if failed.example and not holds(failed.claim, point(failed.example)):
            return {k: number(v) for k, v in failed.example.items() if isinstance(v, Fraction)}
    hypotheses = [part for step in failed.context for part in conjuncts(step.claim)]
    found = counterexample(failed.claim, hypotheses, _REFUTING_SECONDS)
    return None if found is None else by_name(found)


def derivation(name: str, title: str) -> Callable[[Callable[[Page], None]], Recipe]:
    """Mark a function of one `Page` as a derivation. Its docstring is the summary."""
    return lambda write: Recipe(name, title, write)
