"""CDC's codes for refused and don't know: a run of 7s and a run of 9s, above every true answer."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from bioclocks.cohort.columns import Checked, Column, Covariate, Flag, Number
from bioclocks.reading.cells import code

# Measurements, nutrients, ages and the design have no such codes.
_UNCODED = re.compile(r"LB|UR[XD]|SS|BM[XD]|BPX|SPXN|DX[XD]|D[RS][X12Q]T|RIDAGE|INDFMPIR|WT|SD[MD]|SEQN")
# A longer code stands clear of the largest true answer.
_CLEAR = 0.9


def codes_in(variable: str, values: pd.Series) -> set[int]:
    """In one cycle's file, since a code's length can change. One person with a code is enough."""
    if _UNCODED.match(variable) or values.dtype.kind != "f" or not values.max() >= 7:
        return set()
    found = set(values.dropna().unique())
    width = len(str(int(max(found))))
    # 555, 666 and 888 are answers such as 'more than 21' or 'under a year'.
    runs = {int(digit * width) for digit in ("79" if width < 3 else "56789")}
    suspects, largest = {run for run in runs if run in found}, max(found - runs, default=0)
    if width > 1:
        return {run for run in suspects if largest < _CLEAR * run}
    if found <= runs and len(found) == 1:  # one box of a list to tick holds only its own number
        return set()
    # 7 follows 6 in a count of days, and among the ethnic groups.
    return suspects if largest < 6 or (largest == 6 and 9 in suspects) else set()


def left_in(codes: Collection[int], spec: Column, missing: Sequence[str]) -> list[int]:
    """Those that an entry of the column map would read as answers without having said so."""
    said = [*missing, *spec.missing, *spec.keep]
    if isinstance(spec, Flag):
        said += [*spec.present, *spec.absent]
    if isinstance(spec, Number):
        said += [*spec.recode, *(spec.values or ())]
        if spec.valid:
            codes = [value for value in codes if spec.valid[0] <= value <= spec.valid[1]]
    if isinstance(spec, Covariate):
        said += [*(spec.levels or spec.order)]
    if isinstance(spec, Checked) and not spec.check_unit:
        return []
    return sorted(value for value in codes if code(value) not in map(code, said))
