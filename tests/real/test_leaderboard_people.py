"""The shipped leaderboard's conditions against the people whom LinAge2's authors tested."""

from dataclasses import replace

import pandas as pd
import pytest
from support import ROOT

from bioclocks.evaluation.discrimination import concordances
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.rehearsal import Rehearsal
from bioclocks.pipeline.stored import StoredResults
from bioclocks.study.config import read_study_file


def test_linage2s_set_is_its_authors_test_people_and_four_more(shared, tmp_path):
    config = read_study_file(ROOT / "config/leaderboard.yaml")
    config |= {"nhanes_dir": str(shared / "data/nhanes"), "nhanes_mirror": "http://127.0.0.1:1"}
    config["cohorts"]["nhanes"]["cycles"] = [1999, 2001]
    steps = Rehearsal(layout := Layout(config, tmp_path))
    steps.read("nhanes")
    steps.score("nhanes", ["linage2"])
    requests = layout.catalogue["leaderboard"]["table_1"].analyses[0].requests
    (request,) = (replace(one, clocks=["linage2"]) for one in requests if one.keys["baseline"] == "LinAge2")
    sample = request.at_risk(request.load(StoredResults(layout.folder), ["id"]), "death")
    sample = sample.where(sample["eligible"])

    theirs = pd.read_csv(shared / "clocks/linage2/test_people.csv")["SEQN"]
    is_theirs = sample["id"].astype(float).isin(theirs)
    # The authors' table lacks a few people whom their stated exclusions keep.
    assert (is_theirs.sum(), (~is_theirs).sum()) == (len(theirs), 4)
    c = concordances(sample.where(is_theirs)).set_index("predictor")["c"]
    assert c.to_dict() == pytest.approx({"linage2": 0.822, "age": 0.775}, abs=0.001)
