"""Which files each of a study's jobs needs, and what each target is made of."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from bioclocks.clocks.scoring import Scoring
from bioclocks.cohort.cohort import SIMULATED_PREFIXES, Cohort
from bioclocks.cohort.omics_table import Omics
from bioclocks.errors import BioclocksError
from bioclocks.pipeline.folder import Folder
from bioclocks.pipeline.leaderboard import Retraining
from bioclocks.pipeline.nhanes import fit_to_cycles
from bioclocks.reading.stack import files_of
from bioclocks.study.catalogue.sections import catalogue
from bioclocks.study.catalogue.spec import Item
from bioclocks.study.config import Study
from bioclocks.study.leaderboard import Leaderboard
from bioclocks.study.parts import parts
from bioclocks.study.plan import Plan

Files = dict[str, list[Path]]


class Layout:
    def __init__(self, config: Mapping[str, Any], root: Path | None = None) -> None:
        self.study = fit_to_cycles(Study.parse(config), config)
        self.plan = Plan(self.study)
        self.catalogue = catalogue(self.plan)
        self.leaderboard = Leaderboard(self.plan)
        self.parts = parts(self.plan, self.catalogue)
        self.own_part = "study/" if "study/" in self.parts else ""
        results = Path("results", self.study.name)
        self.folder = Folder(root or results)
        self.calculators = {
            name: self.folder.root / f"calculators/{name}.html"
            for name, clock in self.plan.clocks.items()
            if clock.training and clock.training.recipe.calculator
        }
        for name in self.study.cohorts:
            for path in self.users_files(name, omics=True):
                if not path.is_file():
                    raise BioclocksError(
                        f"cohorts.{name}: {path} does not exist. Paths start from {Path.cwd()}."
                    )
        for kind, names in (("cohorts", self.study.cohorts), ("clocks", self.plan.clocks)):
            _require_own_files(kind, names)
        for entry in self.study.clocks:
            if Path(entry).resolve().is_relative_to(results.resolve()):
                raise BioclocksError(
                    f"clocks: {entry} is among this study's results, which a run replaces. Copy it elsewhere."
                )

    def sources(self, cohort: str) -> list[Path]:
        spec = self.study.cohorts[cohort]
        made = {
            "nhanes": f"nhanes/{cohort}.parquet",
            "flchain": "flchain.csv",
            None: f"simulated/{cohort}.parquet",
        }
        return spec.paths or [self.folder.root / "work/sources" / made[spec.source]]

    def users_files(self, cohort: str, omics: bool = False) -> list[Path]:
        spec = self.study.cohorts[cohort]
        patterns = [*spec.path, *(path for file in spec.further_files for path in file.path)]
        for table in filter(None, spec.omics().values() if omics else ()):
            patterns += filter(None, [table.path, table.panels])
        return files_of(patterns)

    def column_map(self, cohort: str) -> Cohort:
        """Without what cannot change its canonical table, so that a new label rebuilds nothing."""
        unread = dict.fromkeys(["label", "population", "simulate", "proteins", "metabolites"])
        return self.study.cohorts[cohort].model_copy(update=unread)

    def omics(self, cohort: str, kind: str) -> Omics:
        if spec := self.study.cohorts[cohort].omics()[kind]:
            return spec
        (source,) = self.sources(cohort)
        panels = str(source.with_suffix(".panels.csv")) if kind == "proteins" else None
        return Omics(path=str(source), features=[f"{SIMULATED_PREFIXES[kind]}*"], panels=panels)

    def source_accounts(self, cohort: str) -> list[Path]:
        is_nhanes = self.study.cohorts[cohort].source == "nhanes"
        return [path.with_suffix(".json") for path in self.sources(cohort) if is_nhanes]

    def training_files(self, clock: str, fold: int | None, selecting: bool = False) -> Files:
        training, folder = self.plan.clocks[clock].training, self.folder
        assert training
        files = {"cohort": [folder.cohort(training.cohort)]}
        if training.omics:
            files["omics"] = [
                folder.omics(training.cohort, training.omics, end) for end in ("parquet", "json")
            ]
        if training.selected and not selecting:
            files["selection"] = [folder.selection(clock, fold)]
        return files

    def folds(self, cohort: str, clock: str) -> list[int | None]:
        """Of the models that score the cohort."""
        folds = self.study.split.folds
        return [*range(1, folds + 1)] if folds and self.plan.clocks[clock].has_seen(cohort) else [None]

    def scoring(self, cohort: str, clock: str) -> Scoring:
        return self.plan.clocks[clock].scoring(self.study.cohorts[cohort])

    def scoring_files(self, cohort: str, name: str) -> Files:
        clock, folder = self.plan.clocks[name], self.folder
        return {
            "cohort": [folder.cohort(cohort)],
            "models": [path for fold in self.folds(cohort, name) for path in self.models([name], fold)],
            "omics": [folder.omics(cohort, kind) for kind in clock.omics_in(self.study.cohorts[cohort])],
            "exclusions": [folder.exclusions(cohort)] if clock.exclusions else [],
        }

    def retrainings(self, round_name: str) -> list[Retraining]:
        board, found = self.leaderboard, []
        round_ = board.rounds[round_name]
        cohorts = dict.fromkeys(contest.cohort for contest in board.contests if round_ in contest.rounds)
        for name in board.retrained:
            clock, stored = self.plan.clocks[name], board.stored_name(round_, name)
            assert clock.training
            scores: list[tuple[Scoring, Files, Path]] = [
                (
                    self.scoring(c, name),
                    self.scoring_files(c, name) | {"models": []},
                    self.folder.scores(c, stored),
                )
                for c in cohorts
                if name in self.plan.scored_in(c)
            ]
            files = self.training_files(name, None, selecting=True)
            found.append(
                Retraining(clock.training, clock.selecting, files, self.folder.model(stored), scores)
            )
        return found

    def models(self, clocks: list[str], fold: int | None = None) -> list[Path]:
        return [self.folder.model(name, fold) for name in clocks if self.plan.clocks[name].origin != "column"]

    def is_simulated(self, cohort: str, part: str) -> bool:
        """Also if only a clock that scores it was trained on simulated people."""
        clocks = (self.plan.clocks[name] for name in self.parts[part].scored[cohort])
        return self.study.cohorts[cohort].simulated or any(clock.is_simulated() for clock in clocks)

    def item_files(self, item: Item) -> list[Path]:
        return list(dict.fromkeys(self._read_by(item)))

    def items(self, section: str) -> list[Item]:
        """Those that the study can build."""
        return [item for item in self.catalogue[section].values() if item.analyses]

    def tables(self, section: str) -> list[Path]:
        return [self.folder.root / item.path(section) for item in self.items(section) if not item.is_figure]

    def section_outputs(self, section: str) -> list[Path]:
        figures = [item for item in self.items(section) if item.is_figure]
        drawn = [
            self.folder.root / item.path(section, end) for item in figures for end in ("csv", "pdf", "png")
        ]
        workbook = [self.folder.root / section / "tables.xlsx"] if self.tables(section) else []
        return [*drawn, *self.tables(section), *workbook]

    def score_outputs(self, part: str = "") -> list[Path]:
        scores = [self.folder.root / f"scores/{part}{cohort}.parquet" for cohort in self.parts[part].scored]
        return [
            *map(self.folder.cohort, self.parts[part].read),
            *self.models(self.parts[part].clocks),
            *scores,
        ]

    def outputs(self) -> set[Path]:
        """All that any target can make, outside work/ and logs/."""
        root, clocks = self.folder.root, list(self.plan.clocks)
        folds = [None, *range(1, (self.study.split.folds or 0) + 1)]
        return {
            *map(self.folder.cohort, self.study.cohorts),
            *(path for fold in folds for path in self.models(clocks, fold)),
            *(clock.model for name in self.leaderboard.rounds for clock in self.retrainings(name)),
            *(path for section in self.catalogue for path in self.section_outputs(section)),
            *(path for part in self.parts for path in self.score_outputs(part)),
            *self.calculators.values(),
            *(root / part / name for part in self.parts for name in ("report.html", "provenance.json")),
        }

    def omics_used(self, cohort: str, part: str = "") -> list[str]:
        clocks = [self.plan.clocks[name] for name in self.parts[part].clocks]
        return sorted({kind for clock in clocks for kind in clock.omics_in(self.study.cohorts[cohort])})

    def accounts(self, part: str) -> Files:
        """For each cohort, the files that say what was read, and what reading changed."""
        return {
            cohort: [
                self.folder.account(cohort),
                *(self.folder.omics(cohort, kind, "json") for kind in self.omics_used(cohort, part)),
            ]
            for cohort in self.parts[part].read
        }

    def _read_by(self, item: Item) -> Iterator[Path]:
        for analysis in item.analyses:
            for request in analysis.requests:
                if "sample" in analysis.reads:
                    for people in filter(None, [request, request.home]):
                        yield self.folder.cohort(people.cohort)
                        for name in map(people.stored_name, people.clocks):
                            yield self.folder.scores(people.cohort, name)
                if "model" in (*analysis.reads, *request.reads):
                    yield from self.models(request.clocks)
                if "left_out" in analysis.reads:
                    yield self.folder.account(request.cohort)
                if "selection" in analysis.reads:
                    yield from map(self.folder.selection, request.clocks)


def _require_own_files(kind: str, names: Iterable[str]) -> None:
    first: dict[str, str] = {}
    for name in names:
        if first.setdefault(name.casefold(), name) != name:
            raise BioclocksError(
                f"the {kind} '{first[name.casefold()]}' and '{name}' differ only in case, so on macOS and "
                "Windows they would write over each other's files. Rename one."
            )
