import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

from symfm import InputError
from symfm.testing import assert_equivalent, assert_holds
from symfm.testing.snapshots import Snapshot

P = sympy.Symbol("p")

# As version 1 wrote it. Every later version must read this.
FORMAT_1 = """format = 1

[[case]]
name = "error"
value = "1/(1 + r^m)"
when = "r > 1 and m >= 1"
integers = ["m"]

[[case]]
name = "error"
value = "1/2"
when = "r = 1"
"""
CASES = [("r > 1 and m >= 1", "1/(1 + r^m)"), ("r = 1", "1/2")]


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ("p/(1 - p)", "-1 - 1/(p - 1)"),
        (P**2 - 1, "(p - 1)(p + 1)"),
        (Fraction(1, 10), 0.1),
        ([("x >= 0", "x"), ("x < 0", "-x")], "sqrt(x^2)"),
        ([("x > 0", "inf")], [("x^3 > 0", "inf")]),
    ],
)
def test_equivalent(actual, expected):
    assert assert_equivalent(actual, expected) is None


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        ("p^2", "p", "differ at p = 1/2: 1/4 against 1/2"),
        ("p/p", "1", "no value, where one was expected, at p = 0"),
        ([("x >= 0", "x")], [("x > 0", "x")], "where none was expected, at x = 0"),
        ("inf", "1", "differ"),
    ],
)
def test_not_equivalent(actual, expected, message):
    with pytest.raises(AssertionError, match=message):
        assert_equivalent(actual, expected)


def test_unknown_fails():
    with pytest.raises(AssertionError, match="unknown"):
        assert_equivalent("(x + 1)^2", "x^2 + 2x + 1", timeout=1e-9)


def test_nothing_passes_vacuously():
    with pytest.raises(InputError, match="nowhere"):
        assert_equivalent("1", "2", ["x > 1", "x < 0"])


def test_assert_holds():
    assert_holds("p^2 < p", "0 < p < 1")
    with pytest.raises(AssertionError, match="refuted at p = 0"):
        assert_holds("p^2 < p", "0 <= p < 1")


def pin(path, result, update=False):
    snapshot = Snapshot(path, update)
    snapshot(result)
    snapshot.finish()


def test_snapshots_compare_by_meaning(tmp_path):
    path = tmp_path / "pinned.toml"
    with pytest.raises(AssertionError, match="not pinned"):
        pin(path, {"error": CASES})
    pin(path, {"error": CASES}, update=True)
    assert path.read_text() == FORMAT_1
    for update in False, True:
        pin(path, {"error": [CASES[1], ("m > 0 and 1 < r", "r^-m/(r^-m + 1)")]}, update)
        assert path.read_text() == FORMAT_1
    for changed, message in [
        (
            {"error": [("r > 1 and m >= 1", "1/(1 + r^(m + 1))"), CASES[1]]},
            "differ at m = 2, r = 2",
        ),
        ({"error": [("r > 1 and m >= 2", CASES[0][1]), CASES[1]]}, "conditions differ.* m = 1"),
        ({}, "no longer given"),
    ]:
        with pytest.raises(AssertionError, match=message):
            pin(path, changed)


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n")])
def test_format_1_opens(tmp_path, saved):
    (path := tmp_path / "pinned.toml").write_bytes(saved.encode())
    assert len(Snapshot(path, update=False).pinned["error"]) == 2
    pin(path, {"error": CASES})


@pytest.mark.parametrize("saved", ["format = 2", "format = 1\n[[case]]\nname = 'x'", "format ="])
def test_an_unreadable_file_is_named_and_left_alone(tmp_path, saved):
    (path := tmp_path / "pinned.toml").write_text(saved)
    with pytest.raises(InputError, match=r"pinned\.toml"):
        pin(path, "1", update=True)
    assert path.read_text() == saved


def test_in_a_users_project(tmp_path):
    def passes(formula, *options):
        (tmp_path / "test_mine.py").write_text(
            "import sys\n"
            "def test_no_cost():\n    assert not {'flint', 'sympy', 'lark'} & set(sys.modules)\n"
            f"def test_odds(symfm_snapshot):\n    symfm_snapshot({formula!r}, assume='p < 1')\n"
        )
        command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0

    assert passes("p/(1 - p)", "--symfm-update")
    assert (tmp_path / "snapshots" / "test_mine" / "test_odds.toml").exists()
    assert passes("1/(1 - p) - 1")
    assert not passes("1/(1 - p)")
