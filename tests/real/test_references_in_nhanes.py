"""References and retest errors, against NHANES's other people and CDC's files as pandas reads them."""

import numpy as np
import pandas as pd
import pytest

from bioclocks import load_model
from bioclocks.clocks.reference_fit import fit_reference
from bioclocks.cohort.cycles import LINKED, PREPANDEMIC
from bioclocks.pipeline.references import Nhanes

MODELS = ["phenoage", "gold_nhanes", "gold_spline_nhanes", "kdm_nhanes"]
SHARES = np.array([5, 10, 25, 50, 75, 90, 95])


@pytest.fixture(scope="module")
def nhanes(shared):
    offline = {"nhanes_dir": str(shared / "data/nhanes"), "nhanes_mirror": "http://127.0.0.1:1"}
    return Nhanes([*MODELS, "danhi_nhanes"], [LINKED[1], LINKED[-2], PREPANDEMIC], **offline)


def gaps_from_uniform(people):
    """For each sex, under 50 and from 50: the widest gap in points, and Kish's effective size."""
    groups = people.groupby(["male", people["age"] >= 50])
    assert len(groups) == 4 and people["found"].notna().all()
    for _, group in groups:
        weights = group["peer_weight"].to_numpy()
        below = 100 * np.average(group["found"].to_numpy()[:, None] < SHARES, axis=0, weights=weights)
        yield np.abs(below - SHARES).max(), weights.sum() ** 2 / (weights**2).sum()


@pytest.mark.parametrize("name", MODELS)
def test_a_reference_from_half_the_clusters_is_uniform_in_the_other_half(nhanes, name):
    model = load_model(name)
    peers = nhanes.peers(model)
    people = pd.concat([peers[LINKED[-2]], peers[PREPANDEMIC]])
    halves = [half for _, half in people.groupby(people["survey_cluster"].astype(float) % 2)]
    about = {"population": "NHANES", "cycles": ["half"], "weight": "examination weight"}
    judged = []
    for built, rest in (halves, halves[::-1]):
        reference = fit_reference(model, built, built["peer_weight"].to_numpy(), **about)
        found = reference.percentile(*(rest[key].to_numpy(float) for key in ("diff", "age", "male")))
        judged.append(rest.assign(found=found))
        for gap, size in gaps_from_uniform(judged[-1]):
            assert gap < 195 * np.sqrt(2 / size)  # Kolmogorov and Smirnov's 0.1% limit for two samples
    # Chance differences between the halves cancel here, which leaves any fault of the method.
    assert max(gap for gap, _ in gaps_from_uniform(pd.concat(judged))) < 3


def test_the_shipped_reference_is_what_the_rule_gives(nhanes):
    model = load_model("phenoage")
    rebuilt = nhanes.completed(model)
    assert (rebuilt.reference.people, rebuilt.retest) == (model.reference.people, model.retest)
    for sex, peers in model.reference.sexes.items():
        assert np.allclose(rebuilt.reference.sexes[sex].diffs, peers.diffs, atol=0.002)


def test_fasting_tests_take_the_fasting_weight_and_blood_pressure_has_no_retest(nhanes):
    model = nhanes.completed(load_model("danhi_nhanes"))
    assert model.reference.weight == "fasting weight" and model.retest is None
    assert {"sbp", "bmi"} <= set(nhanes.retest(load_model("gold_spline_nhanes")).without)


def test_the_retest_error_is_that_of_cdcs_own_files(nhanes, shared):
    tables = ["DEMO_B", "L40_B", "L11_B", "L40_2_B", "L11_2_B"]
    read = (pd.read_sas(shared / f"data/nhanes/{t}.xpt.gz", format="xport", index="SEQN") for t in tables)
    cdc, model = pd.concat(read, axis=1), load_model("light_nhanes")
    cdc = cdc[cdc["RIDAGEYR"] >= 18].drop(10548)  # who is not linked to the death index

    def diff(creatinine, glucose, crp):
        markers = {"creatinine": cdc[creatinine], "glucose": cdc[glucose], "crp": 10 * cdc[crp]}
        return model.score({"age": cdc["RIDAGEYR"], **markers}).diff

    change = pd.Series(diff("LB2SCR", "LB2SGL", "LB2CRP") - diff("LBDSCR", "LBXSGL", "LBXCRP")).dropna()
    found = nhanes.retest(model)
    assert found.people == len(change)
    assert found.least_change == pytest.approx(change.abs().quantile(0.95), abs=0.005)
