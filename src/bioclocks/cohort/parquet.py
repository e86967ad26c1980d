"""The workflow's own Parquet files, as Arrow tables. A job that only moves columns is spared pandas."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bioclocks.stats.threads import behind

BLOCK_ROWS = 250_000


def column_names(path: Path) -> list[str]:
    return pq.read_schema(path).names


def read_whole(path: Path, columns: Sequence[str] | None) -> pa.Table:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        return file.read(_among(file, columns), use_threads=False)


def read_tables(path: Path, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Blocks of BLOCK_ROWS rows, so that files with the same rows can be read side by side."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        names, waiting = _among(file, columns), None
        for group in range(file.num_row_groups):
            rows = file.read_row_group(group, names, use_threads=False)
            waiting = rows if waiting is None else pa.concat_tables([waiting, rows])
            last = group == file.num_row_groups - 1
            while len(waiting) >= BLOCK_ROWS or (last and len(waiting)):
                yield waiting[:BLOCK_ROWS]
                waiting = waiting[BLOCK_ROWS:]


def write_tables(
    blocks: Iterable[Any], as_table: Callable[[Any], pa.Table], path: Path, simulated: bool
) -> None:
    blocks = iter(blocks)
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


def _among(file: pq.ParquetFile, columns: Sequence[str] | None) -> list[str]:
    return [name for name in file.schema_arrow.names if columns is None or name in columns]


def _repeats(values: pa.ChunkedArray) -> bool:
    """Laboratory results are rounded, and as codes they are read several times faster than compressed."""
    if not pa.types.is_floating(values.type):
        return bool(pa.types.is_dictionary(values.type))
    some = values[:10_000].drop_null()
    return len(some.unique()) < 0.9 * len(some)
