"""Sex where only a percentile needs it. What cannot be read is said, and stops nothing."""

import numpy as np

from bioclocks.cohort.columns import Sex
from bioclocks.cohort.recognise import Recogniser
from bioclocks.cohort.rows import Rows
from bioclocks.cohort.translator import read_male
from bioclocks.stats.arrays import Vector


class OptionalSex:
    """It adds sex to the recogniser's column map if it can, and its reasons to `remarks` if not."""

    def __init__(self, recogniser: Recogniser, remarks: list[str]) -> None:
        self.remedy = recogniser.wording.sex
        self.seen: set[float] = set()
        recogniser.add("sex", required=False)
        if question := recogniser.questions.pop("sex", None):
            recogniser.columns.pop("sex", None)
            remarks.append(f"A percentile needs sex. {question}")
        elif "sex" not in recogniser.columns:
            remarks.append(f"A percentile needs sex. {recogniser.wording.column.format(name='sex')}")

    def read(self, rows: Rows, spec: Sex) -> Vector:
        cells = rows.cells(spec)
        male = read_male(cells, spec, self.remedy, rows.absent(spec), otherwise=np.inf)
        self.seen |= {sex for sex in (0.0, 1.0) if (male == sex).any()}
        if not (unknown := np.isinf(male)).any():
            return male
        cells.count(f"{cells.header.strip()}: not a known sex ({self.remedy.rstrip('.')})", unknown)
        # Beside an unknown code and no F, an M may stand for mujer.
        is_trusted = spec.male or spec.female or len(self.seen) == 2
        return np.where(unknown | (not is_trusted), np.nan, male)
