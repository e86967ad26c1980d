"""A table of characteristics as papers print it: a row for each, and a column for each group."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bioclocks.figures.style import Look
from bioclocks.study.report.formatting import Block, Printed, fixed, number, p_cell
from bioclocks.study.report.wording import Labels

GROUPS_IN_A_BLOCK = 6


def crosstab(table: pd.DataFrame, across: str, labels: Labels) -> Printed:
    """Blocks of each exposure and clock. The CSV has a row for each `term` and value of `across`."""
    look, blocks = Look(labels), []
    for keys, rows in table.groupby(["exposure", "clock"], sort=False):
        groups = list(rows[across].dropna().unique())
        for first in range(0, len(groups), GROUPS_IN_A_BLOCK):
            blocks.append(
                _block(
                    " · ".join(map(look.label, keys)), rows, across, groups[first:][:GROUPS_IN_A_BLOCK], look
                )
            )
    return Printed([], blocks, 0, continued=False)


def _block(title: str, table: pd.DataFrame, across: str, groups: list[str], look: Look) -> Block:
    members = {group: table[table[across] == group] for group in groups}
    lines = [["People", *(fixed(rows["n"].max(), 0) for rows in members.values()), ""]]
    if "up_to" in table and table["up_to"].notna().any():
        lines.append(["Range", *(_range(rows.iloc[0]) for rows in members.values()), ""])
    seen = set()
    for term, rows in table.dropna(subset="term").groupby("term", sort=False):
        cells = {row[across]: _cell(row) for row in rows.to_dict("records")}
        variable, p = str(term).split(": ")[0], rows.reindex(columns=["p"])["p"].max()
        label = look.label(term, with_unit=True) + ", %" * bool(
            "count" in rows and rows["count"].notna().any()
        )
        lines.append(
            [label, *(cells.get(group, "") for group in groups), "" if variable in seen else p_cell(p)]
        )
        seen.add(variable)
    names = [look.label(group.partition(": ")[2] or group) for group in groups]
    return Block(["", *names, "p"], [False, *[True] * (len(names) + 1)], [(title, lines)])


def _range(row: pd.Series) -> str:
    above, up_to = (
        number(row[end]).rstrip("0").rstrip(".") if row[end] % 1 else number(row[end])
        for end in ("above", "up_to")
    )
    return (
        f"{above} to {up_to}"
        if above and up_to
        else f"over {above}"
        if above
        else f"up to {up_to}" * bool(up_to)
    )


def _cell(row: Mapping[Any, Any]) -> str:
    for centre, spread in (
        ("weighted_mean", "se"),
        ("weighted_percent", "se"),
        ("mean", "sd"),
        ("percent", ""),
    ):
        if pd.notna(value := row.get(centre, float("nan"))):
            digits = 1 if "percent" in centre or abs(value) >= 10 else 2
            return fixed(value, digits) + (f" ({fixed(row[spread], digits)})" if spread else "")
    return "too few"
