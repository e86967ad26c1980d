"""No held-out person's data, at any visit, can change a trained clock."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import UNITS, Study, mapped, simulated

import bioclocks
from bioclocks.clocks import danhi, gold

MARKERS = list(dict.fromkeys([*danhi.MARKERS, *gold.MARKERS, "crp", "total_cholesterol", "hba1c", "bun"]))
COLUMNS = {"id": "id", "age": "age", "sex": "sex", "visit": "visit", "died": "died"}
COLUMNS |= {"follow_up": {"column": "days", "unit": "days"}}
TRAINED = [
    "danhi",
    "gold",
    "light",
    "protage",
    "gold_spline",
    "kdm",
    "mahalanobis",
    "pca_age",
    "phenoage_refit",
]


def test_scrambling_the_held_out_people_and_shuffling_rows_changes_no_model(tmp_path):
    first = simulated("survey", 4000, faults=True).assign(visit=1)
    again = first.query("days > 800").assign(
        visit=2, age=lambda p: p["age"] + 2, days=lambda p: p["days"] - 730
    )
    visits = pd.concat([first, again], ignore_index=True)
    proteins = first[["id", "rdw", "albumin", "mcv"]].rename(columns=str.upper)
    study = Study(
        tmp_path,
        cohorts={
            "people": {
                "path": "visits.csv",
                "columns": COLUMNS | mapped(*MARKERS),
                "proteins": "proteins.csv",
            }
        },
        # The one exception is DAnHI's percentile exclusion, which its paper takes over the whole cohort.
        danhi={"cohort": "people", "model_ages": [50, 50], "outlier_percent": 0},
        gold={"cohort": "people", "light_markers": "selection", "light_selection": {"lambda": "lambda.min"}},
    )

    def models():
        visits.to_csv(tmp_path / "visits.csv", index=False)
        proteins.to_csv(tmp_path / "proteins.csv", index=False)
        study.run(*(f"results/test/models/{name}.json" for name in TRAINED))
        return {name: bioclocks.load_model(study.out / f"models/{name}.json") for name in TRAINED}

    before = models()
    cohort = pd.read_parquet(study.out / "cohorts/people.parquet")
    held_out = cohort.loc[cohort["split"] == "validation", "id"].astype(int)
    rows, rng = visits["id"].isin(held_out), np.random.default_rng(0)
    visits.loc[rows, MARKERS] *= rng.uniform(0.7, 1.4, (rows.sum(), len(MARKERS)))
    visits.loc[rows, "died"], visits.loc[rows, "age"] = 1, visits["age"] + 9
    proteins.loc[proteins["ID"].isin(held_out), ["RDW", "MCV"]] = [99, np.nan]
    visits = visits.sample(frac=1, random_state=0)
    assert models() == before
    assert pd.read_parquet(study.out / "cohorts/people.parquet")["died"].sum() > cohort["died"].sum()


def test_cross_fitting_scores_everyone_by_a_model_that_left_them_out(tmp_path):
    people = simulated("elderly", 1200)
    people.to_csv(tmp_path / "people.csv", index=False)
    columns = {key: value for key, value in COLUMNS.items() if key != "visit"} | mapped("rdw", "albumin")
    study = Study(
        tmp_path,
        cohorts={
            "people": {
                "path": "people.csv",
                "columns": columns,
                "covariates": {"blood": "mcv", "twice": "mcv"},
            }
        },
        split={"folds": 2},
        gold={"cohort": "people", "markers": ["rdw", "albumin"]},
        study={"cohort": "people", "clocks": ["gold"], "adjustments": {"full": ["age", "blood"]}},
    )
    study.run("scores")
    scores = pd.read_parquet(study.out / "scores/people.parquet")
    assert list(scores["blood"]) == list(people["mcv"])
    for fold in (1, 2):
        own = scores["fold"] == fold
        model = bioclocks.fit(
            "gold",
            people[~own],
            markers=["rdw", "albumin"],
            units=UNITS,
            follow_up="days",
            follow_up_unit="days",
        )
        assert_allclose(
            scores["gold_age"][own], bioclocks.score(people[own], model, units=UNITS)["gold_age"], atol=1e-7
        )
    assert study.table("study", "table_1")[["n", "basis"]].values.tolist() == [[1200, "cross-fitted"]]
    assert study.table("evidence", "table_3").query("clock == 'gold'")["slope"].item() == pytest.approx(
        1, abs=0.25
    )

    study.config["study"]["adjustments"]["full"].append("twice")
    with pytest.raises(bioclocks.BioclocksError, match="blood and twice are collinear"):
        study.table("study", "table_1")
