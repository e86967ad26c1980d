from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from support import row, sample_of

from bioclocks.evaluation import curves, ratios
from bioclocks.evaluation.groups import Group
from bioclocks.study.catalogue.gold_panels import EXTREME_FIFTHS


def followed(n=2000):
    rng = np.random.default_rng(1)
    age = rng.uniform(20, 80, n)
    diff = rng.normal(0.2 * (age - 50), 4)
    time = rng.exponential(15 * np.exp(-0.08 * (age - 50) - 0.04 * diff))
    return pd.DataFrame({"age": age, "diff": diff, "time": time.clip(max=10), "event": time < 10})


@pytest.mark.parametrize("function", [curves.survival_curves, curves.group_hazard_ratios])
@pytest.mark.parametrize(("events", "with_ratio"), [((10, 9, 30), {0, 2}), ((9, 30, 30), set())])
def test_a_ratio_needs_enough_events_in_its_group_and_in_the_reference(function, events, with_ratio):
    people = followed(300).assign(level=np.repeat([0, 1, 2], 100))
    people["event"] = np.concatenate([np.arange(100) < count for count in events])
    table = function(sample_of(people), Group("level"), min_events=10)
    assert set(table.dropna(subset="hr")["group"]) == with_ratio
    assert set(table.dropna(subset="hr_low")["group"]) == with_ratio - {0}
    assert table.loc[table["hr"].isna(), "note"].str.startswith("too few events").all()


def test_the_hr_ratio_has_the_interval_that_draws_from_lifelines_fit_give():
    people = followed(6000)
    fit = CoxPHFitter().fit(people[["diff", "age", "time", "event"]], "time", "event")
    draws = np.expm1(np.random.default_rng(1).multivariate_normal(fit.params_, fit.variance_matrix_, 10**6))
    found = row(ratios.against_age(sample_of(people)), term="diff")
    value, (diff, age) = found["hr_ratio_percent"], np.expm1(fit.params_)
    assert value == pytest.approx(100 * diff / age, rel=1e-4)
    reach = 1.96 * np.std(100 * draws[:, 0] / draws[:, 1])
    ends = [value - found["hr_ratio_percent_low"], found["hr_ratio_percent_high"] - value]
    assert ends == pytest.approx([reach, reach], rel=0.01)


def test_fifths_are_alike_in_age_though_diff_rises_with_it():
    people = followed()
    fifths = people.groupby(EXTREME_FIFTHS.of(sample_of(people)), observed=True)
    assert np.ptp(fifths["age"].mean()) < 0.2 and np.ptp(fifths["diff"].mean()) > 10
    assert fifths.size().tolist() == pytest.approx([400, 400], abs=10)


def test_the_papers_ratio_is_repeated_without_clamped_people():
    people = followed()
    sample, clamped = sample_of(people), people["diff"] > 9
    flag = pd.Categorical(np.where(clamped, "beyond the limits (clamped): rdw", ""))
    sample = replace(sample, scores={"clock": sample.score.assign(flag=flag)})
    found = row(ratios.with_and_without_clamped(sample, 10), adjustment=ratios.WITHOUT_CLAMPED)
    fit = CoxPHFitter().fit(people.loc[~clamped, ["diff", "time", "event"]], "time", "event")
    assert (found["n"], found["hr"]) == (
        (~clamped).sum(),
        pytest.approx(fit.hazard_ratios_["diff"], rel=1e-5),
    )


@pytest.mark.parametrize("function", [curves.survival_curves, curves.group_hazard_ratios])
def test_each_groups_ratio_is_its_own_against_the_first_whatever_their_names(function):
    people, names = followed(), ["Low", "Medium", "High"]
    table = function(sample_of(people), Group("diff", labels=names, edges=[-3, 3]), min_events=10)
    groups = people.assign(Medium=people["diff"].between(-3, 3), High=people["diff"] > 3)
    expected = CoxPHFitter().fit(groups.drop(columns="diff"), "time", "event").hazard_ratios_
    found = table.groupby("group", observed=True)["hr"].first()
    assert list(found[names]) == pytest.approx([1, expected["Medium"], expected["High"]], rel=1e-5)
