"""Each statistic, as the tables compute it, against R on a small sample full of ties."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import row, sample_of

from bioclocks.evaluation import associations, curves, hazards, survey
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.own_models import DIFF, Models
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.request import survey_design
from bioclocks.stats.concordance import concordance
from bioclocks.stats.estimates import Z_95
from bioclocks.stats.gompertz import fit_gompertz
from bioclocks.stats.roc import auc, youden_cutoff

ADJUSTED = {"adjusted": ["age", "male"]}


def time_and_event(people):
    return people["time"].to_numpy(), people["event"].to_numpy()


def assert_first_term(found, values):
    """R's values are the coefficients, then their standard errors."""
    log_hr, se = np.log(found["hr"]), np.log(found["hr_high"] / found["hr"]) / Z_95
    assert_allclose([log_hr, se], values.reshape(2, -1)[:, 0], rtol=1e-6)


def test_cox_with_efron_ties(tied, r):
    fit = regress(*usual_model(sample_of(tied)))
    assert_allclose(np.r_[fit.values, fit.se], r["plain"], rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "regression"),
    [
        ("stratified", {"strata": ["centre"]}),
        ("delayed", {"time_scale": "age"}),
        ("delayed_stratified", {"time_scale": "age", "strata": ["centre"]}),
    ],
)
def test_cox_with_strata_and_delayed_entry(tied, r, name, regression):
    table = associations.effects(sample_of(tied), DIFF, Models(ADJUSTED, **regression))
    assert_first_term(table.iloc[0], r[name])


@pytest.mark.parametrize(("name", "time_scale"), [("updated", "follow_up"), ("updated_on_age", "age")])
def test_cox_with_scores_updated_at_each_visit(tied, r, name, time_scale):
    first = tied.assign(id=tied.index, visit_years=0.0)
    again = first[first["time"] > 4]
    again = again.assign(
        visit_years=4.0, age=again["age"] + 4, time=again["time"] - 4, diff=again["later_diff"]
    )
    visits = pd.concat([again, first], ignore_index=True)
    table = associations.time_updated(sample_of(visits), Models(ADJUSTED, time_scale=time_scale))
    assert_first_term(table.iloc[0], r[name])


def test_hazard_ratio_of_a_later_period(tied, r):
    assert_first_term(row(hazards.by_period(sample_of(tied), [4], 10), years="Over 4"), r["after_four_years"])


def test_proportional_hazards(tied, r):
    assert_allclose(hazards.proportionality(sample_of(tied))["chi_square"], r["zph"], rtol=1e-6)


def test_concordance_and_its_paired_difference(tied, r):
    found = concordance(*time_and_event(tied), [tied["diff"].to_numpy(), tied["age"].to_numpy()])
    assert_allclose(np.r_[found.values, found.se, found.difference(0, 1).se], r["concordance"], rtol=1e-9)


def test_auc_delong_and_youden(tied, r):
    case, control = Horizon(5, 5).status(sample_of(tied).outcome)
    known, case = tied[case | control], case[case | control]
    found = auc(case, [known["diff"].to_numpy(), known["age"].to_numpy()])
    assert_allclose(np.r_[found.values, found.se, found.difference(0, 1).p], r["auc"], rtol=1e-9)
    assert_allclose(youden_cutoff(known["diff"].to_numpy(), case), r["youden"])


def test_gompertz(tied, r):
    fit = fit_gompertz(*time_and_event(tied), np.column_stack([tied["age"] - 60, tied["diff"]]))
    assert_allclose(np.r_[fit.values, fit.loglik], r["gompertz"], atol=1e-6)


@pytest.fixture
def domain(tied):
    design = survey_design(tied.assign(survey_stratum=tied["centre"], survey_cluster=tied["psu"]), ["weight"])
    return sample_of(tied, survey=design).where(tied["age"] >= 50)


def test_least_squares_under_a_survey_design(domain, r):
    fit = regress(replace(domain, follow_up=None), domain.table(["age", "male"]))
    assert_allclose([fit.values, fit.se], r["survey_lm"].reshape(2, -1)[:, 1:], rtol=1e-9)


def test_cox_with_weights_strata_and_delayed_entry_at_once(domain, r):
    on_age = Models({}, strata=["male"], time_scale="age").prepared(domain)
    fit = regress(on_age, on_age.table(["diff"]), ["male"])
    assert_allclose(np.r_[fit.values, fit.se], r["survey_stratified"], rtol=1e-6)


def test_survey_estimates_in_a_domain(domain, r):
    assert_first_term(row(survey.weighted_hazard_ratio(domain), estimate="weight"), r["survey_cox"])
    mean = survey.weighted_means(domain, ["diff"]).iloc[0]
    se = (mean["weighted_mean_high"] - mean["weighted_mean"]) / Z_95
    assert_allclose([mean["weighted_mean"], se], r["survey_mean"], rtol=1e-9)


def test_kaplan_meier_and_log_rank(tied, r):
    table = curves.survival_curves(sample_of(tied), Group("centre")).query("time == 5")
    assert_allclose(table["survival"], r["kaplan_meier"], rtol=1e-9)
    assert_allclose(table["logrank_chi_square"], r["logrank"][0], rtol=1e-9)
    assert list(table["at_risk"]) == list((tied["time"] >= 5).groupby(tied["centre"]).sum())


def test_cumulative_incidence_with_death_competing(tied, r):
    people = tied.assign(event=tied["cancer"] == 1, competing=tied["event"] & (tied["cancer"] == 0))
    assert_allclose(
        curves.cumulative_incidence(sample_of(people).outcome, np.array([2, 5, 10])),
        r["cancer_incidence"],
        rtol=1e-9,
    )


def test_cumulative_incidence_with_nothing_competing(tied, r):
    people = tied[tied["centre"] == 1].assign(competing=False)
    assert_allclose(
        curves.cumulative_incidence(sample_of(people).outcome, np.array([5])),
        1 - r["kaplan_meier"][0],
        rtol=1e-9,
    )
