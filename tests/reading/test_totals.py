"""Rows of totals under a table are left out, and people never are."""

import numpy as np
import pandas as pd
import pytest
from support import UNITS, canonical, mapped, simulated

from bioclocks import read_table, score
from bioclocks.reading import delimited
from bioclocks.reading.footer import LEFT_OUT
from bioclocks.reading.table import Table

MARKERS = ["creatinine", "glucose", "crp"]
NUMBERS = ["age", *MARKERS]


@pytest.fixture
def people():
    table = simulated("survey", 300)[NUMBERS].dropna().round(2).reset_index(drop=True)
    return pd.concat([pd.Series([f"P{i}" for i in table.index], name="id"), table], axis=1)


def under(people, *rows):
    """Each row is a label and a statistic of pandas."""
    first = people.columns[0]
    footer = [{first: label, **people[NUMBERS].agg(how).round(2)} for label, how in rows]
    return pd.concat([people, pd.DataFrame(footer)], ignore_index=True)


def rows_read(path):
    table = Table(path)
    return len(table.whole(range(len(table.names)))[0].rows), table.dialect.counts[LEFT_OUT]


@pytest.mark.parametrize(
    "footer",
    [
        [("Total", "sum")],
        [("AVERAGE:", "mean")],
        [("Grand Total", "count")],
        [(None, "sum")],
        [(None, "mean")],
        [(None, "sum"), (None, "mean")],
        [("N", "count"), ("Mean", "mean"), ("Std. Dev.", "std"), ("Max", "max")],
    ],
)
@pytest.mark.parametrize("block_bytes", [500, 2**20])
def test_a_footer_is_left_out_and_counted(tmp_path, monkeypatch, people, footer, block_bytes):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(delimited, "BLOCK_BYTES_PER_COLUMN", 1)
    under(people, *footer).to_csv(tmp_path / "t.csv", index=False)
    table, account = canonical(tmp_path / "t.csv", columns={"age": "age", **mapped(*MARKERS)})
    assert list(table["glucose"]) == list(people["glucose"])
    assert account["notes"][LEFT_OUT] == len(footer)


@pytest.mark.parametrize("label", ["Mean", None])
def test_in_other_formats_and_among_names(tmp_path, people, label):
    table = under(people.assign(id=np.resize(["Kim", "Lee", "Ng"], len(people))), (label, "mean"))
    table.to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    table.to_excel(tmp_path / "t.xlsx", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    for name in ("t.csv", "t.xlsx", "t.parquet"):
        assert rows_read(tmp_path / name) == (len(people), 1)


def test_a_column_filled_down_into_the_footer_does_not_hide_it(tmp_path, people):
    under(people, ("Mean", "mean")).assign(study="Leeds").to_csv(tmp_path / "t.csv", index=False)
    assert rows_read(tmp_path / "t.csv") == (len(people), 1)


@pytest.mark.parametrize("label", ["Total", "Subtotal A", "Leeds Average"])
def test_a_subtotal_among_ids_is_left_out(tmp_path, people, label):
    table = pd.concat([under(people[:100], (label, "mean")), people[100:]])
    table.to_csv(tmp_path / "t.csv", index=False)
    assert rows_read(tmp_path / "t.csv") == (len(people), 1)
    ages = score(table, "light_nhanes", units=UNITS)["light_nhanes_age"]
    assert list(np.flatnonzero(ages.isna())) == [100]


def test_sums_with_thousands_separators_above_a_note(tmp_path, people):
    sums = ",".join(f'"{total:,.1f}"' for total in people[NUMBERS].sum())
    (tmp_path / "t.csv").write_text(people.to_csv(index=False) + f"\n,{sums}\nSource: clinic,,,,\n")
    assert rows_read(tmp_path / "t.csv")[1] == 1


def test_python_says_so_and_scores_no_total(tmp_path, people, caplog):
    table = under(people, ("Mean", "mean"))
    ages = score(table, "light_nhanes", units=UNITS)["light_nhanes_age"]
    assert list(ages.isna()) == [False] * len(people) + [True]
    table.to_csv(tmp_path / "t.csv", index=False)
    assert len(read_table(tmp_path / "t.csv")) == len(people)
    assert caplog.text.count(f"{LEFT_OUT}: 1") == 2


@pytest.mark.parametrize(
    "text",
    [
        "name,age,crp\nKim,50,1.2\nLee,61,3.4\nNg,44,0.7\nSum,58,2.9\n",
        "health,age,crp\nGood,50,1.2\nPoor,61,3.4\nGood,44,0.7\nAverage,52,2.9\n",
        "id,age,crp\n1,50,1.2\n2,61,3.4\n3,44,0.7\nMax,58,2.9\n",
        "test,value\nBilirubin total,0.7\nHbA1c,5.4\nCRP,1.2\n",
        "age,glucose,crp\n40,90,1\n60,110,3\n50,100,2\n",
        "age,glucose,crp\n50,90,1\n50,90,1\n50,90,1\n50,90,1\n",
        "id,age,glucose,crp\n1,40,90.5,1.25\n2,60,110.5,3.25\n3,50,100.5,2.25\n",
    ],
)
def test_a_person_is_no_footer(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    assert rows_read(tmp_path / "t.csv") == (text.count("\n") - 1, 0)


def test_nobody_is_lost_wherever_a_table_of_bare_numbers_ends(tmp_path, people):
    for length in range(2, 40):
        people[NUMBERS][:length].round().to_csv(tmp_path / "t.csv", index=False)
        assert rows_read(tmp_path / "t.csv") == (length, 0)


def test_with_people_across_a_last_column_of_means_is_nobody(people):
    table = people[NUMBERS][:3].set_axis(["Kim", "Lee", "Ng"]).T
    table = table.assign(Mean=table.mean(axis=1)).reset_index(names="Test")
    assert list(score(table, "light_nhanes", units=UNITS)["id"]) == ["Kim", "Lee", "Ng"]


def test_the_rows_of_each_further_file_are_said(tmp_path, people):
    people[["id", "age"]].to_csv(tmp_path / "main.csv", index=False)
    people[["id", "crp"]][:200].to_csv(tmp_path / "lab.csv", index=False)
    columns = {"id": "id", "age": "age", **mapped("crp")}
    _, account = canonical(tmp_path / "main.csv", columns=columns, join={"lab": str(tmp_path / "lab.csv")})
    assert account["notes"][f"{tmp_path / 'lab.csv'}: rows read"] == 200
