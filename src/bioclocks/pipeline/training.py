"""The jobs that select markers and train a clock. `files` are their inputs, by name."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from bioclocks.clocks.inputs import Input, People
from bioclocks.clocks.registry import save_untrained
from bioclocks.clocks.selection import load_selection, select
from bioclocks.clocks.training import Selecting, Trainees, Training
from bioclocks.cohort.parquet import column_names
from bioclocks.cohort.store import read_columns
from bioclocks.errors import BioclocksError, TooThin
from bioclocks.pipeline.job import read_json, write_json

Files = Mapping[str, Sequence[Path]]


def select_markers(selecting: Selecting, files: Files, fold: int | None, output: Path) -> None:
    """A selection that fails records why."""
    candidates = selecting.candidates
    if selecting.omics:
        table, account = files["omics"]
        panels = read_json(account)["panels"]
        candidates = [
            Input(name=name, kind="feature", panel=panels.get(name)) for name in column_names(table)
        ]
    try:
        selection = select(
            _people(selecting.people, files, candidates, fold), candidates, **selecting.settings
        )
        write_json(output, selection.model_dump(exclude_none=True))
    except TooThin as reason:
        write_json(output, {"reason": str(reason)})


def train_clock(training: Training, files: Files, fold: int | None, output: Path) -> None:
    """A comparator that the data cannot support leaves its reason in place of a model."""
    try:
        inputs = load_selection(files["selection"][0]).chosen if training.selected else training.inputs
        if not inputs:
            raise TooThin(
                "the selection keeps no marker. Use `lambda: lambda.min`, or a smaller fixed lambda"
            )
        training.fit(_people(training.people, files, inputs, fold), inputs, fold).save(output)
    except TooThin as reason:
        if not training.optional:
            title = training.recipe.title
            raise BioclocksError(f"{title} cannot be trained on '{training.cohort}': {reason}.") from None
        save_untrained(output, training.recipe.name, f"{reason}.")


def _people(trainees: Trainees, files: Files, inputs: Sequence[Input], fold: int | None) -> People:
    cohort, markers = files["cohort"][0], files.get("omics", files["cohort"])[0]
    return trainees.read(partial(read_columns, cohort), partial(read_columns, markers), inputs, fold)
