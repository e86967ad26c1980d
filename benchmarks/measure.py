"""Running one command, and reporting it beside others."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import yaml

from bioclocks.bundle import ROOT

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# A child's peak memory starts at its parent's, so each command is started from a small process.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print("", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Run:
    """`megabytes` is the peak of the largest process."""

    seconds: float
    megabytes: float
    printed: str = ""

    def self_timed(self) -> tuple["Run", np.ndarray]:
        """A worker prints the seconds that its work took, without start-up and loading, then its answers."""
        seconds, *answers = map(float, self.printed.split())
        return replace(self, seconds=seconds), np.array(answers)


def measure(*command: object, folder: Path, **variables: str) -> Run:
    launched = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    environment = os.environ | ONE_THREAD | variables
    os.sync()  # or the disk would take the last command's files during this one's time
    done = subprocess.run(launched, cwd=folder, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    *printed, seconds, kilobytes = done.stdout.split()
    return Run(float(seconds), int(kilobytes) / 1024, " ".join(printed))


def snakemake(study: Mapping, *arguments: str, folder: Path, root: Path = ROOT) -> Run:
    """`root` is the checkout that runs it."""
    (folder / "study.yaml").write_text(yaml.safe_dump(dict(study)))
    options = ["--cores", 2, "--configfile", "study.yaml", "--workflow-profile", root / "profiles/default"]
    workflow = ["--snakefile", root / "workflow/Snakefile"]
    command = [sys.executable, "-m", "snakemake", *arguments, *options, *workflow]
    return measure(*command, folder=folder, PYTHONPATH=str(root / "src"))


def national(people: int, seed: int) -> dict:
    study = yaml.safe_load((ROOT / "config/national.yaml").read_text())
    study["cohorts"]["national"]["simulate"]["people"] = people
    return study | {"seed": seed}


def print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print_row(["---"] * len(cells))
