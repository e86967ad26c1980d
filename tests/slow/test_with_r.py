import re
import sys

import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from support import ROOT, Study, run

pytestmark = pytest.mark.slow


def test_r_still_gives_the_stored_answers(program, tmp_path):
    run(program("Rscript"), ROOT / "tests/r/reference.R", tmp_path)
    for name in ("people.csv", "values.csv"):
        assert_frame_equal(pd.read_csv(tmp_path / name), pd.read_csv(ROOT / "tests/r" / name), rtol=1e-6)


def test_every_benchmark_runs_and_agrees_with_its_peer(program):
    program("Rscript")
    assert run(sys.executable, ROOT / "benchmarks/run.py", "--scale", 0.02).stdout.count("\n") == 20


@pytest.fixture
def survival(program, tmp_path):
    """A data set of R's survival, as write.csv leaves it."""

    def written(name):
        run(program("Rscript"), "-e", f"write.csv(survival::{name}, '{name}.csv')", folder=tmp_path)
        return pd.read_csv(tmp_path / f"{name}.csv")

    return written


def test_nafld_goes_from_its_three_tables_to_a_report(survival, tmp_path):
    people, tests, diagnoses = map(survival, ["nafld1", "nafld2", "nafld3"])
    study = Study(tmp_path, **documented("nafld"))
    study.run()
    found = study.people("nafld")
    hdl = tests.query("test == 'hdl' and -730 <= days <= 0 and 1 <= value <= 300")
    hdl = hdl[hdl["days"] == hdl.groupby("id")["days"].transform("max")].groupby("id")["value"].mean()
    assert_allclose(found["hdl"], hdl.reindex(people["id"]))
    onset = (
        diagnoses.query("event == 'diabetes'").groupby("id")["days"].min().reindex(people["id"]).to_numpy()
    )
    assert found["incident_diabetes"].sum() == ((onset > 0) & (onset <= people["futime"])).sum()
    assert "nafld2.csv: people with no row" in (study.out / "report.html").read_text()


def test_pbcseq_goes_to_a_report_with_each_visit_at_its_own_age(survival, tmp_path):
    visits, study = survival("pbcseq"), Study(tmp_path, **documented("pbc"))
    study.run()
    found = study.people("pbc")
    assert_allclose(found["age"], visits["age"] + visits["day"] / 365.25)
    assert_allclose(found["alp"], visits["alk.phos"])
    curves = pd.read_csv(study.out / "study/figures/figure_3.csv")
    assert (
        curves["incidence"].between(0, 1).any()
        and "with transplant competing" in (study.out / "report.html").read_text()
    )
    assert pd.read_csv(study.out / "study/tables/table_14.csv")["hr"].gt(1).all()
    assert (study.out / "report.html").is_file()


def documented(name):
    studies = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/records.md").read_text(), re.S)
    return next(study for study in map(yaml.safe_load, studies) if study.get("name") == name)
