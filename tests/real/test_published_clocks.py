"""LinAge2, Bortz and PAC against their authors' outputs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioclocks import score
from bioclocks.clocks.registry import load_model
from bioclocks.cohort.build import build_cohort
from bioclocks.cohort.split import Split
from bioclocks.errors import BioclocksError
from bioclocks.pipeline.nhanes import fit_to_cycles
from bioclocks.sources.nhanes.tidy import tidy_cohort
from bioclocks.study.config import Study
from bioclocks.study.plan import Plan

NOT_ROUTINE = [
    "mean_sphered_cell_volume",
    "high_light_scatter_reticulocyte_pct",
    "platelet_distribution_width",
    "apoa1",
    "shbg",
]


def test_linage2_gives_its_worked_examples(shared):
    people = pd.read_csv(shared / "clocks/linage2/examples.csv")
    questions = people.loc[:, "BPQ020":"HUQ070"]
    people = people.assign(
        age=people["RIDAGEEX"] / 12,
        linage2_conditions=(questions == 1).sum(axis=1) + (people["DIQ010"] == 3),
        health_rating=(people["HUQ010"] - 1).clip(lower=1),
    )
    scored = score(people, "linage2", columns={"sbp": "BPXSAR", "dbp": "BPXDAR"}, explain=True)
    assert_allclose(scored["linage2_age"], people["expected_linage2"], rtol=0, atol=1e-8)
    assert_allclose(scored.filter(like="linage2_years_").sum(axis=1), scored["linage2_diff"], atol=1e-7)
    # His urine albumin of 96.9 mg/L is 15 scaled units above the men's centre.
    assert "(clamped): urine_albumin" in scored["linage2_flag"][0]


@pytest.fixture(scope="module")
def bortz(shared):
    weights = pd.read_csv(shared / "clocks/bortz/weights.csv", index_col="marker").drop("age")
    return pd.read_csv(shared / "clocks/bortz/examples.csv"), weights


def test_bortz_gives_its_worked_example(bortz):
    man, weights = bortz
    units = weights["unit"].to_dict()
    scored = score(man, "bortz", units=units | {"bun": "mmol/L"}, columns={"bun": "urea"})
    assert_allclose(scored["bortz_diff"], man["recomputed_acceleration"], rtol=0, atol=1e-6)
    assert score(man, "bortz", units=units)["bortz_age"].round(1)[0] == man["published_age"][0]


def test_bortz_does_without_five_markers_but_never_without_cystatin(bortz):
    man, weights = bortz
    units = weights["unit"].to_dict()
    centres = weights["centre"].mask(weights["log"] == 1, np.exp(weights["centre"]))
    centred = score(man.assign(**centres[NOT_ROUTINE]), "bortz", units=units)
    without = score(man.drop(columns=NOT_ROUTINE), "bortz", units=units)
    assert without["bortz_age"][0] == pytest.approx(centred["bortz_age"][0])
    assert without["bortz_flag"][0].count("imputed") == 5
    gap = score(man.assign(cystatin_c=np.nan), "bortz", units=units)
    assert np.isnan(gap["bortz_age"][0]) and gap["bortz_flag"][0] == "missing: cystatin_c"
    with pytest.raises(BioclocksError, match="no column 'cystatin_c'"):
        score(man.drop(columns="cystatin_c"), "bortz", units=units)


@pytest.mark.parametrize("spelt", [str, lambda name: name.upper().replace("NTPROBNP", "NTproBNP")])
def test_pac_gives_its_worked_examples(shared, spelt):
    people = pd.read_csv(shared / "clocks/pac/examples.csv")
    scored = score(people.iloc[:, :-1].rename(columns=spelt), "pac")
    assert_allclose(scored["pac_age"], people.iloc[:, -1], rtol=0, atol=1e-8)


@pytest.fixture(scope="module")
def from_cdc(shared, tmp_path_factory):
    config = {
        "name": "peers",
        "cohorts": {"us": {"source": "nhanes", "cycles": [1999, 2001]}},
        "clocks": ["linage2", "bortz"],
    }
    study, folder = fit_to_cycles(Study.parse(config), config), tmp_path_factory.mktemp("peers")
    cohort = study.cohorts["us"]
    tidy_cohort(cohort, shared / "data/nhanes", "http://127.0.0.1:1")[0].to_parquet(folder / "tidy.parquet")
    build_cohort(cohort, [folder / "tidy.parquet"], folder / "us.parquet", 1, Split())
    people, clocks = pd.read_parquet(folder / "us.parquet"), Plan(study).clocks
    people.index = people["id"].astype(float).astype(int)
    return (
        cohort,
        clocks,
        people,
        {name: clocks[name].scoring(cohort).score(people, [load_model(name)]) for name in clocks},
    )


def test_linage2_from_cdcs_files_is_its_authors(shared, from_cdc):
    *_, people, scores = from_cdc
    expected = pd.read_csv(shared / "clocks/linage2/test_people.csv", index_col="SEQN")["linage2"]
    ours = scores["linage2"].reindex(expected.index)
    # All are scored. The 16 with a diastolic pressure under 20 are flagged, as CDC did record that.
    assert len(expected) == 2343 and ours["flag"].str.contains("impossible").sum() == 0
    assert ours["flag"].str.contains("unusual: dbp").sum() == 16
    assert_allclose(ours["age"], expected, rtol=0, atol=1e-7)
    examples = pd.read_csv(shared / "clocks/linage2/examples.csv", index_col="SEQN")["expected_linage2"]
    assert_allclose(scores["linage2"]["age"][examples.index], examples, rtol=0, atol=1e-7)
    assert_allclose(scores["linage2"]["diff"], scores["linage2"]["age"] - people["age"])


def test_bortz_from_cdcs_files_has_its_known_mean(shared, from_cdc):
    tested = pd.read_csv(shared / "clocks/linage2/test_people.csv")["SEQN"]
    assert from_cdc[-1]["bortz"]["diff"][tested].mean() == pytest.approx(-4.3, abs=0.05)


def test_linage2_calls_for_the_stored_serums_weight_and_no_fast(from_cdc):
    cohort, clocks, people, _ = from_cdc
    weights = [name for name in cohort.weights_for(clocks["linage2"].needs) if name in people]
    assert weights == ["survey_weight", "survey_weight:nt_probnp"]
