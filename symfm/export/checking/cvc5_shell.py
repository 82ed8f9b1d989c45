"""Runs an SMT-LIB script from standard input, since cvc5's Python package has no command."""

import sys

import cvc5


def main(milliseconds: str) -> None:
    for script in sys.stdin.read().split("\n(reset)\n"):
        terms = cvc5.TermManager()
        solver = cvc5.Solver(terms)
        solver.setOption("tlimit-per", milliseconds)
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
        while not (command := parser.nextCommand()).isNull():
            sys.stdout.write(command.invoke(solver, parser.getSymbolManager()))
            sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1])
