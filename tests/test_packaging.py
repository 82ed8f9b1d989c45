import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import symfm

ROOT = Path(__file__).parents[1]
FOLDERS = {"symfm": "symfm", "derivations": "symfm/derivations", "reports": "symfm/reports"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_source_file_and_exposes_only_symfm(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {
        f"{home}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, home in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_the_wheel_works_outside_the_checkout(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    # -S skips the hook through which an editable install would find the checkout.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-c", "from symfm.cli.app import main; main()"]
    arguments = ["derive", "flow-balance", "-o", "out.tex", "-o", "Out.lean"]
    subprocess.run([*command, *arguments], cwd=tmp_path, env={"PYTHONPATH": path}, check=True)
    assert "Flow balance" in (tmp_path / "out.tex").read_text()
    assert "theorem" in (tmp_path / "Out.lean").read_text(encoding="utf-8")


def test_every_public_name_exists():
    assert all(callable(getattr(symfm, name)) for name in symfm.__all__)


def test_help_loads_no_heavy_library():
    script = (
        "import sys\nfrom symfm.cli.app import main\n"
        "try: main(['--help'])\n"
        "finally: print({'flint', 'jinja2', 'lark', 'networkx', 'numpy', 'sympy', 'z3'}"
        " & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "Examples:" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_ci_runs_the_readmes_test_command():
    command = (ROOT / ".ci" / "run").read_text().splitlines()[-1]
    assert command in (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
