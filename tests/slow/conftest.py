import os
import shutil

import pytest


@pytest.fixture(scope="session")
def program():
    """Finds a program that a test needs. In CI, a missing one is a failure."""

    def find(name):
        path = shutil.which(name)
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
        return path

    return find
