"""Headers as laboratories, health records, R and large studies write them."""

import time

import pandas as pd
import pytest
import yaml
from support import ROOT

from bioclocks.errors import BioclocksError
from bioclocks.markers.choice import Choice
from bioclocks.markers.dictionary import dictionary, named
from bioclocks.markers.names import identify, implied_unit, rank
from bioclocks.markers.spelling import unit_key
from bioclocks.markers.units import header_unit

KNOWN = {
    "albumin": [
        ("Albumin, Serum (g/dL)", "g/dL"),
        ("Albumin [Mass/volume] in Serum or Plasma", None),
        ("Albumin SerPl-mCnc", None),
        ("albumin_g_d_l", "g/dL"),
        ("Albumin..g.L.", "g/L"),
        ("albumingdl", "g/dL"),
        ("ALB (g%)", "g/dL"),
        ("SerumAlbumin", None),
        ("S-Albumin g/l", "g/L"),
        ("Albumin | Instance 0", None),
        ("LBXSAL", "g/dL"),
        ("lbdsalsi", "g/L"),
        ("f.30600.0.0", "g/L"),
        ("participant.p30600_i0", "g/L"),
        ("1751-7", None),
        ("LOINC:1751-7", None),
        ("http://loinc.org|1751-7", None),
        ("X1751.7", None),
    ],
    "creatinine": [
        ("creatinine_umol_l", "umol/L"),
        ("Creatinine\n(µmol/L)", "umol/L"),
        ("Creatinine (micromol/L)", "umol/L"),
        ("creatinine_mg_per_dl", "mg/dL"),
        ("Cr (mg%)", "mg/dL"),
        ("14682-9", None),
    ],
    "glucose": [("Glucose, non-fasting", None), ("P-Glucose", None), ("14749-6", "mmol/L")],
    "fasting_glucose": [("Glucose (Fasting) (mg/dL)", "mg/dL"), ("fasting_plasma_glucose", None)],
    "hba1c": [("Hemoglobin A1c/Hemoglobin.total in Blood", None), ("hb_a1c_percent", "%"), ("4548-4", "%")],
    "crp": [("crp_mg_dl", "mg/dL"), ("hs.CRP..mg.L.", "mg/L"), ("LBXCRP", "mg/dL"), ("LBXHSCRP", "mg/L")],
    "alp": [("Alk Phos", None), ("alp (IE/L)", "U/L"), ("alp_iu_l", "U/L"), ("ALP ([IU]/L)", "U/L")],
    "alt": [("ALT (SGPT)", None), ("ALT/GPT", None), ("Alanine aminotransferase U/L", "U/L")],
    "hdl": [("Cholesterol in HDL [Mass/volume] in Serum or Plasma", None), ("CHOLESTEROL, HDL", None)],
    "ldl": [("Low Density Lipoprotein Cholesterol", None), ("LDL Chol Calc (NIH)", None)],
    "total_cholesterol": [("Cholesterol, Total", None)],
    "bilirubin": [("Bilirubin.total [Mass/volume] in Serum or Plasma", None), ("T.Bili", None)],
    "bun": [("Urea nitrogen [Mass/volume] in Blood", None), ("Blood Urea Nitrogen (BUN)", None)],
    "urea": [("Urea (mg/dL)", "mg/dL"), ("Blood urea", None)],
    "potassium": [("K (mEq/L)", "mEq/L")],
    "phosphate": [("P (mg/dL)", "mg/dL"), ("Phosphorus, inorganic", None)],
    "wbc": [
        ("wbc_10_9_l", "10^9/L"),
        ("WBC (x10E3/uL)", "10^3/uL"),
        ("wbc_x10e3_u_l", "10^3/uL"),
        ("WBC (10*3/uL)", "10^3/uL"),
        ("WBC (×10⁹/L)", "10^9/L"),
        ("WBC K/mcL", "10^3/uL"),
        ("WBC (cells/cumm)", "cells/uL"),
        ("Leukocytes [#/volume] in Blood by Automated count", None),
    ],
    "platelets": [("Platelet count", None), ("PLT (G/L)", "G/L")],
    "mcv": [("MCV [Entitic mean volume] in Red Blood Cells by Automated count", None), ("mcv_f_l", "fL")],
    "rdw": [
        ("RDW-CV", None),
        ("rdw_percent", "%"),
        ("Erythrocyte distribution width [Ratio] by Automated count", None),
        ("Erythrocyte [DistWidth] in Red Blood Cells", None),
        ("Red blood cell (erythrocyte) distribution width", None),
    ],
    "lymphocyte_pct": [
        ("Lymphs (%)", "%"),
        ("LY%", "%"),
        ("% Lymphocytes", "%"),
        ("Lymphocyte count (%)", "%"),
        ("lymphocytes_percent", None),
        ("Lymphocytes/100 leukocytes in Blood by Automated count", None),
        ("Lymphocytes/Leukocytes in Blood", None),
    ],
    "lymphocyte_count": [
        ("Lymphs (Absolute)", None),
        ("LYMPH#", None),
        ("lymph_number", None),
        ("Lymphocytes..10.9.L.", "10^9/L"),
        ("Lymphocytes [#/volume] in Blood by Automated count", None),
    ],
    "bmi": [("Body mass index (BMI) [Ratio]", None), ("bmi_kg_m2", "kg/m2")],
    "height": [("Height in cm", "cm"), ("height_in", "in"), ("Body Height", None)],
    "sbp": [("Systolic Blood Pressure (mm[Hg])", "mmHg"), ("sbp_mm_hg", "mmHg")],
    "pulse": [("HR (bpm)", "bpm"), ("Heart rate", None)],
    "age": [("30525-0", None), ("RIDAGEYR", "years"), ("Age at recruitment", None), ("age_yrs", "years")],
    "sex": [("RIAGENDR", None), ("Gender", None), ("Sex assigned at birth", None)],
}
OTHER_TESTS = {
    "creatinine": [
        *("Creatinine (urine)", "urine_creatinine", "Creatinine [Mass/volume] in Urine", "U-Creatinine"),
        *("Creatinine clearance", "Creatinine (mL/min)", "Creatinine (mg/24h)", "BUN/Creatinine"),
        *("URXUCR", "2161-8", "Albumin (g/dL)"),
    ],
    "albumin": ["Albumin/Creatinine Ratio", "albumin (CSF)", "Microalbumin", "Pre-albumin", "Albumin (mg/L)"],
    "hdl": ["Non-HDL cholesterol", "non_hdl", "nonhdl", "Cholesterol/HDL", "Chol/HDL ratio", "HDL-P"],
    "total_cholesterol": ["VLDL cholesterol", "HDL cholesterol", "Remnant cholesterol"],
    "bilirubin": ["Bilirubin (direct)", "Bilirubin.indirect", "D-Bili", "bilirubin_conjugated"],
    "glucose": ["Glucose (2 hour)", "glucose_2h", "Glucose, OGTT", "Glucose (post-prandial)", "LBXGLT"],
    "fasting_glucose": ["Random glucose", "Glucose (non-fasting)"],
    "bun": ["Urea (mg/dL)"],
    "rdw": ["RDW (fL)", "RDW-SD", "rdw_f_l", "Erythrocyte distribution width [Entitic volume]", "21000-5"],
    "lymphocyte_pct": ["Lymphocytes (10^9/L)", "Lymph abs", "LBDLYMNO", "Atypical lymphocytes", "NLR"],
    "hemoglobin": ["Hemoglobin A1c", "Mean corpuscular hemoglobin", "MCHC", "Hemoglobin (pg)"],
    "platelets": ["Mean platelet volume", "Platelet distribution width"],
    "wbc": ["WBC (/HPF)", "Leukocyte esterase"],
    "alp": ["Alkaline phosphatase, bone", "B-ALP"],
    "pulse": ["Pulse pressure"],
    "fev1": ["FEV1/FVC", "FEV1 % predicted"],
}


@pytest.mark.parametrize("name", KNOWN)
def test_names_and_their_units(name):
    for header, unit in KNOWN[name]:
        assert identify(header) == name, header
        assert unit_key(implied_unit(header) or "") == unit_key(unit or ""), header


@pytest.mark.parametrize("name", OTHER_TESTS)
def test_another_test_is_not_the_marker_whatever_is_stated(name):
    for header in OTHER_TESTS[name]:
        assert identify(header) != name, header
        with pytest.raises(BioclocksError, match="header"):
            header_unit(name, dictionary()[name].unit, header, "")


@pytest.mark.parametrize(
    "header",
    [
        "crp_unit",
        "CRP flag",
        "crp_date",
        "log_crp",
        "blood age",
        "age_group",
        "stage",
        "HR",
        "p",
        "30600-1.0",
    ],
)
def test_what_only_comes_near_is_nothing(header):
    assert identify(header) is None


@pytest.mark.parametrize(
    ("test", "unit", "name"),
    [
        ("Lymphocytes", "10^9/L", "lymphocyte_count"),
        ("Lymphocytes", "%", "lymphocyte_pct"),
        ("736-9", "10*3/uL", None),
        ("RDW", "fL", None),
        ("WBC", "/[HPF]", None),
        ("Albumin", "mg/L", None),
        ("Heart rate", "{beats}/min", "pulse"),
        ("30525-0", "a", "age"),
        ("Lithium", "mmol/L", None),
    ],
)
def test_a_rows_unit_is_evidence(test, unit, name):
    assert identify(test, unit) == name


def test_only_a_sensitive_crp_ranks_higher():
    sensitive = ["hs-CRP", "CRPhs", "30522-7", "LBXHSCRP", "C reactive protein by High sensitivity method"]
    assert max(map(rank, sensitive)) < rank("CRP") == rank("1988-5") == rank("Albumin")


def test_every_name_in_the_dictionary_means_its_own_entry():
    for name, entry in named().items():
        for spelling in (name, *entry.aliases, *entry.nhanes, *entry.loinc, *(f"{f}-0.0" for f in entry.ukb)):
            assert Choice([spelling]).best(name) == [0], spelling
        units = [*entry.nhanes.values(), *entry.loinc.values(), *entry.ukb.values()]
        assert all(entry.knows(unit) for unit in units if unit), name


def test_loinc_check_digits():
    for code in (code for entry in named().values() for code in entry.loinc):
        digits = [int(digit) for digit in reversed(code.replace("-", ""))]
        assert (sum(digits[::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[1::2])) % 10 == 0, code


def test_uk_biobank_fields_against_its_schema(shared):
    fields = pd.read_csv(shared / "data/layouts/ukb_fields.csv").set_index("field_id")
    listed = [(name, *field) for name, entry in dictionary().items() for field in entry.ukb.items()]
    for name, number, unit in (field for field in listed if field[1] in fields.index):
        marker, (title, units) = dictionary()[name], fields.loc[[number], ["title", "units"]].iloc[0]
        assert identify(title) == name, title
        assert marker.conversion(units) == marker.conversion(unit), title


@pytest.mark.parametrize("path", sorted((ROOT / "resources/presets").glob("*.yaml")), ids=lambda p: p.stem)
def test_the_names_that_presets_know(path):
    for name, entry in yaml.safe_load(path.read_text())["columns"].items():
        columns = entry.get("column") if isinstance(entry, dict) else entry
        if (
            name in dictionary()
            and isinstance(columns, str)
            and "*" not in columns
            and not dictionary()[name].answers
        ):
            for header in columns.split("|"):
                assert identify(header.removeprefix("cdc_")) in (name, "urea" if name == "bun" else name), (
                    header
                )


def test_fifty_thousand_headers_are_matched_quickly():
    headers = [f"{stem}{i}" for stem in ("cg", "seq.", "OID", "GAB", "Protein_X") for i in range(10_000)]
    start = time.process_time()
    choice = Choice([*headers, "Platlets"])
    probable = {name: found for name in dictionary() if (found := choice.probable(name))}
    assert time.process_time() - start < 3
    assert probable == {"platelets": [50_000]}
