"""The workflow's own Parquet files: cohorts, omics tables and scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bioclocks.stats.threads import behind

BLOCK_ROWS = 250_000
TEXT = pd.StringDtype("pyarrow")
_TEXT = {pa.string(): TEXT, pa.large_string(): TEXT}

# Gives those of the named columns that a table has, wherever it is kept.
Reader = Callable[[Sequence[str]], pd.DataFrame]


def column_names(path: Path) -> list[str]:
    return pq.read_schema(path).names


def read_columns(path: Path, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Those of `columns` that the file has."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        names = [name for name in file.schema_arrow.names if columns is None or name in columns]
        table = file.read(names, use_threads=False)
    return table.to_pandas(types_mapper=_TEXT.get, split_blocks=True, self_destruct=True)


def read_blocks(path: Path, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    """Blocks of BLOCK_ROWS rows, so that files with the same rows can be read side by side."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        names = [name for name in file.schema_arrow.names if columns is None or name in columns]
        waiting = file.schema_arrow.empty_table().select(names)
        for group in range(file.num_row_groups):
            waiting = pa.concat_tables([waiting, file.read_row_group(group, names, use_threads=False)])
            last = group == file.num_row_groups - 1
            while len(waiting) >= BLOCK_ROWS or (last and len(waiting)):
                yield waiting[:BLOCK_ROWS].to_pandas(types_mapper=_TEXT.get, split_blocks=True)
                waiting = waiting[BLOCK_ROWS:]


def _repeats(values: pa.ChunkedArray) -> bool:
    """Laboratory results are rounded, and as codes they are read several times faster than compressed."""
    if not pa.types.is_floating(values.type):
        return bool(pa.types.is_dictionary(values.type))
    some = values[:10_000].drop_null()
    return len(some.unique()) < 0.9 * len(some)


def write_blocks(blocks: Iterable[pd.DataFrame], path: Path, simulated: bool = False) -> None:
    blocks, as_table = iter(blocks), partial(pa.Table.from_pandas, preserve_index=False, nthreads=1)
    first = as_table(next(blocks))
    # A block's categories can outgrow the index type that the first block needed.
    fields = [
        field.with_type(pa.dictionary(pa.int32(), pa.string()))
        if pa.types.is_dictionary(field.type)
        else field
        for field in first.schema
    ]
    schema = pa.schema(fields, {"data": "simulated"} if simulated else None)
    coded = [name for name, values in zip(first.column_names, first.columns, strict=True) if _repeats(values)]
    with pq.ParquetWriter(path, schema, use_dictionary=coded, write_statistics=False) as writer:
        writer.write_table(first.cast(schema), BLOCK_ROWS)
        behind(lambda block: writer.write_table(as_table(block).cast(schema), BLOCK_ROWS), blocks)
