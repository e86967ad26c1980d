"""Conventions that all tidy tables share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.clocks.span import FEWEST
from bioclocks.errors import TooThin
from bioclocks.stats.estimates import Estimate

# A group needs this many events for its own ratio, and this many people to be described.
MIN_IN_GROUP = FEWEST


def with_interval(name: str, estimate: Estimate, exponentiate: bool = False) -> dict[str, float]:
    """An estimate and its 95% interval are the columns X, X_low and X_high."""
    values = (estimate.value, *estimate.interval)
    return dict(
        zip((name, f"{name}_low", f"{name}_high"), np.exp(values) if exponentiate else values, strict=True)
    )


def in_columns(rows: Sequence[Mapping[str, Any]], first: Sequence[str]) -> pd.DataFrame:
    """Those of `first` that any row has, then the fullest row's other columns, then the rest."""
    held = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    return pd.DataFrame(rows, columns=list(dict.fromkeys([*(name for name in first if name in held), *held])))


def require_events(events: int, at_least: int) -> None:
    if events < at_least:
        raise TooThin(f"too few events ({events})")
