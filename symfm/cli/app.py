"""The `symfm` command: finds the subcommand, and turns failures into messages and exit statuses."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import typer

from symfm.cli import terminal
from symfm.errors import InputError, SymfmError, Undecided

COMMANDS = ("derive", "errata", "prove", "analyze", "bound", "design", "rerun")

_HELP = """Checked theory, exact analysis and design of finite-memory hypothesis tests.

\b
Examples:
  symfm derive -o appendix.pdf
  symfm prove "p*(1-p) <= 1/4"
  symfm analyze counter.toml --set p=3/4
  symfm bound --h0 3/4 --h1 1/4 --states 5
  symfm design --h0 3/4 --h1 1/4 --states 5 --samples 4096

Exit status: 0 done or proved, 1 refuted, 2 bad input, 3 undecided or out of time.
"""


def application(arguments: list[str]) -> typer.Typer:
    """The application, with only the named subcommand loaded if there is one."""
    app = typer.Typer(
        help=_HELP,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback(invoke_without_command=True)
    def common(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
        if version:
            typer.echo(f"symfm {import_module('importlib.metadata').version('symfm')}")
            raise typer.Exit

    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        # A claim such as "-x <= 0" opens with a minus sign, and is no option.
        settings = {"ignore_unknown_options": name == "prove"}
        app.command(name, context_settings=settings)(import_module(f"symfm.cli.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    # The matrices are small, and idle BLAS threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    is_program = arguments is None
    if arguments is None:
        arguments = sys.argv[1:]
        # Proofs and solutions are large and live to the end, so scanning them for cycles is waste.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        if is_program:
            _guard(as_json="--json" in arguments)
        _run(arguments)
    except SymfmError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 3)
    except MemoryError:
        _fail("out of memory: take a smaller problem, or give parameters values", 3)
    except RecursionError:
        _fail("a formula has too many parts to work with", 3)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except OSError as error:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        _fail(f"{error.filename or 'the output'}: {error.strerror or error}", 2)
    except Exception:
        if not is_program:
            raise
        # Python's own status for this is 1, which here would mean refuted.
        import_module("traceback").print_exc()
        sys.exit(70)


def _guard(as_json: bool) -> None:
    from symfm.cli.guard import continue_in_child

    try:
        continue_in_child()
    except Undecided as stop:
        if as_json:
            terminal.print_json({"status": "unknown", "reason": str(stop)})
        raise


def _run(arguments: list[str]) -> None:
    if sys.stdout is None:
        raise InputError("the standard output is closed")
    terminal.use_utf8()
    try:
        application(arguments)(arguments, prog_name="symfm")
    except SystemExit as stop:
        # Typer answers a closed pipe with status 1, which here would mean refuted.
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        raise
    finally:
        sys.stdout.flush()


def _fail(message: str, status: int) -> NoReturn:
    terminal.note(f"symfm: {message}")
    sys.exit(status)
