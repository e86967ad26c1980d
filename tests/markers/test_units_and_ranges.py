"""The dictionary's factors against an outside table, and its ranges against real people."""

import numpy as np
import pandas as pd
import pytest
import yaml
from support import ROOT

from bioclocks.markers.derived import DERIVED
from bioclocks.markers.dictionary import dictionary

ATOMS = {
    "C": 12.011,
    "H": 1.008,
    "N": 14.007,
    "O": 15.999,
    "P": 30.974,
    "Ca": 40.078,
    "Fe": 55.845,
    "Co": 58.933,
}
GLUCOSE = {"C": 6, "H": 12, "O": 6}
CHOLESTEROL = {"C": 27, "H": 46, "O": 1}
CREATININE = {"C": 4, "H": 7, "N": 3, "O": 1}
FORMULAS = {
    **dict.fromkeys(["glucose", "fasting_glucose"], GLUCOSE),
    **dict.fromkeys(["total_cholesterol", "hdl", "ldl"], CHOLESTEROL),
    "triglycerides": {"C": 57, "H": 104, "O": 6},  # as triolein
    **dict.fromkeys(["creatinine", "urine_creatinine"], CREATININE),
    "cotinine": {"C": 10, "H": 12, "N": 2, "O": 1},
    "calcium": {"Ca": 1},
    "iron": {"Fe": 1},
    "tibc": {"Fe": 1},
    "folate": {"C": 19, "H": 19, "N": 7, "O": 6},
    "vitamin_b12": {"C": 63, "H": 88, "Co": 1, "N": 14, "O": 14, "P": 1},
    "vitamin_d": {"C": 27, "H": 44, "O": 2},
    "urea": {"C": 1, "H": 4, "N": 2, "O": 1},
    "bun": {"N": 2},
    "uric_acid": {"C": 5, "H": 4, "N": 4, "O": 3},
    "bilirubin": {"C": 33, "H": 36, "N": 4, "O": 6},
    "phosphate": {"P": 1},
}
GRAMS_A_MOLE = {name: sum(ATOMS[a] * n for a, n in formula.items()) for name, formula in FORMULAS.items()}
# One haem's share of haemoglobin. CRP's is from the AMA's 9.524 nmol/L for 1 mg/L.
GRAMS_A_MOLE |= {"hemoglobin": 16114.5, "mchc": 16114.5, "nt_probnp": 8457, "crp": 1e6 / 9.524}
MOLES = {"mmol/L": 1e-3, "umol/L": 1e-6, "nmol/L": 1e-9, "pmol/L": 1e-12}
# Each in the base unit of its kind.
SIZES = {"g/L": 1, "g/dL": 10, "mg/dL": 0.01, "mg/L": 0.001, "mmol/L": 1e-3, "mEq/L": 1e-3}
SIZES |= {"10^9/L": 1e9, "G/L": 1e9, "10^12/L": 1e12, "cells/uL": 1e6}
SIZES |= {f"10^{power}/uL": 10**power * 1e6 for power in (3, 4, 6)}
SIZES |= {"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "kg": 1, "lb": 1 / 2.20462, "L": 1, "mL": 0.001}
SIZES |= {"kPa": 1000, "mmHg": 133.322, "U/L": 1 / 60, "ukat/L": 1, "/min": 1, "bpm": 1}
SIZES |= {"%": 0.01, "fraction": 1, "L/L": 1}
SIZES |= {"ug/dL": 1e-5, "ug/L": 1e-6, "ng/mL": 1e-6, "ng/L": 1e-9, "pg/mL": 1e-9}
SIZES |= {"mg/g": 1e-3, "ug/mg": 1e-3} | dict.fromkeys(["mg/mmol", "g/mol"], 1 / GRAMS_A_MOLE["creatinine"])
CONVERSIONS = [(name, unit) for name, marker in dictionary().items() for unit in marker.units]


@pytest.mark.parametrize(("name", "unit"), [pair for pair in CONVERSIONS if pair[0] != "hba1c"])
def test_factors_follow_from_molar_masses_and_definitions(name, unit):
    marker = dictionary()[name]
    size = MOLES[unit] * GRAMS_A_MOLE[name] if name in GRAMS_A_MOLE and unit in MOLES else SIZES[unit]
    assert marker.conversion(unit) == pytest.approx((size / SIZES[marker.unit], 0), rel=5e-4)


def test_hba1c_against_the_ngsp_table():
    percent = dictionary()["hba1c"].from_unit(np.array([31, 42, 48, 53, 75, 108]), "mmol/mol")
    assert percent == pytest.approx([5, 6, 6.5, 7, 9, 12], abs=0.05)


def test_a_millimole_of_urea_is_one_of_urea_nitrogen():
    urea, bun = (dictionary()[name].from_unit(np.ones(1), "mmol/L") for name in ("urea", "bun"))
    assert DERIVED["bun"].formula(urea) == pytest.approx(bun, rel=5e-4)


def is_possible(name, values):
    low, high = dictionary()[name].possible
    return not ((np.asarray(values) < low) | (np.asarray(values) > high)).any()


def test_ranges_are_nested():
    for name, marker in dictionary().items():
        bounds = [marker.possible[0], marker.usual[0], *marker.median, marker.usual[1], marker.possible[1]]
        assert bounds == sorted(bounds), name


def test_every_value_in_real_cohorts_is_possible(shared):
    nhanes = pd.read_csv(shared / "reference/nhanes_tidy.csv.gz")
    assert not [name for name in dictionary() if name in nhanes and not is_possible(name, nhanes[name])]

    preset = yaml.safe_load((ROOT / "resources/presets/nhanes3_bioage.yaml").read_text())["columns"]
    third = pd.read_csv(shared / "data/cohorts/nhanes3.csv.gz")
    for name in preset.keys() & dictionary().keys():
        entry = preset[name] if isinstance(preset[name], dict) else {"column": preset[name]}
        marker = dictionary()[name]
        assert is_possible(name, marker.from_unit(third[entry["column"]], entry.get("unit", marker.unit))), (
            name
        )

    framingham = pd.read_csv(shared / "data/cohorts/framingham_teaching.csv")
    columns = {"sbp": "SYSBP", "dbp": "DIABP", "pulse": "HEARTRTE", "glucose": "GLUCOSE", "ldl": "LDLC"}
    assert all(is_possible(name, framingham[column]) for name, column in columns.items())


def test_the_very_ill_are_possible_and_codes_and_other_units_are_not():
    # The extremes of pbcseq, in R's survival package.
    ill = {
        "alp": [73, 13862],
        "albumin": [1.17, 8.01],
        "bilirubin": [0.1, 41],
        "total_cholesterol": [55, 1775],
    }
    assert all(is_possible(name, values) for name, values in ill.items())
    wrong = [("crp", 999), ("creatinine", 999), ("creatinine", 45), ("albumin", 25), ("glucose", 5.5)]
    wrong += [("hemoglobin", 90), ("hba1c", 36), ("wbc", 999), ("mcv", 999), ("sbp", 999), ("bmi", 999)]
    assert not [pair for pair in wrong if is_possible(*pair)]


@pytest.mark.parametrize(("name", "median", "unit"), [("crp", 0.3, "mg/L"), ("alp", 1072, "U/L")])
def test_an_unusual_group_is_asked_and_not_told(name, median, unit):
    doubt = dictionary()[name].unit_doubt(np.full(50, median), unit)
    assert all(words in doubt for words in ("though possible", "laboratory's report", "?"))
    assert "looks like" not in doubt


def test_one_very_ill_person_raises_no_doubt_but_another_unit_does():
    assert dictionary()["alp"].unit_doubt(np.array([13862.0]), "U/L") is None
    assert "ukat/L" in dictionary()["alp"].unit_doubt(np.array([2.1]), "U/L")
