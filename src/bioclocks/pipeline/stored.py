"""A study's folder, as the analyses read it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.clocks.registry import load_model
from bioclocks.clocks.selection import Selection, load_selection
from bioclocks.cohort.parquet import column_names
from bioclocks.cohort.store import read_columns
from bioclocks.pipeline.folder import Folder
from bioclocks.pipeline.job import read_json

# Up to this size a file's columns are kept once read, since a job's items ask for the same ones.
SMALL_BYTES = 50_000_000


class StoredResults:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._names, self._column, self._model = cache(column_names), cache(_column), cache(load_model)

    def column_names(self, cohort: str) -> list[str]:
        return self._names(self.folder.cohort(cohort))

    def people(self, cohort: str, columns: Sequence[str]) -> pd.DataFrame:
        return self._read(self.folder.cohort(cohort), columns)

    def scores(self, cohort: str, clock: str) -> pd.DataFrame:
        path = self.folder.scores(cohort, clock)
        return self._read(path, self._names(path))

    def left_out(self, cohort: str) -> dict[str, int]:
        return read_json(self.folder.account(cohort))["left_out"]

    def model(self, clock: str) -> Model:
        return self._model(self.folder.model(clock))

    def selection(self, clock: str) -> Selection:
        return load_selection(self.folder.selection(clock))

    def _read(self, path: Path, columns: Sequence[str]) -> pd.DataFrame:
        names = [name for name in self._names(path) if name in columns]
        if not names or path.stat().st_size > SMALL_BYTES:
            return read_columns(path, names)
        return pd.DataFrame({name: self._column(path, name) for name in names}, copy=False)


def _column(path: Path, name: str) -> pd.Series:
    return read_columns(path, [name])[name]
