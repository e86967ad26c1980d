"""Percentiles among peers and retest errors: their arithmetic, and sex where only they need it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from support import PHENOAGE, UNITS, Study, bioclocks, clinic, clinic_cohort

from bioclocks import BioclocksError, load_model, score
from bioclocks.clocks.inputs import Input
from bioclocks.clocks.linear import Formula, Linear
from bioclocks.clocks.reference_fit import fit_reference, fit_retest
from bioclocks.clocks.registry import shipped_models
from bioclocks.cohort.cycles import LINKED
from bioclocks.pipeline.references import latest_cycles, why_not_scored

ABOUT = {"population": "simulated people", "cycles": ["one"], "weight": "weight"}
DIFF_IS_X = Linear(
    inputs=[Input(name="x", kind="custom")],
    ages=(20, 80),
    formulas={"all": Formula(intercept=0, weights={"x": 1})},
)
LIGHT = {"age": 50, "creatinine (mg/dL)": 0.9, "glucose (mg/dL)": 95, "crp (mg/L)": 2}


def percentiles(**columns):
    scored = score(pd.DataFrame(LIGHT | columns.pop("table")), "light_nhanes", **columns)
    assert scored["light_nhanes_age"].notna().all()
    return scored["light_nhanes_percentile"].to_numpy()


@pytest.mark.parametrize("name", [name for name in shipped_models() if load_model(name).reference])
def test_a_percentile_is_plain_interpolation_of_the_file(name):
    stored, rng = json.loads(shipped_models()[name].read_text())["reference"], np.random.default_rng(1)
    ages = stored["ages"]
    age = np.r_[ages, rng.uniform(ages[0], ages[-1] + 1, 200)]
    diff, male = rng.normal(0, 12, len(age)), rng.integers(0, 2, len(age))
    expected = []
    for one, years, is_male in zip(diff, age, male, strict=True):
        columns = zip(*stored["sexes"]["male" if is_male else "female"]["diffs"], strict=True)
        expected.append(np.interp(one, [np.interp(years, ages, c) for c in columns], stored["percentiles"]))
    assert_allclose(load_model(name).reference.percentile(diff, age, male), expected, atol=1e-9)


def test_a_reference_finds_a_known_population_from_a_biased_sample():
    rng, count = np.random.default_rng(1), 200_000
    age, male, z = rng.integers(20, 80, count), rng.integers(0, 2, count), rng.normal(size=count)
    chance = np.where(z > 0, 1, 0.4)
    kept = rng.random(count) < chance
    people = pd.DataFrame({"age": age, "male": male, "x": 0.3 * age + 2 * male + (3 + male) * z})[kept]
    reference = fit_reference(DIFF_IS_X, people, 1 / chance[kept], **ABOUT)
    age, male, z = (values.ravel() for values in np.meshgrid([20, 47.5, 79], [0, 1], [-2, -1, 0, 0.7, 2]))
    found = reference.percentile(0.3 * age + 2 * male + (3 + male) * z, age, male)
    assert_allclose(found, 100 * norm.cdf(z), atol=2)
    assert_allclose(reference.typical_parts(age, male)["x"], 0.3 * age + 2 * male, atol=0.2)


def test_no_quantile_is_that_of_a_few_heavy_people():
    rng = np.random.default_rng(1)
    people = pd.DataFrame({"age": rng.integers(20, 60, 4000), "male": np.arange(4000) % 2})
    people["x"], weights = rng.normal(size=4000), np.ones(4000)
    people.loc[:7, ["age", "x"]], weights[:8] = [40, 30], 10
    reference = fit_reference(DIFF_IS_X, people, weights, **ABOUT)
    assert np.max(reference.sexes["male"].diffs) < 10


def test_the_retest_error_is_that_of_one_score_and_one_person_does_not_move_it():
    first, second = np.random.default_rng(1).normal(0, 2, (2, 20_000))
    second[0] = 1000
    retest = fit_retest(first, second, days=10, source="simulated people")
    assert retest.sd == pytest.approx(2, rel=0.03)
    assert np.mean(np.abs(second - first) < retest.least_change) == pytest.approx(0.95, abs=0.001)


def test_there_is_no_percentile_beyond_the_references_ages_and_the_tails_are_held():
    found = percentiles(table={"sex": "F", "age": [19.9, 20, 79.9, 80]})
    assert list(np.isnan(found)) == [True, False, False, True]
    table = {"sex": "M", "creatinine (mg/dL)": [0.4, 1, 3], "glucose (mg/dL)": [60, 95, 300]}
    assert list(percentiles(table=table)[[0, 2]]) == [1, 99]


@pytest.mark.parametrize(
    ("table", "stated", "blank", "said"),
    [
        ({"id": [1, 2]}, {}, [True, True], "no usable sex: 2"),
        ({"sex": [1, 2]}, {}, [True, True], "Say what the codes mean"),
        ({"sex": [1, 2, 9]}, {"sex": {"male": 1, "female": 2}}, [False, False, True], "no usable sex: 1"),
        ({"Gender": ["M", "F", "other", None]}, {}, [False, False, True, True], "no usable sex: 2"),
        ({"sex": ["H", "M"]}, {}, [True, True], "not a known sex"),
        ({"sex": ["M", "F"], "SEX": ["M", "M"]}, {}, [True, True], "could both be sex"),
    ],
)
def test_a_sex_that_cannot_be_read_blanks_only_the_percentile(caplog, table, stated, blank, said):
    caplog.set_level("INFO")
    assert list(np.isnan(percentiles(table=table, **stated))) == blank
    assert said in caplog.text


def test_the_command_the_api_and_a_study_agree(tmp_path):
    study = Study(tmp_path, clocks=["phenoage"], cohorts={"clinic": clinic_cohort(clinic(300), tmp_path)})
    study.score_in_process()
    in_study = pd.read_parquet(next((study.out / "work").rglob("phenoage.parquet")))["percentile"]
    units = {name: UNITS[name] for name in PHENOAGE}
    options = [f"--unit={name}={unit}" for name, unit in units.items()]
    done = bioclocks("score", tmp_path / "clinic.csv", "--model", "phenoage", *options)
    assert in_study.notna().mean() > 0.8
    assert_allclose(pd.read_csv(io.StringIO(done.stdout))["phenoage_percentile"], in_study, atol=1e-6)
    assert_allclose(score(clinic(300), "phenoage", units=units)["phenoage_percentile"], in_study, atol=1e-6)


def test_a_users_own_percentile_column_is_not_overwritten():
    with pytest.raises(BioclocksError, match="already has a column 'light_nhanes_percentile'"):
        percentiles(table={"light_nhanes_percentile": [3]})


@pytest.mark.parametrize("damage", [list.pop, list.reverse])
def test_a_damaged_reference_is_refused(tmp_path, damage):
    stored = json.loads(shipped_models()["phenoage"].read_text())
    damage(stored["reference"]["sexes"]["female"]["diffs"][3])
    (tmp_path / "model.json").write_text(json.dumps(stored))
    with pytest.raises(BioclocksError, match=r"damaged.*reference"):
        load_model(tmp_path / "model.json")


def test_cycles_are_the_latest_and_stay_on_one_side_of_a_step():
    peers = dict.fromkeys(LINKED, pd.DataFrame(index=range(2000)))
    assert latest_cycles(load_model("light_nhanes"), peers) == LINKED[-4:]
    assert [cycle.name for cycle in latest_cycles(load_model("phenoage"), peers)] == ["2013", "2015", "2017"]


def test_a_model_that_nhanes_cannot_score_is_told_apart(tmp_path):
    DIFF_IS_X.save(tmp_path / "own.json")
    assert "needs x" in why_not_scored(str(tmp_path / "own.json"))
    assert why_not_scored("phenoage") is None
