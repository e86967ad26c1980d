"""Protein and metabolite tables in their vendors' layouts, aligned with a cohort's rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.cohort import olink
from bioclocks.cohort.cohort import NOT_MARKERS, Cohort
from bioclocks.cohort.columns import named_columns
from bioclocks.cohort.omics_samples import Samples
from bioclocks.cohort.omics_table import Omics
from bioclocks.cohort.omics_values import Measured
from bioclocks.cohort.omics_wide import read_wide
from bioclocks.cohort.store import read_columns, write_blocks
from bioclocks.errors import BioclocksError
from bioclocks.reading.checksum import sha256
from bioclocks.reading.stack import files_of
from bioclocks.reading.table import Table
from bioclocks.stats.arrays import Index

MAX_VALUES = 2_000_000_000
BLOCK_VALUES = 20_000_000


def build_omics(
    spec: Omics, cohort: Cohort, cohort_path: Path, output: Path, checksum: Callable[[Path], str] = sha256
) -> dict[str, Any]:
    """Writes one row for each of the cohort's rows, and returns the panels and an account of the join."""
    path = Path(spec.path)
    ids = ["SampleID", cohort.id_column] if spec.layout == "olink" else [cohort.id_column, "SampleID"]
    id_name = spec.id or "|".join([*ids, "eid", "participant.eid", "Participant ID"])
    expected = [id_name, olink.ASSAY, olink.VALUE] if spec.layout == "olink" else [id_name]
    table = Table(path, expected, spec.encoding, spec.sheet, cohort.rename)
    long = _is_long(table, spec)
    key = (table.headers.find(id_name) or table.require(spec.id or ids[0], "Name its id column with `id`."))[
        0
    ]
    people = read_columns(cohort_path, ["id", "wave", "visit"])
    baseline = np.flatnonzero(people["wave"] == 1) if "wave" in people else np.arange(len(people))
    own_file = _is_cohorts_file(cohort, spec)
    samples = Samples(table, key, spec, cohort, people.iloc[baseline], own_file)
    if long:
        measured = olink.read_long(table, samples, spec, cohort.missing, MAX_VALUES)
    else:
        shared = own_file or any(_is_among(spec.path, join.path) for join in cohort.join.values())
        mapped = {i for name in named_columns(cohort) for i in table.headers.find(name)} if shared else set()
        measured = read_wide(table, samples, spec, cohort.missing, MAX_VALUES, mapped)
    if clashes := NOT_MARKERS.intersection(measured.features):
        raise BioclocksError(f"{path}: '{min(clashes)}' is not a measured feature. List it under `exclude`.")
    panels = _panels(measured, spec)
    write_blocks(_blocks(measured, baseline[measured.people], len(people)), output, cohort.simulated)
    table.dialect.counts["rows read"] = table.dialect.rows_read
    return {
        "panels": panels,
        "notes": {
            f"{path}: {note.removeprefix(f'{path}: ')}": count
            for note, count in (+table.dialect.counts).items()
        },
        "sha256": {str(path): checksum(path)},
    }


def _is_cohorts_file(cohort: Cohort, spec: Omics) -> bool:
    return spec.sheet == cohort.sheet and _is_among(spec.path, cohort.path)


def _is_among(path: str, patterns: Sequence[str]) -> bool:
    return Path(path).resolve() in [other.resolve() for other in files_of(patterns)]


def _is_long(table: Table, spec: Omics) -> bool:
    find, file = table.headers.find, table.dialect.file
    if spec.layout != "olink":
        if find(olink.ASSAY) and find(f"{olink.VALUE}|result"):
            raise BioclocksError(f"{file} has a row for each assay of each sample. Set `layout: olink`.")
        return False
    if [0] in (find(olink.ASSAY), find("Panel")) and not find(f"{olink.VALUE}|result|SampleID"):
        raise BioclocksError(f"{file} is in Olink's wide format. Export it again in the long format.")
    # UK Biobank's platform gives Olink's values with a column for each protein.
    return bool(find(f"{olink.ASSAY}|{olink.VALUE}|result|OlinkID") or not find("eid|Participant ID"))


def _blocks(measured: Measured, rows: Index, length: int) -> Iterator[pd.DataFrame]:
    """`rows`, in rising order, are those of the cohort's `length` rows that have values."""
    step = max(BLOCK_VALUES // len(measured.features), 1)
    for first in range(0, length, step):
        start, stop = np.searchsorted(rows, [first, first + step])
        values = np.full((len(measured.features), min(step, length - first)), np.nan)
        values[:, rows[start:stop] - first] = measured.values[:, start:stop]
        yield pd.DataFrame(values.T, columns=measured.features, copy=False)


def _panels(measured: Measured, spec: Omics) -> dict[str, str]:
    if not spec.panels:
        return {name: _panel_name(panel) for name, panel in measured.panels.items()}
    listed = _read_panels(Path(spec.panels))
    return {name: listed[name.casefold()] for name in measured.features if name.casefold() in listed}


def _read_panels(path: Path) -> dict[str, str]:
    table = Table(path, ["feature", "assay", "panel"])
    remedy = "A panel file has the columns `feature` (or `Assay`) and `panel`."
    columns = [table.require(name, remedy)[0] for name in ("feature|assay", "panel")]
    block = table.whole(columns)
    pairs = zip(*(block[column].text().to_pylist() for column in columns), strict=True)
    # UK Biobank's wide table writes HLA-DRA as hla_dra.
    return {
        spelling.casefold(): _panel_name(panel)
        for name, panel in pairs
        if name and panel
        for spelling in (name, name.replace("-", "_"))
    }


def _panel_name(panel: str) -> str:
    """Olink's 'Inflammation II' continues 'Inflammation'."""
    return re.sub(r"[ _]II$", "", panel)
