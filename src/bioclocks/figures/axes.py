"""Small things that several kinds of panel do to their axes."""

import textwrap
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from bioclocks.figures.style import BACKING, GREY, RULE, SETTINGS, SMALL, Look


def by_hue(table: pd.DataFrame, hue: str | None, look: Look) -> Iterator[tuple[Hashable, pd.DataFrame]]:
    if not hue:
        yield None, table
    for level in look.hues:
        if len(rows := table[table[hue] == level]):
            yield level, rows


def inches(area: Axes | SubFigure) -> tuple[float, float]:
    """Until its margins are fitted, a facet fills its whole cell, margins and all."""
    # Rounded, so that equal cells wrap their text alike.
    return round(area.bbox.width / area.figure.dpi, 3), round(area.bbox.height / area.figure.dpi, 3)


def divided(
    area: Figure | SubFigure, heights: Sequence[float] = (1,), widths: Sequence[float] = (1,)
) -> list[SubFigure]:
    """Its parts, in those proportions."""
    cells = area.add_gridspec(len(heights), len(widths), height_ratios=heights, width_ratios=widths)
    return [area.add_subfigure(cells[number], frameon=False) for number in range(len(heights) * len(widths))]


def interval_of(rows: pd.DataFrame, y: str) -> tuple[pd.Series, pd.Series] | None:
    for low, high in ((f"{y}_low", f"{y}_high"), ("low", "high")):
        if low in rows and high in rows:
            return rows[low], rows[high]
    return None


def reference_line(ax: Axes, value: float | None, vertical: bool = False) -> None:
    if value is not None:
        (ax.axvline if vertical else ax.axhline)(value, color=RULE, linewidth=0.6, zorder=0)


def diagonal(ax: Axes) -> None:
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    ax.axline((0, 0), slope=1, color=RULE, linewidth=0.6, linestyle="--", zorder=1)
    ax.set(**limits)


def corner_text(ax: Axes, text: str, corner: str = "upper left") -> None:
    vertical, horizontal = corner.split()
    x, y = 0.04 if horizontal == "left" else 0.98, 0.98 if vertical == "upper" else 0.04
    alignment = {"ha": horizontal, "va": "top" if vertical == "upper" else "bottom"}
    style: dict[str, Any] = {"size": SMALL, "bbox": BACKING | {"alpha": 0.75}, **alignment}
    ax.text(x, y, text, transform=ax.transAxes, in_layout=False, **style)


def say_instead(ax: Axes, note: str) -> None:
    """An empty facet says why it is empty."""
    ax.set_axis_off()
    lines = textwrap.fill(note, max(int(inches(ax)[0] * 15), 12))
    ax.text(0.5, 0.5, lines, ha="center", va="center", color=GREY, size=6, in_layout=False)


def log_scale(ax: Axes, axis: str) -> None:
    """With plain numbers on the ticks, however narrow the range."""
    ax.set(**{f"{axis}scale": "log"})
    ticks = getattr(ax, f"{axis}axis")
    low, high = ticks.get_view_interval()
    # Numbers take less room up an axis than along it.
    spans = {10: (1, 2, 3, 5), 60: (1, 2, 5), 1000: (1, 3)} if axis == "y" else {60: (1, 2, 5)}
    locator = (
        MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3 if axis == "y" else 2)
        if high < 4 * low
        else LogLocator(subs=next((subs for span, subs in spans.items() if high < span * low), (1,)))
    )
    ticks.set(major_locator=locator, minor_locator=NullLocator(), major_formatter=StrMethodFormatter("{x:g}"))
    # Otherwise the ticks are thinned to suit the font size of whoever saves the figure.
    ticks.set_tick_params(labelsize=SETTINGS["xtick.labelsize"])
