"""Who accepted what, for the terminal."""

from symfm.cli import terminal
from symfm.export.checking.verify import Verification

_MOST_LISTED = 8


def show_verification(verification: Verification) -> None:
    checkers = verification.checkers
    table = [["Steps accepted by", *(f"{x.name} {x.version or ''}" for x in checkers)]]
    for row in verification.rows:
        table.append([row.derivation, *(str(row.verdicts[x.name]) for x in checkers)])
        for result, accepting in row.results.items():
            marks = ("accepted" if x.name in accepting else "-" for x in checkers)
            table.append([f"  {result}", *marks])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        terminal.show("   ".join(map(str.ljust, line, widths)).rstrip())
    terminal.show("\nz3 and cvc5 see only quantifier-free steps, and take what each uses as given.")
    for checker in checkers:
        if not checker.version:
            terminal.show(f"{checker.name} is not installed. To get it: {checker.install}")
    _show_some(list(verification.complaints))
    _show_some(
        [f"No checker accepted {x.derivation} step {x.number}." for x in verification.unconfirmed]
    )


def _show_some(lines: list[str]) -> None:
    for line in lines[:_MOST_LISTED]:
        terminal.show(line)
    if len(lines) > _MOST_LISTED:
        terminal.show(f"... and {len(lines) - _MOST_LISTED} more.")
