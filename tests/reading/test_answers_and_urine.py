"""Questions as inputs, and urine results beside the blood's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bioclocks import score
from bioclocks.clocks.inputs import standard_input
from bioclocks.clocks.linear import Linear
from bioclocks.cohort.build import CanonicalBlocks
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.split import Split
from bioclocks.errors import BioclocksError
from bioclocks.reading.frame import Frame


def read(name, table, **stated):
    """The Diff of a model that is only this input."""
    formula = {"intercept": 0, "weights": {name: 1}}
    model = Linear(inputs=[standard_input(name)], ages=(20, 90), formulas={"all": formula})
    return score(pd.DataFrame(table).assign(age=50), model, **stated)["clock_diff"]


def test_yes_and_no_in_any_spelling():
    cells = ["Yes", "no", "Y", "n", "TRUE", "false", "1", "0", "Refused", "Don't know", None]
    assert_allclose(read("has_diabetes", {"Diabetes": cells}), [1, 0] * 4 + [np.nan] * 3)
    assert_allclose(
        read("health_rating", {"self_rated_health": ["very good", "Good", "3", "poor"]}), [1, 2, 3, 4]
    )


@pytest.mark.parametrize(("name", "cell"), [("has_diabetes", 2), ("walking_aid", 0.5), ("health_rating", 5)])
def test_another_code_is_refused(name, cell):
    with pytest.raises(BioclocksError, match="is not one of"):
        read(name, {name: [1, cell]})


def test_answers_in_a_long_table():
    long = {"id": [1, 2, 1, 2], "test": ["diabetes"] * 2 + ["other"] * 2, "result": ["yes", "no", "3", "4"]}
    assert_allclose(read("has_diabetes", long), [1, 0])


def test_a_mapped_disease_answers_its_question():
    people = pd.DataFrame({"age": 50, "dm": [1, 2, 9], "chd": [1, 0, 0], "mi": [None, None, 0]})
    diabetes = {"column": "dm", "present": 1, "absent": 2, "missing": 9}
    columns = {"age": "age", "diabetes": diabetes, "has_heart_disease": ["chd", "mi"]}
    cohort = Cohort.parse({"path": "people.csv", "columns": columns})
    (canonical,) = CanonicalBlocks(cohort, Frame(people), 1, Split())
    assert set(cohort.markers) == {"has_diabetes", "has_heart_disease"} | cohort.markers_behind("diabetes")
    assert_allclose(canonical["has_diabetes"], [1, 0, np.nan])
    assert_allclose(canonical["has_heart_disease"], [1, np.nan, 0])


@pytest.mark.parametrize(
    "columns",
    [
        {"UACR (mg/g)": [30]},
        {"ACR (mg/mmol)": [3.3937]},
        {"Albumin/Creatinine Ratio, Urine (mg/g)": [30]},
        {"Albumin, urine (mg/L)": [36], "Urine creatinine (mg/dL)": [120], "Creatinine (mg/dL)": [1]},
        {"URXUMA": [36], "URXUCR": [120]},
    ],
)
def test_the_ratio_is_read_or_derived(columns):
    assert_allclose(read("uacr", columns), [30], rtol=1e-4)


@pytest.mark.parametrize(
    "header", ["Urine albumin", "urine albumin first", "Albumin in urine 2", "URXUMA", "uacr"]
)
def test_urine_is_never_the_bloods(header):
    with pytest.raises(BioclocksError, match=r"another test|the header says"):
        read("albumin", {header: [40]}, columns={"albumin": header}, units={"albumin": "g/L"})
