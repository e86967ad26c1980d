"""Shipped, saved and supplied clocks are studied like trained ones, and only what is asked for runs."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.utils import concordance_index
from numpy.testing import assert_allclose
from statsmodels.formula.api import ols
from support import CASES, OUTCOME, UNITS, Study, clinic, clinic_cohort, row, simulated

import bioclocks
from bioclocks import BioclocksError
from bioclocks.stats.gompertz import fit_gompertz

QUESTION = {"cohort": "clinic", "exposures": "smoking", "adjustments": {"full": ["age", "sex", "copd"]}}


def with_wild_values(table):
    """Real, but so high that PhenoAge is far beyond 5 SD."""
    table.loc[table.query("smoking == 1").index[:6], "rdw"] = 34
    return table


@pytest.fixture(scope="module")
def cross_sectional(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cross")
    spec = clinic_cohort(with_wild_values(clinic()), folder, deaths=False, covariates={"copd": "copd"})
    study = Study(folder, cohorts={"clinic": spec}, clocks=["phenoage"], study=QUESTION)
    study.run("study")
    return study


def test_a_table_with_no_deaths_reaches_a_report_that_holds_only_its_study(cross_sectional):
    page = (cross_sectional.out / "report.html").read_text()
    assert (
        'id="study_table_2"' in page and "Years of Diff by exposure" in page and "<li>Nothing.</li>" in page
    )
    page = re.sub(r"base64,[\w+/=]+", "", page)  # a picture's bytes can spell a short word
    assert not [word for word in ("DAnHI", "Cox", "hazard", "held-out", "in training") if word in page]
    assert [path.name for path in (cross_sectional.out / "models").iterdir()] == ["phenoage.json"]


def test_a_published_diff_is_used_as_scored_where_it_is_the_outcome(cross_sectional):
    scores = pd.read_parquet(cross_sectional.out / "scores/clinic.parquet")
    assert (scores["phenoage_diff"] - scores["phenoage_diff"].mean()).max() > 6 * scores[
        "phenoage_diff"
    ].std()
    expected = ols("phenoage_diff ~ smoking + age + sex + copd", scores).fit()
    found = pd.read_csv(cross_sectional.out / "study/tables/table_2.csv")["years"].item()
    assert found == pytest.approx(expected.params["smoking"], rel=1e-9)


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("followed"), with_wild_values(clinic(2500))
    bioclocks.fit("light", clinic(seed=2), units=UNITS, **OUTCOME).save(folder / "earlier.json")
    spec = clinic_cohort(
        table.assign(w=1 + table["id"] % 3, psu=table["id"] % 20),
        folder,
        covariates={"copd": "copd"},
        scores={"epigenetic": "methylation"},
        events={"cvdeath": {"column": "stroke_days", "unit": "days", "status": "stroke_status"}},
        survey={"weight": "w", "stratum": "centre", "cluster": "psu"},
    )
    question = QUESTION | {
        "clocks": ["gold", "phenoage", "earlier.json", "epigenetic"],
        "outcomes": ["death", "cvdeath"],
    }
    gold = {"cohort": "clinic", "markers": ["rdw", "albumin"]}
    study = Study(folder, cohorts={"clinic": spec}, clocks=["earlier.json"], gold=gold, study=question)
    study.printed = study.run("study")
    return study


def test_the_study_target_trains_and_scores_only_the_studys_clocks_and_ends_in_its_report(followed):
    names = {"gold", "phenoage", "earlier"}  # the saved model is a Light, as is one that `gold` would train
    assert {path.stem for path in (followed.out / "models").iterdir()} == names
    assert {path.stem for path in (followed.out / "work/scores/clinic").iterdir()} == {*names, "epigenetic"}
    assert followed.printed.endswith("Done. The report is results/test/study/report.html\n")
    page = (followed.out / "study/report.html").read_text()
    assert 'id="study_figure_1"' in page and 'id="gold' not in page and 'id="evidence' not in page
    assert "published formula is here clamped at 5 SD" in page and "Mahalanobis" not in page


def test_the_scores_file_alone_gives_the_studys_hazard_ratios(followed):
    scores = pd.read_parquet(followed.out / "scores/study/clinic.parquet")
    assert {"survey_weight", "survey_stratum", "survey_cluster", "smoking"} <= set(scores)
    diff = scores["phenoage_diff"]
    scores["phenoage_diff"] = diff.clip(diff.mean() - 5 * diff.std(), diff.mean() + 5 * diff.std())
    table = pd.read_csv(followed.out / "study/tables/table_1.csv")
    outcomes = {"death": ["follow_up", "died"], "cvdeath": ["time_to_cvdeath", "incident_cvdeath"]}
    for clock, basis in (
        ("gold", "held out"),
        ("phenoage", "published"),
        ("earlier", "saved"),
        ("epigenetic", "supplied"),
    ):
        people = scores.query("split == 'validation'") if clock == "gold" else scores
        for outcome, ending in outcomes.items():
            known = people[[*ending, f"{clock}_diff", "age", "sex", "copd"]].dropna()
            expected = CoxPHFitter().fit(known.assign(sex=known["sex"] == "male"), *ending)
            found = row(table, clock=clock, outcome=outcome)
            assert (found["n"], found["basis"]) == (len(known), basis)
            assert found["unweighted_hr"] == pytest.approx(expected.hazard_ratios_.iloc[0], rel=1e-5)


def test_a_supplied_score_joins_the_league_on_everyone(tmp_path):
    table = clinic()
    spec = clinic_cohort(table, tmp_path, scores={"epigenetic": "methylation"})
    league = Study(tmp_path, cohorts={"clinic": spec}).score_in_process().table("evidence", "table_1")
    found = row(league, predictor="epigenetic")
    assert found["n"] == len(table)
    assert found["c"] == pytest.approx(
        concordance_index(table["days"], -table["methylation"], table["died"]), abs=1e-4
    )


@pytest.mark.parametrize("split", [{}, {"folds": 2}])
def test_calibration_in_another_cohort_is_frozen(tmp_path, split):
    """People there die at twice the rate, which a refit would hide."""
    home, away = clinic(6000), clinic(6000, seed=2)
    away["days"] = np.where(away["died"], np.ceil(away["days"] / 2), away["days"])
    cohorts = {"home": clinic_cohort(home, tmp_path), "away": clinic_cohort(away, tmp_path / "away")}
    cohorts["away"]["path"] = "away/clinic.csv"
    gold = {"cohort": "home", "markers": ["rdw", "albumin"]}
    study = Study(
        tmp_path, cohorts=cohorts, gold=gold, split=split, evaluation={"horizon": 6}
    ).score_in_process()
    table = study.table("evidence", "table_3").dropna(subset="slope").set_index(["cohort", "clock"])
    assert {"gold", "light", "pca_age", "phenoage"} <= set(table.loc["away"].index)
    assert (table.loc["away", "observed_over_expected_low"] > 1.8).all()
    assert table.loc["home", "observed_over_expected"].between(0.7, 1.4).all()
    assert table.loc[("away", "gold"), "risk_from"] == "model file"

    # PhenoAge's risk, by a Gompertz model of the home cohort's training people alone.
    people = {}
    for name, rows in (("home", home), ("away", away)):
        diff = bioclocks.score(rows, "phenoage", units=UNITS)["phenoage_diff"]
        people[name] = rows.assign(diff=diff.clip(diff.mean() - 5 * diff.std(), diff.mean() + 5 * diff.std()))
    train = people["home"][
        (pd.read_parquet(study.out / "cohorts/home.parquet")["split"] == "train") | bool(split)
    ]
    x = train[["age", "diff"]].to_numpy()
    shape, log_rate, *slopes = fit_gompertz(
        train["days"].to_numpy() / 365.25, train["died"].to_numpy() == 1, x
    ).values
    risk = 1 - np.exp(
        -np.exp(log_rate + people["away"][["age", "diff"]] @ slopes) * np.expm1(6 * shape) / shape
    )
    observed = 1 - KaplanMeierFitter().fit(away["days"] / 365.25, away["died"]).predict(6)
    found = table.loc[("away", "phenoage")]
    assert found["risk_from"] == "training rows of home"
    assert_allclose(found["observed_over_expected"], observed / risk.mean(), rtol=1e-6)


def test_a_hazard_trained_on_another_outcome_is_not_taken_for_the_risk_of_death(tmp_path):
    model = bioclocks.fit("light", clinic(seed=2), units=UNITS, **OUTCOME)
    model.named("of_death", "").save(tmp_path / "a.json")
    model.named("of_stroke", "", settings={"outcome": "stroke"}).save(tmp_path / "b.json")
    study = Study(
        tmp_path, cohorts={"clinic": clinic_cohort(clinic(), tmp_path)}, clocks=["a.json", "b.json"]
    )
    assert list(study.score_in_process().table("evidence", "table_3")["risk_from"]) == [
        "model file",
        "training rows",
    ]


def test_a_saved_omics_clock_scores_a_cohort_with_its_features(tmp_path):
    table = simulated("biobank", 3000, proteins=8)
    proteins = {"path": "clinic.csv", "features": "PROT*"}
    spec = clinic_cohort(table, tmp_path, proteins=proteins)
    trained = Study(tmp_path, cohorts={"clinic": spec}, gold={"cohort": "clinic"}).score_in_process()
    shutil.copy(trained.out / "models/protage.json", tmp_path)
    again = Study(
        tmp_path, name="again", cohorts={"clinic": spec}, clocks=["protage.json"]
    ).score_in_process()
    first, second = (
        pd.read_parquet(study.out / "work/scores/clinic/protage.parquet") for study in (trained, again)
    )
    assert_allclose(second["age"], first["age"])
    assert_allclose(bioclocks.score(table, tmp_path / "protage.json")["protage_age"], first["age"])


def test_the_model_file_and_the_methods_say_that_training_ignores_survey_weights(tmp_path):
    shutil.copy(CASES / "28-survey-weights.csv", tmp_path)
    config = yaml.safe_load((CASES / "28-survey-weights.yaml").read_text())
    study = Study(tmp_path, **config, study={"cohort": "cohort", "clocks": "light"})
    study.run("study")
    about = bioclocks.load_model(study.out / "models/light.json").provenance
    assert (
        "It was trained without the survey's weights." in about.notes and about.settings["weighted"] is False
    )
    assert (
        "The clocks were trained without the survey weights." in (study.out / "study/report.html").read_text()
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"clocks": ["phenoag"]}, "Did you mean 'phenoage'"),
        ({"clocks": ["kdm"]}, "kdm_nhanes"),
        ({"clocks": ["gold_nhanes"]}, "gold_nhanes needs ggt in cohort 'clinic'"),
        ({"clocks": ["kappa.json"], "markers": {"kappa": {"unit": "g/L"}}}, "takes kappa in mg/dL"),
        (
            {"clocks": ["results/test/models/kappa.json"], "markers": {"kappa": {"unit": "mg/dL"}}},
            "Copy it elsewhere",
        ),
        (
            {"clocks": ["phenoage"], "study": {"cohort": "clinic", "outcomes": ["gout"]}},
            "'gout' is not an outcome",
        ),
    ],
)
def test_a_clock_that_cannot_be_used_is_refused_before_any_job(tmp_path, config, message):
    table = clinic(600).assign(kappa=lambda people: people["rdw"])
    model = bioclocks.fit("gold", table, markers=["kappa"], units={"kappa": "mg/dL"}, **OUTCOME)
    for folder in (tmp_path, tmp_path / "results/test/models"):
        folder.mkdir(parents=True, exist_ok=True)
        model.save(folder / "kappa.json")
    spec = clinic_cohort(table, tmp_path)
    spec["columns"] |= {"kappa": "kappa"} if "markers" in config else {}
    with pytest.raises(BioclocksError, match=message):
        Study(tmp_path, cohorts={"clinic": spec}, **config).score_in_process()
