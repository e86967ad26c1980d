"""The job that puts all of a cohort's scores in one file, a block at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from bioclocks.clocks.side_by_side import side_by_side
from bioclocks.cohort.parquet import read_tables, write_tables
from bioclocks.reading.arrow import from_numbers


def collect_scores(
    cohort: Path, carried: Mapping[str, str], clocks: Mapping[str, Path], simulated: bool, output: Path
) -> None:
    def joined(parts: Sequence[pa.Table]) -> pa.Table:
        people, *scores = (dict(zip(part.column_names, part.columns, strict=True)) for part in parts)
        columns = side_by_side(people, carried, dict(zip(clocks, scores, strict=True)))
        if simulated:
            # All true. `pa.repeat` would import pandas.
            columns["simulated"] = from_numbers(np.ones(len(parts[0]))).is_valid()
        return pa.Table.from_arrays(list(columns.values()), list(columns)).unify_dictionaries()

    tables = [read_tables(cohort, list(carried)), *map(read_tables, clocks.values())]
    write_tables(zip(*tables, strict=True), joined, output, simulated)
