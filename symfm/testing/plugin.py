"""The `symfm_snapshot` fixture and the option that updates snapshots."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from symfm.testing.snapshots import Snapshot

_SNAPSHOT = pytest.StashKey["Snapshot"]()
_LONGEST_NAME = 80


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("symfm").addoption(
        "--symfm-update", action="store_true", help="pin the current results in symfm snapshots"
    )


@pytest.fixture
def symfm_snapshot(request: pytest.FixtureRequest) -> Snapshot:
    """Compares results, by meaning, with those pinned for this test in `snapshots/`."""
    import re
    from zlib import crc32

    from symfm.testing.snapshots import Snapshot

    test = request.node.nodeid.partition("::")[2]
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", test).strip("-")[:_LONGEST_NAME]
    # Names that differ only in punctuation or letter case must not share a file.
    if name != test or not test.islower():
        name += f"-{crc32(test.encode()):08x}"
    path = request.path.parent / "snapshots" / request.path.stem / f"{name}.toml"
    request.node.stash[_SNAPSHOT] = snapshot = Snapshot(
        path, request.config.getoption("symfm_update")
    )
    return snapshot


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    yield
    if _SNAPSHOT in item.stash:
        item.stash[_SNAPSHOT].finish()
