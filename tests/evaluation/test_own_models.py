"""A study's own models: periods, imputation, levels and subgroups."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.formula.api import ols
from support import UNITS, Study, clinic, clinic_cohort, row, sample_of

import bioclocks
from bioclocks.evaluation import associations
from bioclocks.evaluation.imputation import impute
from bioclocks.evaluation.levels import in_natural_order
from bioclocks.evaluation.marker_steps import marker_steps
from bioclocks.evaluation.own_models import DIFF, Models
from bioclocks.evaluation.subgroups import subgroups
from bioclocks.pipeline.layout import Layout
from bioclocks.study.config import Study as Config
from bioclocks.study.report import cautions

AGE = Models({"full": ["age"]}, {"sleep": "6-7"})


def people_of(size=1200, seed=0):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame({"age": rng.uniform(40, 80, size), "male": rng.integers(0, 2, size)})
    people["period"] = rng.choice(["8", "9", "10"], size)
    people["sleep"], people["draw"] = rng.choice(["<6", "6-7", "9+"], size), rng.random(size)
    people["diff"] = 3 * (people["sleep"] == "9+") * people["male"] + rng.normal(0, 3, size)
    people["rdw"] = 0.05 * people["age"] + rng.lognormal(2.3, 0.1, size)
    return people


def test_imputation_leaves_out_a_period_that_never_asked_and_draws_real_levels():
    people = people_of()
    people["sleep"] = people["sleep"].mask((people["period"] == "9") | (people["draw"] < 0.2))
    table = associations.effects(sample_of(people), "sleep", AGE, imputations=3)
    pooled = row(table, term="sleep: 9+", missing_data="multiple imputation")
    assert pooled["n"] == (people["period"] != "9").sum() and "never recorded" in pooled["note"]

    variables = people[["sleep"]].assign(male=people["male"].mask(people["draw"] > 0.7))
    first, second = impute(sample_of(people), variables, 2, seed=1)
    assert set(first["sleep"]) == {"<6", "6-7", "9+"} and set(first["male"]) == {0, 1}
    assert first.where(variables.notna()).equals(variables) and not first.equals(second)


@pytest.mark.parametrize("time_scale", ["follow_up", "age"])
def test_imputing_two_confounders_recovers_a_hazard_ratio(time_scale):
    people, rng = people_of(6000), np.random.default_rng(1)
    people["income"], short = rng.normal(size=6000), people["sleep"] == "<6"
    people["diff"] = rng.normal(2 * short - 2 * people["income"], 2)
    death = rng.exponential(20 * np.exp(-0.08 * people["diff"] + 0.4 * people["income"] - 0.5 * short))
    people["time"], people["event"] = death.clip(max=10), death < 10
    models = Models({"crude": [], "full": ["income", "sleep"]}, strata=["male"], time_scale=time_scale)
    for name in ("income", "sleep"):
        people[name] = people[name].mask(rng.random(6000) < np.where(people["event"], 0.5, 0.2))
    table = associations.effects(sample_of(people), DIFF, models, imputations=5)
    crude, full = (row(table, missing_data="multiple imputation", adjustment=s) for s in models.adjustments)
    assert full["n"] == 6000 and full["hr_low"] < np.exp(0.08) < full["hr_high"] < crude["hr_low"]


def test_each_captions_people_are_those_of_each_clock():
    cohorts = {"survey": {"simulate": {"design": "survey", "people": 1000}}}
    question = {"cohort": "survey", "clocks": ["gold", "phenoage"]}
    config = {"name": "a", "cohorts": cohorts, "gold": {"cohort": "survey"}, "study": question}
    split, folds = (
        Layout(config | {"split": {"folds": folds}}).catalogue["study"]["figure_3"].caption
        for folds in (None, 2)
    )
    assert re.search("held-out people of [^;]* for GOLD; and all scored people of [^;]* for PhenoAge", split)
    assert "held-out" not in folds


def test_each_row_has_the_interaction_p_of_its_own_term():
    people = people_of()
    table = subgroups(sample_of(people), "sleep", ["male"], AGE, 10)
    formula = "diff ~ C(sleep, Treatment('6-7')) + age"
    women, men = (ols(formula, rows).fit(cov_type="HC1") for _, rows in people.groupby("male"))
    expected = 2 * norm.sf(abs(men.params - women.params) / np.hypot(men.bse, women.bse))
    found = [row(table, subgroup="male: 1", term=f"sleep: {level}") for level in ("9+", "<6")]
    assert_allclose([one["interaction_p"] for one in found], expected[1:3])
    assert found[1]["interaction_p"] > 0.05 > 1e-6 > found[1]["joint_interaction_p"]


def test_levels_are_in_natural_order_after_their_reference():
    table = associations.effects(sample_of(people_of()), "sleep", AGE)
    assert list(table["term"]) == ["sleep: 6-7", "sleep: <6", "sleep: 9+"]
    assert table.loc[0, ["years", "note"]].tolist() == [0, "reference"]
    assert table.loc[0, ["years_low", "p"]].isna().all()
    table = subgroups(sample_of(people_of()), "rdw", ["sleep"], AGE, 10)
    assert list(table["subgroup"]) == ["sleep: <6", "sleep: 6-7", "sleep: 9+"]
    for levels in (["-2", "-1", "0.5", "10"], ["Under 45", "45-64", "over 64"], ["site 2", "site 10", "zoo"]):
        assert in_natural_order(levels[::-1]) == levels
    assert in_natural_order(["high", "low", "mid"], ["low", "mid", "high"]) == ["low", "mid", "high"]


@pytest.mark.parametrize("empty", ["8", "10"])
def test_a_period_without_events_does_not_stop_a_cox_model(empty):
    people, rng = people_of(), np.random.default_rng(1)
    people["time"], people["event"] = (
        rng.exponential(np.exp(-0.1 * people["diff"])),
        people["period"] != empty,
    )
    found = associations.effects(sample_of(people), DIFF, Models({"full": ["period"]})).iloc[0]
    rest = people[people["event"]]
    expected = PHReg(rest["time"], np.column_stack([rest["diff"], rest["period"] == "9"])).fit()
    assert found["n"] == 1200 and np.log(found["hr"]) == pytest.approx(expected.params[0])


def test_a_step_is_found_at_its_size_and_older_people_or_chance_make_none():
    people = people_of(6000)
    people["rdw"] += 0.9 * (people["period"] == "10")
    found = marker_steps(sample_of(people), ["rdw"])
    assert found[["marker", "from", "to"]].values.tolist() == [["rdw", "9", "10"]]
    # The lognormal's SD is 1.0, and the standard error of the step 0.03.
    assert_allclose([found["step_sd"], found["after"] - found["before"]], 0.9, atol=0.1)
    (sentence,) = cautions.marker_steps(found.assign(cohort="a"), {"rdw": "RDW"})
    assert "RDW is 0.9 SD higher in 10 than in 9" in sentence

    alarms = 0
    for people in (people_of(150, seed) for seed in range(100)):
        older = 30 * (people["period"] == "10")
        people = people.assign(age=people["age"] + older, rdw=people["rdw"] + 0.05 * older)
        alarms += marker_steps(sample_of(people), ["rdw"])["step_sd"].notna().any()
    assert alarms <= 4  # at a rate of 1%, more has a chance of 0.003


def test_default_sets_take_the_period_and_a_users_own_are_cautioned(tmp_path):
    table = clinic()
    table["centre"] = np.where(table.index % 3, "north", "south")
    table["rdw"] += 2 * (table["centre"] == "south")
    table["southern"] = 1 * (table["centre"] == "south")
    cohort = clinic_cohort(table, tmp_path, covariates={"copd": "copd", "southern": "southern"})
    cohort["columns"]["period"] = "centre"
    question = {"cohort": "clinic", "exposures": ["copd", "southern"]}
    study = Study(tmp_path, cohorts={"clinic": cohort}, clocks=["phenoage"], study=question)
    effects = study.score_in_process().table("study", "table_2")
    scored = bioclocks.score(table, "phenoage", units=UNITS)
    expected = ols("phenoage_diff ~ copd + age + sex + centre", scored).fit()
    assert row(effects, term="copd", adjustment="minimal")["years"] == pytest.approx(expected.params["copd"])
    assert "not adjusted for period" in row(effects, term="southern", adjustment="minimal")["note"]
    assert study.table("evidence", "table_14")[["marker", "to"]].values.tolist() == [["rdw", "south"]]

    for sets, said in ((None, 0), ({"mine": ["age"]}, 1), ({"mine": ["age"], "more": ["period"]}, 0)):
        question["adjustments"] = sets
        assert len(cautions.period_omitted(Config.model_validate(study.config))) == said
