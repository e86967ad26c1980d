"""Panels with numbers on both axes: lines with bands, and 2-D bins."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import NullLocator, StrMethodFormatter

from bioclocks.figures.axes import (
    by_hue,
    corner_text,
    diagonal,
    interval_of,
    log_scale,
    reference_line,
)
from bioclocks.figures.style import GREY, SMALL, Look
from bioclocks.figures.text import filled


def lines(
    ax: Axes,
    table: pd.DataFrame,
    look: Look,
    x: str,
    y: str,
    hue: str | None = None,
    spread: str | None = None,
    fill: bool = False,
    dots: bool = False,
    reference: float | None = None,
    identity: bool = False,
    log: str = "",
    marks: Sequence[str] = (),
    text: str | None = None,
    heading: str = "",
    corner: str = "upper left",
    square: bool = False,
    x_named_by: str | None = None,
) -> None:
    """The band is y +/- `spread`, or else y's interval, if any.

    `text` is filled from each line's row, and `heading`, which stands over those, from the first.
    """
    texts = []
    for level, rows in by_hue(table, hue, look):
        rows, colour = rows.sort_values(x), look.colour(level)
        style = "--" if level in ("female", "age") else "-"
        marker = "o" if dots else ""
        ax.plot(rows[x], rows[y], style, color=colour, marker=marker, markersize=2, label=look.label(level))
        band: tuple[Any, Any] | None
        if spread and spread in rows:
            band = rows[y] - rows[spread], rows[y] + rows[spread]
        elif fill:
            band = 0, rows[y]
        else:
            band = interval_of(rows, y)
        if band:
            ax.fill_between(rows[x], *band, color=colour, alpha=0.18, linewidth=0)
        if text and (said := filled(text, rows.iloc[0], hue=look.label(level))):
            texts.append(said)
    if texts and heading:
        texts.insert(0, filled(heading, table.iloc[0]))
    if x_named_by:
        ax.set_xlabel(look.label(table[x_named_by].iloc[0], with_unit=True))
    if square:
        ax.set(xlim=(0, 1), ylim=(0, 1.005), box_aspect=1)
    if fill:
        ax.set_ylim(bottom=0)
    for axis in log:
        log_scale(ax, axis)
    reference_line(ax, reference)
    if identity:
        diagonal(ax)
    for number, name in enumerate(marks):
        where = table[name].iloc[0]
        ax.axvline(where, ymax=0.75, color=GREY, linewidth=0.6, linestyle=(":", "--", "-")[number])
        texts.append(f"{'┊╎│'[number]} {look.label(name)} = {where:.3g}")
    if texts:
        corner_text(ax, "\n".join(texts), corner)


def bins(ax: Axes, table: pd.DataFrame, look: Look, y: str = "count", identity: bool = True) -> None:
    def every_centre(centres: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        step = np.diff(np.unique(centres)).min() if centres.nunique() > 1 else 1.0
        position = np.rint((centres - centres.min()) / step).astype(int).to_numpy()
        return centres.min() + step * (np.arange(position.max() + 2) - 0.5), position

    (x_edges, column), (y_edges, row) = every_centre(table["x"]), every_centre(table["y"])
    grid = np.full((len(y_edges) - 1, len(x_edges) - 1), np.nan)
    grid[row, column] = table[y]
    fewest = table[y].min()
    most = max(table[y].max(), 2 * fewest)
    norm = LogNorm(fewest, most)
    # Unlike pcolormesh, it spends no time on the empty cells.
    mesh = ax.pcolor(x_edges, y_edges, grid, cmap="viridis_r", norm=norm, linewidth=0, antialiased=False)
    if identity:
        diagonal(ax)
    corner_text(ax, filled("r = {r:.3f}\nn = {n:,.0f}", table.iloc[0]))
    key = ax.figure.colorbar(
        mesh, cax=ax.inset_axes((1.02, 0.0, 0.035, 0.55)), format=StrMethodFormatter("{x:,.0f}")
    )
    key.set_ticks(_key_ticks(fewest, most))
    key.ax.tick_params(labelsize=SMALL, length=1)
    key.ax.yaxis.set_minor_locator(NullLocator())
    key.ax.set_title("People", size=SMALL, loc="left", y=1)
    key.outline.set_visible(False)


def _key_ticks(fewest: float, most: float) -> list[float]:
    """The smallest count, and then round ones that stand clear of it."""
    steps = (1, 2, 5) if most < 200 * fewest else (1,)
    rounded = (step * 10**power for power in range(len(f"{most:.0f}")) for step in steps)
    return [fewest, *(count for count in rounded if fewest * (most / fewest) ** 0.13 < count <= most)]
