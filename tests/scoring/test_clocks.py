"""Each clock against its paper's worked case or its formula, through the Python API."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lifelines import CoxPHFitter
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import mahalanobis
from scipy.stats import linregress
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.api import Logit, add_constant
from statsmodels.duration.hazard_regression import PHReg
from support import OUTCOME, UNITS, simulated

import bioclocks
from bioclocks import BioclocksError
from bioclocks.clocks import danhi, gold, spline_fit
from bioclocks.clocks.inputs import standard_input
from bioclocks.clocks.registry import shipped_models
from bioclocks.evaluation.models import marker_curves
from bioclocks.markers.dictionary import dictionary
from bioclocks.markers.names import identify

PERSON = {"age": 50, "mcv": 90, "rdw": 13, "lymphocyte_pct": 30, "glucose (mmol/L)": 5}
GOLD_CASE = PERSON | {
    "creatinine (mg/dL)": 1,
    "albumin (g/dL)": 4,
    "alp": 80,
    "wbc": 7,
    "ggt": 25,
    "crp (mg/L)": 3,
}
PHENOAGE_CASE = PERSON | {
    "creatinine (umol/L)": 79.6,
    "albumin (g/L)": 43,
    "alp": 70,
    "wbc": 6,
    "crp (mg/dL)": 0.2,
}


def fit(clock, people, **settings):
    return bioclocks.fit(clock, people, units=UNITS, **OUTCOME, **settings)


def score(people, model, **options):
    return bioclocks.score(people, model, **{"units": UNITS} | options)


@pytest.fixture
def adults(survey):
    return survey[survey["age"] >= 20]


@pytest.mark.parametrize(
    ("model", "case", "expected"),
    [
        ("gold_nhanes", GOLD_CASE, 51.102),
        ("gold_ukb", GOLD_CASE, 50.747),
        ("light_nhanes", GOLD_CASE, 50.440),
        ("light_ukb", GOLD_CASE, 53.383),
        ("light_charls", GOLD_CASE, 52.173),
        ("phenoage", PHENOAGE_CASE, 43.274),
        ("phenoage_bioage", PHENOAGE_CASE, 45.169),
    ],
)
def test_worked_cases(model, case, expected):
    assert bioclocks.score(pd.DataFrame([case]), model)[f"{model}_age"].item() == pytest.approx(
        expected, abs=5e-4
    )


@pytest.mark.parametrize("rows", [400, 4000])
def test_danhi_finds_the_same_models_from_each_other_as_from_zero(adults, rows):
    men = adults[adults["sex"] == "M"][:rows]
    x, age = np.column_stack([np.ones(len(men)), men[danhi.MARKERS]]), men["age"].to_numpy()
    for model in fit("danhi", men, model_ages=(30, 70)).ensembles["male"].models[::10]:
        expected = Logit(age >= model.age, x).fit(disp=False)
        assert_allclose(model.coefficients, expected.params, atol=1e-7)
        assert_allclose(model.se, expected.bse, rtol=1e-4)


def test_danhi_follows_its_equations(adults):
    men = adults[adults["sex"] == "M"]
    x, expected = add_constant(men[danhi.MARKERS]), 0
    for age in (44, 45, 46):
        risk = Logit(men["age"] >= age, x).fit(disp=False).predict()
        false_positive, true_positive, thresholds = roc_curve(
            men["age"] >= age, risk, drop_intermediate=False
        )
        best = np.argmax(true_positive - false_positive)
        expected += age * (risk - thresholds[best : best + 2].mean()) / 3
    model = fit("danhi", men, model_ages=(44, 46))
    assert_allclose(score(men, model)["danhi_diff"], expected, atol=1e-7)
    assert "not comparable" in model.provenance.notes[0]
    women = score(adults[adults["sex"] == "F"], model)
    assert women["danhi_age"].isna().all() and women["danhi_flag"].str.contains("no model for this sex").all()


def test_golds_cox_variant_holds_age_as_an_offset(adults):
    per_year = CoxPHFitter().fit(adults[["days", "died", "age"]], "days", "died").params_["age"]
    offset = per_year * (adults["age"].to_numpy() - 50)
    effects = (
        PHReg(adults["days"], adults[["rdw", "albumin"]], adults["died"], offset=offset, ties="efron")
        .fit()
        .params
    )
    model = fit("gold", adults, markers=["rdw", "albumin"], method="cox", limits=None)
    assert_allclose(list(model.formulas["all"].weights.values()), effects / per_year, rtol=1e-4)


def test_gold_leaves_extremes_out_of_training_and_clamps_them_in_scoring(adults):
    people = adults.assign(wbc=np.r_[400, 300, adults["wbc"][2:]])
    model = fit("gold", people, markers=["wbc"])
    assert model.provenance.people == len(people) - 2
    assert model.inputs[0].limits[1] == pytest.approx(people["wbc"].mean() + 5 * people["wbc"].std())
    scored = score(people, model)
    assert scored["gold_diff"].iloc[0] == scored["gold_diff"].iloc[1]
    assert scored["gold_flag"].iloc[0] == "outside training range (clamped): wbc"
    assert scored["gold_diff"][2:].mean() == pytest.approx(0, abs=1e-9)


def test_kdm_follows_klemera_and_doubal(adults):
    markers, women = (
        ["sbp", "total_cholesterol", "hba1c", "bun"],
        adults.query("sex == 'F' and 30 <= age <= 75"),
    )
    age, x = women["age"].to_numpy(), women[markers].to_numpy()
    k, q, r = np.array([linregress(age, column)[:3] for column in x.T]).T
    s = np.sqrt(((x - q - np.outer(age, k)) ** 2).sum(axis=0) / (len(age) - 2))
    n, d = (x - q) @ (k / s**2), (k**2 / s**2).sum()
    typical = (abs(k / s) * abs(r)).sum() / abs(k / s).sum()
    v = np.var(n / d - age, ddof=1) - (1 - typical**2) / typical**2 * 45**2 / (12 * 4)
    model = fit("kdm", adults, markers=markers, limits=None)
    assert_allclose(score(women, model)["kdm_age"], (n + age / v) / (d + 1 / v), atol=1e-8)


def test_mahalanobis_distance_equals_scipys(adults):
    men = adults[adults["sex"] == "M"]
    young = men.query("age <= 30 and hypertension + diabetes + cancer + stroke == 0")[gold.MARKERS]
    precision = np.linalg.inv(young.cov())
    expected = [mahalanobis(person, young.mean(), precision) for person in men[gold.MARKERS].to_numpy()[:20]]
    assert_allclose(
        score(men[:20], fit("mahalanobis", adults, limits=None))["mahalanobis_distance"], expected
    )


def test_pca_age_equals_scikit_learns(adults):
    pipeline = make_pipeline(StandardScaler(), PCA(5), LinearRegression()).fit(
        adults[gold.MARKERS], adults["age"]
    )
    found = score(adults, fit("pca_age", adults, limits=None))["pca_age_age"]
    assert_allclose(found, pipeline.predict(adults[gold.MARKERS]), atol=1e-8)


def test_refitted_phenoage_is_the_age_of_equal_risk(adults):
    """With markers that say nothing, that age is the person's own."""
    noise = adults.assign(noise=np.random.default_rng(0).normal(size=len(adults)))
    assert (
        score(noise, fit("phenoage_refit", noise, markers=["noise"]))["phenoage_refit_diff"].abs().mean()
        < 0.5
    )
    real = score(adults, fit("phenoage_refit", adults))
    assert (
        real["phenoage_refit_age"].corr(real["true_log_hazard"])
        > real["age"].corr(real["true_log_hazard"]) + 0.02
    )


def test_gold_spline_finds_a_u_shape_is_flat_beyond_its_range_and_flags_gaps():
    people, rng = simulated("survey", 12_000), np.random.default_rng(0)
    years = 0.1 * (people["mcv"].clip(78, 102) - 90) ** 2
    death = rng.exponential(365.25 / np.exp(-4.5 + 0.08 * (people["age"] - 50 + years)))
    people = people.assign(days=np.minimum(death, 4000), died=1 * (death < 4000))
    model = fit("gold_spline", people, markers=["mcv", "rdw", "wbc", "albumin"])
    grid = pd.DataFrame({"mcv": [80, 90, 100, 140, 150, np.nan]}).assign(
        age=70, sex="F", rdw=13, wbc=7, albumin=4
    )
    scored = score(grid, model, explain=True)
    low, middle, high, far, farther, gap = scored["gold_spline_years_mcv"]
    assert [low - middle, high - middle] == pytest.approx([10, 10], abs=2.5)
    assert far == farther and middle < gap < low
    assert scored["gold_spline_flag"].iloc[-1] == "imputed: mcv"
    assert score(grid.assign(rdw=np.nan), model)["gold_spline_flag"].iloc[-1] == "too many markers missing"


def test_the_bands_of_a_curve_are_as_wide_as_it_varies_between_studies():
    curves = []
    for rng in map(np.random.default_rng, range(30)):
        age, rdw = rng.uniform(40, 90, 3000), rng.uniform(11, 15, 3000)
        death = rng.exponential(np.exp(4.5 - 0.08 * (age - 50 + 3 * (rdw - 13))))
        people = {"age": age, "rdw": rdw, "time": death.clip(max=12), "event": death < 12}
        model = spline_fit.fit(people | {"draw": rng.random(3000)}, [standard_input("rdw")])
        curves.append(marker_curves(model).query("at_age == 'Age 75'"))
    curves = pd.concat(curves).assign(truth=lambda curve: 3 * (curve["value"] - 13))
    assert curves["truth"].between(curves["years_low"], curves["years_high"]).mean() > 0.9
    errors = (curves["years"] - curves["truth"]) / (curves["years_high"] - curves["years"]) * 1.96
    assert 0.7 < errors.std() < 1.2


def with_inputs_of(model, people):
    """Where the model cannot do without what the simulator does not give, plausible values are drawn."""
    rng, added = np.random.default_rng(1), {}
    for marker in model.inputs:
        if marker.kind == "feature":
            added[marker.name] = rng.normal(size=len(people))
        elif not (model.max_missing or marker.optional or any(marker.name == identify(c) for c in people)):
            known = dictionary()[marker.name]
            added[f"{marker.name} ({known.unit})"] = rng.uniform(*known.median, len(people))
    return people.join(pd.DataFrame(added, people.index))


@pytest.mark.parametrize("name", shipped_models())
def test_a_score_is_the_same_alone_as_in_a_crowd_and_its_parts_sum_to_it(name, adults):
    adults = with_inputs_of(bioclocks.load_model(name), adults)
    crowd = score(adults, name, explain=True)
    alone = pd.concat([score(adults[i : i + 1], name, explain=True) for i in (0, 1500, 5000)])
    assert_allclose(alone[f"{name}_age"], crowd.loc[alone.index, f"{name}_age"], atol=1e-9, rtol=0)
    assert crowd[f"{name}_age"].notna().all()
    if bioclocks.load_model(name).additive:
        assert_allclose(crowd.filter(like="_years_").sum(axis=1), crowd[f"{name}_diff"], atol=1e-8)


@given(st.data())
def test_row_order_and_units_change_no_score(data):
    people = simulated("survey", 2000)
    units = {name: data.draw(st.sampled_from(dictionary()[name].accepted_units)) for name in gold.MARKERS}
    changed = people.assign(
        **{n: dictionary()[n].in_unit(people[n].to_numpy(), unit) for n, unit in units.items()}
    )
    changed = changed.sample(frac=1, random_state=data.draw(st.integers(0, 1000)))
    found = score(changed, bioclocks.fit("gold", changed, units=units, **OUTCOME), units=units)
    assert_allclose(found.sort_index()["gold_age"], score(people, fit("gold", people))["gold_age"], atol=1e-7)


@pytest.mark.parametrize(
    "clock", ["gold", "light", "kdm", "mahalanobis", "pca_age", "phenoage_refit", "danhi"]
)
def test_a_saved_model_scores_as_it_did(clock, adults, tmp_path):
    model = fit(clock, adults)
    model.save(tmp_path / "model.json")
    assert_array_equal(
        score(adults, tmp_path / "model.json")[f"{clock}_age"], score(adults, model)[f"{clock}_age"]
    )


@pytest.mark.parametrize(
    ("clock", "change", "message"),
    [
        ("gold", lambda p: p.assign(died=0), "no deaths"),
        ("gold", lambda p: p.assign(rdw=13.0), "rdw is constant"),
        ("gold", lambda p: p.assign(alp=3 * p["ggt"]), "combination of the others"),
        ("gold", lambda p: p.assign(days=-p["days"]), "negative follow-up"),
        ("gold", lambda p: p.assign(died=1 - p["died"], days=8000 - p["days"]), "does not rise with age"),
        ("danhi", lambda p: p.query("40 <= age <= 69"), r"model_ages: \[41, 69\]"),
        ("danhi", lambda p: p.assign(sbp=80 + p["age"]), "separates"),
        ("danhi", lambda p: p.assign(ast=20.0), "ast is constant"),
        ("golf", lambda p: p, "Did you mean 'gold'"),
    ],
)
def test_data_that_cannot_train_a_clock_get_a_reason(adults, clock, change, message):
    with pytest.raises(BioclocksError, match=message):
        fit(clock, change(adults))


def test_a_model_says_when_its_events_for_each_parameter_are_too_few(adults):
    assert not fit("gold", adults).provenance.notes
    assert "under 10 events for each of its 10 parameters" in fit("gold", adults[:300]).provenance.notes[0]
    assert "under 10 people for each parameter" in fit("danhi", adults[:1500]).provenance.notes[0]
