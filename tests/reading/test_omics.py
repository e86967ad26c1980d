import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import canonical

from bioclocks import BioclocksError
from bioclocks.cohort import nightingale
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.omics import build_omics
from bioclocks.cohort.omics_table import Omics
from bioclocks.reading.table import Table

COLUMNS = {"id": "id", "age": "age"}
PEOPLE = "id,age\n01,50\n02,60\n03,70\n"
OLINK, NMR = {"layout": "olink"}, {"layout": "nightingale"}
LONG = (
    "SampleID,Assay,NPX,Panel\n02,IL6,1.5,Inflammation II\n02,IL6,2.5,Oncology\n01,GDF15,3,Cardiometabolic\n"
)
HT = """SampleID,SampleType,PlateID,OlinkID,Assay,AssayType,Panel,Block,NPX,PCNormalizedNPX,AssayQC,SampleQC
01,SAMPLE,a,OID1,GBP1,assay,Explore_HT,3,1,9,PASS,PASS
01,SAMPLE,a,OID2,GBP1,assay,Explore_HT,4,2,9,PASS,WARN
01,SAMPLE,a,OID3,GBP1,assay,Explore_HT,5,3,9,WARN,PASS
01,SAMPLE,a,OID4,CTRL,assay,Explore_HT,5,4,9,PASS,PASS
01,SAMPLE,a,OID5,Extension control 1,ext_ctrl,Explore_HT,1,0,9,NA,PASS
01,SAMPLE,a,OID6,LOST,assay,Explore_HT,1,7,9,FAIL,PASS
02,SAMPLE,a,OID1,GBP1,assay,Explore_HT,3,8,9,PASS,FAIL
02,SAMPLE,a,OID4,CTRL,assay,Explore_HT,5,5,9,PASS,PASS
03,SAMPLE,a,OID1,GBP1,assay,Explore_HT,3,8,9,PASS,FAIL
03,SAMPLE,b,OID1,GBP1,assay,Explore_HT,3,6,9,PASS,PASS
pool,SAMPLE_CONTROL,a,OID1,GBP1,assay,Explore_HT,3,1,9,PASS,PASS
pool,SAMPLE_CONTROL,b,OID1,GBP1,assay,Explore_HT,3,2,9,PASS,PASS
"""


@pytest.fixture
def read(tmp_path):
    def read(table, people=PEOPLE, columns=COLUMNS, suffix="csv", **spec):
        """With no `people`, the table is the cohort's own file."""
        path = tmp_path / f"table.{suffix}"
        if suffix == "parquet":
            pd.read_csv(io.StringIO(table), dtype={"SampleID": str, "id": str}).to_parquet(path)
        else:
            path.write_text(table)
        source = tmp_path / "people.csv" if people else path
        source.write_text(people or table)
        canonical(source, columns=columns)
        account = build_omics(
            Omics(path=str(path), **spec),
            Cohort(path=str(source), columns=columns),
            tmp_path / "canonical.parquet",
            tmp_path / "omics.parquet",
        )
        account["notes"] = {note.removeprefix(f"{path}: "): n for note, n in account["notes"].items()}
        return pd.read_parquet(tmp_path / "omics.parquet").replace(np.nan, None).to_dict("list"), account

    return read


def test_a_wide_table_is_joined_on_id_and_keeps_names_that_differ_only_in_case(read):
    values, account = read(
        "id,GAB2,Gab2,plate\n03,1,2,a\n01,3,NA,a\n99,5,6,a\n,7,8,a\n,,,\n", exclude="plate"
    )
    assert values == {"GAB2": [3, None, 1], "Gab2": [None, None, 2]}
    assert account["notes"] == {
        "rows read": 4,
        "ids not in the cohort": 1,
        "people with no row": 1,
        "rows with no id, left out": 1,
        "empty rows skipped": 1,
        "cells marked as missing": 1,
        "columns left out as `features` or `exclude` asks (plate)": 1,
    }


def test_a_wide_table_has_decimal_commas_and_detection_limits(read):
    values, account = read("id;A;B\n01;1,5;>2,5\n02;NA;1,25\n")
    assert values == {"A": [1.5, None, None], "B": [2.5, 1.25, None]}
    assert account["notes"]["B: beyond a detection limit"] == account["notes"]["cells marked as missing"] == 1


def test_a_wide_table_loses_olinks_controls_and_failed_samples(read):
    values, _ = read(
        "SampleID,IL6,Inc Ctrl 1,PlateID,QC Warning\n01,1,5,1,Warning\n02,2,5,1,Fail\nSC,3,5,1,\nSC,3,5,2,\n"
    )
    assert values == {"IL6": [1, None, None]}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_seven_thousand_proteins_are_read(read, suffix):
    names = [f"P{number}" for number in range(7000)]
    values, _ = read(f"id,{','.join(names)}\n02,{','.join(map(str, range(7000)))}\n", suffix=suffix)
    assert values == {name: [None, number, None] for number, name in enumerate(names)}


def test_olinks_long_table_gives_features_and_their_panels(read):
    values, account = read(LONG, **OLINK)
    assert values == {
        "GDF15": [3, None, None],
        "IL6 (Inflammation II)": [None, 1.5, None],
        "IL6 (Oncology)": [None, 2.5, None],
    }
    assert list(account["panels"].values()) == ["Cardiometabolic", "Inflammation", "Oncology"]
    assert list(read(LONG, exclude="IL6", **OLINK)[0]) == ["GDF15"]
    assert list(read(LONG, features="IL6 (Oncology)", **OLINK)[0]) == ["IL6 (Oncology)"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_explore_ht_loses_its_controls_and_failures_and_keeps_its_warnings(read, suffix):
    values, account = read(HT, suffix=suffix, **OLINK)
    assert values == {
        "CTRL": [4, 5, None],
        "GBP1 (block 3)": [1, None, 6],
        "GBP1 (block 4)": [2, None, None],
        "GBP1 (block 5)": [3, None, None],
    }
    assert account["notes"] == {
        "rows read": 12,
        "rows of control samples, left out": 2,
        "rows of control assays, left out": 1,
        "control assays, left out (Extension control 1)": 1,
        "rows of failed samples, left out": 2,
        "rows of failed assays, left out": 1,
        "assays with no usable value, left out (LOST)": 1,
        "rows with a warning on the sample, kept": 1,
        "rows with a warning on the assay, kept": 1,
    }


def test_older_olink_files_show_controls_by_name_and_exclusions_in_other_columns(read):
    table = """SampleID;OlinkID;Assay;Panel;QC_Warning;NPX;Normalization;Assay_Warning
01;OID1;IL6;Oncology;MANUAL_WARN;1,5;Intensity;PASS
01;OID2;IL6;Neurology;EXCLUDED;2,5;Intensity;PASS
01;OID3;TNF;Oncology;PASS;0;EXCLUDED;PASS
01;OID4;Amplification control 2;Oncology;PASS;1;Intensity;PASS
01;OID5;Det Ctrl;Oncology;Pass;1;Intensity;PASS
control_7;OID1;IL6;Oncology;Warning;-0,25;Intensity;PASS
03;OID1;IL6;Oncology;Pass;No Data;Intensity;PASS
CONTROL_SAMPLE_AS 1;OID1;IL6;Oncology;Pass;1;Intensity;PASS
CONTROL_SAMPLE_AS 1;OID1;IL6;Oncology;Pass;2;Intensity;PASS
"""
    values, account = read(table, PEOPLE.replace("02", "control_7"), **OLINK)
    assert values == {"IL6 (Oncology)": [1.5, -0.25, None]}
    for what in ("control samples", "control assays", "excluded assays or samples"):
        assert account["notes"][f"rows of {what}, left out"] == 2


def test_namesakes_with_no_block_are_told_apart_by_olink_id(read):
    values, _ = read("sample_id,assay,OID,npx\n01,GBP1,OID1,1\n01,GBP1,OID2,2\n", **OLINK)
    assert list(values) == ["GBP1 (OID1)", "GBP1 (OID2)"]


def test_uk_biobanks_olink_tables_give_the_baseline(read):
    values, account = read("eid,ins_index,protein_id,result\n01,2,7,9\n01,0,7,1\n02,2,7,9\n", **OLINK)
    assert values == {"protein_7": [1, None, None]}
    assert account["notes"]["rows of other visits than the baseline, left out"] == 2
    values, _ = read("eid,il6,olink_instance_2.il6,p30901_i0\n01,1,9,890\n", **OLINK)
    assert values == {"il6": [1, None, None]}


def test_nightingales_tags_are_gaps_and_its_other_columns_are_no_features(read):
    values, account = read(
        "id,gender,baseline_age,smoker,glucose,Creatinine,Omega-3 %,Total_C (mmol/L)\n"
        "01,male,50,1,90,TAG,NDEF,5\n02,female,60,0,99,70,0.4,Below limit of quantification\n",
        **NMR,
    )
    assert values == {
        "Creatinine": [None, 70, None],
        "Omega-3 %": [None, 0.4, None],
        "Total_C (mmol/L)": [5, None, None],
    }
    assert account["notes"] == {
        "rows read": 2,
        "columns left out as no measure of Nightingale's (gender, baseline_age, smoker, glucose)": 4,
        "cells with the laboratory's tag in place of a value, read as gaps": 3,
        "people with no row": 1,
    }


@pytest.mark.parametrize("spec", [NMR, NMR | {"features": "*"}, {}])
def test_nightingales_quality_columns_are_never_features(read, spec):
    tags = nightingale.cell_tags()[2:]
    others = [*tags, "23700-0.0", "p23652_i0", "Citrate, QC Flag | Instance 0", "Spectrometer"]
    table = pd.DataFrame([{"id": "01", "Citrate": 0.1} | dict.fromkeys(others, 1)]).to_csv(index=False)
    assert list(read(table, **spec)[0]) == ["Citrate"] and len(tags) == 21


@pytest.mark.parametrize(
    "spelling",
    ["23400-{}.0", "f.23400.{}.0", "participant.p23400_i{}", "n_23400_{}_0", "Glycine | Instance {}"],
)
def test_a_repeat_visits_columns_never_stand_in_for_the_baselines(read, spelling):
    first, second = spelling.format(0), spelling.format(1)
    table = f"eid,{second},{first},30740-0.0\n01,9,1,5\n02,9,,5\n"
    assert read(table, **NMR)[0] == {first: [1, None, None]}
    later = read(table, PEOPLE.replace("age", "21003-1.0"), COLUMNS | {"age": "21003-1.0"}, **NMR)
    assert later[0] == {second: [9, 9, None]}
    with pytest.raises(BioclocksError, match="no column of instance 0"):
        read(f"eid,{second}\n01,9\n", **NMR)


def test_a_repeat_visits_rows_never_stand_in_for_the_baselines(read):
    table, baseline = "id,visit_index,Gly\n01,1,9\n01,0,1\n02,1,9\n", {"Gly": [1, None, None]}
    assert read(table, **NMR)[0] == baseline
    assert read(table.replace("visit_index", "round"), visit="round", baseline=0)[0] == baseline


def test_a_cohort_with_visits_takes_each_persons_own_baseline(read):
    table = "id,exam,age,Gly\n01,2,55,9\n01,1,50,1\n02,2,60,2\n02,3,65,9\n"
    assert read(table, None, COLUMNS | {"visit": "exam"})[0] == {"Gly": [None, 1, 2, None]}


def test_ids_that_mostly_fail_to_match_need_partial(read):
    table = "id,A\n01,1\n98,2\n99,3\n"
    with pytest.raises(BioclocksError, match="only 1 of its ids"):
        read(table)
    assert read(table, partial=True)[0] == {"A": [1, None, None]}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("table", "spec"),
    [
        ("id,A,B\n01,1,2\n02,3,4\n", {}),
        ("SampleID,Assay,NPX\n01,A,1\n01,B,2\n02,A,3\n02,B,4\n", OLINK),
    ],
)
def test_the_limit_on_values_is_exact(read, monkeypatch, table, spec, suffix):
    monkeypatch.setattr("bioclocks.cohort.omics.MAX_VALUES", 4)
    assert read(table, suffix=suffix, **spec)[0] == {"A": [1, 3, None], "B": [2, 4, None]}
    monkeypatch.setattr("bioclocks.cohort.omics.MAX_VALUES", 3)
    with pytest.raises(BioclocksError, match="over the limit of 3 values"):
        read(table.replace("1\n", "unread\n").replace("2\n", "unread\n") if not spec else table, **spec)
    with pytest.raises(BioclocksError, match="over the limit of 3 values"):
        read(table, suffix=suffix, **spec)
    assert list(read(table, suffix=suffix, features="A", **spec)[0]) == ["A"]


def test_blocks_change_nothing(read, monkeypatch):
    wide = "id,A,B\n03,1,2\n99,0,0\n01,3,4\n"
    whole = read(HT, suffix="parquet", **OLINK), read(wide, suffix="parquet")
    blocks = Table.blocks

    def row_by_row(*arguments, **options):
        for block in blocks(*arguments, **options):
            for row in range(len(next(iter(block.values())).rows)):
                yield {i: cells.take(pa.array([row])) for i, cells in block.items()}

    monkeypatch.setattr(Table, "blocks", row_by_row)
    monkeypatch.setattr("bioclocks.cohort.omics.BLOCK_VALUES", 4)
    assert (read(HT, suffix="parquet", **OLINK), read(wide, suffix="parquet")) == whole
    with pytest.raises(BioclocksError, match="two values"):
        read(LONG + "02,IL6,4,Oncology\n", suffix="parquet", **OLINK)


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        ("id,A\n7,1\n8,2\n", {}, "none of its ids"),
        ("id,A\n1,1\n02,2\n03,3\n", {}, "leading zeros"),
        (LONG.replace("01,", "1,"), OLINK, "leading zeros"),
        ("id,A\n01,1\n01,2\n", {}, "repeated id"),
        ("id,A,A\n01,1,2\n", {}, "2 columns named 'A'"),
        ("id,A,plate\n01,1,p7\n", {}, "list it under `exclude`"),
        ("id,visit,A\n01,V1,1\n02,V2,2\n", {}, "several visits"),
        ("id,ins_index,A\n01,2,1\n", {}, "no usable value at the cohort's baseline"),
        ("id,A\n01,1\n", {"baseline": 1}, "no column of visits"),
        (LONG, OLINK | {"baseline": 1}, "no column of visits"),
        ("id,Glucose,Glucose\n01,1,2\n", NMR, "could both be Nightingale's Glucose"),
        ("id,A\n01,1\n", NMR, "No header is one of Nightingale's"),
        (LONG, {}, "Set `layout: olink`"),
        (LONG + "01,GDF15,4,Cardiometabolic\n", OLINK, "two values of GDF15"),
        (LONG + "01,,4,Oncology\n", OLINK, "names no assay"),
        (LONG + "01,TNF,< LOD,Oncology\n", OLINK, "with the values below the limit of detection"),
        (LONG.replace("NPX", "Ct"), OLINK, "Export NPX values"),
        (HT.replace("WARN", "2"), OLINK, "'2' is not one of Olink's flags"),
        (HT.replace("02,SAMPLE", "02,case"), OLINK, "'case' is not one of Olink's types"),
        ("Panel,Target 96,Target 96\nAssay,IL6,TNF\nOlinkID,OID1,OID2\n01,1,2\n", OLINK, "wide format"),
    ],
)
def test_bad_omics_tables_are_refused(read, text, spec, message):
    with pytest.raises(BioclocksError, match=message):
        read(text, **spec)
