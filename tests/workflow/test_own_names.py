"""A user's own marker or covariate keeps its meaning when the dictionary gains its name."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioclocks import fit, score
from bioclocks.clocks.inputs import standard_input
from bioclocks.clocks.linear import Linear
from bioclocks.cohort.build import CanonicalBlocks
from bioclocks.cohort.split import Split
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import dictionary, yields_its_name
from bioclocks.pipeline.nhanes import fit_to_cycles
from bioclocks.reading.frame import Frame
from bioclocks.sources.nhanes.files import cohort_files
from bioclocks.study.config import Study
from bioclocks.study.plan import Plan

GAINED = [name for name in dictionary() if yields_its_name(name)]


@pytest.fixture(scope="module")
def people():
    """Its marker has negative values, which none of the dictionary's can."""
    rng = np.random.default_rng(1)
    age, value = rng.uniform(30, 80, 400), rng.normal(0, 3, 400)
    time = rng.exponential(np.exp(7 - 0.08 * age - 0.2 * value))
    return pd.DataFrame({"age": age, "x": value, "years": time.clip(0.1, 15), "died": (time < 15) * 1})


def study_of(name, **more):
    columns = {"age": "age", "follow_up": {"column": "years", "unit": "years"}, "died": "died", name: "x"}
    cohorts = {"own": {"path": "own.csv", "columns": columns}}
    sections = {"markers": {name: {"unit": "AU"}}, "gold": {"cohort": "own", "markers": [name]}}
    return Study.parse({"name": "old", "cohorts": cohorts, **sections, **more})


def trained_scores(name, people):
    study = study_of(name)
    cohort, clock = study.cohorts["own"], Plan(study).clocks["gold"]
    (canonical,) = CanonicalBlocks(cohort, Frame(people), 1, Split())
    inputs = clock.training.inputs
    model = clock.training.fit(
        clock.training.people.read(canonical.filter, canonical.filter, inputs, None), inputs
    )
    scoring = clock.scoring(cohort)
    return model, scoring.score(canonical.filter(scoring.columns([model])), [model])["age"]


def test_every_gained_name_gives_the_numbers_of_any_other(people):
    assert {"cotinine", "ferritin", "cystatin_c", "urea", "uacr", "has_diabetes"} <= set(GAINED)
    _, expected = trained_scores("kappa", people)
    for name in GAINED:
        model, found = trained_scores(name, people)
        assert (model.inputs[0].name, model.inputs[0].kind) == (name, "custom")
        assert_allclose(found, expected, err_msg=name)
        assert_allclose(score(people.rename(columns={"x": name}), model)["gold_age"], expected, err_msg=name)


def test_fit_takes_a_plain_column_as_it_is(people):
    ages = []
    for name in ("kappa", "ferritin"):
        table = people.rename(columns={"x": name})
        model = fit("gold", table, markers=[name], follow_up="years", follow_up_unit="years")
        ages.append(score(table, model)["gold_age"])
    assert_allclose(*ages)


@pytest.mark.parametrize(("own", "ours"), [("cotinine", "cotinine"), ("urea", "bun")])
def test_no_model_takes_it_for_the_dictionarys(own, ours, tmp_path):
    formulas = {"all": {"intercept": 0, "weights": {ours: 1}}}
    Linear(inputs=[standard_input(ours)], ages=(20, 90), formulas=formulas).save(tmp_path / "ours.json")
    with pytest.raises(BioclocksError, match=f"needs {ours}"):
        Plan(study_of(own, clocks=[str(tmp_path / "ours.json")]))


def test_the_first_names_stay_reserved():
    with pytest.raises(BioclocksError, match="already has a meaning"):
        study_of("albumin")


def nhanes(cohort, **more):
    config = {
        "name": "old",
        "cohorts": {"us": {"source": "nhanes", **cohort}},
        "clocks": ["phenoage"],
        **more,
    }
    return fit_to_cycles(Study.parse(config), config).cohorts["us"]


def test_an_own_name_displaces_the_presets():
    own = nhanes({"tables": ["COT"], "columns": {"cotinine": "LBXCOT"}}, markers={"cotinine": {}})
    assert "cotinine" not in own.markers and own.read_from[own.variables["cotinine"]].column == ["LBXCOT"]
    section = {"cohort": "us", "exposures": ["cotinine"]}
    covariate = nhanes({"tables": ["COT"], "covariates": {"cotinine": "LBXCOT"}}, study=section)
    assert covariate.read_from[covariate.variables["cotinine"]].column == ["LBXCOT"]
    assert "LAB06.xpt" not in cohort_files(covariate)


def test_further_tables_are_read_only_for_a_study_that_uses_them():
    plain = set(cohort_files(nhanes({"cycles": [2005]})))
    asking = nhanes({"cycles": [2005]}, study={"cohort": "us", "exposures": ["uacr"]})
    assert set(cohort_files(asking)) - plain == {"ALB_CR_D.xpt"}
    assert not plain & {"COT_D.xpt", "VID_D.xpt"}


def test_the_gold_section_brings_in_no_clock_of_a_subsample():
    study = Study.parse({"name": "us", "cohorts": {"us": {"source": "nhanes"}}, "gold": {"cohort": "us"}})
    assert not {"linage2", "bortz", "pac"} & set(Plan(study).clocks)
