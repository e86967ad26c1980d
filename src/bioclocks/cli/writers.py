"""Writing scored blocks. A file appears under its name only once it is whole."""

import csv
import errno
import gzip
import io
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from stat import S_IMODE, S_IRWXG, S_IRWXO, S_IRWXU
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.csv

from bioclocks.errors import BioclocksError
from bioclocks.stats.threads import one_ahead

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS, MAX_CELL_CHARACTERS = 1_048_575, 16_384, 32_767
# What a spreadsheet can hold as a number without changing it: not 007, and no more than 15 digits.
_PLAIN_NUMBER = re.compile(r"(?=.{1,15}$)-?(0|[1-9][0-9]*)(\.[0-9]+)?")

Blocks = Iterable[pa.RecordBatch]


def write_table(blocks: Iterator[pa.RecordBatch], path: Path | None, source: Path | None = None) -> None:
    blocks = one_ahead(blocks)
    if path is None:
        _write_to_standard_output(blocks)
    else:
        write_file(partial(_writer_for(path), blocks), path, source)


def _write_to_standard_output(blocks: Blocks) -> None:
    try:
        _write_delimited(blocks, sys.stdout.buffer, ",")
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # what Windows calls a closed pipe
            raise BrokenPipeError from None
        raise


def write_file(write: Callable[[Any], object], path: Path, source: Path | None = None) -> None:
    """A file that exists keeps its permissions. A new one is open to no more people than `source` is."""
    if not path.parent.is_dir():
        raise BioclocksError(f"the folder {path.parent} does not exist. Make it, or choose another for -o.")
    target = path.resolve()  # so that a link stays one
    if target.exists() and not target.is_file():
        raise BioclocksError(f"{path} is not an ordinary file. Choose another name for -o.")
    try:
        with TemporaryDirectory(prefix=".partial", dir=target.parent) as scratch:
            partial_file = Path(scratch) / path.name
            with (
                gzip.open(partial_file, "wb", 1)
                if path.suffix.lower() == ".gz"
                else partial_file.open("wb") as stream
            ):
                write(stream)
            _set_permissions(partial_file, target, source)
            partial_file.replace(target)
    except OSError as error:
        raise BioclocksError(
            f"{path} could not be written ({error.strerror or error}). "
            "Check the folder's free space and permissions, close the file if another program has it open, "
            "or choose another for -o."
        ) from None


def _set_permissions(file: Path, target: Path, source: Path | None) -> None:
    if target.exists():
        like = target.stat()
        mode = S_IMODE(like.st_mode)
        with suppress(OSError, LookupError, AttributeError):  # not ours to give, or Windows
            shutil.chown(file, group=like.st_gid)
    elif source:
        like = source.stat()
        mode = S_IMODE(file.stat().st_mode) & (like.st_mode | S_IRWXU)
    else:
        return
    if file.stat().st_gid != like.st_gid:  # another group may do only what everyone may
        mode &= ~S_IRWXG | (mode & S_IRWXO) << 3
    with suppress(PermissionError):  # some shared drives have no modes
        file.chmod(mode)


def _writer_for(path: Path) -> Callable[[Any, Any], None]:
    writers: dict[str, Callable[[Any, Any], None]] = {".parquet": _write_parquet, ".xlsx": _write_workbook}
    for suffix, delimiter in ((".csv", ","), (".tsv", "\t")):
        writers |= dict.fromkeys((suffix, f"{suffix}.gz"), partial(_write_delimited, delimiter=delimiter))
    for suffix, writer in writers.items():
        if path.name.lower().endswith(suffix):
            return writer
    raise BioclocksError(f"{path} cannot be written. End its name with one of: {', '.join(writers)}.")


def _write_delimited(blocks: Blocks, stream: Any, delimiter: str) -> None:
    """Arrow quotes either all text or none, so a block is quoted only if something in it must be."""
    for number, block in enumerate(blocks):
        text = pa.BufferOutputStream()
        try:
            pyarrow.csv.write_csv(
                block,
                text,
                pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style="none"),
            )
        except pa.ArrowException:
            text = pa.BufferOutputStream()
            _write_quoted(block, text, delimiter)
        if number == 0:
            header = io.StringIO()
            csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(block.schema.names)
            stream.write(header.getvalue().encode())
        stream.write(text.getvalue())


def _write_quoted(block: pa.RecordBatch, stream: Any, delimiter: str) -> None:
    try:
        pyarrow.csv.write_csv(
            block, stream, pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
        )
    except pa.ArrowException as error:
        raise BioclocksError(
            f"a column cannot be written as text ({error}). Write to a .parquet file."
        ) from None


def _write_parquet(blocks: Iterator[pa.RecordBatch], stream: Any) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(blocks)
    with ParquetWriter(stream, first.schema) as writer:
        for block in chain([first], blocks):
            writer.write_batch(block if block.schema == first.schema else block.cast(first.schema))


def _write_workbook(blocks: Blocks, stream: Any) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {
        "constant_memory": True,
        "tmpdir": Path(stream.name).parent,  # which is private, and is removed whatever happens
        "use_zip64": True,
        "nan_inf_to_errors": True,
        "default_date_format": "yyyy-mm-dd",
        "remove_timezone": True,
    }
    packed = _LastingBuffer()
    try:
        with Workbook(packed, options) as book:
            _write_sheet(blocks, book.add_worksheet("scores"))
    except FileCreateError as error:
        raise error.args[0] from None
    stream.write(packed.getvalue())


class _LastingBuffer(io.BytesIO):
    """After an error XlsxWriter leaves its archive open, and that prints a traceback if it cannot close."""

    def close(self) -> None:
        pass


def _write_sheet(blocks: Blocks, sheet: Any) -> None:
    row = 0
    for block in blocks:
        if row + len(block) > MAX_SHEET_ROWS or block.num_columns > MAX_SHEET_COLUMNS:
            raise BioclocksError(
                "the table is larger than a sheet can hold. Write to a .csv or .parquet file."
            )
        for column, name in enumerate(block.schema.names * (row == 0)):
            sheet.write_string(0, column, name)
        for values in zip(*map(_values, block.columns), strict=True):
            row += 1
            for column, value in enumerate(values):
                _write_cell(sheet, row, column, value)


def _values(column: pa.Array) -> list[Any]:
    """Through text, a 32-bit 1.1 stays 1.1."""
    return (
        column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column
    ).to_pylist()


def _write_cell(sheet: Any, row: int, column: int, value: object) -> None:
    """Text that looks like a formula or a link stays text."""
    if isinstance(value, int | list | dict | bytes) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str):
        sheet.write(row, column, None if value != value else value)
    elif _PLAIN_NUMBER.fullmatch(value):
        sheet.write_number(row, column, float(value))
    elif len(value) > MAX_CELL_CHARACTERS:
        raise BioclocksError(
            f"row {row} has more text than a cell can hold. Write to a .csv or .parquet file."
        )
    elif value:
        sheet.write_string(row, column, value)
