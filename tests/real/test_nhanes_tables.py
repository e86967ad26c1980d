"""Chosen cycles and tables, against CDC's files as pandas reads them."""

import gzip
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from bioclocks import BioclocksError
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.rehearsal import Rehearsal
from bioclocks.sources.nhanes.tidy import tidy_cohort

OFFLINE = "http://127.0.0.1:1"
PHQ = [f"DPQ0{item}0" for item in range(1, 10)]


@pytest.fixture
def read(shared, tmp_path):
    def read(cycles, tables=(), folder=shared / "data/nhanes", mirror=OFFLINE, **covariates):
        cohort = {"source": "nhanes", "cycles": cycles, "tables": tables, "covariates": covariates}
        config = {"name": "test", "nhanes_dir": str(folder), "nhanes_mirror": mirror}
        cohort["scores"] = {"own": "age"} if cycles == [2021] else {}
        cohort["columns"] = {"age": "RIDAGEYR", "wbc": "wbc", "sbp": "sbp"} if cycles == [2021] else {}
        config |= {"clocks": [] if cycles == [2021] else ["phenoage"], "cohorts": {"us": cohort}}
        steps = Rehearsal(Layout(config, tmp_path / "out"))
        if mirror != OFFLINE:  # a rehearsal downloads nothing
            tidy_cohort(steps.study.cohorts["us"], folder, mirror)
        steps.read("us")
        assert not steps.problems
        people = pd.read_parquet(steps.folder.cohort("us")).astype({"id": int}).set_index("id")
        return people, steps.accounts["us"]

    return read


@pytest.fixture
def cdc(shared):
    def cdc(table):
        rows = pd.read_sas(shared / f"data/nhanes/{table}.xpt.gz", format="xport", compression="gzip")
        return rows.set_index(rows["SEQN"].astype(int)).select_dtypes("number").round(20)

    return cdc


def test_four_year_weights_are_for_both_early_cycles_and_a_file_can_span_cycles(read, cdc):
    people, account = read([1999, 2001, 2003], ["SSBNP_A", "LAB06"], bnp="SSBNP", cadmium="LBXBCD")
    early, late, bnp = people.loc[:21004], people.loc[21005:], cdc("SSBNP_A")
    demo = pd.concat([cdc("DEMO"), cdc("DEMO_B")])
    assert_allclose(early["survey_weight"], demo["WTMEC4YR"][early.index] * 2 / 3)
    assert_allclose(late["survey_weight"], cdc("DEMO_C")["WTMEC2YR"][late.index] / 3)
    assert_allclose(early["survey_weight:bnp"], bnp["WTSSCB4Y"].reindex(early.index).fillna(0) * 2 / 3)
    assert_allclose(late["survey_weight:bnp"], bnp["WTSSCB2Y"].reindex(late.index).fillna(0) / 3)
    assert_allclose(people["survey_weight:cadmium"].loc[:9965], demo["WTMEC2YR"][people.loc[:9965].index] / 3)
    assert not people["survey_weight:cadmium"].loc[9966:].any()
    assert account["lacking"]["LBXBCD"] == ["2001-2002", "2003-2004"]
    assert len(people) + sum(account["left_out"].values()) == 9965 + 11039 + 10122


def test_a_subsample_a_sum_and_a_cycle_without_deaths(read, cdc):
    phq9 = {"column": PHQ, "combine": "sum", "missing": [7, 9]}
    people, _ = read([2015, "2017-2020"], ["PBCD", "DPQ"], lead="LBXBPB", phq9=phq9, pregnant="RIDEXPRG")
    linked, later = people[people["period"] == "2015"], people[people["period"] == "2017-2020"]
    assert_allclose(
        linked["survey_weight:lead"], cdc("PBCD_I")["WTSH2YR"].reindex(linked.index).fillna(0) * 2 / 5.2
    )
    assert_allclose(later["survey_weight:lead"], cdc("P_DEMO")["WTMECPRP"][later.index] * 3.2 / 5.2)
    assert linked["follow_up"].notna().all() and later["follow_up"].isna().all()
    items = cdc("P_DPQ")[PHQ].reindex(later.index).replace([7, 9], np.nan)
    assert_allclose(later["phq9"], items.sum(axis=1, skipna=False))


def test_each_left_code_is_named(read):
    named = {"mood": {"column": PHQ, "combine": "sum"}, "sleep": "SLD010H", "drinks": "ALQ130"}
    with pytest.raises(BioclocksError, match="missing: ") as error:
        read([2005], ["DPQ", "SLQ"], school="DMDEDUC2", group="RIDRETH1", **named)
    message = str(error.value)
    assert all(f"{name} has " in message for name in ("DPQ010", "DPQ090", "SLD010H", "ALQ130", "DMDEDUC2"))
    assert "RIDRETH1" not in message and "SLD010H has 7 " not in message


def test_only_the_files_in_use_are_fetched_and_unfit_ones_are_refused(read, shared, tmp_path):
    """BPXO_L is a stand-in, written from its CSV. The dietary and drug tables are made up."""
    served, real = tmp_path / "served", shared / "data/nhanes"
    served.mkdir()
    for table in ("DEMO_L", "CBC_L"):
        (served / f"{table}.xpt").write_bytes(gzip.decompress((real / f"{table}.xpt.gz").read_bytes()))
    pressure = pd.read_csv(real / "BPXO_L.csv.gz")
    ids = pressure["SEQN"].astype(float)
    diet = pd.DataFrame({"SEQN": ids, "WTDRD1": 2.0, "WTDR2D": 3.0, "DRABF": ids % 2})
    made = {"BPXO_L": pressure, "DR1TOT_L": diet, "DSQTOT_L": diet, "RXQ_RX_L": pd.concat([diet, diet])}
    for table, rows in made.items():
        pyreadstat.write_xport(rows, served / f"{table}.xpt", file_format_version=5)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        fetched = partial(
            read, [2021], folder=tmp_path / "cdc", mirror=f"http://127.0.0.1:{server.server_port}"
        )
        try:
            people, account = fetched(
                ["DR1TOT", "DSQTOT"], x="DR1TOT.DRABF", y={"column": "DSQTOT.DRABF", "weight": "WTDR2D"}
            )
            shutil.rmtree(tmp_path / "out")
            for tables, column, message in [
                (["DR1TOT", "DSQTOT"], "DRABF", "each have a variable DRABF"),
                (["DSQTOT"], "DRABF", "has the weights WTDRD1 and WTDR2D"),
                (["RXQ_RX_L"], "DRABF", "several rows for a person"),
            ]:
                with pytest.raises(BioclocksError, match=message):
                    fetched(tables, x=column)
        finally:
            server.shutdown()
    assert {name for name in account["sha256"] if name.endswith(".xpt")} == {
        f"{stem}_L.xpt" for stem in ("DEMO", "CBC", "BPXO", "DR1TOT", "DSQTOT")
    }
    assert (people["survey_weight:x"].max(), people["survey_weight:y"].max()) == (2, 3)
    assert "follow_up" not in people and account["weights"]["survey_weight:wbc"] == {"2021-2023": "WTPH2YR"}
    assert_allclose(
        people["sbp"], pressure.set_index("SEQN").filter(like="BPXOSY").mean(axis=1).reindex(people.index)
    )
