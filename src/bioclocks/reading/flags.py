"""The reasons that a row is doubtful."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.reading.arrow import from_texts
from bioclocks.stats.arrays import Index, Mask


class Flags:
    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._holders: dict[str, Index] = {}

    def add(self, reason: str, where: Mask) -> None:
        if where.any():
            self._holders[reason] = np.flatnonzero(where)

    @property
    def counts(self) -> dict[str, int]:
        return {reason: len(rows) for reason, rows in self._holders.items()}

    def texts(self) -> pa.StringArray:
        """Each row's reasons. With gaps at random, nearly every row has a list of its own."""
        ends = np.zeros(self._rows + 1, dtype=np.int32)
        for rows in self._holders.values():
            ends[rows + 1] += 1
        ends = np.cumsum(ends, dtype=np.int32)
        reasons, free = np.empty(ends[-1], dtype=np.int32), ends[:-1].copy()
        for number, rows in enumerate(self._holders.values()):
            reasons[free[rows]] = number
            free[rows] += 1
        words, buffers = from_texts(list(self._holders), reasons), [None, pa.py_buffer(ends)]
        lists = pa.ListArray.from_buffers(pa.list_(pa.string()), self._rows, buffers, children=[words])
        return pc.binary_join(lists, from_texts(["; "], np.zeros(1, dtype=np.int32))[0])

    def categories(self) -> Any:
        """As a pandas Categorical."""
        return self.texts().dictionary_encode().to_pandas().array


def rows_by_reason(flags: Any) -> dict[str, Mask]:
    """Takes apart a pandas column of categories that was made from Flags."""
    rows: dict[str, Any] = {}
    for text in filter(None, flags.cat.categories):
        for reason in text.split("; "):
            rows[reason] = rows.get(reason, False) | (flags == text).to_numpy()
    return rows
