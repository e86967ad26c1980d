"""Analyses find what was planted in simulated data, and nothing else."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sksurv.metrics import brier_score
from sksurv.util import Surv
from statsmodels.formula.api import logit, ols
from support import OUTCOME, UNITS, row, sample_of, simulated

import bioclocks
from bioclocks.evaluation import associations, calibration, dose, frailty, waves
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.own_models import DIFF, Models
from bioclocks.evaluation.regression import regress, usual_model
from bioclocks.evaluation.subgroups import subgroups
from bioclocks.sources.simulate.population import TRUE_EFFECTS
from bioclocks.stats.concordance import concordance
from bioclocks.stats.estimates import Z_95
from bioclocks.stats.gompertz import SLOPES, fit_gompertz
from bioclocks.stats.roc import auc

SETS = Models({"crude": [], "full": ["income"]}, {"smoking": "never"})


def cohort(seed=0, size=6000):
    """Smoking adds two years to Diff. Coffee adds none, but goes with income, which takes years off."""
    rng = np.random.default_rng(seed)
    income = rng.normal(size=size)
    smokes = rng.random(size) < 0.3
    people = pd.DataFrame(
        {"age": rng.uniform(40, 80, size), "male": rng.integers(0, 2, size), "income": income}
    )
    people["smoking"], people["coffee"] = np.where(smokes, "current", "never"), income + rng.normal(size=size)
    people["diff"] = 2 * smokes - 1.5 * income + rng.normal(0, 4, size)
    people["draw"] = rng.random(size)
    return followed(people, 0.08 * people["diff"], rng)


def followed(people, log_ratio, rng):
    rate = np.exp(-3.5 + 0.05 * (people["age"] - 60) + log_ratio)
    death, closing = rng.exponential(1 / rate), rng.uniform(4, 20, len(people))
    return people.assign(rate=rate, time=np.minimum(death, closing), event=death <= closing)


def covers(found, name, truth):
    return found[f"{name}_low"] < truth < found[f"{name}_high"]


@pytest.mark.parametrize(("design", "population"), [("survey", "united_states"), ("screening", "korea")])
def test_the_simulators_true_coefficients_are_recovered(design, population):
    people, truth = simulated(design, 150_000), TRUE_EFFECTS[population]
    men = people[people["sex"] == "M"]
    fit = fit_gompertz(
        men["days"].to_numpy() / 365.25, men["died"].to_numpy() == 1, men[[*truth, "age"]].to_numpy()
    )
    # Intervals that hold jointly at 95%, for up to ten coefficients.
    assert (np.abs(fit.values[SLOPES][:-1] - list(truth.values())) < 2.81 * fit.se[SLOPES][:-1]).all()
    assert abs(fit.values[0] - 0.0953) < 2.81 * fit.se[0]


def test_gold_ranks_new_people_nearly_as_well_as_the_truth(survey):
    model = bioclocks.fit("gold", simulated("survey", 30_000, seed=2), units=UNITS, **OUTCOME)
    scored = bioclocks.score(survey[survey["sex"] == "M"], model, units=UNITS)
    scores = [scored[name].to_numpy() for name in ("gold_age", "true_log_hazard", "age")]
    gold, truth, age = concordance(scored["days"].to_numpy(), scored["died"].to_numpy() == 1, scores).values
    assert age + 0.01 < gold > truth - 0.005


def test_a_planted_exposure_is_recovered_and_a_confounded_one_vanishes():
    people = cohort().drop(columns=["time", "event"])
    table = pd.concat(associations.effects(sample_of(people), name, SETS) for name in ("smoking", "coffee"))
    assert covers(row(table, term="smoking: current", adjustment="full"), "years", 2)
    assert row(table, term="coffee", adjustment="crude")["years_high"] < -0.5
    adjusted = row(table, term="coffee", adjustment="full")
    assert covers(adjusted, "years", 0)
    expected = ols("diff ~ coffee + income", people).fit(cov_type="HC1")
    assert_allclose(
        [adjusted["years"], adjusted["p"]], [expected.params["coffee"], expected.pvalues["coffee"]]
    )


def test_imputation_removes_the_bias_of_complete_cases_and_sets_share_their_people():
    people = cohort().drop(columns=["time", "event"])
    people["income"] = people["income"].mask((people["diff"] > 2) & (people["draw"] < 0.7))
    table = associations.effects(sample_of(people), "smoking", SETS, imputations=10).set_index("missing_data")
    table = table[table["term"] == "smoking: current"]
    assert set(table.loc["complete cases", "n"]) == {people["income"].count()}
    assert row(table.loc["complete cases"], adjustment="full")["years_high"] < 2
    assert covers(row(table.loc["multiple imputation"], adjustment="full"), "years", 2)


def test_an_interaction_is_found_only_where_it_was_planted():
    people = cohort()
    people = followed(people, np.where(people["male"], 0.12, 0.04) * people["diff"], np.random.default_rng(1))
    table = subgroups(sample_of(people), DIFF, ["male", "smoking"], Models({"minimal": ["age"]}), 10)
    assert covers(row(table, subgroup="male: 1"), "hr", np.exp(0.12))
    assert row(table, subgroup="male: 0")["interaction_p"] < 1e-6
    assert row(table, subgroup="smoking: never")["interaction_p"] > 0.05


def test_few_events_for_each_parameter_are_said():
    table = associations.effects(
        sample_of(cohort(size=70)), DIFF, Models({"full": ["age", "male", "income", "smoking"]})
    )
    assert table["note"].item() == "under 10 events for each of 5 parameters"


def test_a_variable_that_is_not_there_raises_and_one_that_does_not_vary_is_named():
    sample = sample_of(cohort(size=500).assign(site=1))
    with pytest.raises(KeyError, match="bmi"):
        associations.effects(sample, DIFF, Models({"full": ["bmi"]}))
    with pytest.raises(KeyError, match="bmi"):
        sample["bmi"]
    table = associations.effects(sample, DIFF, Models({"full": ["age", "site"]}))
    assert table["note"].item() == "site does not vary here, so is not in the model"


def test_calibration_finds_a_planted_miscalibration():
    people, at = cohort(size=20_000), Horizon(10, 10)
    hazard = 10 * people["rate"].to_numpy()
    right, halved, extreme = (
        calibration.judge(sample_of(people), claimed, at).iloc[0]
        for claimed in (hazard, hazard / 2, 3 * hazard**2)
    )
    assert covers(right, "slope", 1) and covers(right, "observed_over_expected", 1)
    assert covers(halved, "slope", 1) and halved["observed_over_expected_low"] > 1.5
    assert covers(extreme, "slope", 0.5)
    outcome = Surv.from_arrays(people["event"], people["time"])
    assert_allclose(right["brier"], brier_score(outcome, outcome, np.exp(-hazard), 10)[1][0])


def test_intervals_cover_the_truth_about_95_percent_of_the_time():
    at = Horizon(10, 10)

    def rankings(people):
        outcome = sample_of(people).outcome
        case, control = at.status(outcome)
        score = people["diff"].to_numpy()
        c = concordance(outcome.time, outcome.event, [score, people["age"].to_numpy()])
        area = auc(case[case | control], [score[case | control]], at.censoring_weights(outcome)[case])
        return [c[0], c.difference(0, 1), area[0]]

    truths = [0.08, *(estimate.value for estimate in rankings(cohort(999, 400_000)))]
    hits = []
    for people in (cohort(seed, 600) for seed in range(400)):
        estimates = [regress(*usual_model(sample_of(people)))[0], *rankings(people)]
        hits.append([abs(e.value - truth) < Z_95 * e.se for e, truth in zip(estimates, truths, strict=True)])
    assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.03)  # 2.75 binomial standard errors


def test_dose_response_follows_a_bend_and_invents_none():
    straight = cohort()
    bent = followed(straight, 0.15 * straight["diff"].clip(lower=0), np.random.default_rng(1))
    assert dose.of_diff(sample_of(straight))["nonlinearity_p"].iloc[0] > 0.05
    curve = dose.of_diff(sample_of(bent))
    assert curve["nonlinearity_p"].iloc[0] < 1e-6
    assert_allclose(
        np.log(curve["hr"]), 0.15 * (curve["diff"].clip(lower=0) - bent["diff"].median()), atol=0.3
    )


def test_mediation_recovers_half():
    people, rng = cohort(), np.random.default_rng(1)
    people["mediator"] = people["diff"] + rng.normal(0, 2, len(people))
    people = followed(people, 0.04 * (people["diff"] + people["mediator"]), rng)
    found = frailty.mediation(sample_of(people), "mediator", seed=1).iloc[0]
    assert covers(found, "percent_mediated", 50) and found["percent_mediated_low"] > 10


def two_waves(size=3000):
    """Diff has a lasting part of variance 9 and noise of variance 3, and rises 0.2 a year."""
    rng, first = np.random.default_rng(2), cohort(size=size)
    lasting, visits = rng.normal(0, 3, size), []
    for wave, years in ((1, 0.0), (2, 2.0)):
        diff = lasting + rng.normal(0.2 * years, 3**0.5, size)
        index = (0.1 + 0.02 * years + 0.01 * lasting + rng.normal(0, 0.08, size)).clip(0, 1)
        visit = first.assign(
            id=first.index, wave=wave, visit_years=years, age=first["age"] + years, diff=diff
        )
        visits.append(
            visit.assign(bioage=visit["age"] + diff, residual=diff - diff.mean(), frailty_index=index)
        )
    return pd.concat(visits, ignore_index=True)


def test_change_and_repeatability():
    visits = two_waves()
    found = waves.change_and_repeatability(sample_of(visits)).iloc[0]
    # With two visits equally far apart, the slope is the mean of each person's own.
    own = visits.groupby("id")["bioage"].diff().dropna() / 2
    interval = found[["bioage_change_per_year", "bioage_change_per_year_high"]]
    assert_allclose(interval, [own.mean(), own.mean() + Z_95 * own.sem()])
    assert found["residual_icc"] == pytest.approx(0.75, abs=0.02)


def test_the_seven_transitions_and_their_edges():
    visits = two_waves(27)
    visits["diff"] = [*np.repeat([-0.1, 0, 5], 9), *np.tile([-0.1, 4.9, 5], 9)]
    found = waves.pair_waves(sample_of(visits)).people.drop_duplicates(["first_pace", "pace"])["transition"]
    assert list(found) == [
        *("Stable slow", "Slow to normal", "Accelerated"),
        *("Normal to slow", "Stable normal", "Accelerated"),
        *("Decelerated", "Decelerated", "Stable fast"),
    ]


def test_incident_frailty_equals_statsmodels():
    paired = waves.pair_waves(sample_of(two_waves()))
    at_risk = paired.people[paired["first_frailty_index"] < 0.25].assign(
        frail=lambda p: 1 * (p["frailty_index"] >= 0.25)
    )
    expected = logit("frail ~ first_diff + first_age + male", at_risk).fit(disp=False)
    found = row(frailty.incident_frailty(paired, 10), term="Per year")
    assert_allclose(
        np.log([found["odds_ratio_low"], found["odds_ratio_high"]]),
        expected.conf_int().loc["first_diff"],
        rtol=1e-5,
    )
