"""Reading back the tables that the analyses wrote."""

from pathlib import Path

import pandas as pd

# Their values are names, even where they look like numbers.
_TEXT_COLUMNS = [
    "level",
    "group",
    "age_group",
    "period",
    "cohort",
    "variable",
    "clock",
    "set",
    "adjustment",
    "outcome",
]


def read_table(path: str | Path) -> pd.DataFrame:
    return pd.read_csv(
        path,
        dtype=dict.fromkeys(_TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
