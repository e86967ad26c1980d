"""A study of an exposure, in a user's own table and under a design."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lifelines import AalenJohansenFitter, CoxPHFitter
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency, t
from statsmodels.formula.api import logit, ols, wls
from statsmodels.stats.multitest import multipletests
from support import UNITS, Study, clinic, clinic_cohort, row, sample_of
from surveys import population, survey_of, under_design

import bioclocks
from bioclocks import BioclocksError
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.evaluation import associations, curves
from bioclocks.evaluation.conditions import Condition
from bioclocks.evaluation.forms import grouping
from bioclocks.evaluation.own_models import Models
from bioclocks.evaluation.request import survey_design
from bioclocks.evaluation.subgroups import subgroups
from bioclocks.stats.cox import Refit
from bioclocks.stats.risk_sets import RiskSets
from bioclocks.stats.survey import Design

OUTCOME = {"follow_up": "days", "follow_up_unit": "days"}


@pytest.fixture(scope="module")
def table():
    table, rng = clinic(3000), np.random.default_rng(0)
    diff = bioclocks.score(table, "phenoage", units=UNITS)["phenoage_diff"]
    table["lead"] = np.exp(0.05 * diff + rng.normal(0, 0.6, 3000)).round(2).where(rng.random(3000) < 0.8)
    table["diet"] = pd.Categorical(rng.choice(["poor", "fair", "good"], 3000), ["poor", "fair", "good"], True)
    return table.assign(diff=diff)


@pytest.fixture(scope="module")
def found(table):
    asked = {"exposures": ["lead", "diet", "copd"], "include": "age >= 45", "adjustments": ["age", "sex"]}
    return bioclocks.associate(table, "phenoage", units=UNITS, resamples=40, clamp=False, **asked, **OUTCOME)


@pytest.fixture(scope="module")
def analysed(table):
    people = table.query("age >= 45").dropna(subset=["lead", "diff"])
    cuts = np.sort(people["lead"])[np.ceil(len(people) * np.array([0.25, 0.5, 0.75])).astype(int) - 1]
    people = people.assign(rank=pd.cut(people["lead"], [0, *cuts, np.inf], labels=False))
    return people.assign(
        male=people["sex"] == "M", faster=1 * (ols("diff ~ age + sex", people).fit().resid > 0)
    )


def adjusted(found, number, **where):
    return row(found.tables[f"table_{number}"], adjustment="adjusted", **where)


def test_without_a_design_each_form_equals_statsmodels_and_lifelines(found, analysed):
    for ours, formula, theirs in (
        ("lead", "lead", "lead"),
        ("lead: Q3", "C(rank)", "C(rank)[T.2]"),
        ("trend(lead)", "rank", "rank"),
    ):
        fits = {
            2: ols(f"diff ~ {formula} + age + sex", analysed).fit(cov_type="HC1"),
            10: logit(f"faster ~ {formula} + age + sex", analysed).fit(disp=0),
        }
        for number, fit in fits.items():
            estimate = adjusted(found, number, term=ours)
            assert_allclose(
                [estimate["coefficient"], estimate["se"]], [fit.params[theirs], fit.bse[theirs]], 1e-5
            )
    total, direct = (
        CoxPHFitter()
        .fit(analysed[["lead", "age", "male", "days", "died", *more]], "days", "died")
        .params_["lead"]
        for more in ([], ["diff"])
    )
    assert adjusted(found, 11, term="lead")["coefficient"] == pytest.approx(total, rel=1e-4)
    assert adjusted(found, 13, term="lead")["percent_mediated"] == pytest.approx(
        100 * (1 - direct / total), 1e-3
    )
    assert adjusted(found, 2, term="lead: Q2")["level_n"] == (analysed["rank"] == 1).sum()
    expected = chi2_contingency(pd.crosstab(analysed["sex"], analysed["rank"])).pvalue
    assert row(found.tables["table_9"], exposure="lead", term="sex: male", level="all")["p"] == pytest.approx(
        expected
    )


def test_ordered_levels_keep_their_order_and_have_a_trend_and_only_declared_terms_share_the_fdr(found):
    effects = found.effects.query("adjustment == 'adjusted'")
    assert list(effects.query("exposure == 'diet'")["term"]) == [
        "diet: poor",
        "diet: fair",
        "diet: good",
        "trend(diet)",
    ]
    declared = effects.dropna(subset="fdr_p")
    assert list(declared["term"]) == ["lead", "diet: fair", "diet: good", "copd"]
    assert_allclose(declared["fdr_p"], multipletests(declared["p"], method="fdr_bh")[1])


def test_the_flow_counts_each_step(found, table, analysed):
    flow = found.tables["table_8"].query("exposure == 'lead'")
    assert row(flow, step="include")["excluded"] == (table["age"] < 45).sum()
    assert list(flow["remaining"].iloc[[0, -1]]) == [len(table), len(analysed)]


def test_the_workflow_gives_the_same_tables_and_its_report_describes_them(found, table, tmp_path):
    covariates = {
        "lead": "lead",
        "diet": {"column": "diet", "order": ["poor", "fair", "good"]},
        "copd": "copd",
    }
    question = {"cohort": "clinic", "exposures": list(covariates), "include": ["age >= 45"], "clamp": False}
    question |= {"adjustments": {"crude": [], "adjusted": ["age", "sex"]}, "resamples": 40}
    cohorts = {"clinic": clinic_cohort(table, tmp_path, covariates=covariates)}
    study = Study(tmp_path, cohorts=cohorts, clocks=["phenoage"], study=question, evidence=False)
    study.run()
    for name, expected in found.tables.items():
        written = pd.read_csv(study.out / f"study/tables/{name}.csv")
        numbers = expected.select_dtypes("number")
        assert_allclose(written[numbers.columns], numbers, rtol=1e-6, err_msg=name)
    assert {path.stem for path in study.out.glob("study/figures/*.pdf")} == set(found.figures)
    page = (study.out / "report.html").read_text()
    share = adjusted(found, 13, term="copd")["percent_mediated"]
    assert f"Diff accounts for {share:.0f}" in page.replace(f"{share:.1f}", f"{share:.0f}")
    assert "age &gt;= 45" in page and "not collapsible" in page and "design-based" not in page


def test_an_exposure_that_the_clock_is_made_of_is_said_to_be(table):
    declared = {"inflamed": {"column": "crp", "cuts": [3]}}
    found = bioclocks.associate(
        table, "phenoage", exposures=["rdw", "inflamed", "lead"], covariates=declared, units=UNITS
    )
    said = found.captions["table_2"]
    assert (
        "RDW is among the inputs of PhenoAge" in said
        and "Inflamed is among" in said
        and "Lead is" not in said
    )


def test_a_logged_number_is_per_doubling_and_its_quarters_stay_in_its_unit(table, found):
    declared = {"lead": {"column": "lead", "transform": "log2"}}
    logged = bioclocks.associate(
        table, "phenoage", exposures="lead", covariates=declared, include="age >= 45", units=UNITS
    )
    expected = ols("diff ~ np.log2(lead)", table.query("age >= 45")).fit().params.iloc[1]
    assert row(logged.effects, adjustment="crude", term="log2(lead)")["years"] == pytest.approx(expected)
    ours, plain = (row(one.effects, adjustment="crude", term="lead: Q2") for one in (logged, found))
    assert [ours[key] for key in ("above", "up_to", "years")] == [
        plain[key] for key in ("above", "up_to", "years")
    ]


@given(st.lists(st.integers(0, 8), min_size=30), st.integers(0, 200))
def test_quarters_hold_everyone_in_order_however_many_share_a_value(values, zeros):
    values = pd.Series([*values, *range(9), *[0] * zeros], dtype=float)
    levels = grouping("x", values, None).recode(values)
    ranges = values.groupby(levels, observed=False).agg(["min", "max"])
    assert (
        ranges.notna().all(axis=None) and (ranges["max"][:-1].to_numpy() < ranges["min"][1:].to_numpy()).all()
    )
    assert (
        levels.notna().all()
        and levels.cat.categories[0].startswith("Q1")
        and levels.cat.categories[-1].endswith("Q4")
    )


def test_a_level_with_few_events_has_no_ratio_and_costs_the_others_nothing():
    people = survey_of(population(), 0)
    people["job"] = np.select(
        [people.index < 60, people.index < 120, people["male"] == 1], ["c", "d", "b"], "a"
    )
    people["event"] &= people.index >= 120
    people.loc[60:66, "event"] = True
    found = associations.effects(sample_of(people), "job", Models({"crude": []}), min_events=10).set_index(
        "term"
    )
    assert list(found["note"].fillna("")) == ["reference", "", "too few events (0)", "too few events (7)"]
    rest = people[60:].assign(b=people["job"] == "b", d=people["job"] == "d")[["b", "d", "time", "event"]]
    assert found["hr"]["job: b"] == pytest.approx(
        CoxPHFitter().fit(rest, "time", "event").hazard_ratios_["b"], 1e-4
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("age >= 40", "bc"),
        ("40<=age<70.5", "b"),
        ("sex == Female", "ac"),
        ("sex != female", "b"),
        ("job in ['salt, or smoke', clerk]", "ab"),
        ("job not in [clerk]", "b"),
        ("pregnant != 1", "c"),
        ("pregnant == no or pregnant is missing", "bcd"),
        ("age is not missing", "abc"),
        ("year > 2001", "cd"),
        ("dose <= 0.1", "a"),
    ],
)
def test_conditions(text, kept):
    people = pd.DataFrame(
        {"age": [30, 40, 70.5, None], "sex": ["female", "male", "female", None]}, list("abcd")
    )
    people = people.assign(job=["clerk", "salt, or smoke", None, None], pregnant=[1, None, 0, None])
    people = people.assign(year=["1999", "2001", "2003", "2005"], dose=np.float32([0.1, 0.2, 0.3, 0.4]))
    assert "".join(people.index[Condition.parse(text).holds(people)]) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os').getcwd()", "is not a condition"),
        ("age >= 40 & sex == male", "is not a condition"),
        ("age >= 40 and sex == male", "an entry of its own"),
        ("sex == femal", "Did you mean 'female'"),
        ("sex > 1", "has levels"),
        ("age == old", "is a number"),
        ("agee > 1", "no column 'agee'"),
    ],
)
def test_a_wrong_condition_is_refused(table, text, message):
    with pytest.raises(BioclocksError, match=message):
        bioclocks.associate(table, "phenoage", exposures="lead", include=text, units=UNITS).effects  # noqa: B018


def test_each_period_takes_the_weight_of_its_smallest_subsample():
    weights = {"all": [1, 1, 1, 1, 1, 1], "metal": [3, 0, 0, 1, 1, 1], "fasting": [2, 2, 0, 2, np.nan, 2]}
    design = survey_design(pd.DataFrame(weights | {"period": list("aaabbb")}), [*weights, "absent"])
    assert list(design.weights) == [3, 0, 0, 2, 0, 2] and design.weight_name == "fasting and metal"


def test_under_a_design_subgroups_that_share_clusters_are_compared_as_one_model_would():
    people = survey_of(population(), 1).drop(columns="event").assign(survey_stratum=0)
    found = subgroups(under_design(people), "exposure", ["male"], Models({"crude": []}), 10)
    options = {"groups": people["survey_cluster"], "use_correction": False}
    fit = wls("diff ~ exposure * male", people, weights=people["weight"]).fit(
        cov_type="cluster", cov_kwds=options
    )
    statistic = abs(fit.tvalues["exposure:male"]) * np.sqrt(59 / 60)
    assert found["interaction_p"][0] == pytest.approx(2 * t.sf(statistic, 58))
    assert found["unweighted_years"][0] == pytest.approx(
        ols("diff ~ exposure * male", people).fit().params["exposure"]
    )


def test_a_refit_is_within_a_fiftieth_of_an_error_of_the_full_fit():
    people = survey_of(population(), 2)
    sample, x = under_design(people), people[["exposure", "age", "diff"]].to_numpy()
    sets = RiskSets(sample.outcome.time, sample.outcome.event, strata=people["male"].to_numpy())
    refit = Refit(sets, x, sample.weights / sample.weights.mean())
    for weights in sample.design.resampled_weights(5, np.random.default_rng(0)):
        rows = people.assign(weight=weights)[weights > 0][
            ["exposure", "age", "diff", "male", "time", "event", "weight"]
        ]
        expected = CoxPHFitter().fit(rows, "time", "event", weights_col="weight", strata="male").params_
        assert (abs(refit(weights / sample.weights.mean()) - expected) < refit.fit.se / 50).all()


def test_rao_and_wus_resamples_have_the_variance_of_the_design():
    strata = np.array([0, 0, 1, 1, 1, 1, 1])
    design, values = Design(np.ones(7), np.arange(7), strata), np.array([1.0, 4, 2, 3, 9, 1, 5])
    totals = [weights @ values for weights in design.resampled_weights(20_000, np.random.default_rng(0))]
    # n times the variance within each stratum: 2 x 4.5 + 5 x 10.
    assert np.mean(totals) == pytest.approx(25, rel=0.01) and np.var(totals) == pytest.approx(59, rel=0.03)


def test_a_transplant_ends_follow_up_and_competes_with_death():
    rng = np.random.default_rng(0)
    death, graft = rng.exponential(8, 400), rng.exponential(15, 400)
    people = pd.DataFrame({"follow_up": death.clip(max=10), "died": 1 * (death < 10), "prevalent_graft": 0})
    people = people.assign(
        time_to_graft=np.minimum(graft, people["follow_up"]), incident_graft=graft < people["follow_up"]
    )
    outcome = Endpoint(competing=("graft",)).of(people)
    kind = np.select([people["incident_graft"], people["died"] == 1], [2, 1], 0)
    weights = rng.integers(1, 4, 400)
    expected = AalenJohansenFitter(calculate_variance=False).fit(
        people["time_to_graft"], kind, 1, weights=weights
    )
    assert_allclose(curves.cumulative_incidence(outcome, np.array([3, 9]), weights), expected.predict([3, 9]))


def test_the_hazard_of_change_is_given_the_baseline_and_starts_at_the_second_wave():
    first, rng = population()[:1500].assign(id=range(1500), wave=1, visit_years=0.0), np.random.default_rng(0)
    second = first.assign(wave=2, visit_years=3.0, age=first["age"] + 3, exposure=np.nan)
    second["diff"] += rng.normal(0, 2, 1500)
    visits = pd.concat([second[::-1], first.assign(time=first["time"] + 3)]).assign(bioage=0)
    found = associations.of_change(sample_of(visits), Models({"full": ["age", "exposure"]})).iloc[0]
    rows = first[["diff", "age", "exposure", "time", "event"]].assign(change=second["diff"] - first["diff"])
    expected = CoxPHFitter().fit(rows, "time", "event").params_["change"]
    assert (found["term"], found["coefficient"]) == ("change", pytest.approx(expected, abs=1e-5))


def test_a_yes_or_no_counts_its_yeses_and_needs_events_among_them(found, table):
    people = table.query("age >= 45").dropna(subset="diff")
    ill = people[people["copd"] == 1]
    hazard = adjusted(found, 11, term="copd")
    assert (hazard["level_n"], hazard["level_events"]) == (len(ill), ill["died"].sum())
    assert adjusted(found, 2, term="copd")["level_n"] == len(ill)

    rare = [*people.index[people["died"] == 1][:6], *people.index[people["died"] == 0][:40]]
    people = people.assign(rare=1 * people.index.isin(rare))
    study = bioclocks.associate(people, "phenoage", exposures="rare", units=UNITS, **OUTCOME)
    assert set(study.tables["table_11"]["note"]) == {"too few events (6)"}
