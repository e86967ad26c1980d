"""A table's headers give the right score, or a refusal that names the cause."""

import pandas as pd
import pytest
import yaml
from support import CASES, canonical

import bioclocks
from bioclocks.cli.propose import propose_study
from bioclocks.cohort.recognise import Recogniser, Statements
from bioclocks.cohort.wording import PYTHON
from bioclocks.errors import BioclocksError
from bioclocks.reading.headers import Headers
from bioclocks.settings import FILL_IN

SPLINE = "gold_spline_nhanes"


def case(number):
    (path,) = CASES.glob(f"{number:02}-*.csv")
    return pd.read_csv(path)


def ages(table, model="phenoage", **options):
    return bioclocks.score(table, model, **options)[f"{model}_age"].tolist()


def clean(model="phenoage"):
    return pytest.approx(ages(case(0), model), abs=1e-3)


def proposal(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return yaml.safe_load(propose_study("test", folder / "table.csv", "table.csv"))["cohorts"]["cohort"]


@pytest.mark.parametrize("number", [3, 18, 19, 20, 22, 23, 24])
def test_cases_equal_the_clean_file(number):
    assert ages(case(number)) == clean()


@pytest.mark.parametrize("rows", [1, 5])
def test_bare_lymphocytes_are_judged_by_their_values(rows):
    with pytest.raises(BioclocksError, match="is this a count"):
        ages(case(1).head(rows))
    assert ages(case(1), units={"lymphocyte_count": "10^9/L"}) == clean()
    assert ages(case(0).rename(columns={"lymphocyte_pct": "Lymphocytes"})) == clean()


def test_a_low_percentage_is_scored_once_it_is_known_for_one():
    person = case(1).head(1)
    headed = person.rename(columns={"Lymphocytes": "Lymphocytes (%)"})
    assert ages(headed) == ages(person, units={"lymphocyte_pct": "%"})


@pytest.mark.parametrize("rows", [2, 5])
def test_a_stated_percentage_is_not_believed_of_several_counts(rows):
    people, stated = case(1).head(rows), {"units": {"lymphocyte_pct": "%"}}
    with pytest.raises(BioclocksError, match="is this a count"):
        ages(people, **stated)
    headed = people.rename(columns={"Lymphocytes": "Lymphocytes (%)"})
    assert ages(people, trust_units=True, **stated) == ages(headed)


def test_no_statement_overrides_a_header():
    assert ages(case(19), units={"lymphocyte_pct": "%"}) == clean()
    with pytest.raises(BioclocksError, match="lymphocyte_count"):
        ages(case(19), columns={"lymphocyte_pct": "Lymphocytes (10^9/L)"}, units={"lymphocyte_pct": "%"})
    with pytest.raises(BioclocksError, match="header says mg/dL"):
        ages(case(18), units={"creatinine": "umol/L"})
    with pytest.raises(BioclocksError, match="this is urine_creatinine"):
        ages(case(0).assign(**{"creatinine (urine)": 1}), columns={"creatinine": "creatinine (urine)"})


def test_a_study_file_cannot_override_a_header(tmp_path):
    case(10).to_csv(tmp_path / "t.csv", index=False)
    columns = {"id": "id", "age": "age", "rdw": {"column": "RDW (fL)", "unit": "%"}}
    with pytest.raises(BioclocksError, match="'fL' in the header"):
        canonical(tmp_path / "t.csv", columns=columns)


@pytest.mark.parametrize("header", ["RDW (fL)", "RDW", "rdw"])
def test_rdw_sd_is_refused(header):
    with pytest.raises(BioclocksError, match="RDW-SD"):
        ages(case(10).rename(columns={"RDW (fL)": header}))


def test_rivals_are_a_question_and_other_tests_are_not():
    others = {"Creatinine, Urine (mg/dL)": 120, "RDW-SD": 42, "Lymph#": 2, "crp_flag": "H", "Glucose 2h": 140}
    assert ages(case(0).assign(**others)) == clean()
    with pytest.raises(BioclocksError, match="could both be albumin"):
        ages(case(0).assign(**{"Serum albumin (g/L)": 40}))


def test_nhanes_variables_in_two_units_are_no_rivals():
    table = case(18)
    assert ages(table.assign(LBDSALSI=10 * table["LBXSAL"], LBXGLU=1, URXUCR=120)) == clean()


def test_fasting_glucose_serves_as_glucose_and_not_the_reverse():
    table = case(22).rename(columns={"Fasting glucose (mg/dL)": "FPG"})
    assert ages(table, units={"glucose": "mg/dL"}) == clean()
    with pytest.raises(BioclocksError, match=r"no column 'fasting_glucose'.*only if it was measured fasting"):
        ages(case(0), "danhi_nhanes")


def test_urea_is_converted_to_its_nitrogen():
    table = case(0)
    table["Urea (mg/dL)"] = table.pop("bun (mg/dL)") * 60.056 / 28.014
    assert ages(table, SPLINE) == clean(SPLINE)


def test_the_spline_imputes_nothing_that_the_table_has():
    assert ages(case(11), SPLINE) == clean(SPLINE)


@pytest.mark.parametrize("header", ["Platlets", "platelets_v1", "PLT (Sysmex)"])
def test_the_spline_asks_about_a_probable_marker(header):
    table = case(0).rename(columns={"platelets": header})
    with pytest.raises(BioclocksError, match=r"is '.*' platelets\?"):
        ages(table, SPLINE)
    assert ages(table, SPLINE, columns={"platelets": header}) == clean(SPLINE)
    assert ages(table, SPLINE, columns={"platelets": "none"}) == ages(table.drop(columns=header), SPLINE)


def test_one_refusal_lists_everything_for_every_model():
    table = case(0).drop(columns=["mcv", "age", "ggt"]).rename(columns={"crp (mg/L)": "crp"})
    with pytest.raises(BioclocksError) as refusal:
        bioclocks.score(table.assign(**{"ALB (g/L)": 40}), ["phenoage", "gold_nhanes"])
    for part in ("column 'age'", "column 'mcv'", "column 'ggt'", "unit of crp", "both be albumin"):
        assert str(refusal.value).count(part) == 1


def test_age_in_months_is_refused():
    with pytest.raises(BioclocksError, match="age must be in years, not months"):
        ages(case(0).rename(columns={"age": "age_months"}))


def test_two_dates_are_proposed_for_age(tmp_path):
    dates = {"column": "test date", "birth_date": "date of birth"}
    table = case(17).assign(**{"report date": "2024-04-01", "date": "2024-04-01"})
    assert Recogniser(Headers("t", list(table)), Statements(), PYTHON).columns["age"] == dates
    assert proposal(table, tmp_path)["columns"]["age"] == dates
    with pytest.raises(BioclocksError, match=r"no column 'age'.*two dates"):
        ages(case(17).drop(columns="test date"))


def test_no_unit_is_demanded_beside_a_unit_column(tmp_path):
    recogniser = Recogniser(Headers("t", list(case(5))), Statements(), PYTHON)
    recogniser.add_marker("crp")
    assert recogniser.cohort().columns.markers["crp"].column == ["crp"]
    assert proposal(case(5), tmp_path)["columns"]["crp"] == "crp"


def test_init_maps_nhanes_names_with_their_units_and_codes(tmp_path):
    table = case(18).assign(BPXSY1=120, BPXSY2=124)
    cohort = proposal(table, tmp_path)
    assert FILL_IN not in str(cohort)
    people, _ = canonical(tmp_path / "table.csv", columns=cohort["columns"])
    assert people["male"].tolist() == (table["RIAGENDR"] == 1).tolist()
    assert people["crp"].tolist() == table["LBXHSCRP"].tolist()
    assert set(people["sbp"]) == {122}


def test_init_leaves_bare_counts_to_the_user(tmp_path):
    assert proposal(case(1), tmp_path)["columns"]["lymphocyte_pct"]["unit"] == FILL_IN
