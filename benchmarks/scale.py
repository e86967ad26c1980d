"""The workflow at full size, on two cores: its time, its largest job, and how both grow."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml
from measure import Run, measure, national, print_header, print_row, snakemake

from bioclocks.bundle import ROOT
from bioclocks.clocks import gold, gold_spline
from bioclocks.cohort.cohort import Simulation
from bioclocks.markers.dictionary import dictionary
from bioclocks.sources.simulate.cohorts import simulate
from bioclocks.stats.concordance import concordance

Rows = Iterator[tuple[str, Run, str]]


def demo(folder: Path, seed: int) -> Rows:
    study = yaml.safe_load((ROOT / "config/config.yaml").read_text()) | {"seed": seed}
    yield "The demo, to the report", snakemake(study, folder=folder), ""
    yield "The demo again, with nothing to do", snakemake(study, folder=folder), ""


def report(folder: Path, seed: int) -> Rows:
    yield "4 million screenings, to the report", snakemake(national(4_000_000, seed), folder=folder), ""


def growth(folder: Path, seed: int) -> Rows:
    small = snakemake(national(4_000_000, seed), "scores", folder=folder)
    yield "4 million screenings, to `scores`", small, ""
    large = snakemake(national(40_000_000, seed), "scores", folder=folder)
    yield "40 million screenings, to `scores`", large, f"{large.seconds / small.seconds:.1f} times as long"


def omics(folder: Path, seed: int) -> Rows:
    for clock, kind, people, features in (
        ("protage", "proteins", 39_772, 1459),
        ("metage", "metabolites", 248_202, 251),
    ):
        cohort = {"simulate": {"design": "biobank", "people": people, kind: features}}
        study = {"name": clock, "seed": seed, "cohorts": {"biobank": cohort}, "gold": {"cohort": "biobank"}}
        run = snakemake(study, "scores", folder=folder)
        out = folder / "results" / clock
        truth = pd.read_parquet(
            out / "work/sources/simulated/biobank.parquet", columns=["days", "true_log_hazard"]
        )
        scored = truth.join(pd.read_parquet(out / "scores/biobank.parquet"))
        held_out = scored[(scored["split"] == "validation") & scored[f"{clock}_eligible"]]
        scores = [held_out[name].to_numpy() for name in (f"{clock}_age", "true_log_hazard")]
        ours, true = concordance(held_out["days"].to_numpy(), held_out["died"].to_numpy() == 1, scores).values
        yield (
            f"{people:,} people by {features:,} {kind}, to `scores`",
            run,
            f"held-out C {ours:.4f}, true {true:.4f}",
        )


def scoring(folder: Path, seed: int) -> Rows:
    block = next(simulate(Simulation(design="survey", people=100_000), seed))[["id", "age", *gold.MARKERS]]
    block[:10].to_csv(folder / "ten.csv", index=False)
    pd.concat([block] * 100).to_parquet(folder / "many.parquet", index=False)
    units = {name: dictionary()[name].unit for name in gold.MARKERS}
    command = [Path(sys.executable).with_name("bioclocks"), "score", "--model=gold_nhanes"]
    command += [f"--unit={name}={unit}" for name, unit in units.items()]
    yield "`bioclocks score`, ten rows", measure(*command, "ten.csv", folder=folder), ""
    run = measure(*command, "many.parquet", "-o", "scored.parquet", folder=folder)
    yield "`bioclocks score`, 10 million rows of Parquet", run, ""
    script = f"import bioclocks as b; b.score(b.read_table('many.parquet'), 'gold_nhanes', units={units})"
    yield "Python, reading and scoring the same", measure(sys.executable, "-c", script, folder=folder), ""


def gaps(folder: Path, seed: int) -> Rows:
    """GOLD spline, on a million rows in which each result is missing at random."""
    block = next(simulate(Simulation(design="survey", people=100_000), seed, faults=False))
    markers, rng = [name for name in gold_spline.RECIPE.extra if name in block], np.random.default_rng(seed)
    people = pd.concat(
        [block[["age", "sex", *markers]].assign(uacr=rng.lognormal(2, 1, len(block)).round(1))] * 10
    )
    units = {name: dictionary()[name].unit for name in people.columns[2:]}
    command = [
        Path(sys.executable).with_name("bioclocks"),
        "score",
        "--model=gold_spline_nhanes",
        "people.csv",
    ]
    command += ["-o", "scored.csv", *(f"--unit={name}={unit}" for name, unit in units.items())]
    seconds = []
    for share in (0, 0.1, 0.3):
        lost = (rng.random(people.shape) < share) & people.columns.isin(units)
        people.mask(lost).to_csv(folder / "people.csv", index=False)
        seconds.append((run := measure(*command, folder=folder)).seconds)
        title = f"`bioclocks score` with GOLD spline, a million rows, {share:.0%} of results missing"
        yield title, run, f"{seconds[-1] / seconds[0]:.1f} times as long" if share else ""
        (folder / "scored.csv").unlink()


def main() -> None:
    cases = {case.__name__: case for case in (demo, report, growth, omics, scoring, gaps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(cases)}")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    print_header(["Run (simulated data)", "Seconds", "Largest process", ""])
    for name in options.cases or cases:
        with TemporaryDirectory() as folder:
            for title, run, remark in cases[name](Path(folder), options.seed):
                print_row([title, f"{run.seconds:.1f}", f"{run.megabytes:,.0f} MB", remark])


if __name__ == "__main__":
    main()
