"""Stacked files, and joins that account for every row on both sides."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bioclocks import BioclocksError
from bioclocks.cohort.build import build_cohort
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.split import Split
from bioclocks.cohort.store import read_columns

PERSON = {"id": "id", "age": "age"}
FOUR = "id,age,died\n0007,50,0\n0008,60,0\n0009,70,0\n0010,80,0\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, **given):
        for name, text in files.items():
            Path(f"{name}.csv").write_text(text)
        cohort = Cohort.model_validate({"path": "main.csv", "columns": PERSON} | given)
        account = build_cohort(cohort, cohort.paths, Path("out.parquet"), 1, Split())
        return read_columns(Path("out.parquet")), account

    return read


@pytest.mark.parametrize("path", ["site_*.csv", ["site_1.csv", "site_2.csv"]])
def test_stacked_files_each_keep_their_own_order_dialect_and_unit(read, path):
    files = {
        "site_1": "id,age,creatinine (mg/dL)\n1,50,1.5\n",
        "site_2": "AGE;Creatinine (umol/L);ID\n60;88,4;2\n",
    }
    people, account = read(files, path=path, columns=PERSON | {"creatinine": "creatinine"})
    assert_allclose(people[["age", "creatinine"]], [[50, 1.5], [60, 1]], rtol=1e-3)
    assert list(account["sha256"]) == ["site_1.csv", "site_2.csv"]


def test_a_column_that_one_stacked_file_lacks_is_refused_until_allowed(read):
    files, columns = {"a": "id,age,mcv\n1,50,90\n", "b": "id,age\n2,60\n"}, PERSON | {"mcv": "mcv"}
    with pytest.raises(BioclocksError, match=r"b\.csv has no column 'mcv'"):
        read(files, path="?.csv", columns=columns)
    people, _ = read(files, path="?.csv", columns=columns, absent_columns="missing")
    assert_allclose(people["mcv"], [90, np.nan])


def test_an_id_in_two_stacked_files_is_refused(read):
    with pytest.raises(BioclocksError, match="id '1' is a duplicate"):
        read({"a": "id,age\n1,50\n", "b": "id,age\n1,60\n"}, path="?.csv")


def test_a_column_in_two_files_must_be_named_with_its_file(read):
    files, join = {"main": FOUR, "deaths": "id,died,years\n0008,1,3\n"}, {"deaths": "deaths.csv"}
    outcome = {"follow_up": {"column": "years", "unit": "years"}}
    with pytest.raises(BioclocksError, match=r"`main\.died` or `deaths\.died`"):
        read(files, join=join, columns=PERSON | outcome | {"died": "died"})
    people, _ = read(files, join=join, columns=PERSON | outcome | {"died": "deaths.died"})
    assert people["died"].sum() == 1


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (["7", "0008", "0009"], "only in leading zeros or letter case, such as '7' and '0007'"),
        (["0007", "x", "y", "z"], "only 1 of its ids"),
        (["x"], "none of its ids"),
        (["0007", "0007"], "repeated id"),
    ],
)
def test_ids_that_fail_to_match_stop_the_run(read, ids, message):
    lab = "id,mcv\n" + "".join(f"{name},90\n" for name in ids)
    with pytest.raises(BioclocksError, match=message):
        read({"main": FOUR, "lab": lab}, join={"lab": "lab.csv"}, columns=PERSON | {"mcv": "mcv"})


def test_a_partial_overlap_can_be_declared_and_both_sides_are_counted(read):
    files, join = {"main": FOUR, "lab": "id,mcv\n0007,90\nx,1\ny,1\n"}, {"path": "lab.csv", "partial": True}
    _, account = read(files, join={"lab": join}, columns=PERSON | {"mcv": "mcv"})
    assert account["notes"] == {
        "lab.csv: ids not in the cohort": 2,
        "lab.csv: people with no row": 3,
        "lab.csv: rows read": 3,
    }
