"""Python, the command line and the workflow accept and refuse the same tables, and give the same scores."""

from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support import CASES, OUTCOME, PHENOAGE, UNITS, Study, clinic, clinic_cohort, mapped, simulated
from typer.testing import CliRunner

import bioclocks
from bioclocks import BioclocksError
from bioclocks.cli.app import app
from bioclocks.clocks import danhi, gold

MODELS = ["phenoage", "danhi_nhanes"]
MARKERS = list(dict.fromkeys([*PHENOAGE, *danhi.MARKERS]))


def put(column, value, rows):
    def change(table):
        table[header_of(table, column)] = [*[value] * rows, *table[header_of(table, column)][rows:]]
        return table

    return change


def header_of(table, name):
    return next(header for header in table if header.split(" (")[0] == name)


def renamed(name, header, factor=1):
    return lambda table: table.assign(**{header: factor * table.pop(header_of(table, name))})


def by_height_and_weight(table):
    return table.assign(**{"height (m)": 1.7, "weight (kg)": table.pop(header_of(table, "bmi")) * 1.7**2})


# Each touches a column of its own, so that any can be combined. True where the table is still acceptable.
CHANGES = {
    "three ages of 999": (put("age", 999, 3), True),
    "two negative values": (put("wbc", -1, 2), True),
    "a code in many rows": (put("ldl", -9, 15), False),
    "a detection limit": (put("crp", "<0.2", 4), True),
    "gaps": (put("mcv", "NA", 5), True),
    "text in a number": (put("alp", "clotted", 1), False),
    "an unknown sex": (put("sex", "3", 1), False),
    "an alias in another unit": (renamed("creatinine", "Serum creatinine (umol/L)", 88.4), True),
    "another unit under the old header": (renamed("albumin", "Albumin (g/dL)", 10), False),
    "no unit": (renamed("hdl", "HDL"), False),
    "a lost column": (lambda table: table.drop(columns=header_of(table, "rdw")), False),
    "height and weight for BMI": (by_height_and_weight, True),
}


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0


def by_python(folder):
    return bioclocks.score(bioclocks.read_table(folder / "people.csv"), MODELS)


def by_command_line(folder):
    command(
        "score", folder / "people.csv", *(f"--model={name}" for name in MODELS), "-o", folder / "out.parquet"
    )
    return pd.read_parquet(folder / "out.parquet")


def by_workflow(folder, snakemake=False):
    command("init", folder / "study", "--data", folder / "people.csv")
    config = yaml.safe_load((folder / "study/config/config.yaml").read_text())
    study = Study(folder / "study", cohorts=config["cohorts"], clocks=MODELS)
    if snakemake:
        study.run("scores")
        return pd.read_parquet(study.out / "scores/cohort.parquet")
    scores = study.score_in_process().out / "work/scores/cohort"
    return pd.concat(
        [pd.read_parquet(scores / f"{name}.parquet").add_prefix(f"{name}_") for name in MODELS], axis=1
    )


def write(folder, changes):
    table = simulated("survey", 100)[["id", "age", "sex", *MARKERS]]
    table = table.rename(columns={name: f"{name} ({UNITS[name]})" for name in MARKERS})
    for name in changes:
        table = CHANGES[name][0](table)
    table.to_csv(folder / "people.csv", index=False)


def assert_same_scores(found, expected):
    for name in MODELS:
        assert_allclose(found[f"{name}_age"], expected[f"{name}_age"], atol=1e-9, rtol=0)
        assert list(found[f"{name}_flag"]) == list(expected[f"{name}_flag"])


@settings(max_examples=40)
@given(st.sets(st.sampled_from(list(CHANGES)), max_size=3))
@example({name for name, (_, accepted) in CHANGES.items() if accepted})
def test_they_accept_and_refuse_alike_and_give_the_same_scores(tmp_path_factory, changes):
    folder = tmp_path_factory.mktemp("agree")
    write(folder, sorted(changes))
    if all(CHANGES[name][1] for name in changes):
        expected = by_python(folder)
        assert expected["danhi_nhanes_age"].count() >= 95
        for interface in (by_command_line, by_workflow):
            assert_same_scores(interface(folder), expected)
    else:
        for interface in (by_python, by_command_line, by_workflow):
            with pytest.raises(BioclocksError):
                interface(folder)


def test_and_so_does_snakemake_itself(tmp_path):
    write(tmp_path, [name for name, (_, accepted) in CHANGES.items() if accepted])
    scores = by_workflow(tmp_path, snakemake=True)
    assert_same_scores(scores, by_python(tmp_path))
    assert scores["phenoage_flag"][0] == "impossible: age; missing: mcv; impossible: wbc"


@pytest.mark.parametrize("clock", ["gold", "gold_spline", "kdm", "mahalanobis", "pca_age"])
def test_fit_trains_the_workflows_model_and_neither_uses_an_impossible_age(trained, clock):
    table, study = trained
    found = bioclocks.fit(clock, table, units=UNITS, **OUTCOME)
    without = bioclocks.fit(clock, table[3:], units=UNITS, **OUTCOME)
    for expected in (bioclocks.load_model(study.out / f"models/{clock}.json"), without):
        ages = [bioclocks.score(table, model, units=UNITS)[f"{clock}_age"] for model in (found, expected)]
        assert_allclose(*ages, atol=1e-8)
    assert found.provenance.notes[-1] == "age: impossible values, not used: 3"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    markers = list(dict.fromkeys([*gold.MARKERS, "crp", "sbp", "total_cholesterol", "hba1c", "bun"]))
    table = simulated("survey", 3000)[["id", "age", "sex", "smoking", "days", "died", *markers]]
    table.loc[:2, "age"] = 999
    spec = clinic_cohort(table, folder := tmp_path_factory.mktemp("trained"))
    spec["columns"] |= mapped(*markers)
    return table, Study(
        folder, cohorts={"c": spec}, gold={"cohort": "c", "train_on": "all"}
    ).score_in_process()


def test_many_impossible_ages_stop_training():
    table = simulated("survey", 500)
    table.loc[:19, "age"] = 999
    with pytest.raises(BioclocksError, match=r"row 0: '999\.0' is not an age in years, and nor are 19 more"):
        bioclocks.fit("gold", table, units=UNITS, **OUTCOME)


def test_clocks_that_use_no_outcome_train_without_one():
    people = bioclocks.read_table(CASES / "27-kdm-without-deaths.csv")
    assert (
        bioclocks.score(people, bioclocks.fit("kdm", people, markers=["sbp", "albumin"]))["kdm_age"]
        .notna()
        .all()
    )
    table = simulated("survey", 3000).query("age >= 20")
    for clock, column in (("kdm", "age"), ("pca_age", "age"), ("mahalanobis", "distance")):
        blind = bioclocks.fit(clock, table.drop(columns=["days", "died"]), units=UNITS)
        models = (blind, bioclocks.fit(clock, table, units=UNITS, **OUTCOME))
        assert_allclose(
            *(bioclocks.score(table, model, units=UNITS)[f"{clock}_{column}"] for model in models)
        )
    scored = bioclocks.score(table, blind, units=UNITS).query("~mahalanobis_flag.str.contains('clamped')")
    assert np.polyfit(scored["mahalanobis_diff"], scored["age"], 1)[0] == pytest.approx(1)
    assert "no outcome" in blind.provenance.notes[0]


def test_evaluate_gives_the_workflows_tables_and_figures(tmp_path):
    table = clinic(2500).assign(w=lambda people: 1 + people["id"] % 3)
    table.loc[:400, "methylation"] = np.nan
    spec = clinic_cohort(table, tmp_path, scores={"epigenetic": "methylation"}, survey={"weight": "w"})
    del spec["columns"]["smoking"]  # `evaluate` reads only what its clocks need
    study = Study(tmp_path, cohorts={"cohort": spec}, clocks=["phenoage", "light_ukb"]).score_in_process()
    result = bioclocks.evaluate(
        table,
        ["phenoage", "light_ukb"],
        scores={"epigenetic": "methylation"},
        survey={"weight": "w"},
        units=UNITS,
        simulated=True,
        **OUTCOME,
    )
    with chdir(tmp_path):
        result.save("saved")
    assert len(result.tables) == 12 and list(result.figures) == ["figure_1", "figure_2", "figure_3"]
    for name in result.titles:
        saved = next((tmp_path / "saved").glob(f"*/{name}.csv")).read_text()
        assert saved.replace(".0,", ",") == study.table("evidence", name).to_csv(index=False).replace(
            ".0,", ","
        )
    assert b"SIMULATED" in (tmp_path / "saved/figures/figure_1.pdf").read_bytes()
    assert result.league.groupby("set")["n"].max().to_dict() == {
        "blood-test clocks": 2500,
        "with your scores": 2099,
    }


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda t: t, {}, "there is no clock"),
        (lambda t: t.assign(id=7), {"clocks": "phenoage"}, "id '7' is a duplicate"),
        (lambda t: t.drop(columns="died"), {"clocks": "phenoage"}, "no column 'died'.*`died=`"),
        (lambda t: t, {"scores": ["methylaton"]}, "Did you mean 'methylation'"),
        (
            lambda t: t.assign(pace=t["methylation"] - t["age"]),
            {"scores": ["pace"]},
            "is not a biological age",
        ),
        (lambda t: t, {"clocks": "phenoage", "horizon": -1}, "horizon: .*greater than 0"),
    ],
)
def test_evaluate_refuses_with_a_reason(change, arguments, message):
    with pytest.raises(BioclocksError, match=message):
        bioclocks.evaluate(change(clinic(200)), units=UNITS, **OUTCOME, **arguments)
