"""Each step that can stop a run, taken in one process by the jobs' own functions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bioclocks.clocks.clock import Clock
from bioclocks.clocks.danhi_fit import fit_model_age
from bioclocks.cohort.build import build_cohort, with_source
from bioclocks.cohort.omics import build_omics
from bioclocks.cohort.source import Source
from bioclocks.errors import BioclocksError
from bioclocks.evaluation.analysis import Analysis
from bioclocks.pipeline.danhi import write_design, write_exclusions, write_model
from bioclocks.pipeline.job import read_json, write_json
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.scoring import score_cohort
from bioclocks.pipeline.stored import StoredResults
from bioclocks.pipeline.training import select_markers, train_clock
from bioclocks.reading.frame import Frame
from bioclocks.sources.nhanes.files import absent_files
from bioclocks.sources.nhanes.tidy import empty_table, tidy_cohort
from bioclocks.sources.simulate.cohorts import write_simulated


class Rehearsal:
    """`layout` is rooted in a scratch folder. A problem is noted, and what does not depend on it goes on."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.study, self.folder = layout, layout.study, layout.folder
        self.problems: list[str] = []
        self.accounts: dict[str, dict[str, Any]] = {}
        self.not_downloaded: dict[str, list[str]] = {}

    def run(self) -> None:
        plan, own = self.layout.plan, self.study.study
        for name in self.study.cohorts:
            self._attempt(self.read, name)
        if self.problems:
            return
        studied = plan.studied(own) if own and any(self._users_models()) else []
        for clock in plan.clocks.values():
            required = clock.training and (not clock.training.optional or clock.name in studied)
            if required and clock.trained_in in self.accounts:
                self._attempt(self.train, clock)
        if (
            own
            and not self.problems
            and self.accounts.keys() >= set(self.layout.parts[self.layout.own_part].read)
        ):
            self._attempt(self._fit_users_models, own.cohort, studied)

    def _attempt(self, step: Any, *arguments: Any) -> None:
        try:
            step(*arguments)
        except BioclocksError as problem:
            self.problems.append(str(problem))

    def read(self, name: str) -> None:
        study, cohort, sources = self.study, self.study.cohorts[name], self.layout.sources(name)
        if cohort.source == "nhanes" and (absent := absent_files(Path(study.nhanes_dir), cohort)):
            if not cohort.further_files:
                Source(cohort, Frame(empty_table(cohort), "NHANES"))  # finds each mapped column
            self.not_downloaded[name] = absent
            return
        if not cohort.path and not sources[0].exists():
            self._make_source(name, _new(sources[0]))
        table = _new(self.folder.cohort(name))
        account = build_cohort(cohort, sources, table, study.seed, study.split, self.problems)
        for path in self.layout.source_accounts(name):
            account = with_source(account, read_json(path))
        write_json(_new(self.folder.account(name)), account)
        for kind in self.layout.omics_used(name):
            omics = build_omics(
                self.layout.omics(name, kind), cohort, table, _new(self.folder.omics(name, kind))
            )
            write_json(self.folder.omics(name, kind, "json"), omics)
            account["notes"] |= omics["notes"]
        self.accounts[name] = account

    def _make_source(self, name: str, path: Path) -> None:
        study, cohort = self.study, self.study.cohorts[name]
        if cohort.simulate:
            write_simulated(cohort.simulate, study.seed, name, path, path.with_suffix(".panels.csv"))
        elif cohort.source == "nhanes":
            people, account = tidy_cohort(cohort, Path(study.nhanes_dir), study.nhanes_mirror)
            people.to_parquet(path, index=False)
            write_json(self.layout.source_accounts(name)[0], account)
        else:
            from bioclocks.sources.flchain import write_flchain  # scikit-survival is slow to import

            write_flchain(path)

    def train(self, clock: Clock) -> None:
        assert clock.training
        for fold in dict.fromkeys([None, *self.layout.folds(clock.training.cohort, clock.name)]):
            model, files = (
                _new(self.folder.model(clock.name, fold)),
                self.layout.training_files(clock.name, fold),
            )
            if clock.exclusions:
                self._train_danhi(clock, fold, model)
                continue
            if clock.selecting and clock.training.selected:
                select_markers(clock.selecting, files, fold, _new(files["selection"][0]))
            train_clock(clock.training, files, fold, model)

    def score(self, cohort: str, clocks: list[str]) -> None:
        for name in clocks:
            files = self._scoring_files(cohort, self.layout.plan.clocks[name])
            score_cohort(self.layout.scoring(cohort, name), files, _new(self.folder.scores(cohort, name)))

    def _train_danhi(self, clock: Clock, fold: int | None, model: Path) -> None:
        assert clock.training
        settings, files = clock.training.settings, self._scoring_files(clock.training.cohort, clock)
        designs = [self.folder.root / f"{sex}.npy" for sex in settings["sexes"]]
        columns, fits = write_design(clock.training, files, fold, designs), []
        for path in designs:
            matrix, (first, last) = np.load(path), settings["model_ages"]
            fits += [
                fit_model_age(matrix[:, :-1], matrix[:, -1], age, path.stem) for age in range(first, last + 1)
            ]
        write_model(clock.training, columns, designs, fits, model)

    def _scoring_files(self, cohort: str, clock: Clock) -> dict[str, list[Path]]:
        files = self.layout.scoring_files(cohort, clock.name)
        if clock.exclusions and not files["exclusions"][0].exists():
            write_exclusions(clock.exclusions, files["cohort"][0], _new(files["exclusions"][0]))
        if clock.model:
            clock.model.save(_new(files["models"][0]))
        return files

    def _users_models(self) -> Iterator[Analysis]:
        return (one for item in self.layout.items("study") for one in item.analyses if one.users_model)

    def _fit_users_models(self, cohort: str, clocks: list[str]) -> None:
        self.score(cohort, clocks)
        for analysis in {id(one): one for one in self._users_models()}.values():
            # Collinear terms show in the complete cases, so the slow imputation is left out.
            arguments = {key: value for key, value in analysis.arguments.items() if key != "imputations"}
            list(replace(analysis, arguments=arguments).tables(StoredResults(self.folder)))


def _new(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
