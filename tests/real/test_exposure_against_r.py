"""config/cadmium.yaml from CDC's files, against every value that R's survey package gives."""

import numpy as np
import pandas as pd
import pytest
import yaml
from support import ROOT, Study, row


def offline(shared, config):
    return config | {"nhanes_dir": str(shared / "data/nhanes"), "nhanes_mirror": "http://127.0.0.1:1"}


@pytest.fixture(scope="module")
def study(shared, tmp_path_factory):
    config = yaml.safe_load((ROOT / "config/cadmium.yaml").read_text())
    config["study"] |= {"clamp": False, "resamples": 40}
    return Study(tmp_path_factory.mktemp("cadmium"), **offline(shared, config)).score_in_process()


def test_every_value_and_error_equals_rs(study, shared):
    def table(number, exposure="cadmium"):
        return study.table("study", f"table_{number}").query("exposure == @exposure")

    def term(rows, name, **where):
        return [row(rows, term=name, adjustment="minimal", **where)[key] for key in ("coefficient", "se")]

    diffs, faster, hazards, people, spline, within = map(table, (2, 10, 11, 9, 12, 4))
    linear, (shares,) = row(diffs, term="cadmium", adjustment="minimal"), table(13).to_dict("records")
    mean, top = row(people, term="diff", level="all"), row(spline, percentile=95)
    ours = {
        "people": [table(8)["remaining"].iloc[-1]],
        "deaths": [hazards["events"].max()],
        "degrees_of_freedom": [row(diffs, term="cadmium", adjustment="crude")["df"] + 1],
        "mean_diff": [mean["weighted_mean"], mean["se"]],
        "p.age_by_quarter": [row(people, term="age", level="all")["p"]],
        "p.sex_by_quarter": [row(people, term="sex: male", level="all")["p"]],
        "diff.x": term(diffs, "cadmium"),
        "diff.x.low": [linear["years_low"]],
        "diff.x.high": [linear["years_high"]],
        "diff.log2(x)": term(table(2, "log_cadmium"), "log2(log_cadmium)"),
        "diff_trend.as.numeric(quarter)": term(diffs, "trend(cadmium)"),
        "spline.95th_against_median": [top["years"], top["se"]],
        "spline.nonlinear.F": [top["nonlinearity_f"]],
        "log_hr.x": term(hazards, "cadmium"),
        "log_hr_with_diff.x": [np.log(shares["hr_with_diff"]), shares["se_with_diff"]],
        "log_hr_with_diff.diff": [np.log(shares["hr_of_diff"]), shares["se_of_diff"]],
        "share_mediated": [shares["percent_mediated"] / 100],
    }
    ours |= {f"diff.{sex}.x": term(within, "cadmium", subgroup=f"sex: {sex}") for sex in ("female", "male")}
    for q, percentile in enumerate((5, 35, 65, 95), 1):
        ages = row(people, term="age", level=f"cadmium: Q{q}")
        ours |= {
            f"people.quarter{q}": [ages["n"]],
            f"mean_age.quarter{q}": [ages["weighted_mean"], ages["se"]],
        }
        ours[f"knot.{q}"] = [row(spline, percentile=percentile)["dose"]]
        if q > 1:
            ours[f"cut.{q - 1}"] = [ages["above"]]
            for name, rows in (("diff", diffs), ("log_odds_faster", faster), ("log_hr", hazards)):
                ours[f"{name}.quarter{q}"] = term(rows, f"cadmium: Q{q}")
    expected = pd.read_csv(shared / "reference/exposure_values.csv", index_col="name")
    assert set(ours) == set(expected.index)
    for name, values in expected.iterrows():
        assert ours[name] == pytest.approx(list(values.dropna()), rel=1e-6, abs=0), name


def test_the_flow_starts_with_everyone_in_cdcs_files_and_adds_up(study):
    flow = study.table("study", "table_8").query("exposure == 'cadmium'")
    assert flow["remaining"].iloc[0] == 62_160  # the last SEQN of 2009-2010
    assert list(-flow["remaining"].diff().dropna()) == list(flow["excluded"].dropna())


def test_a_score_summed_from_questionnaire_items_is_an_exposure_as_the_docs_say(shared, tmp_path):
    config = (ROOT / "docs/exposures.md").read_text().split("```yaml\n# Depression")[1].split("```")[0]
    study = Study(tmp_path, **offline(shared, yaml.safe_load(f"#{config}"))).score_in_process()
    files = (shared / f"data/nhanes/DPQ_{letter}.xpt.gz" for letter in "DEF")
    items = pd.concat(pd.read_sas(file, format="xport").set_index("SEQN") for file in files).round()
    sums = items.filter(regex="DPQ0[1-9]0").where(items <= 3).sum(axis=1, skipna=False)
    people = pd.read_parquet(study.out / "cohorts/nhanes.parquet").astype({"id": int}).set_index("id")
    people["diff"] = pd.read_parquet(study.out / "work/scores/nhanes/phenoage.parquet")["diff"].to_numpy()
    people = people.assign(score=sums).dropna(subset=["diff", "score"]).query("age >= 20")
    effects = study.table("study", "table_2").query("adjustment == 'crude'")
    slope = np.polyfit(people["score"], people["diff"], 1, w=np.sqrt(people["survey_weight"]))[0]
    assert row(effects, term="phq9")["years"] == pytest.approx(slope)
    assert row(effects, term="depression: 10+")["level_n"] == (people["score"] >= 10).sum()
