"""From a user's table to the canonical one: outcomes, visits, joins, the split and the exclusions."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import canonical, simulated

from bioclocks import BioclocksError
from bioclocks.clocks.danhi import MARKERS
from bioclocks.cohort.endpoints import Endpoint
from bioclocks.cohort.filters import Exclusions
from bioclocks.cohort.outcomes import icd10_cause
from bioclocks.cohort.split import Split, assign_split, hash_ids
from bioclocks.cohort.store import read_columns
from bioclocks.markers.dictionary import dictionary

PERSON = {"id": "id", "age": "age"}
DEATH = PERSON | {"follow_up": {"column": "years", "unit": "years"}, "died": "died"}
VISITS = """\
id,t,age,years,died
a,6,56,10,1
a,0,50,10,1
a,2,52,10,1
b,0,60,12,0
"""
AT_VISITS = DEATH | {
    "visit": {"column": "t", "unit": "years"},
    "follow_up": {"column": "years", "unit": "years", "since": "first_visit"},
}


@pytest.fixture
def read(tmp_path):
    def read(text, **cohort):
        (tmp_path / "people.csv").write_text(text)
        return canonical(tmp_path / "people.csv", **cohort)[0]

    return read


def same(column, expected):
    return list(column) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ("C00 c34.9 C97 D48.9", "cancer"),
        ("A00 B99 O99 Q00 R95 T98 V01 Y98", "extrinsic"),
        ("D50 R94 I10", "other"),
    ],
)
def test_icd10_ranges_at_their_edges(codes, cause):
    assert {icd10_cause(code) for code in codes.split()} == {cause}


def test_a_withheld_cause_is_not_a_zero(read):
    people = read(
        "id,age,years,died,ucod,late\n1,70,3,1,I63,0\n2,70,3,1,K74,1\n3,70,3,1,C34,1\n4,70,3,1,,0\n",
        columns=DEATH | {"cause": "ucod", "causes_withheld": "late"},
    )
    assert same(Endpoint("cerebrovascular").of(people).time, [3, np.nan, np.nan, 3])
    assert list(Endpoint("cancer").of(people).event) == [False, False, True, False]
    assert list(Endpoint("non_cancer").of(people).event) == [True, True, False, False]


def test_incident_disease_from_dates_leaves_out_prevalent_cases_and_lets_death_compete(read):
    people = read(
        "id,age,seen,dead,stroke\n1,60,2000-01-01,,1999-01-01\n2,60,2000-01-01,2008-01-01,2004-01-01\n"
        "3,60,2000-01-01,2008-01-01,\n4,60,2000-01-01,2015-01-01,2014-01-01\n",
        columns=PERSON | {"follow_up": {"start": "seen", "death": "dead", "censor_date": "2012-01-01"}},
        events={"cva": {"date": "stroke", "disease": "stroke"}},
    )
    outcome = Endpoint(event="cva").of(people)
    assert same(outcome.time, [np.nan, 4, 8, 12])
    assert list(outcome.event) == [False, True, False, False]
    assert list(outcome.competing) == [False, False, True, False]
    assert list(people["died"]) == [0, 1, 1, 0] and list(people["stroke"]) == [1, 0, 0, 0]


def test_readings_codes_and_stored_logarithms(read):
    people = read(
        "id,age,bp1,bp2,lncrp,h,w\n1,50,120,130,0.1,2,80\n2,50,999,140,0,1.6,64\n",
        columns=PERSON
        | {
            "sbp": {"column": "bp*", "missing": 999},
            "crp": {"column": "lncrp", "unit": "mg/dL", "stored_as": "log1p"},
        }
        | {"height": {"column": "h", "unit": "m"}, "weight": {"column": "w", "unit": "kg"}},
    )
    assert same(people["sbp"], [125, 140]) and same(people["crp"], [10 * np.expm1(0.1), 0])
    assert same(people["bmi"], [20, 25])


def test_the_frailty_index_allows_a_fifth_of_its_items_to_be_missing(read):
    text = "id,age,a,b,c,d,e\n1,70,1,0,0,0,0\n2,70,1,0,0,0,\n3,70,1,0,0,,\n"
    people = read(text, columns=PERSON | {"frailty": {item: item for item in "abcde"}})
    assert same(people["frailty_index"], [0.2, 0.25, np.nan])


@pytest.mark.parametrize(
    ("rule", "waves"),
    [
        ({}, [0, 1, 2, 1]),
        ({"second_wave": [4, 8]}, [2, 1, 0, 1]),
        ({"baseline": "last"}, [1, 0, 0, 1]),
        ({"baseline": 2}, [2, 0, 1, 0]),
    ],
)
def test_a_rule_picks_the_baseline_and_a_window_the_second_wave(read, rule, waves):
    people = read(VISITS, columns=AT_VISITS, visits=rule)
    assert list(people["wave"]) == waves and list(people["follow_up"]) == [4, 10, 8, 12]
    assert people["draw"][:3].nunique() == 1


@pytest.mark.parametrize(
    ("text", "cohort", "message"),
    [
        (VISITS.replace("a,6", "a,11"), {"columns": AT_VISITS}, "row 2: .* visit after death"),
        (VISITS.replace("a,6", "a,2"), {"columns": AT_VISITS}, "id 'a', visit '2', has two rows"),
        (VISITS, {"columns": DEATH | {"visit": "t"}}, "same follow-up at every visit"),
        (
            "id,age,x\n1,50,a\n2,50,A\n",
            {"covariates": {"x": {"column": "x", "reference": "a"}}},
            "'x'.* only one level",
        ),
        (
            "id,age,x\n1,50,a\n2,50,b\n",
            {"covariates": {"x": {"column": "x", "reference": "c"}}},
            "no level 'c'",
        ),
        ("id,age,x\n1,50,\n2,50,\n3,50,\n", {"covariates": {"x": "x"}}, "'x'.* missing in every row"),
        ("id,age\n" + "".join(f"{i},600\n" for i in range(10)), {}, "row 2: '600' is not an age in years"),
        ("id,age,years,died\n1,50,3000,1\n", {"columns": DEATH}, "Is the unit of follow-up right"),
        ("id,age,years,died\n1,50,3,2\n", {"columns": DEATH}, "'2' is not 0/1"),
        (
            "id,age,g\n" + "".join(f"{i},50,100\n" for i in range(30)),
            {"columns": PERSON | {"glucose": {"column": "g", "unit": "mmol/L"}}},
            "looks like mg/dL",
        ),
    ],
)
def test_bad_cohorts_are_refused_by_name(read, text, cohort, message):
    with pytest.raises(BioclocksError, match=message):
        read(text, **{"columns": PERSON} | cohort)


def test_a_join_keeps_the_main_files_people_and_counts_the_others(tmp_path):
    (tmp_path / "main.csv").write_text("id,age\n1,50\n2,60\n")
    (tmp_path / "lab.csv").write_text("pid;mcv\n3;80\n2;91,5\n")
    join = {"lab": {"path": str(tmp_path / "lab.csv"), "id": "pid"}}
    people, account = canonical(tmp_path / "main.csv", columns=PERSON | {"mcv": "mcv"}, join=join)
    assert same(people["mcv"], [np.nan, 91.5])
    assert {note.partition(": ")[2]: count for note, count in account["notes"].items()} == {
        "ids not in the cohort": 1,
        "people with no row": 1,
        "rows read": 2,
    }


@given(st.integers(0, 2**32 - 1))
def test_the_split_is_near_seven_to_three_and_new_rows_move_nobody(seed):
    def sides(ids):
        people = pd.DataFrame({"id": ids.astype(str)}, ids)
        assign_split(people, hash_ids(people["id"], seed), Split())
        return people["split"]

    everyone, some = sides(np.arange(4000)), sides(np.arange(4000)[::-3])
    assert (everyone == "train").mean() == pytest.approx(0.7, abs=0.03)
    assert everyone[some.index].equals(some)


@pytest.mark.parametrize("extrinsic", ["exclude", "censor"])
def test_danhis_exclusions_in_order(tmp_path, extrinsic):
    people = simulated("screening", 20_000, faults=True)
    people.to_parquet(tmp_path / "people.parquet")
    canonical(tmp_path / "people.parquet", preset="simulated_screening")
    reasons = Exclusions(MARKERS, ["male", "female"], 20, extrinsic, 0.05).reasons(
        partial(read_columns, tmp_path / "canonical.parquet")
    )

    for name in MARKERS:  # a misplaced decimal point can give a value that no person has
        people[name] = people[name].where(people[name].between(*dictionary()[name].possible))
    kept = people.query("age >= 20 and hypertension + diabetes + cancer + stroke == 0")
    kept = kept[~kept["icd10"].isin(["V89.2", "R99"] if extrinsic == "exclude" else [])].dropna(
        subset=MARKERS
    )
    low, high = (
        kept.groupby("sex", observed=True)[MARKERS].transform("quantile", q) for q in (0.0005, 0.9995)
    )
    inside = ((kept[MARKERS] >= low) & (kept[MARKERS] <= high)).all(axis=1)
    assert list(np.flatnonzero(reasons.isna())) == list(kept.index[inside])
    assert (reasons == "outlier").sum() == (~inside).sum()


@pytest.mark.parametrize(
    ("times", "unit"), [([0, 2, 4], "years"), (["2000-01-01", "2002-01-01", "2004-01-01"], "date")]
)
def test_age_at_baseline_is_refused_as_each_visits_age_and_can_be_declared(read, times, unit):
    text = "id,t,age\n" + "".join(f"a,{time},50\n" for time in times)
    columns = PERSON | {"visit": {"column": "t", "unit": unit}}
    with pytest.raises(BioclocksError, match="at: first_visit"):
        read(text, columns=columns)
    people = read(text, columns=columns | {"age": {"column": "age", "at": "first_visit"}})
    assert list(people["age"]) == pytest.approx([50, 52, 54], abs=0.01)
