"""Our reading of a transport file's numbers, against pyreadstat's."""

from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from bioclocks.sources.nhanes.cdc_table import CdcTable


@pytest.mark.parametrize("version", [5, 8])
@pytest.mark.parametrize("count", [1, 7, 500])
def test_a_table_has_the_values_that_pyreadstat_reads(tmp_path, version, count):
    rng = np.random.default_rng(count)
    numbers = rng.normal(size=count) * 10.0 ** rng.integers(-30, 30, count)
    rows = pd.DataFrame(
        {"SEQN": np.arange(count) + 1.0, "NAME": "abc", "LBX": numbers, "DAY": date(2001, 2, 3)}
    )
    rows = rows.assign(CODE=np.resize([0, np.nan, -1, 9], count), UNREAD=1.0)
    pyreadstat.write_xport(rows, tmp_path / "a.xpt", file_format_version=version)
    ours = CdcTable("A", (tmp_path / "a.xpt").read_bytes()).read(["CODE", "DAY", "LBX", "NAME"])
    theirs = pyreadstat.read_xport(tmp_path / "a.xpt")[0].drop(columns="UNREAD")
    pd.testing.assert_frame_equal(ours, theirs.set_axis(np.arange(count) + 1), check_exact=True)


def test_the_blanks_that_pad_a_narrow_table_are_not_rows_and_a_lettered_gap_is_missing(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"SEQN": [1.0, 2], "LBX": [None, 2.5]}), tmp_path / "a.xpt")
    content = (tmp_path / "a.xpt").read_bytes()
    gap = b"." + bytes(7)
    assert content.count(gap) == 1
    rows = CdcTable("A", content.replace(gap, b"R" + bytes(7))).read(["LBX"])
    np.testing.assert_array_equal(rows, [[1, np.nan], [2, 2.5]])
