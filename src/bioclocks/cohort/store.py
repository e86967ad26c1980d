"""Cohorts, omics tables and scores on disk, as DataFrames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from bioclocks.cohort.parquet import read_tables, read_whole, write_tables

TEXT = pd.StringDtype("pyarrow")
_TEXT = {pa.string(): TEXT, pa.large_string(): TEXT}

# Gives those of the named columns that a table has, wherever it is kept.
Reader = Callable[[Sequence[str]], pd.DataFrame]


def read_columns(path: Path, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Those of `columns` that the file has."""
    return read_whole(path, columns).to_pandas(types_mapper=_TEXT.get, split_blocks=True, self_destruct=True)


def read_blocks(path: Path, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    for table in read_tables(path, columns):
        yield table.to_pandas(types_mapper=_TEXT.get, split_blocks=True)


def write_blocks(blocks: Iterable[pd.DataFrame], path: Path, simulated: bool = False) -> None:
    write_tables(blocks, partial(pa.Table.from_pandas, preserve_index=False, nthreads=1), path, simulated)
