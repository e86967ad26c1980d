"""A leaderboard judges each clock on people who did not train it, and says whom each clock leaves out."""

from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from sksurv.metrics import concordance_index_censored
from support import OUTCOME, UNITS, Study, mapped, row, simulated

import bioclocks
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.leaderboard import run_round

MARKERS = ["rdw", "albumin"]
SETS = {"everyone": {"seeds": 2}, "south": {"train": "site == north", "include": "age >= 75"}}


def elders():
    people, rng = simulated("elderly", 1500), np.random.default_rng(0)
    # So few people need a strong marker for GOLD to beat age clearly.
    people["rdw"] += 1.0 * ((people["died"] == 1) & (people["days"] < people["days"].median()))
    people["site"] = rng.choice(["north", "south"], len(people))
    for name, share in {"most": 0.97, "some": 0.7, "few": 0.2}.items():
        score = (people["age"] + 2 * (people["rdw"] - 13) + rng.normal(0, 3, len(people))).round(2)
        people[name] = score.where(rng.random(len(people)) < share)
    return people


def study_of(folder, people, sets=SETS, **changes):
    folder.mkdir(exist_ok=True)
    people.to_csv(folder / "people.csv", index=False)
    columns = {"id": "id", "age": "age", "sex": "sex", "died": "died", **mapped(*MARKERS)}
    cohort = {
        "path": "people.csv",
        "simulated": True,
        "columns": columns | {"follow_up": {"column": "days", "unit": "days"}},
        "covariates": {"site": {"column": "site", "reference": "north"}},
        "scores": {name: name for name in ("most", "some", "few")},
    }
    config = {
        "cohorts": {"elders": cohort},
        "gold": {"cohort": "elders", "markers": MARKERS, "paper_items": False},
        "leaderboard": {"cohort": "elders", "baseline": "gold", "sets": sets},
        "evidence": False,
    }
    return Study(folder, **config | changes)


def layout_of(study):
    with chdir(study.folder):
        return Layout(study.config)


def trained(study):
    layout = layout_of(study.score_in_process())
    with chdir(study.folder):
        for name, one in layout.leaderboard.rounds.items():
            clocks = layout.retrainings(name)
            outputs = [path for clock in clocks for path in clock.outputs]
            for path in outputs:
                path.parent.mkdir(parents=True, exist_ok=True)
            run_round(one, clocks, dict(zip(outputs, outputs, strict=True)))
    return study


def models(study, name):
    return {path.name: path.read_text() for path in (study.out / "models/leaderboard" / name).glob("*.json")}


def harrell(people, score):
    return concordance_index_censored(people["died"] == 1, people["days"], score)[0]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return trained(study_of(tmp_path_factory.mktemp("board"), elders()))


@pytest.fixture(scope="module")
def board(study):
    return study.table("leaderboard", "table_1")


@pytest.fixture(scope="module")
def south():
    """The set's people, with a GOLD that was fitted and scored outside the leaderboard."""
    people = elders()
    model = bioclocks.fit("gold", people.query("site == 'north'"), markers=MARKERS, units=UNITS, **OUTCOME)
    people["gold"] = bioclocks.score(people, model, units=UNITS)["gold_age"]
    return people.query("site == 'south' and age >= 75").dropna(subset="gold")


@pytest.mark.parametrize(("clock", "part"), [("most", "all"), ("age", "all"), ("some", "part")])
def test_c_and_its_differences_are_scikit_survivals(board, south, clock, part):
    people = south.dropna(subset=["most", clock])
    own, gold, age = (harrell(people, people[name]) for name in (clock, "gold", "age"))
    found = row(board, set="south", predictor=clock)
    assert (found["n"], found["events"], found["people"]) == (len(people), people["died"].sum(), part)
    assert (found["c"], found["c_over_baseline"]) == pytest.approx((own, own - gold), abs=1e-9)
    assert found["c_over_baseline_low"] < own - gold < found["c_over_baseline_high"]
    if clock != "age":
        assert found["gain_ratio"] == pytest.approx((own - age) / (gold - age))


def test_a_clock_that_few_have_is_named_and_whoever_is_left_out_is_counted(study, board, south):
    assert row(board, set="south", predictor="few")["note"] == "scores under 50% of these people"
    assert row(board, set="south", predictor="gold")["inputs"] == 2
    flow = study.table("leaderboard", "table_2").query("set == 'south'")
    assert row(flow, step="Not scored by most")["excluded"] == south["most"].isna().sum() > 0
    assert flow["remaining"].iloc[-1] == row(board, set="south", predictor="gold")["n"]


@pytest.mark.parametrize(("name", "other"), [("set_south", "seed_2"), ("seed_2", "set_south")])
def test_scrambling_the_judged_peoples_outcomes_changes_no_model(study, tmp_path, name, other):
    people, cohort = elders(), pd.read_parquet(study.out / "cohorts/elders.parquet")
    judged = layout_of(study).leaderboard.rounds[name].sides(cohort.__getitem__)["split"] == "validation"
    people.loc[judged, ["days", "died"]] = (
        people[judged].sample(frac=1, random_state=0)[["days", "died"]].values
    )
    # Even a study that trains its own models on everyone must not do so here.
    changed = study_of(tmp_path, people)
    changed.config["gold"] |= {"train_on": "all"}
    assert models(trained(changed), name) == models(study, name) != {}
    assert models(changed, other)["gold.json"] != models(study, other)["gold.json"]


def test_a_further_split_is_the_study_with_that_seed_and_the_board_has_their_mean(study, board, tmp_path):
    splits = study.table("leaderboard", "table_3").query("predictor == 'gold'")
    second = study_of(tmp_path, elders(), {"everyone": {}}, seed=2).score_in_process()
    alone = row(second.table("leaderboard", "table_1"), predictor="gold")
    assert row(splits, split="seed 2")["c"] == alone["c"] != row(splits, split="seed 1")["c"]
    assert row(board, set="everyone", predictor="gold")["c"] == pytest.approx(splits["c"].mean())


def test_a_model_of_the_same_population_is_in_sample_unless_the_set_says_otherwise(study, tmp_path):
    sets = {"seen": {}, "unseen": {"unseen_by": "earlier"}, "absent": {"cohort": "uk", "optional": True}}
    (tmp_path / "earlier.json").write_bytes((study.out / "models/gold.json").read_bytes())
    layout = layout_of(study_of(tmp_path, elders(), sets, clocks=["earlier.json"]))
    assert [contest.basis["earlier"] for contest in layout.leaderboard.contests] == ["in-sample", "saved"]
    assert layout.catalogue["leaderboard"]["table_1"].lacks == ["needs the cohort 'uk', for the set 'absent'"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"train": "sight == north"}, r"sets.one.train: 'sight' .* Did you mean"),
        ({"train": "site == north", "seeds": 3}, "already says who trains"),
        ({"baseline": "glod"}, "'glod' is not a clock"),
        ({"unseen_by": "gold"}, "not a published or saved clock"),
        ({"cohort": "again"}, "has people of 'elders'"),
    ],
)
def test_a_mistaken_set_is_refused_before_any_job(tmp_path, mistake, message):
    study = study_of(tmp_path, elders(), {"one": mistake})
    study.config["cohorts"]["again"] = study.config["cohorts"]["elders"]
    with pytest.raises(bioclocks.BioclocksError, match=message):
        layout_of(study)


def test_a_set_with_nobody_says_so(tmp_path):
    study = study_of(tmp_path, elders(), {"nobody": {"include": "age > 200"}, "everyone": {}})
    board = study.score_in_process().table("leaderboard", "table_1")
    assert "nobody" in row(board, set="nobody")["note"]
    assert row(board, set="everyone", predictor="gold")["c"] > 0.5


def test_conditions_that_leave_nobody_to_train_are_refused(tmp_path):
    with pytest.raises(bioclocks.BioclocksError, match=r"sets\.one\.train: nobody meets it"):
        trained(study_of(tmp_path, elders(), {"one": {"train": "age > 200"}}))


def test_a_cross_fitted_study_with_selected_markers_is_trained_again_for_its_split(tmp_path):
    study = study_of(tmp_path, elders(), {"everyone": {}}, split={"folds": 2})
    study.config["gold"] |= {"markers": "selection", "selection": {"lambda": "lambda.min"}}
    gold = row(trained(study).table("leaderboard", "table_1"), predictor="gold")
    model = bioclocks.load_model(study.out / "models/leaderboard/seed_1/gold.json")
    assert gold["n"] == pytest.approx(0.3 * 1500, rel=0.15) and gold["n"] + model.provenance.people <= 1500
    assert gold["inputs"] == len(model.inputs) and gold["added_low"] > 0
