"""One of CDC's tables, with a row for each person."""

import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from bioclocks.errors import BioclocksError
from bioclocks.reading.transport import plain_numbers

# A zero that has been through pandas' reader is 5.4e-79.
_ZERO_BELOW = 1e-70
# Everyone in the cohort was examined, so the interview's weight is never theirs. WTMREP01 is a replicate.
_WEIGHT = re.compile(r"WT(?!INT|[A-Z]+\d\d$).+")


class CdcTable:
    """`variables` are in upper case, which a few of CDC's are not."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content
        about = pyreadstat.read_xport(io.BytesIO(content), metadataonly=True, encoding="cp1252")[1]
        self.variables = {variable.upper(): variable for variable in about.column_names}
        self._names = about.column_names
        self.weights = [variable for variable in self.variables if _WEIGHT.fullmatch(variable)]
        if "SEQN" not in self.variables:
            raise BioclocksError(
                f"{name}.xpt has no SEQN, so its rows are not people. Leave it out of `tables`."
            )

    def read(self, variables: Iterable[str]) -> pd.DataFrame:
        """Those variables and the table's weights, by SEQN."""
        wanted = [self.variables[name] for name in dict.fromkeys(["SEQN", *variables, *self.weights])]
        found: dict[str, Any] = plain_numbers(self._content, self._names, wanted)
        if others := [name for name in wanted if name not in found]:
            table = pyreadstat.read_xport(io.BytesIO(self._content), usecols=others, encoding="cp1252")[0]
            found |= {name: values.mask(values == "").to_numpy() for name, values in table.items()}
        columns = {name.upper(): _tidied(found[name]) for name in self.variables.values() if name in found}
        rows = pd.DataFrame(columns, columns["SEQN"].astype(int))
        if rows.index.has_duplicates:
            raise BioclocksError(
                f"{self.name}.xpt has several rows for a person ({len(rows):,} rows for "
                f"{rows.index.nunique():,} people), and only you can say how they combine. Leave it out of "
                "`tables`, make a file with one row for each SEQN, and `join` that."
            )
        return rows


def _tidied(values: np.ndarray) -> np.ndarray:
    return np.where(np.abs(values) < _ZERO_BELOW, 0, values) if values.dtype.kind == "f" else values
