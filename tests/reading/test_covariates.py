"""A covariate's levels, logarithm and weight, and what follows from a study file alone."""

import pytest
from support import canonical

from bioclocks import BioclocksError
from bioclocks.cohort.cohort import Cohort
from bioclocks.pipeline.layout import Layout

TABLE = "age,bmi,x,habit,w,wx\n50,24.9,0,never,1,\n51,25,2,Current,1,3\n52,30,3,former,1,3\n53,,4,,1,0\n"


def read(tmp_path, **covariates):
    (path := tmp_path / "people.csv").write_text(TABLE)
    columns = {"age": "age", "bmi": "bmi"}
    return canonical(path, columns=columns, survey={"weight": "w"}, covariates=covariates)[0]


def test_cuts_close_on_the_left_and_a_weight_is_whole(tmp_path):
    habit = {"column": "habit", "order": ["never", "former", "current"]}
    x = {"column": "x", "transform": "log1p", "weight": "wx"}
    people = read(tmp_path, size={"column": "bmi", "cuts": [25, 30]}, habit=habit, x=x)
    assert list(people["size"][:3]) == ["<25", "25 to <30", "30+"] and people["size"].isna()[3]
    assert list(people["habit"][:3]) == ["never", "current", "former"]
    assert list(people["x"]) == [0, 2, 3, 4] and list(people["survey_weight:x"]) == [0, 3, 3, 0]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"column": "x", "transform": "log2"}, "no log2.*log1p"),
        ({"column": "habit", "order": ["never", "former"]}, "Current.*`order`"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(tmp_path, spec, message):
    with pytest.raises(BioclocksError, match=message):
        read(tmp_path, x=spec)


def test_the_weights_and_markers_behind_a_variable():
    covariates = {"protein": "LBXSAL", "size": {"column": "bmi", "cuts": [25]}, "fat": "triglycerides"}
    cohort = Cohort.parse({"source": "nhanes", "covariates": covariates})
    assert [cohort.markers_behind(name) for name in ("protein", "size", "sex")] == [
        {"albumin", "globulin"},
        {"bmi"},
        set(),
    ]
    assert cohort.weights_for(["age", "fat"]) == [
        "survey_weight",
        "survey_fasting_weight",
        "survey_weight:fat",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cycles": [2017, "2017-2020"]}, "Keep one"),
        ({"cycles": [2004]}, "not a cycle"),
        ({"cycles": [2005], "tables": ["L06BMT_C"]}, "It is of 2003-2004"),
        ({"cycles": [2005], "tables": ["PBCDD"]}, "Did you mean 'PBCD'"),
        ({"cycles": [2011, 2013]}, "needs crp"),
    ],
)
def test_cycles_and_tables_are_checked_without_any_file(keys, message):
    with pytest.raises(BioclocksError, match=message):
        Layout({"name": "test", "clocks": ["phenoage"], "cohorts": {"us": {"source": "nhanes", **keys}}})
