"""What leaves an analysis rests on five people, whichever analysis it is."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import row, sample_of

from bioclocks.evaluation import associations, calibration, curves, describe, discrimination, flow
from bioclocks.evaluation.disclosure import Disclosure
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.horizon import Horizon
from bioclocks.evaluation.own_models import Models
from bioclocks.evaluation.subgroups import subgroups
from bioclocks.figures.tables import read_result, write_result
from bioclocks.study.report.workbook import write_workbook

DEFAULT, TEN = Disclosure.of(None), Disclosure.of(10)
CRUDE = Models({"crude": []}, {"job": "clerk"})


def people(size=300):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.uniform(40, 80, size), "diff": rng.normal(0, 4, size)})
    job = np.where(np.arange(size) % 2, "clerk", "miner").astype(object)
    return table.assign(bioage=table["age"] + table["diff"], job=job, town=rng.choice(["a", "b"], size))


def one_death_a_year(deaths):
    """Of 100 people, with nobody lost before year 30: survival is 1 - deaths / 100."""
    time = np.r_[np.arange(deaths) + 0.9, np.full(99 - deaths, 30), 41.3]
    sample = sample_of(people(100).assign(time=time, event=time < 30, everyone=1))
    return curves.survival_curves(sample, Group("everyone"))


@pytest.mark.parametrize(("rule", "steps"), [(DEFAULT, [5, 10, 15, 23]), (TEN, [10, 23])])
def test_survival_falls_only_when_enough_have_died_and_is_then_exact(rule, steps):
    curve = rule.protect(one_death_a_year(23))
    falls = curve[curve["survival"].diff() < 0]
    assert falls["time"].tolist() == steps and curve["time"].max() == 30
    assert_allclose(falls["survival"], 1 - np.array(steps) / 100)
    assert curve["at_risk"].dropna().tolist() == list(range(100, 77, -rule.fewest))
    assert not [name for name in curve if name.startswith("_")]


def test_four_deaths_give_no_curve():
    assert DEFAULT.protect(one_death_a_year(4))["survival"].isna().all()


def test_each_step_of_a_roc_curve_holds_five_cases():
    sample = sample_of(people().assign(time=np.where(np.arange(300) < 32, 1.0, 9), event=np.arange(300) < 32))
    exact = discrimination.roc_curves(sample, Horizon(5, 5))
    merged = DEFAULT.protect(exact)
    assert len(merged.merge(exact)) == len(merged)
    for _, curve in merged.groupby("predictor"):
        cases = (32 * curve["sensitivity"]).diff().dropna().round(6)
        assert cases.sum() == 32 and (cases > 0).sum() > 3 and cases[cases > 0].min() >= 5


def test_tenths_of_risk_join_until_each_has_five_cases():
    died = np.arange(300) % 30 < 2
    sample = sample_of(people().assign(time=np.where(died, 1.0, 9), event=died))
    table = calibration.judge(sample, np.linspace(0.01, 0.2, 300), Horizon(5, 5), tenths=True)
    assert table[["tenth", "n", "events"]].to_numpy().tolist() == [[3, 90, 6], [6, 90, 6], [10, 120, 8]]
    assert_allclose(table["observed"], 2 / 30)


@pytest.mark.parametrize("rule", [DEFAULT, TEN])
def test_thin_bins_are_not_listed_and_a_small_cohort_still_shows_most_of_its_people(rule):
    sample = sample_of(people())
    for table in (
        describe.joint_bins(sample, "age", "bioage", fewest=rule.fewest),
        describe.histogram(sample, ["diff"], fewest=rule.fewest),
    ):
        counts = rule.protect(table)["count"]
        assert (counts >= rule.fewest).all() and counts.sum() >= 0.87 * 300


@pytest.mark.parametrize(
    ("size", "given"), [(9, []), (10, ["median"]), (99, ["q1", "median"]), (100, ["p5", "q1", "median"])]
)
def test_a_quantile_needs_five_people_beyond_it(size, given):
    table = DEFAULT.protect(describe.summary(sample_of(people(size)), ["diff"]))
    assert list(table[["p5", "q1", "median"]].dropna(axis=1)) == given


@pytest.mark.parametrize(("rule", "few"), [(DEFAULT, 1), (DEFAULT, 4), (TEN, 9)])
def test_a_rare_level_has_neither_estimate_nor_name(rule, few):
    table = people()
    table.loc[: few - 1, "job"] = "astronaut"
    sample = sample_of(table.assign(twin=1.0 * (table.index < few)))
    found = rule.protect(pd.concat(associations.effects(sample, name, CRUDE) for name in ("job", "twin")))
    assert found.dropna(subset="years_low")["term"].tolist() == ["job: miner"]
    means = table.groupby("job")["diff"].mean()
    assert_allclose(row(found, term="job: miner")["years"], means["miner"] - means["clerk"])
    within = rule.protect(subgroups(sample, "town", ["job"], CRUDE, 10))
    assert "astronaut" not in found.to_csv() + within.to_csv()
    against = associations.effects(sample, "job", Models({"crude": []}, {"job": "astronaut"}))
    assert rule.protect(against)["years"].isna().all()


def test_a_level_is_counted_among_those_in_the_model():
    table = people().assign(income=np.sin(np.arange(300)))
    table.loc[:4, "job"] = "astronaut"
    models = Models({"full": ["income"]}, {"job": "clerk"})
    for unknown, estimates in ((0, 2), (1, 1)):
        sample = sample_of(table.assign(income=table["income"].mask(table.index < unknown)))
        assert DEFAULT.protect(associations.effects(sample, "job", models))["years_low"].count() == estimates


@pytest.mark.parametrize(("strokes", "hidden"), [(0, False), (1, True), (10, False), (49, True)])
def test_a_mean_does_not_give_back_a_suppressed_count(strokes, hidden):
    sample = sample_of(people().assign(stroke=1.0 * (np.arange(300) < strokes)))
    sample.people.loc[100:199, "stroke"] = 1.0
    sample.score["eligible"] = np.arange(300) >= 50
    table = flow.kept_and_excluded(sample, ["stroke"])
    assert TEN.protect(table)[["excluded_mean", "standardised_difference"]].isna().all(axis=None) == hidden
    assert DEFAULT.protect(table)["excluded_mean"].item() == strokes / 50


def test_columns_that_the_rule_has_never_seen_are_covered():
    table = pd.DataFrame({"n": [4, 50, 50], "events": [0, 4, 5], "novel": 1.5, "highest": 9.0})
    found = DEFAULT.protect(table)
    assert found["novel"].isna().tolist() == [True, True, False] and "highest" not in found


def test_text_never_reaches_a_spreadsheet_as_a_formula(tmp_path):
    names = ["=1+1", "+A1", "-1+1", "@SUM(1)", "\t=1", "-2", "north", "{=1+1}"]
    table, path = pd.DataFrame({"period": names, "=mean": -0.5}), tmp_path / "table_1.csv"
    write_result(table, path)
    written = pd.read_csv(path)
    assert written["period"].tolist() == [f"'{name}" for name in names[:5]] + names[5:]
    assert written["'=mean"].eq(-0.5).all() and read_result(path).equals(table)
    write_workbook([str(path)], ["{=1+1}"], tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert {cell.data_type for sheet in book for cells in sheet for cell in cells} == {"s", "n"}
    assert [cell.value for cell in book["table_1"]["A"][1:]] == names


def test_two_rows_that_differ_by_one_person_do_not_give_their_value():
    table, errors = people(), []
    everyone = DEFAULT.protect(describe.summary(sample_of(table), ["age"])).iloc[0]
    for person in range(100):
        rest = DEFAULT.protect(describe.summary(sample_of(table.drop(person)), ["age"])).iloc[0]
        errors.append(everyone["n"] * everyone["mean"] - rest["n"] * rest["mean"] - table["age"][person])
    assert np.sqrt(np.mean(np.square(errors))) > 0.28 * table["age"].std()  # a uniform error's SD
    assert abs(everyone["mean"] - table["age"].mean()) < table["age"].sem() / 10


def test_a_suppressed_step_of_a_flow_does_not_follow_from_the_next():
    steps = TEN.protect(pd.DataFrame({"excluded": [None, 3, 40, 50], "remaining": [200, 197, 157, 107]}))
    assert steps["excluded"].dropna().tolist() == [50] and steps["remaining"].dropna().tolist() == [
        200,
        157,
        107,
    ]


def test_a_median_is_not_the_middle_persons_value():
    table = people(101)
    median = DEFAULT.protect(describe.summary(sample_of(table), ["diff"]))["median"][0]
    assert median not in set(table["diff"]) and abs(median - table["diff"].median()) < table["diff"].sem() / 2
