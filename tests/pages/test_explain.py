"""The numbers and words of one person's page."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from explained import bars, explain, visits_for, words
from support import ROOT

import bioclocks
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import dictionary

EXAMPLE = pd.read_csv(ROOT / "examples/visits.csv", dtype=str)
FIRST = EXAMPLE[EXAMPLE["id"] == "invented-1"]


def toy(folder, **changes):
    """Age + 2 (x - 10) - (y - 5). A woman of 50 has peers whose x adds 1 year, and whose y adds 0.5."""
    peers = {"diffs": [[-10, 10]] * 2, "parts": {"x": [0, 2], "y": [0.5, 0.5]}}
    reference = {"population": "Toyland", "cycles": ["2020"], "weight": "none", "people": 1000}
    grid = {"ages": [20, 80], "percentiles": [10, 90], "sexes": {"male": peers, "female": peers}}
    model = {
        "format": 2,
        "form": "linear",
        "name": "toy",
        "ages": [20, 80],
        "inputs": [{"name": "x", "kind": "custom", "mean": 10}, {"name": "y", "kind": "custom", "mean": 5}],
        "formulas": {"all": {"intercept": -15, "weights": {"x": 2, "y": -1}}},
        "reference": reference | grid,
        "retest": {"sd": 1, "people": 100, "days": 14, "source": "Toyland"},
    }
    (path := folder / "toy.json").write_text(json.dumps(model | changes))
    return path


def test_the_numbers_are_those_worked_out_by_hand(tmp_path):
    page = explain(tmp_path, "age,sex,x,y\n50,F,13,6\n", toy(tmp_path))
    assert bars(page) == {"x": 5, "y": -1.5}
    for expected in (
        *("Biological age 55.0 years", "5.0 years above", "Percentile 70:", "retest error: 53.0 to 57.0"),
        *("Women of this age in Toyland average 51.5", "add 3.5 years", "for research, and is no diagnosis"),
    ):
        assert expected in words(page)
    assert "simulated" not in words(page) and "Over time" not in words(page)


@pytest.mark.parametrize(
    ("row", "changes", "why"),
    [
        ("50,", {}, "no usable sex"),
        ("90,F", {}, "age outside 20 to 80"),
        ("50,F", {"reference": None}, "no reference"),
    ],
)
def test_without_peers_the_bars_are_against_the_training_average(tmp_path, row, changes, why):
    page = explain(tmp_path, f"age,sex,x,y\n{row},13,6\n", toy(tmp_path, **changes))
    assert bars(page) == {"x": 6, "y": -1}
    assert why in words(page) and "the people that the model was trained on" in words(page)


def test_a_model_without_averages_or_errors_claims_none(tmp_path):
    inputs = [{"name": name, "kind": "custom"} for name in "xy"]
    model = toy(tmp_path, inputs=inputs, reference=None, retest=None, provenance={"simulated": True})
    text = words(explain(tmp_path, "id,age,x,y\nA,50,13,6\nA,51,9,6\n", model))
    for expected in (
        "holds no averages",
        "no interval",
        "cannot be told from noise",
        "trained on simulated data",
    ):
        assert expected in text


@pytest.mark.parametrize(
    "name", ["phenoage", "kdm_nhanes", "gold_spline_nhanes", "gold_spline_history_nhanes"]
)
def test_a_page_agrees_with_score_and_leaves_no_baseline(tmp_path, name):
    model = bioclocks.load_model(name)
    table = visits_for(model)
    page, scored = explain(tmp_path, table, name), bioclocks.score(table, name, explain=True).iloc[0]
    assert f"Biological age {scored[f'{name}_age']:.1f} years" in words(page)
    assert f"Percentile {scored[f'{name}_percentile']:.0f}" in words(page)
    # The baseline follows from age and sex alone, so that of peers is the person's own.
    typical = model.reference.typical_parts([50], [0]) | {"baseline": [scored[f"{name}_years_baseline"]]}
    peers = 50 + sum(part[0] for part in typical.values())
    assert float(re.search(r"average (\d+\.\d)", words(page))[1]) == pytest.approx(peers, abs=0.05)
    assert len(bars(page)) == len(model.inputs) and "missing markers" not in words(page)


def test_gaps_give_their_interval_striped_bars_and_the_next_test(tmp_path):
    name, table = "gold_spline_nhanes", FIRST.tail(1).assign(**{"mcv (fL)": "9000"})
    table = pd.concat([table, EXAMPLE.drop(index=FIRST.index)], ignore_index=True)
    page = explain(tmp_path, table, name, "--id", "invented-1")
    scored = bioclocks.score(table, name, explain=True).iloc[0]
    assert f"markers: {scored[f'{name}_age_low']:.1f} to {scored[f'{name}_age_high']:.1f}" in words(page)
    assert f"most: {dictionary()[scored[f'{name}_next_test']].label}." in words(page)
    assert "cannot be right (check it and its unit): MCV." in words(page)
    assert page.read_text().count(' estimated">') == len(bioclocks.load_model(name).inputs) - 8


def test_a_model_that_is_no_sum_has_no_chart(tmp_path):
    page = explain(tmp_path, visits_for(bioclocks.load_model("mahalanobis_nhanes")), "mahalanobis_nhanes")
    assert not bars(page) and "not a sum" in words(page) and "Percentile" in words(page)


def test_many_markers_are_summed_into_one_bar(tmp_path):
    weights = {f"m{number}": number for number in range(1, 71)}
    inputs = [{"name": name, "kind": "custom", "mean": 1} for name in weights]
    model = toy(
        tmp_path, inputs=inputs, reference=None, formulas={"all": {"intercept": -2485, "weights": weights}}
    )
    found = bars(explain(tmp_path, pd.DataFrame([{"age": 50} | dict.fromkeys(weights, 1.1)]), model))
    assert len(found) == 60 and found["11 others together"] == 6.6


def test_the_page_is_the_same_from_any_order_or_shape_and_holds_nobody_else(tmp_path):
    alone = explain(tmp_path, FIRST, "phenoage").read_text()
    long = EXAMPLE.melt(["id", "date", "age", "sex"], var_name="test").dropna()
    for table in (EXAMPLE[::-1], long.sample(frac=1, random_state=1)):
        assert explain(tmp_path, table, "phenoage", "--id", "invented-1").read_text() == alone


@pytest.mark.parametrize(("x", "verdict"), [(11.3, "within"), (11.5, "more than")])
def test_a_change_is_judged_and_drawn_against_the_retest_noise(tmp_path, x, verdict):
    table = f"id,taken,age,x,y\nA,02/01/2021,50,{x},5\nA,13/12/2020,50,10,5\n"
    page = explain(tmp_path, table, toy(tmp_path), "--column", "date=taken")
    assert f"is {verdict} the usual noise" in words(page) and "2.8 years either side" in words(page)
    top, height = map(float, re.search(r'<rect.* y="(.*?)%" height="(.*?)%', page.read_text()).groups())
    first, last = map(float, re.findall(r'cy="(.*?)%', page.read_text()))
    assert first == pytest.approx(top + height / 2, abs=0.02)
    assert (first - last) / (height / 2) == pytest.approx(2 * (x - 10) / (1.96 * np.sqrt(2)), abs=0.01)


def test_a_latest_visit_without_a_result_is_said(tmp_path):
    text = words(explain(tmp_path, "id,visit,age,x,y\nA,10,50,,5\nA,9,50,<2,5\n", toy(tmp_path)))
    assert "The latest visit (visit 10) has no result" in text and "visit 10: No result. Missing: x." in text
    assert "approximate: x <2." in text


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("id,age,x,y\nA,50,1,1\nB,60,1,1", [], "several people, such as 'A' and 'B'. Choose one with --id"),
        ("id,age,x,y\n007,50,1,1", ["--id", "7"], "nobody with the id '7'"),
        ("age,x,y\n50,1,1", ["--id", "7"], "no column of ids"),
        ("date,age,x,y\n2020-01-01,50,1,1\n2021-01-01,51,1,1", [], "no id to say whose"),
        ("id,age,x,y\n,50,1,1\n,60,1,1", [], "no id to say whose"),
        ("id,date,age,x,y\nA,01/02/2020,50,1,1\nA,02/01/2020,50,2,1", [], "cannot be put in order"),
        ("id,age,x,y\nA,50,,1", [], "cannot score 'A'. Missing: x."),
        ("id,age,x,y\nA,50,1,1", ["-o", "person.pdf"], "End its name with .html"),
    ],
)
def test_what_cannot_be_explained_is_refused_and_leaves_no_page(tmp_path, table, options, message):
    with pytest.raises(BioclocksError, match=message):
        explain(tmp_path, table + "\n", toy(tmp_path), *options)
    assert not (tmp_path / "person.html").exists()
