"""The forms in which an exposure enters a model: as it is, by its quarters, and as a trend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bioclocks.evaluation.levels import in_natural_order
from bioclocks.stats.survey import Design, quantiles

QUARTERS = (0.25, 0.5, 0.75)
# A number with no more values than this is a scale, whose values are its levels.
MOST_ON_A_SCALE = 5


class Scale(NamedTuple):
    function: Callable[[Any], Any]
    one_unit: str


SCALES = {
    "log2": Scale(np.log2, "a doubling"),
    "log10": Scale(np.log10, "a tenfold rise"),
    "log": Scale(np.log, "one unit of its logarithm"),
    "log1p": Scale(np.log1p, "one unit of ln(1 + it)"),
}


@dataclass(frozen=True)
class Form:
    """`term` heads its rows, and `bounds` says where each of its levels starts and ends."""

    term: str
    recode: Callable[[pd.Series], pd.Series] = lambda values: values
    bounds: dict[str, dict[str, float]] = field(default_factory=dict)


def scaled_term(name: str, transform: str | None) -> str:
    return f"{transform}({name})" if transform else name


def trend_term(name: str) -> str:
    return f"trend({name})"


def is_continuous(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and any(
        rows.nunique() > MOST_ON_A_SCALE for rows in (values.head(100), values)
    )


def grouping(
    name: str,
    values: pd.Series,
    design: Design | None,
    order: Sequence[str] = (),
    transform: str | None = None,
) -> Form:
    """By quarters, closed on the right, or else by its own levels. It recodes values on the model's scale."""
    if not pd.api.types.is_numeric_dtype(values):
        levels = in_natural_order(values.dropna().unique(), order)
        return Form(name, lambda given: pd.Series(pd.Categorical(given, levels), given.index))
    if is_continuous(values):
        cuts = quantiles(values.to_numpy(dtype=float), QUARTERS, design)
        # Where many people share a value, quarters merge.
        last = [
            q for q in range(3) if cuts[q] < (cuts[q + 1] if q < 2 else np.inf) and cuts[q] < values.max()
        ]
        spans = zip([0, *(q + 1 for q in last)], [*last, 3], strict=True)
        names, cuts = [f"Q{a + 1}" + f"-Q{b + 1}" * (a < b) for a, b in spans], cuts[last]
        ends = zip(names, [np.nan, *cuts], [*cuts, np.nan], strict=True)
        bounds = {level: {"above": above, "up_to": up_to} for level, above, up_to in ends}
    else:
        points = np.unique(values.dropna()).astype(float)
        names, cuts, bounds = [f"{point:g}" for point in points], (points[:-1] + points[1:]) / 2, {}
    edges = SCALES[transform].function(cuts) if transform else cuts

    def recode(given: pd.Series) -> pd.Series:
        return pd.Series(pd.Categorical.from_codes(np.searchsorted(edges, given), names), given.index)

    return Form(name, recode, bounds)


def trend(name: str, levels: Form) -> Form:
    return Form(trend_term(name), lambda given: levels.recode(given).cat.codes.astype(float))
