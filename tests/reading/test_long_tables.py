"""A row for each test or diagnosis gives what the same people give in a wide table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support import CASES, canonical

from bioclocks import BioclocksError, read_table, score

PERSON = {"id": "id", "age": "age"}
DATED = PERSON | {"follow_up": {"start": "seen", "death": "death", "censor_date": "2020-01-01"}}
PEOPLE = "id,age,seen,death\na,50,2010-01-01,\nb,60,2010-01-01,2016-01-01\nc,70,2012-01-01,\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, **cohort):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return canonical(tmp_path / f"{next(iter(files))}.csv", **cohort)

    return read


@pytest.fixture
def clean():
    return score(read_table(CASES / "00-clean.csv"), "phenoage")


def melted(wide):
    long = wide.filter(regex="^(?!phenoage|sex)").melt(["id", "age"], var_name="header", value_name="result")
    return long.join(long.pop("header").str.extract(r"(?P<test>\w+)(?: \((?P<unit>.*)\))?"))


@given(st.randoms())
def test_any_order_of_rows_scores_as_the_wide_table(random):
    wide = score(read_table(CASES / "00-clean.csv"), "phenoage").set_index("id", drop=False)
    long = melted(wide).sample(frac=1, random_state=random.getrandbits(32))
    found = score(long, "phenoage")
    assert_allclose(found["phenoage_age"], wide["phenoage_age"][found["id"]])


def test_each_row_has_its_own_unit_and_each_date_is_a_visit(clean):
    first = melted(clean).assign(date="2020-01-01 08:30")
    second = first.assign(date="2021-01-01", result=first["result"].astype(float))
    is_creatinine = second["test"].str.contains("creatinine", case=False)
    second.loc[is_creatinine, "result"] *= 88.4
    second.loc[is_creatinine, "unit"] = "umol/L"
    found = score(pd.concat([first, second]), "phenoage")
    assert_allclose(found["phenoage_age"], clean["phenoage_age"].repeat(2), atol=1e-2)


def test_a_test_of_another_specimen_is_not_taken(clean):
    long = melted(clean)
    urine = long.drop_duplicates("id").assign(test="Creatinine, urine", result=120, unit="mg/dL")
    assert_allclose(score(pd.concat([urine, long]), "phenoage")["phenoage_age"], clean["phenoage_age"])


@pytest.mark.parametrize(
    "other", [{"Specimen": "Urine"}, {"Specimen": "UR"}, {"Status": "Cancelled"}, {"result": "Haemolysed"}]
)
def test_a_result_that_its_row_disowns_is_not_averaged_in(clean, other):
    long = melted(clean).assign(date="2020-01-01", Specimen="Serum", Status="Final")
    disowned = long[long["test"] == "creatinine"].assign(**{"result": 9} | other)
    assert_allclose(score(pd.concat([long, disowned]), "phenoage")["phenoage_age"], clean["phenoage_age"])


def test_a_comparator_in_its_own_column_makes_a_detection_limit(clean):
    long = melted(clean)
    found = score(long.assign(Comparator=np.where(long["test"] == "crp", "<", "=")), "phenoage")
    assert_allclose(found["crp (mg/L)"], clean["crp (mg/L)"] / np.sqrt(2))


def test_an_age_that_is_missing_on_one_row_is_taken_from_the_others(clean):
    long = melted(clean).astype({"age": str})
    long.loc[0, "age"] = "NA"
    assert_allclose(score(long, "phenoage")["phenoage_age"], clean["phenoage_age"])


def test_results_that_may_be_different_peoples_are_not_averaged(clean):
    with pytest.raises(BioclocksError, match="no id to tell them apart"):
        score(melted(clean).rename(columns={"id": "who"}).assign(date="2020-01-01"), "phenoage")


@pytest.mark.parametrize("across", [["p1", "p2"], ["2020-01-05", "2021-03-07"]])
def test_tests_down_the_side(clean, across):
    table = clean.filter(regex="^(?!phenoage|sex|id)")[:2].set_axis(across).T.reset_index(names="Marker")
    found = score(table.assign(**{"Reference range": "1-2"}), "phenoage")
    assert_allclose(found["phenoage_age"], clean["phenoage_age"][:2])


def test_the_value_nearest_the_index_date_within_the_window(read):
    tests = """id,date,loinc,value,unit
a,2009-12-01,2160-0,0.9,mg/dL
a,2009-12-25,2160-0,88.4,umol/L
a,2010-01-02,2160-0,2,mg/dL
a,2009-12-31,718-7,14,g/dL
b,2008-01-01,2160-0,3,mg/dL
c,2012-01-01,2160-0,0.6,mg/dL
c,2012-01-01,2160-0,0.8,mg/dL
"""
    people, account = read(
        {"people": PEOPLE, "tests": tests},
        columns=DATED | {"creatinine": "creatinine"},
        tests={"path": "tests.csv", "window": [-365, 0]},
    )
    assert_allclose(people["creatinine"], [1, np.nan, 0.7], rtol=1e-3)
    assert account["notes"] == {
        "tests.csv: rows read": 7,
        "rows of other tests, such as 718-7": 1,
        "tests with no date, or outside the window": 2,
        "tests passed over for a nearer or better one": 1,
        "creatinine: visits whose values differ, averaged": 1,
    }


@given(st.integers(0, 2**32 - 1))
def test_nearest_equals_pandas(tmp_path_factory, seed):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("nearest")
    tests = pd.DataFrame({"id": rng.integers(0, 20, 200), "days": rng.integers(-60, 60, 200), "test": "MCV"})
    tests = tests.drop_duplicates().assign(value=lambda table: rng.uniform(80, 100, len(table)))
    tests.to_csv(folder / "tests.csv", index=False)
    pd.DataFrame({"id": range(20), "age": 50}).to_csv(folder / "people.csv", index=False)
    spec = {"path": str(folder / "tests.csv"), "date": {"column": "days", "unit": "days"}, "window": [-20, 9]}
    people, _ = canonical(folder / "people.csv", columns=PERSON | {"mcv": "MCV"}, tests=spec)
    inside = tests[tests["days"].between(-20, 9)].assign(distance=tests["days"].abs())
    expected = inside.sort_values(["distance", "days"]).groupby("id")["value"].first()
    assert_allclose(people["mcv"], expected.reindex(range(20)))


def test_each_date_as_a_visit_with_age_and_follow_up_from_that_date(read):
    tests = "id,date,test,value\na,2012-01-01,MCV,92\na,2010-01-01,MCV,90\nb,2010-01-01,MCV,85\n"
    columns = {
        "id": "id",
        "visit": "date",
        "age": {"column": "date", "birth_date": "born"},
        "follow_up": {"start": "date", "death": "death", "censor_date": "2020-01-01"},
        "mcv": "mcv",
    }
    people, _ = read(
        {"people": "id,born,death\na,1960-01-01,\nb,1950-01-01,2016-01-01\n", "tests": tests},
        columns=columns,
        tests={"path": "tests.csv", "take": "visits"},
    )
    found = people.sort_values(["id", "age"])[["age", "mcv", "follow_up", "died", "wave"]].astype(float)
    assert_allclose(found, [[50, 90, 10, 0, 1], [52, 92, 8, 0, 2], [60, 85, 6, 1, 1]], atol=0.01)


def test_events_from_dated_diagnoses(read):
    diagnoses = """id,date,code
a,2015-01-01,I21.9
a,2013-01-01,I219
a,2011-01-01,E11
b,2017-01-01,I22.0
c,2005-01-01,i21
"""
    people, account = read(
        {"people": PEOPLE, "diagnoses": diagnoses},
        columns=DATED,
        diagnoses="diagnoses.csv",
        events={"infarction": {"codes": ["I21*", "I22*"]}},
    )
    found = people[["time_to_infarction", "incident_infarction", "prevalent_infarction"]]
    assert_allclose(found, [[3, 1, 0], [6, 0, 0], [np.nan, np.nan, 1]], atol=0.01)
    assert account["notes"] == {"diagnoses.csv: rows of other diagnoses": 1, "diagnoses.csv: rows read": 5}


@pytest.mark.parametrize(
    ("cohort", "message"),
    [
        ({"tests": "tests.csv"}, "state the `window`"),
        (
            {"tests": {"path": "tests.csv", "window": [0, 9]}, "columns": PERSON | {"mcv": "mcv"}},
            "give `index`",
        ),
        ({"tests": {"path": "tests.csv", "window": [0, 9]}, "columns": DATED | {"rdw": "RDW"}}, "no test in"),
        (
            {"diagnoses": "tests.csv", "events": {"x": {"codes": "I21"}}, "columns": DATED},
            "none of the codes",
        ),
    ],
)
def test_an_unclear_long_table_is_refused(read, cohort, message):
    files = {"people": PEOPLE, "tests": "id,date,code,value\na,2010-01-01,MCV,90\n"}
    with pytest.raises(BioclocksError, match=message):
        read(files, **{"columns": DATED | {"mcv": "mcv"}} | cohort)
