"""One rule for values that no person has, and for names that only look missing."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, PHENOAGE, UNITS, canonical, mapped, simulated

from bioclocks import BioclocksError, fit, read_table, score
from bioclocks.cohort.values import Tally

PERSON = {"id": "id", "age": "age"}


@pytest.fixture
def people():
    return simulated("survey", 2000)[["id", "age", "days", "died", *PHENOAGE]].round(2)


@pytest.fixture
def read(tmp_path):
    def read(table, columns=(), **cohort):
        table.to_csv(tmp_path / "people.csv", index=False)
        return canonical(tmp_path / "people.csv", columns=PERSON | dict(columns), **cohort)

    return read


def spikes(values):
    tally = Tally()
    for block in np.array_split(np.asarray(values, float), 3):
        tally.add(block, np.zeros(len(block), bool))
    return [value for value, _ in tally.spikes()]


@pytest.mark.parametrize(("count", "stops"), [(9, False), (19, False), (20, True)])
def test_impossible_values_stop_at_ten_and_one_percent_and_are_otherwise_blanked(read, people, count, stops):
    people.loc[: count - 1, "creatinine"] = np.arange(count) + 100.5
    if stops:
        with pytest.raises(BioclocksError, match=r"column 'creatinine', row 2.*19 more.*look like umol/L"):
            read(people, mapped("creatinine"))
        return
    table, account = read(people, mapped("creatinine"))
    assert list(np.flatnonzero(table["creatinine"].isna())) == list(range(count))
    assert account["notes"]["creatinine: impossible values, not used"] == count


def test_an_impossible_value_trains_as_an_empty_cell_does_and_is_not_scored(people):
    wrong, empty = (
        people.assign(creatinine=people["creatinine"].mask(people.index < 3, v)) for v in (999, None)
    )
    options = {"follow_up": "days", "follow_up_unit": "days", "units": UNITS}
    assert fit("light", wrong, **options).formulas == fit("light", empty.astype(float), **options).formulas
    ages = score(wrong, "phenoage", units=UNITS)
    assert ages["phenoage_age"][:3].isna().all() and ages["phenoage_flag"][0] == "impossible: creatinine"


def test_another_unit_in_the_last_rows_stops_scoring_and_trust_still_never_uses_it(people):
    people.loc[1700:, "creatinine"] *= 88.4
    with pytest.raises(BioclocksError, match="look like umol/L"):
        score(people, "phenoage", units=UNITS)
    ages = score(people, "phenoage", units=UNITS, trust_units=True)["phenoage_age"]
    assert ages[:1700].notna().all() and ages[people["creatinine"] > 40].isna().all()


def test_a_centre_in_another_unit_stops_even_where_its_values_are_possible(read, people):
    people.loc[200:, "glucose"] /= 18.016
    with pytest.raises(BioclocksError, match=r"very unusual in mmol/L\. They look like mg/dL"):
        read(people, {"glucose": {"column": "glucose", "unit": "mmol/L"}})


@pytest.mark.parametrize("override", [{"check_unit": False}, {"valid": [0, 998]}, {"missing": 999}])
def test_a_code_within_the_possible_range_is_a_spike(read, people, override):
    people.loc[:49, "glucose"] = 999
    with pytest.raises(BioclocksError, match="column 'glucose': 999 occurs 50 times"):
        read(people, mapped("glucose"))
    table, _ = read(people, {"glucose": mapped("glucose")["glucose"] | override})
    assert table["glucose"].isna().sum() == (0 if "check_unit" in override else 50)


def test_a_code_in_a_covariate_is_a_spike(read, people):
    people["income"] = np.where(people.index < 40, -9, people["albumin"])
    with pytest.raises(BioclocksError, match="column 'income': -9 occurs 40 times"):
        read(people, covariates={"income": "income"})


@given(st.integers(0, 2**32 - 1), st.sampled_from([-9, -1, 777, 999, 999.9, 9999]))
def test_a_code_is_found_among_any_skewed_values_and_none_is_invented(seed, code):
    values = np.random.default_rng(seed).lognormal(3.5, 0.4, 3000).round(seed % 3)
    assert spikes(values) == []
    assert spikes(np.r_[values, [code] * 30]) == [code]


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(1).lognormal(3.5, 1, 5000).round().clip(max=99),  # a top code
        np.random.default_rng(1).lognormal(2.5, 0.7, 5000).round().clip(min=7),  # a detection limit
        np.random.default_rng(1).integers(0, 10, 5000),  # a scale
        np.random.default_rng(1).normal(-1, 3, 5000).round(),
    ],
)
def test_a_limit_or_a_scale_is_no_spike(values):
    assert spikes(values) == []


def test_the_median_check_counts_people_and_not_rows():
    history = read_table(CASES / "12-low-crp-history.csv")
    assert score(history, "phenoage")["phenoage_age"].notna().all()
    with pytest.raises(BioclocksError, match="crp"):
        score(history.assign(id=range(len(history))), "phenoage")


def test_none_is_an_answer_and_na_a_centre(read, people):
    people["alcohol"] = np.resize(["None", "Some", "Much", ""], len(people))
    people["centre"] = np.resize(["NA", "EU", "AS"], len(people))
    covariates = {
        "alcohol": {"column": "alcohol", "reference": "Some"},
        "centre": {"column": "centre", "reference": "EU"},
    }
    table, _ = read(people, covariates=covariates)
    assert (table["alcohol"] == "None").sum() == table["alcohol"].isna().sum() == 500
    assert table["centre"].notna().all()


def test_a_level_keeps_its_commonest_spelling(read, people):
    people["smoker"] = np.resize(["ex-smoker", "Ex-Smoker", "Ex-Smoker ", "NEVER", "Über 20"], len(people))
    table, _ = read(people, covariates={"smoker": {"column": "smoker", "reference": "Never"}})
    assert table["smoker"].value_counts().to_dict() == {"Ex-Smoker": 1200, "Never": 400, "Über 20": 400}


def test_rs_na_is_missing_and_an_unclear_one_is_a_question(tmp_path):
    rows = [(i, 50, "NA" if i == 1 else 90, ["Town", "Farm", "NA"][i % 3]) for i in range(9)]
    table, path = pd.DataFrame(rows, columns=["id", "age", "mcv", "home"]), tmp_path / "people.csv"
    table.to_csv(path, index=False)
    covariates = {"home": {"column": "home", "reference": "Town"}}
    people, _ = canonical(path, columns=PERSON | {"mcv": "mcv"}, covariates=covariates)
    assert people["home"].isna().sum() == 3
    with pytest.raises(BioclocksError, match="`keep: NA` or `missing: NA`"):
        canonical(path, columns=PERSON, covariates=covariates)
