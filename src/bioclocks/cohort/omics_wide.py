"""An omics table with a row for each sample and a column for each feature."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from bioclocks.cohort import nightingale, olink_quality
from bioclocks.cohort.omics_samples import ONE_SAMPLE_EACH, Samples
from bioclocks.cohort.omics_table import Omics, among
from bioclocks.cohort.omics_values import (
    Measured,
    check_size,
    note_idle_patterns,
    note_names,
    numbers,
    only,
)
from bioclocks.cohort.ukb_headers import Header, parse_header
from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import Cells, Dialect
from bioclocks.reading.table import Block, Table
from bioclocks.stats.arrays import Index, Mask, Matrix

# How many proteins UK Biobank measured in a sample, and on which plate and in which well.
_UKB_OLINK_FIELDS = range(30900, 30904)


def read_wide(
    table: Table,
    samples: Samples,
    spec: Omics,
    missing: Sequence[object],
    limit: int,
    mapped: Collection[int],
) -> Measured:
    """`mapped` are the columns that the cohort itself reads from this file."""
    flags = olink_quality.flag_columns(table, olink_quality.SAMPLE_FLAGS)
    features = _features(table, samples, spec, mapped, flags)
    tags = nightingale.cell_tags() if spec.layout == "nightingale" else ()

    def placed(columns: Sequence[int]) -> Iterator[tuple[Block, Index, Mask]]:
        for block in table.blocks([*samples.columns, *flags, *columns], numeric=columns):
            places = samples.place(block, np.ones(len(block[samples.key].rows), bool))
            yield block, places, olink_quality.passing(block, flags, places >= 0)

    # The ids alone show a wrong join or too large a table, before any value is read.
    has_row = np.zeros(len(samples.ids), bool)
    with table.previewed():
        for block, places, rows in placed([]):
            check_size(table.dialect.file, len(samples.seen) * len(features), limit)
            _refuse_repeats(only(block[samples.key], rows), places[rows], has_row)
    table.dialect.counts.update(samples.account())
    if not has_row.any():
        raise samples.nobody()
    column_of, values = np.cumsum(has_row) - 1, np.empty((len(features), has_row.sum()))
    for block, places, rows in placed(list(features)):
        if rows.any():
            values[:, column_of[places[rows]]] = _values([block[i] for i in features], rows, missing, tags)
    return Measured(values, list(features.values()), np.flatnonzero(has_row))


def _refuse_repeats(ids: Cells, places: Index, has_row: Mask) -> None:
    first = np.zeros(len(places), bool)
    first[np.unique(places, return_index=True)[1]] = True
    ids.refuse(has_row[places] | ~first, f"is a repeated id. {ONE_SAMPLE_EACH}")
    has_row[places] = True


def _values(columns: list[Cells], rows: Mask, missing: Sequence[object], tags: Sequence[str]) -> Matrix:
    first = columns[0]
    if all(pa.types.is_string(cells.values.type) for cells in columns):
        # A block of thousands of columns has few rows, so they are read as one column where they can be.
        trial = Dialect(first.dialect.file, first.dialect.decimal)
        text = pa.concat_arrays([cells.values for cells in columns])
        joined = replace(first, values=text, rows=np.tile(first.rows, len(columns)), dialect=trial)
        try:
            values = numbers(only(joined, np.tile(rows, len(columns))), missing, tags, laboratory=False)
        except BioclocksError:
            pass  # a detection limit or an error, either of which needs its column's name
        else:
            first.dialect.counts.update(trial.counts)
            return values.reshape(len(columns), -1)
    try:
        return np.array([numbers(only(cells, rows), missing, tags, laboratory=True) for cells in columns])
    except BioclocksError as error:
        raise BioclocksError(f"{error} If the column is not a feature, list it under `exclude`.") from None


def _features(
    table: Table, samples: Samples, spec: Omics, mapped: Collection[int], flags: Collection[int]
) -> dict[int, str]:
    file, vendor = table.dialect.file, spec.layout == "nightingale"
    names = {i: name.strip() for i, name in enumerate(table.names) if i not in samples.columns}
    note_idle_patterns(table.dialect, spec, (name.strip() for name in table.names))
    headers = {i: _header(name, vendor) for i, name in names.items()}

    def leave_out(why: str, test: Callable[[int], object]) -> None:
        lost = [i for i in names if test(i)]
        shown = [names.pop(i) or f"column {i + 1}" for i in lost]
        note_names(table.dialect, f"columns left out as {why}", shown)

    leave_out("unnamed", lambda i: not names[i])
    leave_out("the cohort's own", lambda i: i in mapped)
    if spec.baseline and samples.visit is None and not any(header.instance for header in headers.values()):
        raise BioclocksError(f"{file} has no column of visits for `baseline`. Name it with `visit`.")
    if any(headers[i].instance for i in names):
        baseline = samples.instances()
        leave_out("another visit's", lambda i: headers[i].instance not in (None, *baseline))
        if not any(headers[i].instance for i in names) and not nightingale.measures(file, names):
            raise BioclocksError(
                f"{file} has no column of instance {min(baseline)}, the cohort's baseline. Export that one."
            )
    # Some tags are also the names of compounds, so that one or two do not show a table to be Nightingale's.
    tagged = vendor or sum(nightingale.is_tag(headers[i]) for i in names) > 5
    leave_out(
        "quality control",
        lambda i: (
            i in flags
            or olink_quality.CONTROL_ASSAY.fullmatch(headers[i].title)
            or olink_quality.RUN_COLUMN.fullmatch(headers[i].title)
            or headers[i].field in _UKB_OLINK_FIELDS
            or ((tagged or headers[i].field) and nightingale.is_quality(headers[i]))
        ),
    )
    leave_out("`features` or `exclude` asks", lambda i: not spec.wants(names[i]))
    if vendor:
        # A lone * says nothing about a column; any other pattern is the user's word that it is a measure.
        asked = [pattern for pattern in spec.features if pattern != "*"]
        known = nightingale.measures(file, {i: name for i, name in names.items() if not among([name], asked)})
        leave_out("no measure of Nightingale's", lambda i: i not in known and not among([names[i]], asked))
    if not names:
        remedy = "Correct `features` or `exclude`."
        if vendor and not (spec.features or spec.exclude):
            remedy = "No header is one of Nightingale's. List the baseline's measures under `features`."
        raise BioclocksError(f"{file} has no feature left. {remedy}")
    name, count = Counter(names.values()).most_common(1)[0]
    if count > 1:
        raise BioclocksError(f"{file} has {count} columns named '{name}'. Rename or remove all but one.")
    return names


def _header(name: str, vendor: bool) -> Header:
    """In a table of any other kind, a number that is no omics field of UK Biobank is a feature's name."""
    header = parse_header(name)
    known = header.field in _UKB_OLINK_FIELDS or any(
        nightingale.has_field(header, kind) for kind in ("measures", "quality")
    )
    return header if vendor or not header.field or (known and header.instance) else Header(name)
