"""Each file format as headers and blocks of raw columns."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from bioclocks.reading.delimited import open_delimited
from bioclocks.reading.raw import Opening, RawTable, block_rows
from bioclocks.reading.statistics_files import READERS, open_statistics_file
from bioclocks.reading.workbooks import open_workbook
from bioclocks.stats.threads import one_ahead


def open_raw(opening: Opening) -> RawTable:
    if opening.path.suffix.lower() in (".parquet", ".pq"):
        return _open_parquet(opening)
    if opening.path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        return open_workbook(opening)
    if opening.suffix in READERS:
        return open_statistics_file(opening)
    return open_delimited(opening)


def _open_parquet(opening: Opening) -> RawTable:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(opening.path) as file:
        headers, rows = file.schema_arrow.names, file.metadata.num_rows

    def read(columns: Sequence[int]) -> Iterator[list[pa.Array]]:
        names = [headers[column] for column in columns]
        with ParquetFile(opening.path, pre_buffer=False, buffer_size=2**20) as file:
            for batch in one_ahead(file.iter_batches(block_rows(columns), columns=names)):
                yield [batch[name] for name in names]

    return RawTable(headers, 1, read, rows)
