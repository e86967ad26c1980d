"""The scores file, from files whose blocks do not line up."""

import sys

import numpy as np
import pandas as pd
import pytest
from support import run

from bioclocks.cohort import parquet
from bioclocks.errors import BioclocksError
from bioclocks.pipeline.collecting import collect_scores


def test_rows_stay_together_whatever_the_files_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BLOCK_ROWS", 7)
    people = pd.DataFrame({"id": list("abcdefghijklmnopqrst"), "covariate:own_diff": np.arange(20.0)})
    scores = pd.DataFrame({"diff": [np.nan, *range(19)], "flag": pd.Categorical(list("xyzz" * 5))})
    people.to_parquet(cohort := tmp_path / "cohort.parquet", row_group_size=3)
    scores.assign(excluded_by="age").to_parquet(own := tmp_path / "own.parquet", row_group_size=11)
    carried = {"id": "id", "absent": "absent", "covariate:own_diff": "own_diff"}
    collect_scores(cohort, carried, {"own": own}, True, tmp_path / "all.parquet")
    expected = people.join(scores.add_prefix("own_")).assign(simulated=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "all.parquet"), expected)


def test_one_clocks_column_never_replaces_anothers(tmp_path):
    pd.DataFrame({"distance": [1.0], "log_distance": [0.0]}).to_parquet(file := tmp_path / "own.parquet")
    with pytest.raises(BioclocksError, match=r"own_log_distance\. Rename the clock own_log"):
        collect_scores(file, {}, {"own": file, "own_log": file}, False, tmp_path / "all.parquet")


def test_arrow_is_never_led_to_import_pandas(tmp_path):
    pd.DataFrame({"diff": [1.0], "flag": pd.Categorical(["x"])}).to_parquet(tmp_path / "own.parquet")
    script = """
import sys
from bioclocks.pipeline.collecting import collect_scores
collect_scores("own.parquet", {"diff": "diff"}, {"own": "own.parquet"}, True, "all.parquet")
print(*sys.modules)
"""
    assert "pandas" not in run(sys.executable, "-c", script, folder=tmp_path).stdout.split()
