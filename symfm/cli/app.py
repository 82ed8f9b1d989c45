"""The `symfm` command: finds the subcommand, and turns failures into messages and exit statuses."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module

import typer

from symfm.errors import InputError, SymfmError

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
    if arguments is None:
        arguments = sys.argv[1:]
        # Proofs and solutions are large and live to the end, so scanning them for cycles is waste.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        try:
            application(arguments)(arguments, prog_name="symfm")
        finally:
            sys.stdout.flush()
    except SymfmError as error:
        typer.echo(f"symfm: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 3)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
