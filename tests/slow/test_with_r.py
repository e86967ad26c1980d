import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from support import ROOT, run

pytestmark = pytest.mark.slow


def test_r_still_gives_the_stored_answers(program, tmp_path):
    run(program("Rscript"), ROOT / "tests/r/reference.R", tmp_path)
    for name in ("people.csv", "values.csv"):
        assert_frame_equal(pd.read_csv(tmp_path / name), pd.read_csv(ROOT / "tests/r" / name), rtol=1e-6)


def test_every_benchmark_runs_and_agrees_with_its_peer(program):
    program("Rscript")
    assert run(sys.executable, ROOT / "benchmarks/run.py", "--scale", 0.02).stdout.count("\n") == 13
