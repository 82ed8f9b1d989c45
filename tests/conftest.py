import importlib
import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def fixed_width():
    """Text is wrapped to the terminal, and no test may depend on the one that runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLUMNS", "100")
        yield


@pytest.fixture(scope="session")
def require():
    """Return a program's path or a module; if it is missing, skip for a user and fail in CI."""

    def find(program=None, *, module=None):
        if program and (path := shutil.which(program)):
            return path
        if module and importlib.util.find_spec(module):
            return importlib.import_module(module)
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{program or module} is not installed")

    return find
