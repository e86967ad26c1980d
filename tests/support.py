"""What many tests share: simulated people, and running the product as a user does."""

import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from bioclocks.cohort.build import build_cohort
from bioclocks.cohort.cohort import Cohort, Simulation
from bioclocks.cohort.endpoints import Outcome
from bioclocks.cohort.split import Split
from bioclocks.cohort.store import read_columns
from bioclocks.errors import BioclocksError
from bioclocks.evaluation.sample import Sample
from bioclocks.markers.dictionary import dictionary
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.rehearsal import Rehearsal
from bioclocks.pipeline.stored import StoredResults
from bioclocks.reading.checksum import sha256
from bioclocks.sources.simulate.cohorts import simulate

ROOT = Path(__file__).parents[1]
UNITS = {name: marker.unit for name, marker in dictionary().items() if marker.unit}
OUTCOME = {"follow_up": "days", "follow_up_unit": "days"}
PHENOAGE = ["albumin", "creatinine", "glucose", "crp", "lymphocyte_pct", "mcv", "rdw", "alp", "wbc"]
CASES = ROOT / "tests/cases"
BIOCLOCKS = Path(sys.executable).with_name("bioclocks")


@cache
def _simulated(design, people, seed, faults, options):
    spec = Simulation(design=design, people=people, **dict(options))
    return pd.concat(simulate(spec, seed, faults=faults), ignore_index=True)


def simulated(design, people, seed=1, faults=False, **options):
    return _simulated(design, people, seed, faults, tuple(options.items())).copy()


def mapped(*markers):
    """A column map for markers that have their own names and the dictionary's units."""
    return {name: {"column": name, "unit": UNITS[name]} for name in markers}


def canonical(path, **cohort):
    """The canonical table of a user's file, and the account of it."""
    output = path.with_name("canonical.parquet")
    account = build_cohort(Cohort.model_validate({"path": str(path), **cohort}), [path], output, 1, Split())
    return read_columns(output), account


def sample_of(people, **parts):
    """A flat table as the Sample of one clock. Every column can also serve as a covariate."""
    people = people.reset_index(drop=True)
    outcome = None
    if "event" in people:
        competing = people.get("competing", people["event"] & False)
        outcome = Outcome(*(column.to_numpy() for column in (people["time"], people["event"], competing)))
    scores = people.filter(items=["diff", "bioage"])
    return Sample(people.drop(columns=scores.columns), {"clock": scores}, people, outcome, **parts)


def run(*command, folder=None, ok=True, **options):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, **options)
    assert (done.returncode == 0) == ok, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def bioclocks(*arguments, folder=None, ok=True):
    done = run(BIOCLOCKS, *arguments, folder=folder, ok=ok)
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Study:
    """A study in a folder of its own, run through Snakemake."""

    def __init__(self, folder, **config):
        self.folder, self.config = folder, {"name": "test", **config}
        self.out = folder / "results" / self.config["name"]
        folder.mkdir(exist_ok=True)

    def command(self, *arguments, cores=2, profile="default"):
        (self.folder / "study.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
        workflow = ["-s", ROOT / "Snakefile", "--workflow-profile", ROOT / "profiles" / profile]
        return [
            sys.executable,
            "-m",
            "snakemake",
            *arguments,
            "--cores",
            str(cores),
            *workflow,
            "--configfile",
            "study.yaml",
        ]

    def run(self, *arguments, cores=2, ok=True, **options):
        done = run(*self.command(*arguments, cores=cores), folder=self.folder, ok=ok, **options)
        return done.stdout + done.stderr

    def pending(self, *targets, **options):
        """The outputs that a run would make, from the study's own folder of results."""
        summary = run(*self.command(*targets, "--summary"), folder=self.folder, **options).stdout
        rows = [line.split("\t") for line in summary.splitlines() if line.startswith("results/")]
        return {row[0].split("/", 2)[2] for row in rows if row[-1] != "no update"}

    def table(self, section, item, rule=None):
        """An item's numbers, without the second that a job spends on its imports."""
        with chdir(self.folder):
            layout = Layout(self.config)
            tabulation = layout.catalogue[section][item].tabulation(layout.study.evaluation.suppress_below)
            return tabulation.table(StoredResults(layout.folder), rule)

    def score_in_process(self):
        """Every clock's scores, by the jobs' own functions, without Snakemake's start-up."""
        with chdir(self.folder):
            steps = Rehearsal(Layout(self.config))
            for name in steps.study.cohorts:
                steps.read(name)
            if steps.problems:
                raise BioclocksError(steps.problems[0])
            for clock in steps.layout.plan.clocks.values():
                if clock.training:
                    steps.train(clock)
            for name in steps.study.cohorts:
                steps.score(name, steps.layout.plan.scored_in(name))
        return self

    def people(self, cohort):
        """The cohort beside its scores."""
        people, scores = (
            read_columns(self.out / kind / f"{cohort}.parquet") for kind in ("cohorts", "scores")
        )
        return people.join(scores.drop(columns=people.columns, errors="ignore"))

    def results(self):
        """The hash of everything that must not depend on how it was run."""
        kept = [
            path for pattern in ("*.json", "*.csv", "*.parquet", "*.xlsx") for path in self.out.rglob(pattern)
        ]
        names = {str(path.relative_to(self.out)): path for path in kept}
        return {
            name: sha256(path) for name, path in names.items() if not name.startswith(("work", "provenance"))
        }


def tiny_study(folder, people=3000, **changes):
    """Two files, both papers' clocks and a few dozen jobs."""
    folder.mkdir(exist_ok=True)
    simulated("screening", people, faults=True).to_csv(folder / "clinic.csv", index=False)
    simulated("elderly", 1500).to_csv(folder / "elders.csv", index=False)
    elders = {"id": "id", "age": "age", "follow_up": {"column": "days", "unit": "days"}, "died": "died"}
    config = {
        "cohorts": {
            "clinic": {"path": "clinic.csv", "preset": "simulated_screening", "simulated": True},
            "elders": {
                "path": "elders.csv",
                "columns": elders | mapped("creatinine", "glucose"),
                "simulated": True,
            },
        },
        "danhi": {"cohort": "clinic", "model_ages": [49, 50]},
        "gold": {"cohort": "elders", "markers": ["creatinine", "glucose"]},
        "evidence": False,
    }
    return Study(folder, **config | changes)


def clinic(people=1500, seed=1):
    """A table with PhenoAge's markers, an exposure, a confounder of both, a disease and an epigenetic age."""
    table, rng = simulated("biobank", people, seed), np.random.default_rng(seed)
    table["copd"] = 1 * (table["true_log_hazard"] - 0.08 * table["age"] + rng.normal(0, 0.5, people) > -9.8)
    table["methylation"] = (table["age"] + 2 * table["copd"] + rng.normal(0, 4, people)).round(2)
    return table


def clinic_cohort(table, folder, deaths=True, **more):
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "clinic.csv", index=False)
    columns = {"id": "id", "age": "age", "sex": "sex", "smoking": "smoking", **mapped(*PHENOAGE)}
    if deaths:
        columns |= {"follow_up": {"column": "days", "unit": "days"}, "died": "died"}
    return {"path": "clinic.csv", "simulated": True, "columns": columns, **more}


def row(table, **where):
    (found,) = table[(table[list(where)] == pd.Series(where)).all(axis=1)].to_dict("records")
    return found
