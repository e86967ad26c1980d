"""Each comparison: its simulated data, bioclocks' run, and its peers' runs."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from measure import Run, measure, national, snakemake

from bioclocks.clocks import danhi, gold
from bioclocks.clocks.registry import load_model
from bioclocks.cohort.cohort import Simulation
from bioclocks.markers.dictionary import dictionary
from bioclocks.sources.simulate.cohorts import simulate
from bioclocks.stats.newton import standardise, unstandardise

PHENOAGE = [marker.name for marker in load_model("phenoage").inputs]
HERE = Path(__file__).parent
Answered = tuple[Run, np.ndarray]


@dataclass(frozen=True)
class Result:
    """Answers agree within `tolerance`, which is what the peer's own stopping rule allows."""

    work: str
    peer: str
    target: float
    tolerance: float
    ours: Answered
    theirs: Answered


@dataclass(frozen=True)
class Cases:
    folder: Path
    scale: float
    seed: int

    def danhi(self) -> Iterator[Result]:
        study = national(self._size(4_000_000), self.seed)
        snakemake(study, "scores", "--until", "danhi_design", folder=self.folder)
        run = snakemake(study, "scores", "--until", "danhi_fit", folder=self.folder)
        work = self.folder / "results/national/work/danhi"
        designs = [work / f"{sex}.npy" for sex in ("male", "female")]
        ours = run, _fits(work)
        name = f"DAnHI's 100 jobs, {sum(len(np.load(d, 'r')) for d in designs):,} training people"
        yield Result(name, "R glm.fit and pROC", 10, 0.02, ours, self._r("danhi", *designs))
        for library in ("scikit-learn", "statsmodels"):
            theirs = self._python("peers.py", "train", library, *designs).self_timed()
            yield Result(name, library, 2, 0.02, ours, theirs)

    def danhi_from_a_file(self) -> Iterator[Result]:
        study = national(self._size(4_000_000), self.seed)
        source = "results/national/work/sources/simulated/national.parquet"
        snakemake(study, source, folder=self.folder)
        cohorts = {"national": {"path": source, "preset": "simulated_screening"}}
        run = snakemake(study | {"name": "file", "cohorts": cohorts}, "scores", folder=self.folder)
        work = self.folder / "results/file/work/danhi"
        designs = [work / f"{sex}.npy" for sex in ("male", "female")]
        theirs = self._python("peers.py", "train", "scikit-learn", *designs).self_timed()
        people = sum(len(np.load(design, "r")) for design in designs)
        name = f"DAnHI from a Parquet file to its scores, {people:,} training people"
        yield Result(name, "scikit-learn, the fits alone", 2, 0.02, (run, _fits(work)), theirs)

    def danhi_in_python(self) -> Iterator[Result]:
        """Both sides start with their imports done. bioclocks also checks the table, and uses one core."""
        people = self._people("survey", 37_500).query("age >= 20")[["age", "sex", *danhi.MARKERS]]
        people.to_parquet(self.folder / "people.parquet")
        designs, scales = [self.folder / f"{sex}.npy" for sex in "MF"], []
        for path in designs:
            own = people[people["sex"] == path.stem]
            z, mean, sd = standardise(own[danhi.MARKERS])
            np.save(path, np.asfortranarray(np.column_stack([np.ones(len(z)), z, own["age"]])))
            scales.append(np.linalg.inv(unstandardise(mean, sd)))
        run, _ = self._python("ours.py", "danhi", "people.parquet", "danhi.json").self_timed()
        ensembles = load_model(self.folder / "danhi.json").ensembles
        fits = [
            [*scale @ model.coefficients, model.cutoff]
            for sex, scale in zip(("male", "female"), scales, strict=True)
            for model in ensembles[sex].models
        ]
        theirs = self._python("peers.py", "train", "scikit-learn", *designs).self_timed()
        work = f'`bioclocks.fit("danhi")`, {len(people):,} training people'
        yield Result(work, "scikit-learn", 2, 0.02, (run, np.ravel(fits)), theirs)

    def cox(self) -> Iterator[Result]:
        people = self._people("screening", 1_100_000)
        yield self._against_r(
            "cox", "Cox, Efron ties", "R coxph", 5, 1e-7, people, ["age", "true_log_hazard"]
        )

    def concordance(self) -> Iterator[Result]:
        people, columns = self._people("screening", 1_100_000), ["true_log_hazard", "age"]
        yield self._against_r(
            "concordance", "Concordance with SE", "R concordancefit", 2, 1e-7, people, columns
        )

    def auc(self) -> Iterator[Result]:
        people, columns = self._people("screening", 470_000), ["true_log_hazard", "age"]
        yield self._against_r("auc", "Two AUCs and DeLong's test", "R pROC", 2, 1e-7, people, columns)

    def gold(self) -> Iterator[Result]:
        for size in (39_000, 400_000):
            people = _standardised(self._people("survey", size), gold.MARKERS)
            yield self._against_r("gompertz", "GOLD", "R flexsurv", 20, 0.02, people, ["age", *gold.MARKERS])

    def lasso(self) -> Iterator[Result]:
        routine = ["age", *gold.CANDIDATES, "platelets"]
        proteins = [f"PROT{number:04d}" for number in range(1, int(1459 * self.scale**0.5) + 1)]
        for people, columns in (
            (self._people("survey", 39_000), routine),
            (self._people("biobank", 39_772, proteins=len(proteins)), proteins),
        ):
            work = f"Cross-validated LASSO-Cox on {len(columns):,} markers"
            yield self._against_r(
                "lasso", work, "R cv.glmnet", 2, 0.01, _standardised(people, columns), columns
            )

    def score(self) -> Iterator[Result]:
        model, rows = load_model("gold_nhanes"), self._size(10_000_000)
        people = self._people("survey", 1_000_000)
        in_units = {marker.name: marker.values(people).round(2) for marker in model.inputs}
        block = pa.table(people[["id", "age"]].assign(**in_units))
        with pyarrow.csv.CSVWriter(self.folder / "people.csv", block.schema) as writer:
            for _ in range(rows // len(block)):
                writer.write(block)
        units = [f"--unit={marker.name}={marker.unit}" for marker in model.inputs]
        command = [Path(sys.executable).with_name("bioclocks"), "score", "people.csv", "--model=gold_nhanes"]
        ours = measure(*command, *units, "-o", "ours.csv", folder=self.folder)
        theirs = self._python("peers.py", "score", "people.csv", "theirs.csv")
        answers = [
            pd.read_csv(self.folder / name, usecols=[column])[column].to_numpy()
            for name, column in (("ours.csv", "gold_nhanes_age"), ("theirs.csv", "bioage"))
        ]
        yield Result(
            f"Scoring CSV to CSV, {rows:,} rows", "pandas", 2, 1e-9, (ours, answers[0]), (theirs, answers[1])
        )

    def long(self) -> Iterator[Result]:
        """pandas only reads and pivots. bioclocks also converts and checks each value, and scores."""
        markers = [marker.name for marker in load_model("gold_nhanes").inputs]
        people, visits = self._people("survey", 1_000_000), 5
        tests = people[["id", "age", *markers]].round(2).melt("id", var_name="test", ignore_index=False)
        units = {"age": "years"} | {name: dictionary()[name].unit for name in markers}
        tests = tests.sort_index(kind="stable").assign(unit=lambda table: table["test"].map(units))
        block = pa.Table.from_pandas(tests.assign(date=""), preserve_index=False)
        with pyarrow.csv.CSVWriter(self.folder / "tests.csv", block.schema) as writer:
            for visit in range(visits):
                dates = np.datetime64("2010-01-01") + 400 * visit + tests["id"].to_numpy() % 365
                writer.write(block.set_column(4, "date", pa.array(dates).cast(pa.string())))
        command = [Path(sys.executable).with_name("bioclocks"), "score", "tests.csv", "--model=gold_nhanes"]
        ours = measure(*command, "-o", "ours.parquet", folder=self.folder)
        theirs = self._python("peers.py", "pivot", "tests.csv", "theirs.parquet")
        answers = [
            pyarrow.parquet.read_table(self.folder / name, columns=[column])[column].to_numpy()
            for name, column in (("ours.parquet", "albumin (g/dL)"), ("theirs.parquet", "albumin"))
        ]
        work = f"Pivoting and scoring {visits * len(tests):,} test rows"
        yield Result(work, "pandas, pivoting only", 1, 1e-9, (ours, answers[0]), (theirs, answers[1]))

    def _size(self, people: int) -> int:
        return max(int(people * self.scale), 5000)

    def exposure(self) -> Iterator[Result]:
        for size, resamples, target in (
            (30_000, 0, 2),
            (500_000, 0, 10),
            (30_000, 200, 10),
            (500_000, 200, 10),
        ):
            people = surveyed(self._size(max(size, round(3000 / self.scale))), self.seed)
            people.to_csv(path := self.folder / "people.csv", index=False)
            resamples = resamples and max(round(resamples * self.scale), 40)
            runs = (
                self._python("exposure.py", path, resamples),
                measure("Rscript", HERE / "exposure.R", path, resamples, folder=self.folder),
            )
            ours, theirs = ((run, np.array(run.printed.split(), dtype=float)) for run in runs)
            work = f"An exposure's tables, {len(people):,} people" + f", {resamples} resamples" * bool(
                resamples
            )
            yield Result(work, "R survey", target, 1e-4, ours, theirs)

    def _people(self, design: str, size: int, **options: int) -> pd.DataFrame:
        return simulated(design, self._size(size), self.seed, **options)

    def _against_r(
        self,
        task: str,
        work: str,
        peer: str,
        target: float,
        tolerance: float,
        people: pd.DataFrame,
        columns: list[str],
    ) -> Result:
        table = self.folder / "table.npy"
        np.save(
            table, np.asfortranarray(np.column_stack([people["days"] / 365.25, people[["died", *columns]]]))
        )
        ours = self._python("ours.py", task, table).self_timed()
        return Result(f"{work}, {len(people):,} people", peer, target, tolerance, ours, self._r(task, table))

    def _python(self, script: str, *arguments: object) -> Run:
        return measure(sys.executable, HERE / script, *arguments, folder=self.folder)

    def _r(self, *arguments: object) -> Answered:
        return measure("Rscript", HERE / "peers.R", *arguments, folder=self.folder).self_timed()


def simulated(design: str, size: int, seed: int, **options: int) -> pd.DataFrame:
    spec = Simulation.model_validate({"design": design, "people": size, **options})
    return pd.concat(simulate(spec, seed, faults=False), ignore_index=True)


def surveyed(size: int, seed: int) -> pd.DataFrame:
    """In 90 strata of two clusters and six periods, with an exposure that goes with ill health."""
    people, rng = simulated("survey", size, seed), np.random.default_rng(seed)
    stratum, health = rng.integers(90, size=len(people)), people["true_log_hazard"] - 0.09 * people["age"]
    return people[["age", "sex", *PHENOAGE, "died"]].assign(
        years=(people["days"] / 30.4375).round() / 12,
        exposure=np.exp(0.4 * (health - health.mean()) + rng.normal(-1, 0.6, len(people))).round(2) + 0.01,
        weight=rng.lognormal(8, 0.7, len(people)).round(1),
        stratum=stratum,
        cluster=rng.integers(2, size=len(people)),
        period=stratum // 15,
    )


def _fits(work: Path) -> np.ndarray:
    paths = (work / sex / f"{age}.json" for sex in ("male", "female") for age in range(26, 76))
    fits = (json.loads(path.read_text()) for path in paths)
    return np.ravel([[*fit["coefficients"], fit["cutoff"]] for fit in fits])


def _standardised(people: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """R's optimisers are faster, and surer, on such columns."""
    people[columns] = (people[columns] - people[columns].mean()) / people[columns].std(ddof=0)
    return people
