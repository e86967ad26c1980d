"""The survival panel: curves, each group's age, sex and adjusted hazard ratio, and the numbers at risk."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, MaxNLocator

from bioclocks.figures.axes import by_hue, corner_text, inches, interval_of
from bioclocks.figures.style import GREY, SMALL, Look, exact_count, p_value

LINE_POINTS = 6.4
NO_RATIO = "no HR"
_DASHES = ["-", (0, (4, 1)), (0, (1, 0.8)), (0, (4, 1, 1, 1))]


def survival(
    ax: Axes, table: pd.DataFrame, look: Look, y: str, hue: str = "group", brief: bool = False
) -> None:
    """The words are above and below the plot, so its axis need not run past 0% or 100% to hold them.

    `brief` is for a grid of many: each has only its curves, and their ratios to the first group.
    """
    end, width = table.dropna(subset=y)["time"].max(), 72 * inches(ax)[0] - 32
    size = SMALL if width > 80 else 5
    widest = len(exact_count(table["at_risk"].max())) if "at_risk" in table and not brief else 1
    ticks = _ticks(end, int(np.clip(width / (0.62 * size * widest + 5), 2, 6)))
    groups = list(by_hue(table, hue, look))
    for level, rows in groups:
        colour, dashes = look.colour(level), _DASHES[look.hues.index(level) % len(_DASHES)]
        ax.step(
            rows["time"], 100 * rows[y], where="post", color=colour, linestyle=dashes, label=look.label(level)
        )
        if band := interval_of(rows, y):
            low, high = (100 * edge for edge in band)
            ax.fill_between(rows["time"], low, high, step="post", color=colour, alpha=0.15, linewidth=0)
    ax.xaxis.set_major_locator(FixedLocator(ticks))
    ax.set_xlim(0, 1.03 * max(end, 0.1))
    _scale(ax, falling=y == "survival")
    if brief:
        compared = [(level, rows) for level, rows in groups if level != look.hues[0]]
        _write_above(ax, [(_ratio(rows.iloc[0]), look.colour(level)) for level, rows in compared], SMALL)
        return
    lines = []
    for number, (level, rows) in enumerate(groups):
        at_risk = rows.drop_duplicates("time").set_index("time").reindex(index=ticks, columns=["at_risk"])
        below: dict[str, Any] = {"ha": "center", "va": "top", "size": size, "color": look.colour(level)}
        for tick, count in at_risk["at_risk"].items():
            offset = 0, -11 - LINE_POINTS * number
            ax.annotate(
                exact_count(count), (tick, 0), offset, ("data", "axes fraction"), "offset points", **below
            )
        lines += [(text, look.colour(level)) for text in _describe(rows.iloc[0], int(width / (0.53 * size)))]
    ax.xaxis.labelpad = 3 + LINE_POINTS * len(groups)
    if width > 80:
        corner = -5 - 0.31 * size * widest, -11
        style: dict[str, Any] = {"ha": "right", "va": "top", "size": size, "color": GREY}
        ax.annotate("At\nrisk", (0, 0), corner, "axes fraction", "offset points", **style)
    _write_above(ax, lines, size)
    if "logrank_p" in table:
        text = ("Log-rank " if width > 80 else "") + p_value(table["logrank_p"].max())
        corner_text(ax, text, "lower left" if y == "survival" else "upper left")


def _ticks(end: float, most: int) -> list[int]:
    """Whole years from 0, at the smallest round step that gives no more than `most` ticks, or three."""
    step = next((step for step in (1, 2, 5, 10, 20, 50) if end // step < max(most, 3)), 100)
    return list(range(0, int(end) + 1, step))


def _describe(row: pd.Series, characters: int) -> list[str]:
    """One line, or two where it would not fit."""
    if pd.isna(row.get("mean_age")):
        return ["too few to describe"]
    who = f"{row['mean_age']:.0f} y"
    if 0 < row.get("percent_men", 0) < 100:
        who += f", {row['percent_men']:.0f}% men"
    ratio = _ratio(row)
    if ratio == NO_RATIO and pd.notna(events := row.get("events")):
        ratio = f"{events:,.0f} event{'s' * int(events != 1)}, {ratio}"
    return [f"{who}, {ratio}"] if len(f"{who}, {ratio}") <= characters else [who, ratio]


def _ratio(row: pd.Series) -> str:
    if pd.notna(row.get("hr_low")):
        return f"HR {row['hr']:.2f} ({row['hr_low']:.2f}–{row['hr_high']:.2f})"
    return "reference" if row.get("hr") == 1 else NO_RATIO


def _write_above(ax: Axes, lines: list[tuple[str, str]], size: float) -> None:
    # The title's padding makes the room: counted in the layout, a long line would narrow the plot.
    ax.set_title(ax.get_title() or " ", y=1, pad=6 + LINE_POINTS * len(lines))
    for number, (text, colour) in enumerate(reversed(lines)):
        offset = 0, 4 + LINE_POINTS * number
        line = ax.annotate(text, (0, 1), offset, "axes fraction", "offset points", size=size, color=colour)
        line.set_in_layout(False)


def _scale(ax: Axes, falling: bool) -> None:
    moved = 100 - ax.dataLim.y0 if falling else ax.dataLim.y1
    reach = float(np.clip(1.15 * moved, 0.01, 100))
    ax.set_ylim((100 - reach, 100) if falling else (0, reach))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], min_n_ticks=3))
    for line in ax.lines:  # or a curve along 100% would show only half its width
        line.set(clip_on=False, in_layout=False)
