"""The workflow at full size, on two cores: its time, its largest job, and how both grow."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from measure import Run, national, print_header, print_row, snakemake

from bioclocks.bundle import ROOT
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
            out / "work/sources/simulated/biobank.parquet", columns=["days", "died", "true_log_hazard"]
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


def main() -> None:
    cases = {case.__name__: case for case in (demo, report, growth, omics)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(cases)}")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    print_header(["Run (simulated data)", "Seconds", "Largest job", ""])
    for name in options.cases or cases:
        with TemporaryDirectory() as folder:
            for title, run, remark in cases[name](Path(folder), options.seed):
                print_row([title, f"{run.seconds:.1f}", f"{run.megabytes:,.0f} MB", remark])


if __name__ == "__main__":
    main()
