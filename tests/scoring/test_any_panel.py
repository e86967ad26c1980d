"""GOLD spline from any panel of tests, and trained on gaps and steps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import OUTCOME, UNITS, Study, clinic, clinic_cohort, mapped, simulated

import bioclocks
from bioclocks.clocks.gold_spline import HISTORY, RECIPE
from bioclocks.pipeline.layout import Layout

NAME = "gold_spline_nhanes"
BLOOD_COUNT = RECIPE.extra[:8]


@pytest.fixture(scope="module")
def adults():
    return simulated("survey", 2000).query("age >= 20")


def test_any_eight_markers_are_enough_and_seven_are_not(adults):
    held, rng = [name for name in RECIPE.extra if name in adults], np.random.default_rng(0)
    people = adults[["age", "sex", *held]].dropna().head(200).copy()
    kept = np.argsort(rng.random((200, len(held)))) < np.repeat([8, 7], 100)[:, None]
    people[held] = people[held].where(kept)
    scored = bioclocks.score(people, NAME, units=UNITS, explain=True)
    eight, seven = scored[:100], scored[100:]
    assert (eight[f"{NAME}_age_low"] < eight[f"{NAME}_age"]).all()
    assert_allclose(eight.filter(like="_years_").sum(axis=1), eight[f"{NAME}_diff"], atol=1e-8)
    assert seven[f"{NAME}_age"].isna().all() and seven[f"{NAME}_flag"].str.contains("too many").all()


def test_the_next_test_is_the_one_that_narrows_the_interval_most(adults):
    whole = adults.assign(**{name: 1.0 for name in RECIPE.extra if name not in adults}).dropna().head(1)
    model, person = bioclocks.load_model(NAME), whole[["age", *BLOOD_COUNT]].assign(male=1.0)

    def width(people):
        scores = model.score(model.view(people))
        return (scores.extras["age_high"] - scores.extras["age_low"]).item()

    widths = {name: width(person.assign(**{name: whole[name]})) for name in RECIPE.extra[8:]}
    scored = bioclocks.score(person.drop(columns="male").assign(sex="M"), model, units=UNITS, explain=True)
    assert scored[f"{NAME}_next_test"].item() == min(widths, key=widths.get)
    assert width(whole.assign(male=1.0)) == 0 < min(widths.values()) < width(person)


def planted(size=20_000):
    """RDW adds 3 years a unit and white cells 1. They are correlated."""
    rng = np.random.default_rng(0)
    age, rdw, period = rng.uniform(40, 85, size), rng.normal(13, 0.8, size), rng.integers(0, 2, size)
    wbc = 7 + (rdw - 13) + rng.normal(0, 1, size)
    people = pd.DataFrame({"age": age, "rdw": rdw, "wbc": wbc.clip(2), "mcv": rng.normal(90, 4, size)})
    death = rng.exponential(365.25 * np.exp(4.5 - 0.08 * (age - 50 + 3 * (rdw - 13) + (wbc - 7))))
    return people.assign(period=period, days=death.clip(max=5000), died=1 * (death < 5000)), rng


def years_for_one_unit_of_rdw(people):
    model = bioclocks.fit("gold_spline", people, markers=["rdw", "wbc", "mcv"], units=UNITS, **OUTCOME)
    two = pd.DataFrame({"age": 70, "rdw": [13, 14], "wbc": 7, "mcv": 90})
    return np.diff(bioclocks.score(two, model, units=UNITS)["gold_spline_age"]).item()


def test_a_step_between_periods_does_not_flatten_a_curve():
    people, _ = planted()
    people["rdw"] += 1.2 * people["period"]
    assert years_for_one_unit_of_rdw(people) == pytest.approx(3, abs=0.4)
    assert years_for_one_unit_of_rdw(people.drop(columns="period")) < 2.2


def test_gaps_in_one_marker_are_not_credited_to_another():
    people, rng = planted()
    people["wbc"] = people["wbc"].mask(rng.random(len(people)) < 0.7)
    # With the gaps at the mean, RDW would take the white cells' year in 70% of people.
    assert years_for_one_unit_of_rdw(people) == pytest.approx(3, abs=0.4)


def test_a_large_cohort_is_fitted_in_blocks_to_the_same_curves(monkeypatch):
    people, _ = planted()
    at_once = years_for_one_unit_of_rdw(people)
    monkeypatch.setattr("bioclocks.clocks.spline_fit.MOST_AT_ONCE", 6000)
    assert years_for_one_unit_of_rdw(people) == pytest.approx(at_once, abs=0.1)


def test_a_blood_count_alone_trains_it_and_history_is_a_clock_of_its_own(tmp_path):
    table = clinic()
    cohort = clinic_cohort(table, tmp_path)
    kept = {key: cohort["columns"][key] for key in ("id", "age", "sex", "smoking", "follow_up", "died")}
    cohort["columns"] = kept | mapped(*BLOOD_COUNT)
    question = {"cohort": "clinic", "exposures": "smoking"}
    study = Study(tmp_path, cohorts={"clinic": cohort}, gold={"cohort": "clinic"}, study=question)
    study.score_in_process()
    plain, history = (
        {marker.name for marker in bioclocks.load_model(study.out / f"models/{name}.json").inputs}
        for name in ("gold_spline", "gold_spline_history")
    )
    assert plain == set(BLOOD_COUNT) and history - plain == {"current_smoker"} <= set(HISTORY)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        caption = Layout(study.config).catalogue["study"]["table_2"].caption
    assert "Smoking is among the inputs of GOLD spline with history, so" in caption
