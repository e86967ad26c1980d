"""R's tidy NHANES table, with its own split, as a user's cohort: every number against R's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, KaplanMeierFitter
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from support import Study, mapped, row

from bioclocks import load_model
from bioclocks.clocks import danhi, gold
from bioclocks.clocks.inputs import standard_input, training_matrix
from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.evaluation.curves import cumulative_incidence
from bioclocks.evaluation.disclosure import Disclosure
from bioclocks.stats.estimates import Z_95
from bioclocks.stats.lasso import cross_validate, lasso_path

SEXES = ["male", "female"]
EXACT = Disclosure(fewest=1)  # before steps are merged and means rounded


@pytest.fixture(scope="module")
def study(shared, tmp_path_factory):
    columns = {name: name for name in ("id", "age", "sex", "split", "died", *DISEASES)}
    columns |= {"follow_up": {"column": "months", "unit": "months"}, **mapped(*danhi.MARKERS, *gold.MARKERS)}
    columns["cause"] = {"column": "cause", "cancer": 2, "extrinsic": 4}
    design = {"weight": "exam_weight", "stratum": "stratum", "cluster": "psu"}
    cohort = {"path": str(shared / "reference/nhanes_tidy.csv.gz"), "columns": columns, "survey": design}
    study = Study(
        tmp_path_factory.mktemp("r"),
        cohorts={"tidy": cohort},
        danhi={"cohort": "tidy"},
        gold={"cohort": "tidy"},
    )
    study.run("scores")
    return study


@pytest.fixture(scope="module")
def people(study):
    return study.people("tidy").astype({"id": int}).set_index("id")


@pytest.fixture(scope="module")
def r(shared):
    return pd.read_csv(shared / "reference/values.csv", index_col="name")["value"]


def equal(found, expected):
    assert_allclose(np.array(found, dtype=float), expected, rtol=1e-6)


def log_scale(found):
    return [np.log(found["hr"]), np.log(found["hr_high"] / found["hr"]) / Z_95]


def test_the_flow(study, r):
    flow = study.table("danhi", "figure_s1").query("sex == 'all'").set_index("step")["remaining"]
    assert list(flow[["age", "baseline_disease", "extrinsic_death", "incomplete", "outlier"]]) == list(
        r.filter(like="flow")
    )


def test_every_logistic_model_cut_off_and_score(study, people, shared):
    fits = [fit for sex in SEXES for fit in load_model(study.out / "models/danhi.json").ensembles[sex].models]
    expected = pd.read_csv(shared / "reference/danhi_models.csv")
    assert len(expected) == 1400
    assert_allclose(np.ravel([fit.coefficients for fit in fits]), expected["coef"], atol=1e-6, rtol=0)
    assert_allclose(np.ravel([fit.se for fit in fits]), expected["se"], rtol=1e-5)
    assert_allclose([fit.cutoff for fit in fits], expected["cutoff"][::14], atol=1e-6, rtol=0)
    scores, found = (
        pd.read_csv(shared / "reference/danhi_scores.csv"),
        people[people["danhi_eligible"]].sort_index(),
    )
    assert list(found.index) == list(scores["id"])
    assert_allclose(found["danhi_diff"], scores["danhi"], atol=1e-6, rtol=0)
    odds = expected.query("model_age in (40, 50) and term != 'intercept'")
    equal(study.table("danhi", "table_1")["odds_ratio"], np.exp(odds["coef"]))


@pytest.mark.parametrize("sex", SEXES)
def test_danhis_cox_models_log_rank_and_auc(study, r, sex):
    r = r.filter(like=f"danhi.{sex}.").rename(lambda name: name.split(".", 2)[2])
    where = {"sex": sex, "age_group": "all", "outcome": "death"}
    ratios = study.table("danhi", "table_s3")
    for ours, theirs in (("diff", "danhi"), ("age", "age")):
        equal(log_scale(row(ratios, term=ours, **where)), r[[f"cox.coef.{theirs}", f"cox.se.{theirs}"]])
    equal(
        row(ratios, term="diff", **where)["hr_ratio_percent"],
        100 * np.expm1(r["cox.coef.danhi"]) / np.expm1(r["cox.coef.age"]),
    )
    equal(load_model(study.out / "models/danhi.json").ensembles[sex].high_risk_from, r["median_positive"])
    areas = study.table("danhi", "table_s5")
    for model in ("age", "danhi", "bioage", "age_and_danhi"):
        found = row(areas, predictor=model, horizon=10, **where)
        equal(
            [found["cases"], found["controls"], found["auc"]],
            r[["auc10.cases", "auc10.controls", f"auc10.{model}"]],
        )
        equal(found["auc_over_age_p"], r.get(f"delong_p.{model}", np.nan))


def test_danhis_survival_curves_and_thin_strata(study, people, r):
    curves = study.table("danhi", "figure_6", EXACT)
    for sex in SEXES:
        found = row(curves, sex=sex, age_group="all", outcome="death", group="Low", time=10)
        low = people.query("danhi_eligible and sex == @sex and danhi_diff <= 0")
        expected = KaplanMeierFitter().fit(low["follow_up"], low["died"]).predict(10)
        equal([found["logrank_chi_square"], found["survival"]], [r[f"danhi.{sex}.logrank_chisq"], expected])
    young = people.query("danhi_eligible and sex == 'female' and age < 30")
    thin = row(study.table("danhi", "table_s3"), sex="female", age_group="20s", outcome="cancer_death")
    assert thin["note"] == f"too few events ({(young['cause'] == 'cancer').sum()})" and np.isnan(thin["hr"])


def test_danhis_descriptive_tables(study, people):
    men = people.query("danhi_eligible and sex == 'male'")
    found = row(study.table("danhi", "table_s1", EXACT), sex="male", variable="ggt")
    equal(
        [found[key] for key in ("n", "mean", "sd", "q1", "median", "q3")],
        men["ggt"].describe().drop(["min", "max"]),
    )
    forties = men.query("40 <= age < 50")
    found = row(
        study.table("danhi", "table_s2", EXACT), sex="male", age_group="40s", outcome="non_cancer_death"
    )
    equal(
        [found["events"], found["person_years"]],
        [(forties["cause"] == "other").sum(), forties["follow_up"].sum()],
    )
    assert row(study.table("danhi", "table_s4"), sex="male", age_group="45–64")["train"] == len(
        men.query("45 <= age < 65 and split == 'train'")
    )
    found = row(study.table("danhi", "figure_s4"), sex="male", age_group="40", variable="sbp")
    equal(found["r"], np.corrcoef(forties.query("age < 45")[["sbp", "danhi_diff"]].T)[0, 1])


def test_the_comparators_are_trained_on_training_rows(study, people):
    men = people.query("danhi_eligible and sex == 'male'")
    train = men["split"] == "train"
    men = men.assign(
        mlr=LinearRegression()
        .fit(men.loc[train, danhi.MARKERS], men.loc[train, "age"])
        .predict(men[danhi.MARKERS])
    )
    joint = CoxPHFitter().fit(men.loc[train, ["age", "mlr", "follow_up", "died"]], "follow_up", "died")
    known = men[~train].query("died == 1 or follow_up >= 10")
    case, table = known.eval("died == 1 and follow_up <= 10"), study.table("danhi", "table_s7")
    for name, score in (("mlr", known["mlr"]), ("age_and_mlr", joint.predict_log_partial_hazard(known))):
        assert row(table, outcome="death", predictor=name)["auc"] == pytest.approx(
            roc_auc_score(case, score), abs=1e-4
        )


def test_golds_weights_and_scores(study, people, shared, r):
    model = load_model(study.out / "models/gold.json")
    assert [people["gold_eligible"].sum(), model.provenance.people] == list(
        r[["gold.n_scored", "gold.n_train"]]
    )
    table = study.table("gold", "table_s5").set_index("variable")["years_per_unit"]
    expected = r.filter(like="gold.weight.").rename(lambda name: name.split(".")[2])
    assert_allclose(table[expected.index], expected, atol=1e-5, rtol=0)
    scores = pd.read_csv(shared / "reference/gold_scores.csv")
    assert_allclose(people.loc[scores["id"], "gold_age"], scores["gold"], atol=1e-5, rtol=0)


def test_golds_hazard_ratio_concordance_and_reviewers_checks(study, r):
    equal(
        log_scale(row(study.table("gold", "table_1"), clock="gold", adjustment="age and sex")),
        r[["cox.coef.diff", "cox.se.diff"]],
    )
    ranking = study.table("gold", "figure_5")
    ours, age = (row(ranking, age_group="all", predictor=name) for name in ("gold", "age"))
    gain_se = (ours["c_over_age_high"] - ours["c_over_age"]) / Z_95
    equal([ours["c"], age["c"], ours["c_se"], age["c_se"], gain_se], r.filter(like="concordance"))
    equal(study.table("evidence", "table_4").query("clock == 'gold'")["chi_square"], r.filter(like="cox_zph"))
    weighted = row(study.table("evidence", "table_6"), clock="gold", estimate="survey_weight")
    equal(log_scale(weighted), r[["survey_cox.coef.diff", "survey_cox.se.diff"]])


def test_cumulative_incidence(people, r):
    cancer = Endpoint("cancer").of(people.query("gold_eligible and split == 'validation'"))
    other = replace(cancer, event=cancer.competing, competing=cancer.event)
    equal(
        [cumulative_incidence(each, np.array([10.0]))[0] for each in (cancer, other)],
        r.filter(like="incidence"),
    )


def test_the_lasso_path_and_its_cross_validation(shared, r):
    expected = pd.read_csv(shared / "reference/lasso_path.csv")
    train = pd.read_csv(shared / "reference/nhanes_tidy.csv.gz").query("age >= 20 and split == 'train'")
    train = train[training_matrix(list(map(standard_input, gold.MARKERS)), train, limits=5)[2]]
    train = train.dropna(subset=expected.columns[3:])
    arguments = (
        train["months"].to_numpy(float),
        train["died"].to_numpy() == 1,
        train[expected.columns[3:]].to_numpy(),
    )
    lambdas, sd = expected["lambda"].to_numpy(), arguments[2].std(axis=0)
    assert_allclose(lasso_path(*arguments, lambdas) * sd, expected.iloc[:, 3:] * sd, atol=1e-3, rtol=0)
    validation = cross_validate(*arguments, lambdas, train["id"].to_numpy() // 10 % 5)
    assert_allclose([validation.deviance, validation.se], expected[["deviance", "se"]].T, atol=1e-4)
    equal([len(train), validation.lambda_min, validation.lambda_1se], r.filter(like="lasso"))
