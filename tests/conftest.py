import os

# Tests run two at a time, and BLAS threads would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pandas as pd
import pytest
from hypothesis import settings
from support import ROOT, simulated

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "reference").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the real data in ../shared are not here")
    return folder


@pytest.fixture
def tied():
    """300 people with many tied times. tests/r/reference.R made them, and the answers in `r`."""
    return pd.read_csv(ROOT / "tests/r/people.csv", dtype=float).astype({"event": bool})


@pytest.fixture(scope="session")
def r():
    values = pd.read_csv(ROOT / "tests/r/values.csv")
    return {name: rows["value"].to_numpy() for name, rows in values.groupby("name")}


@pytest.fixture
def survey():
    return simulated("survey", 6000)
