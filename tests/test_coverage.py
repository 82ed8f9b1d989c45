"""Every number of the papers is accounted for, and docs/theory.md says what the library does."""

import re
from pathlib import Path

import pytest

from symfm import catalogue, derivation, derive
from symfm.coverage import NUMBERS, coverage
from symfm.errata.entries import ERRATA

THEORY = (Path(__file__).parents[1] / "docs" / "theory.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def library():
    return [catalogue.load(name) for name in catalogue.names()]


def rows(heading):
    section = THEORY.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]


def names(cell):
    return re.findall("`(.+?)`", cell)


def test_no_number_is_missing_or_misspelt(library):
    entries = coverage(library)
    assert [entry.number for entry in entries] == list(NUMBERS)
    assert [entry.number for entry in entries if entry.verdict == "missing"] == []
    assert {number for erratum in ERRATA for number in erratum.numbers} <= set(NUMBERS)
    assert {entry.label for entry in entries if entry.verdict == "open"} == {
        "Conjecture 0",
        "Conjecture 1",
    }


def test_lemmas_and_theorems_rest_on_steps(library):
    for entry in coverage(library):
        if entry.verdict == "proved" or entry.label.startswith(("Lemma", "Theorem")):
            assert entry.step.kind in ("step", "theorem"), entry.number


def test_a_derivation_left_out_leaves_a_gap(library):
    entries = coverage([each for each in library if each.name != "escape-time"])
    assert "H69:A22" in [entry.number for entry in entries if entry.verdict == "missing"]


def test_what_rests_on_an_admitted_step_is_not_proved():
    @derivation("mine", "Mine")
    def mine(d):
        d.show("x > 0", by=d.admit("x > 1"), covers="H69:10")
        d.show("x^2 >= 0", covers="X:1")

    found = {entry.number: entry for entry in coverage([derive(mine)])}
    assert found["H69:10"].verdict == "open"
    assert (found["X:1"].verdict, found["X:1"].place) == ("proved", "mine, step 3")


def test_the_docs_list_exactly_the_cited_facts(library):
    listed = [names(row[0])[0] for row in rows("Cited facts")]
    assert listed == sorted({fact for each in library for fact in each.trusts})


def test_the_docs_list_the_derivations_and_their_results(library):
    listed = [
        (*names(row[0]), {*names(row[2])}, {*names(row[3])}) for row in rows("The derivations")
    ]
    assert listed == [(each.name, {*each.results}, {*each.parameters}) for each in library]
