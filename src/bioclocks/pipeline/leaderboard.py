"""The job that trains a leaderboard's clocks again on one round's people, and scores cohorts with them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bioclocks.clocks.scoring import Scoring
from bioclocks.clocks.training import Selecting, Training
from bioclocks.cohort.parquet import column_names
from bioclocks.cohort.store import read_blocks, read_columns, write_blocks
from bioclocks.evaluation.rounds import Round
from bioclocks.pipeline.scoring import score_cohort
from bioclocks.pipeline.training import Files, select_markers, train_clock


@dataclass(frozen=True)
class Retraining:
    """One clock in a round. `files` are those of its usual jobs, and `scores` has each output's own."""

    training: Training
    selecting: Selecting | None
    files: Files
    model: Path
    scores: Sequence[tuple[Scoring, Files, Path]]

    @property
    def inputs(self) -> list[Path]:
        groups = (self.files, *(files for _, files, _ in self.scores))
        return [path for files in groups for paths in files.values() for path in paths]

    @property
    def outputs(self) -> list[Path]:
        return [self.model, *(output for *_, output in self.scores)]


def run_round(round_: Round, clocks: Sequence[Retraining], written_as: Mapping[Path, Path]) -> None:
    """The usual jobs' functions are given a copy of the cohort that has the round's split."""
    with TemporaryDirectory(dir=clocks[0].model.parent, prefix=".partial.") as scratch:
        cohort, selection = Path(scratch, "cohort.parquet"), Path(scratch, "selection.json")
        write_blocks(_divided(clocks[0].files["cohort"][0], round_), cohort)
        for clock in clocks:
            files, model = (
                {**clock.files, "cohort": [cohort], "selection": [selection]},
                written_as[clock.model],
            )
            people = replace(clock.training.people, everyone=False)
            if clock.selecting and clock.training.selected:
                select_markers(replace(clock.selecting, people=people), files, None, selection)
            train_clock(replace(clock.training, people=people, optional=True), files, None, model)
            for scoring, scored, output in clock.scores:
                score_cohort(scoring, {**scored, "models": [model]}, written_as[output])


def _divided(cohort: Path, round_: Round) -> Iterator[pd.DataFrame]:
    sides, start = round_.sides(partial(read_columns, cohort)), 0
    for block in read_blocks(cohort, [name for name in column_names(cohort) if name != "fold"]):
        own = sides.iloc[start : start + len(block)]
        start += len(block)
        yield block.assign(draw=own["draw"].array, split=own["split"].array)
