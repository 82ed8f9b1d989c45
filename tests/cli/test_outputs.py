import io

import pytest
import typer

from symfm.cli import options, terminal
from symfm.cli.outputs import Outputs
from symfm.errors import InputError
from symfm.terms.parser import parse

ENDINGS = (".md", ".tex")


def test_a_failed_maker_leaves_every_old_file(tmp_path):
    (tmp_path / "a.md").write_text("old")

    def fail(path):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outputs = Outputs([tmp_path / "a.md", tmp_path / "a.tex"], ENDINGS)
        outputs.write({".md": lambda path: "new", ".tex": fail})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.md": "old"}


def test_a_failed_write_leaves_every_old_file(tmp_path):
    (tmp_path / "a.md").write_text("old")
    (tmp_path / "gone").mkdir()
    outputs = Outputs([tmp_path / "a.md", tmp_path / "gone/b.md"], ENDINGS)
    (tmp_path / "gone").rmdir()
    with pytest.raises(InputError, match=r"cannot write .*b\.md"):
        outputs.write({".md": lambda path: "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.md": "old"}


def test_a_link_and_its_targets_mode_are_kept(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.MD"
    real.touch(mode=0o600)
    link.symlink_to(real)
    Outputs([link], ENDINGS).write({".md": lambda path: "new"})
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("input.md", "overwrite an input"),
        ("link.md", "overwrite an input"),
        ("loop.md", "back to itself"),
        ("a.docx", r"writes \.md, \.tex"),
        ("folder.md", "not a file"),
        ("absent/a.md", "no folder"),
        ("x" * 300 + ".md", "too long"),
    ],
)
def test_unfit_paths_are_refused(tmp_path, name, cause):
    (tmp_path / "input.md").touch()
    (tmp_path / "link.md").symlink_to("input.md")
    (tmp_path / "loop.md").symlink_to("loop.md")
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(InputError, match=cause):
        Outputs([tmp_path / name], ENDINGS, inputs=[tmp_path / "input.md"])


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "a.md").touch(mode=0o444)
    monkeypatch.setattr("os.access", lambda *_: False)  # The superuser may write anything.
    with pytest.raises(InputError, match="read-only"):
        Outputs([tmp_path / "a.md"], ENDINGS)


def test_check_fails_on_a_stale_file_and_writes_nothing(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(b"one\r\ntwo\r\n")
    outputs = Outputs([path], ENDINGS, check=True)
    outputs.write({".md": lambda path: "one\ntwo\n"})
    with pytest.raises(typer.Exit) as stop:
        outputs.write({".md": lambda path: "one\nthree\n"})
    assert (stop.value.exit_code, path.read_bytes()) == (1, b"one\r\ntwo\r\n")


def test_settings_are_read_however_they_are_typed():
    found = options.settings(["δ = 0.1", "π₀=3/4"])
    assert found == {"delta": parse("1/10"), "pi0": parse("3/4")}


@pytest.mark.parametrize("given", [["p"], ["p="], ["=1"], ["2p=1"], ["p=1", "p=2"], ["p=0,5"]])
def test_bad_settings_are_refused(given):
    with pytest.raises(InputError, match="--set"):
        options.settings(given)


@pytest.mark.parametrize("new", ["a b", r"\bar{x", r"\x$", r"\x%"])
def test_a_new_name_must_be_one_symbol(new):
    with pytest.raises(InputError, match="--rename"):
        options.style(False, [f"gamma={new}"], None)


def test_mathematics_reaches_a_narrow_stream_and_control_codes_do_not(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\n", write_through=True)
    monkeypatch.setattr("sys.stdout", stream)
    terminal.use_utf8()
    terminal.show("γ \x1b[2J")
    assert stream.buffer.getvalue().decode() == "γ \\x1b[2J\n"
