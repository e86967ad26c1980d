"""Writing the analyses' tables as CSV, and reading them back."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

# Their values are names, even where they look like numbers.
_TEXT_COLUMNS = (
    "adjustment age_group clock cohort exposure group level other outcome period predictor set subgroup "
    "term variable"
)
_FORMULA = re.compile(r"(?![-+](\d*\.?\d+(e[-+]?\d+)?|inf)\Z)\s*[-+=@]")


def write_result(table: pd.DataFrame, path: str | Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_result` drops."""
    _with_text(table, lambda text: f"'{text}" if _FORMULA.match(text) else text).to_csv(path, index=False)


def read_result(path: str | Path) -> pd.DataFrame:
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(_TEXT_COLUMNS.split(), str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    return _with_text(table, lambda text: text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text)


def _with_text(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    table = table.rename(columns=change)
    for name, values in table.select_dtypes(["object", "string", "category"]).items():
        changed = {text: change(text) for text in values.unique() if isinstance(text, str)}
        if any(old != new for old, new in changed.items()):
            table[name] = values.astype(object).map(changed).fillna(values.astype(object))
    return table
