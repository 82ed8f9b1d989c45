"""A machine or chain with numeric chances, as theorems that Lean checks by computing."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.values import formula
from symfm.automata.machine import HYPOTHESES
from symfm.automata.results import Analysis, ChainAnalysis
from symfm.errors import InputError
from symfm.export.lean.text import comment, laid_out, lean_document
from symfm.markov.laws import absorption_chances
from symfm.terms.tree import Infinity

MAX_STATES = 200
MAX_SAMPLES = 20_000
MAX_SQUARING_WORK = 3_000
"""Past these the error after N samples is left out. The work is m^3 times N's binary digits."""

_ZERO = Fraction(0)


def lean_machine(result: Analysis | ChainAnalysis) -> str:
    title = "A machine" if isinstance(result, Analysis) else "A Markov chain"
    return lean_document(title, ["machines"], machine_declarations(result))


def machine_declarations(result: Analysis | ChainAnalysis) -> list[str]:
    """The model as definitions, then theorems about it."""
    model = result.machine if isinstance(result, Analysis) else result.model
    size = len(model.states)
    if size > MAX_STATES:
        raise InputError(f"a .lean file is limited to {MAX_STATES} states, and this has {size}")
    names = ", ".join(f"{at} is {name}" for at, name in enumerate(model.states))
    found = [_definition(f"The number of states: {names}.", "m : Nat", str(size))]
    if model.start:
        found.append(_law("The law of the first state.", "start", _dense(model.start, size)))
    if isinstance(result, Analysis):
        return [*found, *_machine(result)]
    found.append(_definition("The moves.", "P : Chain", _moves(result.model.chain.rows)))
    return [*found, *_long_run(result, "")]


def _machine(result: Analysis) -> Iterator[str]:
    machine, symbols = result.machine, list(result.machine.laws[0])
    for at, law in enumerate(machine.laws):
        about = f"The chances of {', '.join(symbols)} under {HYPOTHESES[at]}."
        yield _law(about, f"p{at}", (law[symbol] for symbol in symbols))
    moves = _list(_moves(machine.on[symbol]) for symbol in symbols)
    yield _definition("The moves on each observation.", "on : List Chain", moves)
    yield _definition("The chance of H0.", "prior : Rat", _number(machine.prior))
    yield _theorem(
        "The machine is well formed.",
        "well_formed",
        "IsLaw p0 ∧ IsLaw p1 ∧ p0.length = on.length ∧ p1.length = on.length ∧ "
        "∀ moves ∈ on, IsChain m moves",
    )
    for at, chain in enumerate((result.H0, result.H1)):
        yield _definition(
            f"The chain under {HYPOTHESES[at]}.", f"P{at} : Chain", f"under m p{at} on"
        )
        yield from _long_run(chain, str(at))
    yield from _errors(result)
    yield from _spread(result)


def _long_run(result: ChainAnalysis, tag: str) -> Iterator[str]:
    chain, about = result.model.chain, f"P{tag}"
    roots = [chain.index(states[0]) for states in result.recurrent]
    yield _theorem("The moves make a Markov chain.", f"chain{tag}", f"IsChain m {about}")
    leads = f"LeadsTo {about} {roots} {_distances(chain.rows, roots)}"
    if len(roots) == 1:
        yield _theorem(
            "There is one recurrent class, so one stationary law.", f"unique{tag}", leads
        )
    else:
        yield _theorem("Every state leads to one of the recurrent classes.", f"classes{tag}", leads)
    if result.long_run:
        laws = {f"{tag}": ("The long-run law.", result.long_run)}
    else:
        numbered = enumerate(result.stationary, 1)
        laws = {f"{tag}_{at}": (f"The law of class {at}.", law) for at, law in numbered}
    for name, (meaning, law) in laws.items():
        yield _law(meaning, f"μ{name}", _dense(law.law, chain.size))
        yield _theorem("The balance equations.", f"balance{name}", f"IsStationary {about} μ{name}")
    if result.long_run and len(roots) > 1:
        ending = absorption_chances(chain)
        for at, (root, states) in enumerate(zip(roots, result.recurrent, strict=True)):
            chances = {state: each[at] for state, each in ending.items()}
            chances |= {chain.index(state): Fraction(1) for state in states}
            name = f"ending{tag}_{at + 1}"
            yield _law(
                f"The chance of ending in class {at + 1}.", name, _dense(chances, chain.size)
            )
            yield _theorem(
                "The long-run law gives that class the chance of ending there from the start.",
                f"absorbed{tag}_{at + 1}",
                f"IsAbsorption {about} {roots} {root} {name} ∧ "
                f"mean μ{tag} {name} = mean start {name}",
            )


def _errors(result: Analysis) -> Iterator[str]:
    if not isinstance(result.decide, dict):
        raise _symbolic()
    decisions = [result.decide[state] for state in result.machine.states]
    for name in HYPOTHESES:
        states = [at for at, decision in enumerate(decisions) if decision == name]
        yield _definition(
            f"The states that decide {name}.", f"decide{name} : List Nat", f"{states}"
        )
    yield _definition(
        "The chance of error when the state has these laws under H0 and H1.",
        "error (q0 q1 : List Rat) : Rat",
        "prior * mass q0 decideH1 + (1 - prior) * mass q1 decideH0",
    )
    yield _theorem(
        "Each state decides one way.", "decides", "decideH1 = (List.range m).filter (· ∉ decideH0)"
    )
    yield _theorem("α, in the long run.", "alpha", f"mass μ0 decideH1 = {_number(result.alpha)}")
    yield _theorem("β, in the long run.", "beta", f"mass μ1 decideH0 = {_number(result.beta)}")
    yield _theorem(
        "The long-run error.", "long_run_error", f"error μ0 μ1 = {_number(result.error)}"
    )
    if result.samples is None or not isinstance(late := result.error_at_N, Enclosure | Fraction):
        return
    work = len(decisions) ** 3 * result.samples.bit_length()
    if result.samples > MAX_SAMPLES or work > MAX_SQUARING_WORK:
        yield comment(
            f"The error after {result.samples} samples is too long to compute here.", "/-"
        )
        return
    error = f"error (after P0 {result.samples} start) (after P1 {result.samples} start)"
    lower, upper = (late, late) if isinstance(late, Fraction) else (late.lower, late.upper)
    claim = f"{_number(lower)} ≤ {error} ∧ {error} ≤ {_number(upper)}"
    exact = f"{error} = {_number(lower)}"
    about = f"The error after {result.samples} samples."
    yield _theorem(about, "error_at_N", exact if lower == upper else claim)


def _spread(result: Analysis) -> Iterator[str]:
    for about, name, laws, value in (
        ("γ", "gamma", "p0 p1", result.gamma),
        ("The spread", "state_spread", "μ0 μ1", result.spread),
    ):
        if isinstance(value, Infinity):
            yield _theorem(f"{about} is infinite.", name, f"¬ SameSupport {laws}")
        else:
            yield _theorem(
                f"{about}.", name, f"SameSupport {laws} ∧ spread {laws} = {_number(value)}"
            )
    if not isinstance(result.gamma, Infinity):
        lost = len(result.machine.states) - result.spread_exponent
        about = f"H69 Theorem {1 if lost == 1 else 'A1'}, for this machine."
        yield _theorem(about, "spread_bound", f"spread μ0 μ1 ≤ spread p0 p1 ^ (m - {lost})")


def _distances(rows: Sequence[Mapping[int, object]], roots: Sequence[int]) -> list[int]:
    sources: list[list[int]] = [[] for _ in rows]
    for state, row in enumerate(rows):
        for target in row:
            sources[target].append(state)
    distance, queue = dict.fromkeys(roots, 0), deque(roots)
    while queue:
        for source in sources[state := queue.popleft()]:
            if source not in distance:
                distance[source] = distance[state] + 1
                queue.append(source)
    return [distance[state] for state in range(len(rows))]


def _symbolic() -> InputError:
    return InputError("a .lean file needs numbers: give each parameter a value with --set")


def _number(value: object) -> str:
    if not isinstance(value, Fraction):
        raise _symbolic()
    return formula(value)


def _dense(values: Mapping[int, object], size: int) -> list[object]:
    return [values.get(state, _ZERO) for state in range(size)]


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _moves(rows: Sequence[Mapping[int, object]]) -> str:
    return _list(_list(f"({to}, {_number(chance)})" for to, chance in row.items()) for row in rows)


def _law(about: str, name: str, values: Iterable[object]) -> str:
    return _definition(about, f"{name} : List Rat", _list(map(_number, values)))


def _definition(about: str, head: str, value: str) -> str:
    return f"{comment(about)}\n{laid_out([f'def {head} :=', value], '  ')}"


def _theorem(about: str, name: str, claim: str) -> str:
    return f"{comment(about)}\n{laid_out([f'theorem {name} :', claim, ':= by decide +kernel'])}"
