"""A study's folder, as the analyses read it."""

from collections.abc import Sequence

import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.clocks.registry import load_model
from bioclocks.clocks.selection import Selection, load_selection
from bioclocks.cohort.store import column_names, read_columns
from bioclocks.pipeline.folder import Folder
from bioclocks.pipeline.job import read_json


class StoredResults:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def column_names(self, cohort: str) -> list[str]:
        return column_names(self.folder.cohort(cohort))

    def people(self, cohort: str, columns: Sequence[str]) -> pd.DataFrame:
        return read_columns(self.folder.cohort(cohort), columns)

    def scores(self, cohort: str, clock: str) -> pd.DataFrame:
        return read_columns(self.folder.scores(cohort, clock))

    def left_out(self, cohort: str) -> dict[str, int]:
        return read_json(self.folder.account(cohort))["left_out"]

    def model(self, clock: str) -> Model:
        return load_model(self.folder.model(clock))

    def selection(self, clock: str) -> Selection:
        return load_selection(self.folder.selection(clock))
