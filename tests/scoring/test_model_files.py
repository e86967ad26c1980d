import json

import pandas as pd
import pytest
import yaml
from support import ROOT, UNITS

import bioclocks
from bioclocks import BioclocksError
from bioclocks.clocks.registry import shipped_models
from bioclocks.study.config import Study
from bioclocks.study.plan import Plan

STORED = ROOT / "tests/stored/format_1"
GOOD = json.loads(shipped_models()["gold_nhanes"].read_text())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(GOOD)[:200], "damaged"),
        ("[1, 2]", "damaged"),
        ("", "damaged"),
        (json.dumps(GOOD | {"format": 3}), "newer than this release"),
        (json.dumps(GOOD | {"form": "forest"}), "does not know"),
        (json.dumps(GOOD | {"inputs": GOOD["inputs"][1:]}), "weights are not those of the listed markers"),
        (json.dumps(GOOD | {"ages": [20, float("nan")]}), "finite"),
        (json.dumps(GOOD).replace("mmol/L", "stones"), "not in the marker dictionary"),
        (json.dumps(GOOD | {"name": "=cmd()"}), "only letters"),
    ],
)
def test_a_bad_model_file_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(BioclocksError, match=message):
        bioclocks.load_model(tmp_path / "model.json")


def test_a_misspelt_model_gets_a_suggestion():
    with pytest.raises(BioclocksError, match="Did you mean 'phenoage'"):
        bioclocks.load_model("PhenoAg")


@pytest.mark.parametrize("clock", ["danhi", "gold", "gold_spline", "kdm", "mahalanobis"])
def test_models_stored_in_format_1_still_give_their_scores(clock):
    people = pd.read_csv(STORED / "scored.csv")
    scored = bioclocks.score(people.drop(columns=f"{clock}_age"), STORED / f"{clock}.json", units=UNITS)
    assert list(scored[f"{clock}_age"]) == pytest.approx(list(people[f"{clock}_age"]), abs=1e-8)


def test_models_stored_in_format_2_still_give_their_scores_intervals_and_percentiles():
    folder = STORED.with_name("format_2")
    people = pd.read_csv(folder / "scored.csv")
    expected = people.filter(regex="^(gold_spline|light_nhanes)_")
    models = [folder / "gold_spline.json", folder / "light_nhanes.json"]
    scored = bioclocks.score(people.drop(columns=expected.columns), models, units=UNITS)
    pd.testing.assert_frame_equal(scored[expected.columns], expected, atol=1e-8, rtol=0)
    for path in folder.glob("*.json"):
        stored = json.loads(path.read_text())
        assert bioclocks.load_model(path).model_dump(mode="json", exclude_unset=True) == stored


def test_a_study_stored_in_format_1_still_opens():
    plan = Plan(Study.parse(yaml.safe_load((STORED / "study.yaml").read_text())))
    assert {"danhi", "gold", "protage"} <= set(plan.clocks)
