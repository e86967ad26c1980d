"""Tidy tables as people read them: named columns, intervals beside their estimates, and a width that fits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby, takewhile
from typing import Any

import pandas as pd

from bioclocks.figures.style import Look
from bioclocks.study.report.wording import Labels

MAX_ROWS = 400
# What fits across A4 beside the rows' labels, where a number takes 1 and an interval or a text 2.
MAX_WIDTH = 11
ROWS_PER_GROUP = 3
_NUMERIC_KEYS = {"model_age", "horizon"}
_SAID_ONCE = {"n", "events", "basis", "sd", "risk_from", "nonlinearity_p", "overall_p"}
_WORDS = {
    "hr": "HR",
    "auc": "AUC",
    "ipcw": "IPCW",
    "c": "C",
    "sd": "SD",
    "icc": "ICC",
    "fdr": "FDR",
    "diff": "Diff",
    "bioage": "biological age",
}
_HEADINGS = {
    **{"n": "n", "p": "p", "r": "r", "df": "df", "p5": "5%", "q1": "25%", "q3": "75%", "p95": "95%"},
    **{"added": "C added", "c_with_age_and_sex": "C with the clock added"},
    **{"level_n": "n at the level", "level_events": "Events at the level", "dose": "Exposure's value"},
}


@dataclass(frozen=True)
class Block:
    """Some of a table's columns. Each group has a title and rows, whose first cell is their label."""

    headings: list[str]
    numeric: list[bool]
    groups: list[tuple[str, list[list[str]]]]


@dataclass(frozen=True)
class Printed:
    """`constants` are the columns with one value, which are said once above the table."""

    constants: list[tuple[str, str]]
    blocks: list[Block]
    omitted: int
    continued: bool = True


def heading(column: str, labels: Labels) -> str:
    measure, _, reference = column.partition("_over_")
    if reference in labels and not reference.startswith("age"):
        return f"{heading(measure, labels)} over {labels[reference]}"
    text = " ".join(_WORDS.get(word, word) for word in column.split("_"))
    return _HEADINGS.get(column, text[0].upper() + text[1:])


def fixed(value: float, digits: int) -> str:
    return "" if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", "−").replace("inf", "∞")


def number(value: float, digits: int = 3) -> str:
    """One that stands alone."""
    return fixed(value, 0 if pd.isna(value) or value % 1 == 0 else 1 if abs(value) >= 10 else digits)


def p_cell(value: float) -> str:
    return "<0.001" if value < 0.001 else fixed(value, 3)


def decimals(table: pd.DataFrame, column: str) -> int:
    """For a whole column: two figures of its narrower intervals, or three of its smaller values."""
    has_interval = f"{column}_low" in table
    sizes = table[f"{column}_high"] - table[f"{column}_low"] if has_interval else table[column].abs()
    sizes = sizes[(sizes > 0) & (sizes < math.inf)]
    if not has_interval and (sizes % 1 == 0).all():
        return 0
    if sizes.empty:
        return 3
    digits = (1 if has_interval else 2) - math.floor(math.log10(sizes.quantile(0.25)))
    return min(max(digits, 1), 4)


def interval(row: Mapping[str, Any], column: str, digits: int) -> str:
    """It can break only before its bracket."""
    value, low, high = (fixed(row.get(column + end, math.nan), digits) for end in ("", "_low", "_high"))
    return f"{value} ({low}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{high})" if low else value


def estimate(row: Mapping[str, Any], column: str) -> str:
    """For a sentence."""
    digits = decimals(pd.DataFrame([row]), column)
    return interval(row, column, digits).replace("(", "(95% interval ")


def term(value: str, labels: Labels) -> str:
    """A level is given with the one that it is compared with."""
    name, _, level = value.partition(": ")
    text, reference = Look(labels).label(value), labels.get(f"{name} reference")
    return (
        f"{text}, against {Look(labels).label(reference)}"
        if level and reference and reference != level
        else text
    )


def printed(
    table: pd.DataFrame, labels: Labels, shown: Mapping[str, Any] | None = None, hidden: Sequence[str] = ()
) -> Printed:
    """`shown` and `hidden` are as in an Item."""
    for column, value in (shown or {}).items():
        if column in table:
            table = table[table[column].isna() | (table[column] == value)]
    table = table.dropna(axis=1, how="all").drop(columns="data", errors="ignore")
    patterns = ["*_low", "*_high", *hidden]
    columns = [name for name in table if not any(fnmatchcase(name, pattern) for pattern in patterns)]
    cells = _cells(table.head(MAX_ROWS), columns, labels)
    same = [c for c in cells if len(table) > 1 and c != "note" and table[c].nunique(dropna=False) == 1]
    same = [c for c in same if cells[c].nunique() == 1] if len(same) < cells.shape[1] else []
    constants = [(heading(column, labels), cells[column].iloc[0]) for column in same]
    return Printed(constants, list(_blocks(cells.drop(columns=same), table, labels)), len(table) - len(cells))


def _is_number(values: pd.Series) -> bool:
    return values.dtype.kind in "if"


def _cells(table: pd.DataFrame, columns: Sequence[str], labels: Labels) -> pd.DataFrame:
    look, rows, with_unit = Look(labels), table.to_dict("records"), "unit" not in table
    digits = {column: decimals(table, column) for column in columns if _is_number(table[column])}
    digits |= {f"unweighted_{name}": own for name, own in digits.items() if f"unweighted_{name}" in digits}

    def cell(row: Mapping[str, Any], column: str) -> str:
        value = row[column]
        if pd.isna(value):
            return ""
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if column == "p" or column.endswith("_p"):
            return p_cell(value)
        if column in digits:
            return interval(row, column, digits[column])
        if column == "variable" and value == "male":
            return "Share of men"
        if column == "term" and ": " in value:
            return term(value, labels)
        return look.label(value, with_unit)

    records = [{column: cell(row, column) for column in columns} for row in rows]
    estimates = [c for c in columns if f"{c}_low" in table]
    for record in records:  # a reason stands in place of its estimate, where it will be seen
        gaps = estimates if record.get("note") == "reference" else [c for c in estimates if not record[c]]
        if record.get("note") and gaps:
            record[gaps[0]], record["note"] = record["note"], ""
    cells = pd.DataFrame(records, columns=list(columns))
    return cells.loc[:, (cells != "").any()]


def _blocks(cells: pd.DataFrame, table: pd.DataFrame, labels: Labels) -> Iterator[Block]:
    """The first keys title groups of rows, and the rest are each row's one label, which stays in view."""
    keys = list(takewhile(lambda c: c != "note" and (c in _NUMERIC_KEYS or not _is_number(table[c])), cells))
    rows, values = cells.to_dict("records"), list(cells.columns[len(keys) :])

    def runs(depth: int) -> list[list[dict[str, str]]]:
        return [list(run) for _, run in groupby(rows, lambda row: [row[key] for key in keys[:depth]])]

    def said(row: Mapping[str, str], columns: Sequence[str], bare: Sequence[str]) -> str:
        parts = (row[c] if c in bare else f"{heading(c, labels)}: {row[c]}" for c in columns if row[c])
        return " · ".join(parts)

    depth = max((d for d in range(len(keys)) if len(runs(d)) * ROWS_PER_GROUP <= len(rows)), default=0)
    groups, words = runs(depth), [key for key in keys if key not in _NUMERIC_KEYS]
    once = [c for c in values if depth and c in _SAID_ONCE]
    once = [c for c in once if all(len({row[c] for row in group}) == 1 for group in groups)]
    once = once if len(once) < len(values) else []
    for columns in _side_by_side([c for c in values if c not in once], table):
        titles = [heading(c, labels) + (" (95% CI)" if f"{c}_low" in table else "") for c in columns]
        yield Block(
            [" · ".join(heading(key, labels) for key in keys[depth:]), *titles],
            [False, *(_is_number(table[column]) for column in columns)],
            [
                (
                    said(group[0], [*keys[:depth], *once], words),
                    [[said(row, keys[depth:], keys), *(row[c] for c in columns)] for row in group],
                )
                for group in groups
            ],
        )


def _side_by_side(columns: Sequence[str], table: pd.DataFrame) -> list[list[str]]:
    """Columns in as few blocks as fit the page, of about equal width."""
    widths = {c: 1 if _is_number(table[c]) and f"{c}_low" not in table else 2 for c in columns}
    total = sum(widths.values())
    even = total / max(math.ceil(total / MAX_WIDTH), 1)
    blocks: list[list[str]] = [[]]
    for column, width in widths.items():
        used = sum(widths[name] for name in blocks[-1])
        if used >= even or used + width > MAX_WIDTH:
            blocks.append([])
        blocks[-1].append(column)
    return blocks
