"""Whole studies of the usual size, on two cores: beside an earlier release, and beside R."""

import argparse
import compileall
import io
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml
from cases import HERE, PHENOAGE, surveyed
from measure import Run, measure, print_header, print_row, snakemake

from bioclocks.bundle import ROOT
from bioclocks.markers.dictionary import dictionary

Timed = Callable[..., Run]
# The work, the peer, the least ratio of its time to ours, and how to run each side in a folder.
Comparisons = Iterator[tuple[str, str, float, Timed, Timed]]


def papers(options: argparse.Namespace, folder: Path) -> Comparisons:
    archive = subprocess.run(["git", "archive", options.release], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as release:
        release.extractall(folder, filter="data")
    for root in (ROOT, folder):
        compile_code(root, folder)

    def both(file: str, *targets: str, **changes: object) -> list[Timed]:
        """Each release runs its own study file."""
        studies = {root: yaml.safe_load((root / "config" / file).read_text()) for root in (ROOT, folder)}
        return [partial(snakemake, study | changes, *targets, root=root) for root, study in studies.items()]

    # Nothing listens at this mirror, so a file that is absent stops the run, and no download is timed.
    files = {"nhanes_dir": str(options.nhanes.resolve()), "nhanes_mirror": "http://127.0.0.1:1"}
    ours, theirs = both("nhanes.yaml", "danhi", "gold", **files)
    yield "`snakemake danhi gold` on NHANES, from CDC's files", f"release {options.release}", 2, ours, theirs
    ours, theirs = both("config.yaml", seed=options.seed)
    yield "The demo (simulated), to its report", f"release {options.release}", 1, ours, theirs


def exposure(options: argparse.Namespace, folder: Path) -> Comparisons:
    """We also draw the figures, and build the evidence for review and the report. R prints its estimates."""
    surveyed(30_000, options.seed).to_csv(people := folder / "people.csv", index=False)
    columns = {name: name for name in ("age", "sex", "died", "period")}
    columns |= {name: {"column": name, "unit": dictionary()[name].unit} for name in PHENOAGE}
    cohort = {
        "path": str(people),
        "simulated": True,
        "columns": columns | {"follow_up": {"column": "years", "unit": "years"}},
        "survey": {name: name for name in ("weight", "stratum", "cluster")},
        "covariates": {"exposure": "exposure"},
    }
    question = {"cohort": "clinic", "include": ["age >= 20"], "exposures": ["exposure"]}
    study = {"name": "exposure", "clocks": ["phenoage"], "cohorts": {"clinic": cohort}, "study": question}
    peer = "R survey, with no bootstrap or figures"
    theirs = partial(measure, "Rscript", HERE / "exposure.R", people, 0)
    yield (
        "One exposure in 30,000 simulated people, to the report",
        peer,
        1 / 3,
        partial(snakemake, study),
        theirs,
    )


def compile_code(root: Path, folder: Path) -> None:
    """Python's and Numba's, which a release does once and keeps."""
    compileall.compile_dir(root / "src", quiet=1)
    table = np.random.default_rng(0).random((500, 5))
    np.save(folder / "table.npy", np.column_stack([table[:, 0], table[:, 1].round(), table[:, 2:]]))
    for task in ("concordance", "lasso"):
        command = [sys.executable, root / "benchmarks/ours.py", task, "table.npy"]
        measure(*command, folder=folder, PYTHONPATH=str(root / "src"))


def quickest(timed: Timed, repeats: int) -> Run:
    runs = []
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            runs.append(timed(folder=Path(folder)))
    return min(runs, key=lambda run: run.seconds)


def main() -> None:
    cases = {case.__name__: case for case in (papers, exposure)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(cases)}")
    parser.add_argument("--nhanes", type=Path, default=Path("resources/nhanes"), help="CDC's files")
    parser.add_argument("--release", default="a54ebe1", help="a commit of this repository")
    parser.add_argument("--repeats", type=int, default=1, help="the quickest counts")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    print_header(["Work", "Peer", "Ours", "Peer's", "Ratio", "Target"])
    for name in options.cases or cases:
        with TemporaryDirectory() as folder:
            for work, peer, target, *sides in cases[name](options, Path(folder)):
                ours, theirs = (quickest(side, options.repeats).seconds for side in sides)
                verdict = f"{target:.2g}x{', missed' * (theirs / ours < target)}"
                print_row([work, peer, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.2f}x", verdict])


if __name__ == "__main__":
    main()
