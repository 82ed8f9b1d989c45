"""Reading a machine or chain file, of any format, into the structure that TOML gives."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from symfm.automata.fields import require_distinct
from symfm.errors import InputError

MAX_BYTES = 100_000_000
ENDINGS = (".toml", ".json", ".csv", ".tsv", ".dot", ".gv")


def read_file(path: Path, has_laws: bool = False) -> Any:
    """Decimals stay text, so that 0.1 is exactly 1/10."""
    ending = path.suffix.lower()
    try:
        with path.open("rb") as file:
            if ending not in ENDINGS:
                raise InputError(f"the name must end in one of {', '.join(ENDINGS)}")
            data = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
        if data is None or len(data) > MAX_BYTES:
            raise InputError(f"the file is past the limit of {MAX_BYTES // 10**6} MB")
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InputError(error.strerror or "cannot be read") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None
    if not text.strip():
        raise InputError("the file is empty")
    try:
        return _parsed(text, ending, has_laws)
    except InputError:
        raise
    except ValueError as error:
        if "set_int_max_str_digits" in str(error):
            raise InputError("a whole number is too long to read: put it in quotes") from None
        raise InputError(f"not valid {ending[1:].upper()}: {error}{_advice(text, error)}") from None
    except RecursionError:
        raise InputError("the brackets are nested too deeply") from None


def _parsed(text: str, ending: str, has_laws: bool) -> Any:
    if ending == ".json":
        return json.loads(text, parse_float=str, object_pairs_hook=_table)
    if ending == ".toml":
        import tomllib

        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    if ending in (".csv", ".tsv"):
        from symfm.automata.csv_file import read_csv

        return read_csv(text)
    from symfm.automata.dot_file import read_dot

    return read_dot(text, has_laws)


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        require_distinct(key for key, _ in pairs)
    return table


def _advice(text: str, error: ValueError) -> str:
    if set("“”„") & set(text):
        return '. Use straight quotes (")'
    if "\xa0" in text:
        return ". Replace the no-break spaces with plain ones"
    if text.lstrip().startswith("```"):
        return ". Remove the lines of ``` around it"
    if isinstance(error, json.JSONDecodeError) and re.search(r",\s*[]}]|^\s*(//|#)", text, re.M):
        return ". JSON allows no comments, and no comma after the last item"
    if any(cause in str(error) for cause in ("Expected", "Invalid", "Unclosed", "delimiter")):
        return '. Fractions, formulas and names with other than letters go in quotes, as in "3/4"'
    return ""
