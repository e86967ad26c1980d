"""What a user calls a covariate, an event, a cohort or a clock changes no number."""

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lifelines import CoxPHFitter
from numpy.testing import assert_allclose
from support import OUTCOME, UNITS, Study, clinic, clinic_cohort, row

import bioclocks

PLAIN = {"covariate": "copd", "event": "cva", "cohort": "clinic", "saved": "mine", "score": "epigenetic"}
# Names that bioclocks, its tables or a regression have some use for.
AWKWARD = [
    *(
        "gold_stage",
        "light_activity",
        "gold_diff",
        "gold_age",
        "entry",
        "fold",
        "wave",
        "draw",
        "split",
        "time",
    ),
    *(
        "event",
        "diff",
        "bioage",
        "residual",
        "group",
        "held_out",
        "eligible",
        "flag",
        "excluded_by",
        "weight",
    ),
    *(
        "survey_weight",
        "time_to_cva",
        "cvdeath",
        "sudden_death",
        "stroke",
        "diabetes",
        "cause",
        "period",
        "bmi",
    ),
    *(
        "hdl",
        "healthy",
        "impossible",
        "simulated",
        "intercept",
        "all",
        "study",
        "n",
        "1",
        "NA",
        "a-b",
        "None",
    ),
]
ITEMS = [
    *(("study", f"table_{number}") for number in (1, 2, 3, 4)),
    ("study", "figure_3"),
    *(("evidence", f"table_{number}") for number in (1, 2, 3, 8, 12)),
]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    table = clinic()
    model = bioclocks.fit("light", clinic(seed=2), units=UNITS, **OUTCOME)

    def build(covariate, event, cohort, saved, score):
        folder = tmp_path_factory.mktemp("names")
        model.named(saved, "Mine").save(folder / "saved.json")
        spec = clinic_cohort(
            table,
            folder,
            covariates={covariate: "copd"},
            events={event: {"column": "stroke_days", "unit": "days", "status": "stroke_status"}},
            scores={score: "methylation"},
        )
        # Without the markers of PhenoAge, few comparators join, and an example takes a second.
        spec["columns"] |= dict.fromkeys(["mcv", "alp"])
        spec["columns"] = {key: value for key, value in spec["columns"].items() if value}
        question = {"exposures": ["smoking", covariate], "subgroups": covariate, "outcomes": ["death", event]}
        question["adjustments"] = {"crude": [], "full": ["age", "sex", covariate]}
        return Study(
            folder,
            cohorts={cohort: spec},
            clocks=["saved.json"],
            gold={"cohort": cohort, "light_markers": ["rdw", "albumin"]},
            study={"cohort": cohort, "imputations": 2, **question},
        ).score_in_process()

    return build


def numbers(study):
    return [study.table(*item).select_dtypes("number").astype(float).to_numpy() for item in ITEMS]


@pytest.fixture(scope="module")
def plain(build):
    """In a function, since Hypothesis prints its arguments and warns of long ones."""
    found = numbers(build(**PLAIN))
    return lambda: found


@settings(max_examples=10)
@given(st.permutations(AWKWARD))
@example(["gold_stage", "cvdeath", "gold", "gold", "phenoage"])
@example(["light_activity", "stroke", "light", "danhi", "gold"])
@example(["entry", "sudden_death", "all", "phenoage", "protage"])
@example(["fold", "fold", "fold", "fold", "diff"])
@example(["diff", "time", "study", "bioage", "residual"])
@example(["male", "cancer", "1", "1", "NA"]).xfail(raises=bioclocks.BioclocksError, reason="sex gives `male`")
def test_renaming_changes_no_number(build, plain, names):
    for found, expected, item in zip(numbers(build(*names[:5])), plain(), ITEMS, strict=True):
        assert_allclose(found, expected, rtol=1e-9, err_msg=str(item))


@pytest.mark.parametrize("name", ["gold_stage", "light_activity", "entry", "light_diff"])
def test_a_confounder_is_adjusted_for_under_any_name(build, name):
    study = build(**PLAIN | {"covariate": name})
    people = pd.read_csv(study.folder / "clinic.csv").assign(male=lambda table: table["sex"] == "M")
    people["diff"] = pd.read_parquet(study.out / "work/scores/clinic/light.parquet")["diff"]
    people = people[pd.read_parquet(study.out / "cohorts/clinic.parquet")["split"] == "validation"]
    table = study.table("study", "table_1")
    for adjustment, others in (("crude", []), ("full", ["age", "male", "copd"])):
        expected = CoxPHFitter().fit(people[["days", "died", "diff", *others]], "days", "died")
        found = row(table, clock="light", outcome="death", adjustment=adjustment)
        assert found["hr"] == pytest.approx(expected.hazard_ratios_["diff"], rel=1e-5)


def test_a_covariate_named_as_a_marker_is_never_scored_as_one(tmp_path):
    spec = clinic_cohort(clinic(200), tmp_path, covariates={"crp": "copd"})
    del spec["columns"]["crp"]
    with pytest.raises(bioclocks.BioclocksError, match="phenoage needs crp"):
        Study(tmp_path, cohorts={"clinic": spec}, clocks=["phenoage"]).score_in_process()


def test_names_that_would_share_a_file_on_a_mac_are_refused(tmp_path):
    cohort = clinic_cohort(clinic(200), tmp_path, scores={"PhenoAge": "methylation"})
    study = Study(tmp_path, cohorts={"clinic": cohort}, clocks=["phenoage"])
    with pytest.raises(bioclocks.BioclocksError, match="'phenoage' and 'PhenoAge' differ only in case"):
        study.score_in_process()
