"""The report's sentences are true of the study at hand, and its tables can be read."""

import re
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from support import Study, clinic, clinic_cohort, simulated

from bioclocks import load_model
from bioclocks.clocks.clock import Clock
from bioclocks.clocks.inputs import Input
from bioclocks.pipeline.layout import Layout
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.report import cards
from bioclocks.study.report.findings import ranking, verdict
from bioclocks.study.report.formatting import printed
from bioclocks.study.report.methods import methods
from bioclocks.study.report.opening import opening
from bioclocks.study.report.people import People, described
from bioclocks.study.report.remedies import with_remedy
from bioclocks.study.report.run import Run

GOLD = {"cohort": "clinic", "markers": ["rdw", "albumin"]}
STROKE = {"stroke": {"column": "stroke_days", "unit": "days", "status": "stroke_status"}}


def finished(study):
    """With the tables that the sentences quote, and no figure."""
    study.score_in_process()
    with chdir(study.folder):
        layout = Layout(study.config)
    catalogue = {section: {} for section in layout.catalogue}
    for section in {"evidence", "study"} & set(catalogue):
        for name in {"table_1", "table_2", "table_6"} & set(layout.catalogue[section]):
            item = catalogue[section][name] = layout.catalogue[section][name]
            (study.out / item.path(section)).parent.mkdir(parents=True, exist_ok=True)
            study.table(section, name).to_csv(study.out / item.path(section), index=False)
    return Run(layout.plan, catalogue, layout.parts[""], study.out)


def words(folder, table=None, cohort=None, **config):
    """The opening and the methods."""
    spec = clinic_cohort(clinic() if table is None else table, folder, **cohort or {})
    run = finished(Study(folder, cohorts={"clinic": spec}, **config))
    first = opening(run, run.labels())
    sentences = [first["who"], *first["found"], *first["own"], *first["unweighted"]]
    return " ".join(sentences), " ".join(methods(run, "1"))


def test_the_opening_says_who_was_studied_and_what_was_found(tmp_path):
    table = clinic()
    first, how = words(tmp_path, table, gold=GOLD)
    assert (
        f"has 1,500 people (mean age {table['age'].mean():.0f}, {(table['sex'] == 'F').mean():.0%} women)"
        in first
    )
    assert (
        f"for {table['days'].mean() / 365.25:.1f} years on average, and {table['died'].sum()} died" in first
    )
    league = pd.read_csv(tmp_path / "results/test/evidence/tables/table_1.csv", index_col="predictor")
    assert f"is {league['c']['age_and_sex']:.3f} for age and sex alone" in first
    assert (
        f"{league['n'].iloc[0]} held-out people of Clinic, of whom {league['events'].iloc[0]} died" in first
    )
    assert "70% of people in training" in how and "GOLD spline is a Gompertz model" in how
    assert "GOLD spline" not in re.search(r"For [^.]*beyond 5 SD", how)[0] and "unweighted" not in first


def test_without_an_outcome_nothing_is_said_of_one(tmp_path):
    own = {"cohort": "clinic", "exposures": "smoking", "imputations": 2}
    text = " ".join(words(tmp_path, cohort={"deaths": False}, clocks=["phenoage"], study=own))
    assert "for “Smoking”, yes against no" in text and "“minimal” for age and sex" in text
    assert not re.search("died|followed|Cox|hazard|outcome|training|events", text)


def test_an_outcome_other_than_death_is_not_called_death(tmp_path):
    first, how = words(tmp_path, cohort={"deaths": False, "events": STROKE}, clocks=["phenoage"])
    assert "in predicting stroke" in first and "The outcome was stroke." in how
    assert not re.search("died|death|held-out|trained|AUC at 10", first + how)


def test_too_few_deaths_give_no_ranking_and_no_small_count(tmp_path):
    table = clinic().assign(died=lambda people: 1 * (people.index < 7))
    first, how = words(tmp_path, table, clocks=["phenoage"], evaluation={"suppress_below": 8})
    assert "fewer than 8 died" in first and "not ranked here, since too few" in first
    assert "Cox" not in how and "Counts under 8 are withheld" in how


def test_clocks_trained_on_everyone_are_not_said_to_be_held_out(tmp_path):
    first, how = words(tmp_path, gold=GOLD | {"train_on": "all"}, split={"folds": 2})
    assert "optimistic" in first and "held-out" not in first
    assert "Nobody was held out" in how and "each fold" not in how


def test_with_folds_the_methods_describe_folds_and_no_split(tmp_path):
    first, how = words(tmp_path, gold=GOLD, split={"folds": 2})
    assert "each fold was scored" in how and "70%" not in how and not re.search("held-out|optimistic", first)


def test_it_is_said_what_is_weighted_and_the_users_models_are_given(tmp_path):
    table = clinic().assign(w=lambda people: 1 + people["id"] % 3)
    table["diet"] = np.where(table["id"] % 2, "poor", "good")
    cohort = {"survey": {"weight": "w"}, "covariates": {"diet": {"column": "diet", "reference": "good"}}}
    own = {
        "cohort": "clinic",
        "exposures": "diet",
        "adjustments": {"mine": ["sex", "smoking"]},
        "time_scale": "age",
    }
    first, how = words(tmp_path, table, cohort, clocks=["phenoage"], study=own)
    for text in (first, how):
        assert (
            "study's estimates are weighted" in text and "are unweighted, except in evidence table 6" in text
        )
    plain = words(tmp_path, table, cohort, clocks=["phenoage"], study=own | {"weighted": False})
    assert "estimates are weighted" not in " ".join(plain) and "unweighted least squares" in plain[1]
    assert "Diet: poor, against good" in first and "“mine” for sex and smoking" in how and "had age as" in how


def test_exclusions_that_the_data_do_not_allow_are_named(tmp_path):
    simulated("screening", 3000).to_csv(tmp_path / "clinic.csv", index=False)
    spec = {"path": "clinic.csv", "preset": "simulated_screening", "columns": {"cause": None, "stroke": None}}
    study = Study(
        tmp_path, cohorts={"clinic": spec}, danhi={"cohort": "clinic", "model_ages": [49, 50]}, evidence=False
    )
    assert "nobody was excluded for stroke at baseline or an extrinsic death" in " ".join(
        methods(finished(study), "1")
    )


def test_a_count_does_not_give_away_its_small_remainder():
    text = described("Clinic", People(100, 50.0, None, 0, 99, 4.0, 97), "death", 5, {})
    assert "Nearly all were followed" in text and "nearly all died" in text and not re.search("9[79]", text)


def test_a_gain_whose_interval_holds_zero_is_not_called_clear():
    row = {"cohort": "a", "set": "s", "outcome": "death", "predictor": "phenoage", "n": 90, "events": 20}
    row |= {
        "added": 0.01,
        "added_low": -0.01,
        "added_high": 0.03,
        "c_with_age_and_sex": 0.71,
        "basis": "published",
    }
    league = pd.DataFrame([row])
    clocks = [Clock("phenoage", "PhenoAge", "", "published")]
    (text,) = verdict(ranking(clocks, league), league, {"a": False}, {"a": "A", "phenoage": "PhenoAge"})
    assert "PhenoAge does not clearly improve on age in" in text and "0.700 for age alone" in text


def test_a_column_has_one_number_of_decimals_and_no_raw_text():
    table = pd.DataFrame(
        {"variable": ["a", "b", "c"], "years": [12.0, 0.25, -8.9e-07], "selected": [True, False, True]}
    )
    ((_, rows),) = printed(table, {}).blocks[0].groups
    assert [row[1:] for row in rows] == [["12.000", "Yes"], ["0.250", "No"], ["0.000", "Yes"]]


def test_a_wide_table_continues_with_its_labels_and_loses_no_column():
    table = pd.DataFrame({"variable": ["a", "b"]} | {f"x{i}": [i, 100 + i] for i in range(25)})
    rows = [block.groups[0][1][1] for block in printed(table, {}).blocks]
    assert [row[0] for row in rows] == ["b"] * 3
    assert [cell for row in rows for cell in row[1:]] == [str(100 + i) for i in range(25)]


def test_a_card_is_in_the_markers_own_units_and_has_nobodys_age():
    crp = Input(name="crp", unit="mg/dL", transform="log1p", mean=np.log1p(0.3), limits=(-1, np.log1p(5)))
    model = load_model("phenoage").model_copy(update={"inputs": [crp], "ages": (21.3, 97.2)})
    assert cards.markers(model, {}).blocks[0].groups[0][1] == [
        ["crp", "mg/dL", "ln(1 + x)", "0.30", "up to 5.00"]
    ]
    assert cards.ages(model) == "20 to 100"


@pytest.mark.parametrize("deaths", [True, False])
def test_every_skipped_item_says_what_to_add(tmp_path, deaths):
    spec = clinic_cohort(clinic(), tmp_path, deaths, events=STROKE)
    gold = GOLD | {"outcome": "stroke"}
    with chdir(tmp_path):
        layout = Layout({"name": "test", "cohorts": {"clinic": spec}, "gold": gold, "evidence": True})
    lacks = {lack for items in layout.catalogue.values() for item in items.values() for lack in item.lacks}
    assert len(lacks) > 5
    for text in (with_remedy(lack, labels(layout.plan)) for lack in lacks):
        assert re.search(r"\. (If the data have that|Give|Add)", text) and "_" not in re.sub(
            "`.*?`", "", text
        ), text
