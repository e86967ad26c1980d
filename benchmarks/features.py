"""Each feature through the command line, Python and the workflow, on simulated people, at several sizes."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
import yaml
from measure import Run, measure, print_header, print_row, snakemake

from bioclocks.cli.propose import propose_study
from bioclocks.clocks.registry import recipes
from bioclocks.cohort.cohort import Simulation
from bioclocks.markers.dictionary import dictionary
from bioclocks.sources.simulate.cohorts import simulate

SIZES = [3000, 50_000, 1_000_000]
# One of each form of model file.
MODELS = ["phenoage", "mahalanobis_nhanes", "danhi_nhanes", "gold_spline_nhanes"]
OUTCOME = "follow_up='days', follow_up_unit='days'"
QUESTION = f"'phenoage', exposures='smoking', adjustments=['age', 'sex', 'education'], {OUTCOME}"
# The table is in memory before the clock starts, and bioclocks is not yet imported.
_TIMED = """
import pandas, time
people = pandas.read_parquet('people.parquet')
start = time.perf_counter()
import bioclocks
{}
print(time.perf_counter() - start)
"""


def commands() -> Iterator[tuple[str, list[str]]]:
    """`check` reads the study that `init` wrote."""
    for model in MODELS:
        yield f"`score`, {model}", ["score", "people.csv", "--model", model, "-o", "scored.csv"]
    spline = ["--model", "gold_spline_nhanes"]
    yield "`explain`", ["explain", "people.csv", *spline, "--id", "1", "-o", "person.html"]
    yield "`calculator`", ["calculator", *spline]
    yield "`init`", ["init", "study", "--data", "people.csv"]
    yield "`check`, with DAnHI and GOLD", ["check", "study"]


def calls() -> Iterator[tuple[str, str]]:
    yield "`read_table`", "bioclocks.read_table('people.csv')"
    for model in MODELS:
        yield f"`score`, {model}", f"bioclocks.score(people, '{model}')"
    for clock in recipes():
        yield f"`fit`, {clock}", f"bioclocks.fit('{clock}', people, {OUTCOME})"
    evaluation = f"bioclocks.evaluate(people, ['phenoage', 'gold_nhanes'], {OUTCOME})"
    yield "`evaluate`, two clocks' league", f"{evaluation}.league"
    yield "`evaluate`, every table and figure", f"{evaluation}.save('evidence')"
    for resamples in (0, 200):
        association = f"bioclocks.associate(people, {QUESTION}, resamples={resamples})"
        yield f"`associate`, every table, {resamples} resamples", f"dict({association}.tables)"


def studies() -> Iterator[tuple[str, dict]]:
    """Each runs from the CSV file to its report."""
    yield (
        "Two published clocks, with the evidence",
        {"name": "evidence", "clocks": ["phenoage", "gold_nhanes"]},
    )
    question = {"cohort": "people", "exposures": ["smoking"]}
    alone = {"evidence": False}
    yield (
        "An exposure, 200 resamples",
        {"name": "exposure", "clocks": ["phenoage"], "study": question} | alone,
    )
    yield "DAnHI's paper", {"name": "danhi", "danhi": {"cohort": "people"}} | alone
    yield "GOLD's paper, with every comparator", {"name": "gold", "gold": {"cohort": "people"}} | alone


def write_people(folder: Path, size: int, seed: int) -> None:
    people = pd.concat(simulate(Simulation(design="survey", people=size), seed), ignore_index=True)
    # GOLD spline's shipped model expects a urine test, which the simulator lacks.
    people["uacr"] = np.random.default_rng(seed).lognormal(2, 1, size).round(1)
    markers = {name: f"{name} ({dictionary()[name].unit})" for name in people if name in dictionary()}
    people = people.drop(columns=["potential_years", "true_log_hazard"]).rename(columns=markers)
    people.to_parquet(folder / "people.parquet", index=False)
    pyarrow.csv.write_csv(
        pyarrow.Table.from_pandas(people.astype({"sex": str, "icd10": "string"})), folder / "people.csv"
    )


def run(way: str, work: Any, folder: Path) -> Run:
    if way == "Workflow":
        (cohort,) = yaml.safe_load(propose_study("timed", folder / "people.csv", "people.csv"))[
            "cohorts"
        ].values()
        cohort |= {"simulated": True, "covariates": {name: name for name in ("smoking", "education")}}
        return snakemake(work | {"cohorts": {"people": cohort}}, folder=folder)
    if way == "Python":
        return measure(sys.executable, "-c", _TIMED.format(work), folder=folder).self_timed()[0]
    return measure(Path(sys.executable).with_name("bioclocks"), *work, folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the features with any of these in their names")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="numbers of people")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in options.sizes]
        for size, folder in zip(options.sizes, folders, strict=True):
            folder.mkdir()
            write_people(folder, size, options.seed)
        print_header(["Through", "Feature (simulated data)", *(f"{size:,} people" for size in options.sizes)])
        for way, features in (("Command line", commands()), ("Python", calls()), ("Workflow", studies())):
            for title, work in features:
                if not options.words or any(word in f"{way} {title}" for word in options.words):
                    runs = [run(way, work, folder) for folder in folders]
                    print_row(
                        [way, title, *(f"{own.seconds:.2f} s, {own.megabytes:,.0f} MB" for own in runs)]
                    )


if __name__ == "__main__":
    main()
