"""One lettered panel: its title, legend and grid of facets, in its own part of the page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import AutoLocator, MaxNLocator

from bioclocks.figures.axes import divided, inches, say_instead
from bioclocks.figures.categorical import bars, boxes, matrix, points
from bioclocks.figures.continuous import bins, lines
from bioclocks.figures.diagrams import flow, steps
from bioclocks.figures.levels import in_order
from bioclocks.figures.margins import fit_margins
from bioclocks.figures.style import GREY, SMALL, Look
from bioclocks.figures.survival import survival
from bioclocks.figures.text import length, wrapped

KINDS: dict[str, Callable[..., None]] = {
    kind.__name__: kind for kind in (bars, bins, boxes, flow, lines, matrix, points, steps, survival)
}
# Other facets are named only if there are several.
_ALWAYS_NAMED = ("variable", "sex", "outcome", "cohort", "mediator")
TITLE_INCHES, LEGEND_LINE_INCHES = 0.2, 0.105
ESTIMATE_INCHES, RANK_INCHES, STEP_INCHES = 0.105, 0.09, 0.4
PanelSpec = Mapping[str, Any]


@dataclass(frozen=True)
class Facets:
    """Which rows of a panel's table go in which cell of its grid. `left_out` says why others have no cell."""

    cells: dict[tuple[int, int], tuple[str, pd.DataFrame]]
    row_names: list[str]
    look: Look
    left_out: str = ""

    @classmethod
    def of(cls, table: pd.DataFrame, plot: Mapping[str, Any], look: Look) -> "Facets":
        for name, values in plot.get("only", {}).items():
            if name in table:
                table = table[table[name].isin(values) | table[name].isna()]
        if table.empty:
            return cls({(0, 0): ("", table)}, [], look)

        def levels(key: str) -> list[tuple[str, pd.Series]]:
            names = [name for name in plot[key] if name in table]
            names = [name for name in names if name in _ALWAYS_NAMED or table[name].nunique() > 1]
            if not names:
                return [("", pd.Series(True, table.index))]
            found = table[names].dropna().drop_duplicates().itertuples(index=False)
            # A row with no level of its own is a note about all of them.
            return [
                (
                    ", ".join(look.label(value, plot["units"]) for value in level),
                    ((table[names] == list(level)) | table[names].isna()).all(axis=1),
                )
                for level in found
            ] or [("", pd.Series(True, table.index))]

        rows, columns = levels("row"), levels("col")
        look = _look_of(table, plot, look)
        if plot.get("wrap"):
            return cls._wrapped([(name, table[mask]) for name, mask in columns], plot, look)
        cells = {
            (i, j): (title if i == 0 else "", table[in_row & in_column])
            for (i, (_, in_row)), (j, (title, in_column)) in product(enumerate(rows), enumerate(columns))
        }
        return cls(cells, [name for name, _ in rows if name], look)

    @classmethod
    def _wrapped(
        cls, facets: list[tuple[str, pd.DataFrame]], plot: Mapping[str, Any], look: Look
    ) -> "Facets":
        """In rows that are as even as can be. A facet with nothing to draw is named under the others."""
        drawn = [(name, rows) for name, rows in facets if not _why_empty(rows, plot)]
        gaps = [f"{name}: {why}" for name, rows in facets if (why := _why_empty(rows, plot))]
        left_out = f"Not drawn: {'; '.join(gaps)}." if drawn and gaps else ""
        drawn = drawn or facets
        across = ceil(len(drawn) / ceil(len(drawn) / plot["wrap"]))
        return cls({divmod(i, across): facet for i, facet in enumerate(drawn)}, [], look, left_out)

    @property
    def shape(self) -> tuple[int, int]:
        return max(i for i, _ in self.cells) + 1, max(j for _, j in self.cells) + 1


def _why_empty(table: pd.DataFrame, plot: Mapping[str, Any]) -> str:
    value = plot["options"]["y"]
    if value in table and table[value].notna().any():
        return ""
    notes = table["note"].dropna() if "note" in table else []
    return next(iter(notes), "no estimate" if len(table) else "nobody in this group")


def _look_of(table: pd.DataFrame, plot: Mapping[str, Any], look: Look) -> Look:
    options = plot["options"]
    hue = options.get("hue", "group" if plot["kind"] == "survival" else None)
    order = {
        name: in_order(table, name) for name in (hue, options.get("x"), options.get("rows")) if name in table
    }
    return replace(look, hues=order.get(hue, []), order=order)


def panel_height(panel: PanelSpec, facets: Facets, width: float) -> float:
    """In inches. One line of legend comes out of the facets' share, and any more are added."""
    _, lines = _legend_shape(facets.look, width)
    height, options = panel["height"], panel["plot"]["options"]
    tables = [table for _, table in facets.cells.values()]
    if options.get("forest") and not panel["plot"]["own_order"]:  # each printed estimate needs a line
        hues = (table[options["hue"]].nunique() for table in tables if options.get("hue") in table)
        estimates = len(facets.look.order.get(options["x"], ())) * max([1, *hues])
        height = max(height, 0.3 + ESTIMATE_INCHES * estimates)
    if panel["plot"]["kind"] == "flow":
        height = max(height, STEP_INCHES * max(map(len, tables)))
    heights = [0.33 + RANK_INCHES * count for count in _ranks(panel["plot"], facets)]
    body = sum(heights) or height * facets.shape[0]
    return TITLE_INCHES + 0.29 + body + LEGEND_LINE_INCHES * max(lines - 1, 0) + _footnote(facets, width)[1]


def _ranks(plot: Mapping[str, Any], facets: Facets) -> list[int]:
    """Where facets have their own categories, the most in each row of the grid, which is as high as that."""
    if not plot["own_order"]:
        return []
    counts = [2] * facets.shape[0]
    for (row, _), (_, table) in facets.cells.items():
        if not _why_empty(table, plot):
            counts[row] = max(counts[row], table[plot["options"]["y"]].count())
    return counts


def _footnote(facets: Facets, width: float) -> tuple[str, float]:
    """Its lines, and their height in inches."""
    text = wrapped(facets.left_out, int(22 * (width - 0.3)))
    return text, LEGEND_LINE_INCHES * len(text.splitlines())


def draw_panel(area: SubFigure, panel: PanelSpec, facets: Facets) -> None:
    plot, look = panel["plot"], facets.look
    width, height = inches(area)
    legend_columns, legend_lines = _legend_shape(look, width)
    above = TITLE_INCHES + LEGEND_LINE_INCHES * legend_lines
    footnote, below = _footnote(facets, width)
    shares = [above, height - above - below, *([below] if footnote else [])]
    head, body, *foot = divided(area, heights=shares)
    if footnote:
        foot[0].text(0.2 / width, 1, footnote, va="top", size=SMALL, color=GREY)
    baseline, title = 1 - 0.13 / above, panel["title"].translate(look.spelling)
    head.text(0.04 / width, baseline, panel["letter"], weight="bold", size=9)
    head.text((0.2 if panel["letter"] else 0.04) / width, baseline, title, weight="bold", size=7)
    rows, columns = facets.shape
    edges = {"left": 0, "right": 1, "bottom": 0, "top": 1, "wspace": 0, "hspace": 0}
    heights = _ranks(plot, facets) or [1] * rows
    cells = body.add_gridspec(rows, columns, height_ratios=heights, **edges)
    grid = {place: body.add_subplot(cells[place]) for place in facets.cells}
    for place, (title, table) in facets.cells.items():
        _draw_facet(grid[place], title, table, plot, look)
    printed = max(map(_printed_points, grid.values()))
    for (i, j), ax in grid.items():
        ax.set_xlabel(ax.get_xlabel() or (plot["xlabel"] if (i + 1, j) not in grid else ""))
        ax.set_ylabel(plot["ylabel"] if j == 0 else "")
        if j and plot["options"].get("forest") and not plot["own_order"] and grid[i, j - 1].axison:
            ax.tick_params(labelleft=False)
        if facets.row_names and j == columns - 1:
            name = wrapped(facets.row_names[i], 20)
            ax.annotate(
                name,
                (1, 0.5),
                (7 + printed, 0),
                "axes fraction",
                "offset points",
                rotation=-90,
                va="center",
                ha="left",
            )
    if plot["share"]:
        axis, in_rows = plot["share"][0], plot["share"].endswith(" in rows")
        for row in range(rows) if in_rows else [None]:
            _share_limits([ax for (i, _), ax in grid.items() if ax.axison and row in (i, None)], axis)
    fit_margins(body, grid, heights)
    handles = {line.get_label(): line for ax in grid.values() for line in ax.lines}
    names = [name for name in map(look.label, look.hues) if name in handles]
    if len(names) > 1:
        corner = 0.15 / width, 1 - TITLE_INCHES / above
        head.legend([handles[name] for name in names], names, bbox_to_anchor=corner, ncols=legend_columns)


def _draw_facet(ax: Axes, title: str, table: pd.DataFrame, plot: Mapping[str, Any], look: Look) -> None:
    width, height = inches(ax)
    lines = title.split(", ") if width < 1.4 and length(title) > 14 * width else [title]
    ax.set_title("\n".join(wrapped(line, int(width * 18)) for line in lines), y=1)
    if why := _why_empty(table, plot):
        say_instead(ax, why)
        return
    value = plot["options"]["y"]
    if plot["own_order"]:
        table = table.dropna(subset=value)
        look = _look_of(table, plot, look)
    drawable = (
        table if plot["kind"] in ("points", "flow", "matrix", "survival") else table.dropna(subset=value)
    )
    KINDS[plot["kind"]](ax, drawable.dropna(axis=1, how="all"), look, **plot["options"])
    # A forest's names and numbers take much of its cell.
    across, least = (0.9, 3) if plot["options"].get("forest") else (2.8, 4)
    for axis, extent, per_inch in ((ax.xaxis, width, across), (ax.yaxis, height, 3.8)):
        if isinstance(axis.get_major_locator(), AutoLocator):
            fewest = 2 if axis is ax.xaxis and per_inch * extent < 4.2 else 3
            axis.set_major_locator(
                MaxNLocator(
                    int(np.clip(per_inch * extent, least, 9)), steps=[1, 2, 5, 10], min_n_ticks=fewest
                )
            )


def _printed_points(ax: Axes) -> float:
    """The width of what is printed to the right of a forest."""
    beside = [text for text in ax.texts if getattr(text, "xycoords", None) == ("axes fraction", "data")]
    return max((text.get_window_extent().width * 72 / ax.figure.dpi for text in beside), default=0)


def _share_limits(axes: list[Axes], axis: str) -> None:
    limits = [limit for ax in axes for limit in getattr(ax, f"get_{axis}lim")()]
    for ax in axes:
        ax.set(**{f"{axis}lim": (min(limits), max(limits))})


def _legend_shape(look: Look, width: float) -> tuple[int, int]:
    """As many columns as fit in `width` inches, and the lines that they take."""
    entries = [0.3 + 0.047 * length(look.label(hue)) for hue in look.hues]
    if len(entries) < 2:
        return 0, 0
    widths = {n: sum(map(max, np.array_split(entries, n))) for n in range(1, len(entries) + 1)}
    columns = max((n for n, needed in widths.items() if needed < width - 0.15), default=1)
    return columns, ceil(len(entries) / columns)
