"""The reasons that a score is missing or doubtful, kept as one short code for each row."""

import numpy as np

from bioclocks.stats.arrays import Mask


class Flags:
    def __init__(self, rows: int) -> None:
        self.codes = np.zeros(rows, dtype=np.int32)
        self.texts = [""]
        self.counts: dict[str, int] = {}

    def add(self, reason: str, where: Mask) -> None:
        if not where.any():
            return
        self.counts[reason] = int(where.sum())
        earlier, positions = np.unique(self.codes[where], return_inverse=True)
        self.codes[where] = len(self.texts) + positions
        self.texts += [f"{self.texts[code]}; {reason}" if code else reason for code in earlier]
