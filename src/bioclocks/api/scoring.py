"""Reading a file, and scoring a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bioclocks.api.arguments import Models, as_list, said
from bioclocks.clocks.registry import load_models
from bioclocks.clocks.scorer import Scorer
from bioclocks.cohort.long.unaided import HEADERS
from bioclocks.cohort.recognise import Statements, known_headers
from bioclocks.cohort.wording import PYTHON
from bioclocks.reading.frame import Frame, as_frame
from bioclocks.reading.table import Table


def read_table(path: str | Path, encoding: str | None = None, sheet: str | None = None) -> pd.DataFrame:
    """Read a file as the command line and the workflow do.

    Parameters
    ----------
    path
        CSV or TSV (also gzipped), Parquet, Excel, SAS, Stata or SPSS.
    encoding
        The text encoding, if it is not found unaided.
    sheet
        The sheet of a workbook, if it is not found unaided.

    Returns
    -------
    DataFrame
        A text column becomes numbers if all of it is, and none has a leading zero.

    Raises
    ------
    BioclocksError
        If the file is absent, damaged or ambiguous.
    """
    table = Table(Path(path), [*known_headers(), *HEADERS], encoding, sheet)
    people = as_frame(table)
    said(+table.dialect.counts, [*table.dialect.remarks, f"{path}: {len(people):,} rows read"])
    return people


def score(
    people: pd.DataFrame,
    model: Models,
    *,
    units: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    sex: Mapping[str, Any] | None = None,
    missing: Sequence[object] = (),
    explain: bool = False,
    trust_units: bool = False,
) -> pd.DataFrame:
    """Add biological ages to a table.

    Parameters
    ----------
    people
        A row for each person or visit, with age, the model's markers and, if the model needs it, sex.
        Or a row for each test, which is pivoted to one for each person and date.
    model
        A shipped model's name, a model file, or what `fit` returned; or a list of them.
    units
        A marker's unit, unless its header has it: ``{"creatinine": "umol/L"}``.
    columns
        A marker's column, unless `bioclocks markers` lists that header: ``{"creatinine": "SCR"}``.
    sex
        Codes other than M/F or male/female: ``{"male": 1, "female": 2}``.
    missing
        Further codes for missing, in every column.
    explain
        Also add ``<model>_years_<marker>``, each marker's part of the Diff.
    trust_units
        Go on even if a median looks wrong for its unit, or many values are impossible or look like a code.

    Returns
    -------
    DataFrame
        A copy of `people` with ``<model>_age``, ``<model>_diff`` (that minus age) and ``<model>_flag``,
        which says why a score is missing or doubtful. A model with a reference adds ``<model>_percentile``,
        among people of the same age and sex, which is missing without a usable sex.

    Raises
    ------
    BioclocksError
        If a column is lacking or ambiguous, a unit is unknown or wrong, or a cell cannot be read.
    """
    stated = Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    table = Frame(people, keep_empty_rows=True)
    scorer = Scorer(load_models(as_list(model)), table, stated, PYTHON, explain)
    blocks = [added for _, added in scorer.blocks()]
    said(+table.dialect.counts, table.dialect.remarks)
    added = {name: pa.chunked_array([block[name] for block in blocks]).to_numpy() for name in blocks[0]}
    kept = people if scorer.table is table else as_frame(scorer.table)
    kept = kept.drop(columns=[name for name in added if name in kept])
    return pd.concat([kept, pd.DataFrame(added, kept.index)], axis=1)
