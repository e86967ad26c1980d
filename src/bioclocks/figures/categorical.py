"""Panels with categories on an axis: estimates with intervals, bars, boxes and matrices."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from bioclocks.figures.axes import by_hue, inches, interval_of, log_scale, reference_line
from bioclocks.figures.style import BACKING, GREY, INK, PALETTE, SMALL, STRIPE, Look, exact_count, p_value
from bioclocks.figures.text import cut, filled, length, wrapped
from bioclocks.figures.ticks import Ruler, name_ticks

LABEL_CHARACTERS = 32


def points(
    ax: Axes,
    table: pd.DataFrame,
    look: Look,
    x: str,
    y: str,
    hue: str | None = None,
    reference: float | None = None,
    log: bool = False,
    forest: bool = False,
    counts: str | None = None,
    text: str = "",
    test: str | None = None,
) -> None:
    """Estimates `y` for the categories `x`; in a forest they run down the page, and are printed too.

    `counts` is a column to print with each category, and `text` a line to fill in under the title.
    `test` is a column of p values of interaction, each printed on the first row that has it.
    """
    levels, known = list(look.order[x]), table.dropna(subset=[x, y])
    hues = [level for level in look.hues if not forest or level in set(table.get(hue, ()))]
    step = 0.86 / max(len(hues), 1) if forest else min(0.7 / max(len(hues), 1), 0.22)
    printed, digits = [], _decimals(known, y)
    for level, rows in by_hue(known, hue, look):
        shift = step * (hues.index(level) - (len(hues) - 1) / 2) if hue else 0
        place, colour = rows[x].map(levels.index).to_numpy(dtype=float) + shift, look.colour(level)
        if interval := interval_of(rows, y):
            (ax.hlines if forest else ax.vlines)(place, *interval, color=colour, linewidth=0.8)
        where = (rows[y], place) if forest else (place, rows[y])
        ax.plot(*where, look.marker(level), color=colour, markersize=2.6, label=look.label(level))
        tests = rows[test].mask(rows[test].duplicated()) if test in rows else np.full(len(rows), np.nan)
        for at, p, *numbers in zip(place, tests, rows[y], *(interval or ()), strict=True):
            said = _estimate(numbers, digits, reference) + (
                "" if np.isnan(p) else f"; interaction {p_value(p)}"
            )
            printed.append((at, said, colour if hue else INK))
    for position, level in enumerate(levels):
        if forest and len(hues) > 1 and position % 2:  # or a level's estimates run into the next one's
            ax.axhspan(position - 0.5, position + 0.5, color=STRIPE, linewidth=0, zorder=-1)
        rows = table[table[x] == level]
        if rows[y].isna().all() and "note" in rows and rows["note"].notna().any():
            _explain_gap(ax, position, rows["note"].dropna().iloc[0], forest)
    reference_line(ax, reference, vertical=forest)
    if log:
        log_scale(ax, "x" if forest else "y")
    _name_categories(ax, levels, look, forest, counts=_counts(table, x, counts, levels))
    if forest:
        _print_beside(ax, printed)
    if text and len(known):
        ax.set_title(": ".join(filter(None, [ax.get_title(), filled(text, known.iloc[0])])), y=1)


def bars(ax: Axes, table: pd.DataFrame, look: Look, x: str, y: str, with_units: bool = False) -> None:
    """Bars in different units cannot be compared by length, so `with_units` also prints their values."""
    colours = np.where(table[y] < 0, PALETTE[0], PALETTE[1])
    ax.barh(range(len(table)), table[y], color=list(colours), height=0.7)
    reference_line(ax, 0, vertical=True)
    names = [_with_unit(look.label(row[x]), row) if with_units else row[x] for _, row in table.iterrows()]
    _name_categories(ax, names, look, down_the_page=True)
    if with_units:
        values = (f"{value:#.3g}".replace("-", "−") for value in table[y])
        _print_beside(ax, [(place, value, INK) for place, value in enumerate(values)], 0.4)


def boxes(
    ax: Axes, table: pd.DataFrame, look: Look, x: str, y: str = "median", numeric: bool = False
) -> None:
    """Quartiles, whiskers at 5% and 95%, and under each category its number of people."""
    levels = list(look.order[x])
    counts, table = _counts(table, x, "n", levels), table.dropna(subset=y)
    table = table.reindex(columns=table.columns.union(["p5", "q1", "q3", "p95"]))
    place = table[x].astype(float) if numeric else table[x].map(levels.index).astype(float)
    width = 0.7 if numeric else 0.55
    ax.vlines(place, table["p5"], table["p95"], color=INK, linewidth=0.5, zorder=1)
    ax.bar(
        place,
        table["q3"] - table["q1"],
        width,
        table["q1"],
        color="#9ecae9",
        edgecolor=PALETTE[0],
        linewidth=0.4,
    )
    ax.hlines(table[y], place - width / 2, place + width / 2, color=INK, linewidth=0.9)
    ax.use_sticky_edges = False
    reference_line(ax, 0)
    if not numeric:
        _name_categories(ax, levels, look, down_the_page=False, counts=counts)


def matrix(
    ax: Axes,
    table: pd.DataFrame,
    look: Look,
    x: str,
    y: str,
    rows: str,
    limit: float = 1,
    text: str = "{:z.2f}",
) -> None:
    """The value `y` in each cell of `rows` by `x`."""
    down, across = list(look.order[rows]), list(look.order[x])
    grid = table.dropna(subset=[rows, x]).pivot(index=rows, columns=x, values=y)
    values = grid.reindex(index=down, columns=across).to_numpy(dtype=float)
    ax.pcolormesh(values, cmap="RdBu_r", vmin=-limit, vmax=limit, edgecolor="white", linewidth=0.5)
    ax.spines[:].set_visible(False)
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": SMALL, "in_layout": False}
    for (row, column), value in np.ndenumerate(values):
        said = "–" if np.isnan(value) else text.format(value).replace("-", "−")
        ax.text(column + 0.5, row + 0.5, said, color="white" if abs(value) > 0.6 * limit else INK, **style)
    _name_categories(ax, down, look, down_the_page=True, first=0.5)
    _name_categories(ax, across, look, down_the_page=False, first=0.5)
    ax.tick_params(length=0)


def _with_unit(name: str, row: pd.Series) -> str:
    if pd.notna(unit := row.get("unit")):
        name += f", {unit}".replace("^9", "⁹").replace("^12", "¹²")
    return {"log": f"ln({name})", "log1p": f"ln(1 + {name})"}.get(row.get("transform", ""), name)


def _decimals(table: pd.DataFrame, y: str) -> int:
    """One number of them for the column: enough to tell the ends of its narrowest interval apart."""
    low, high = interval_of(table, y) or (table[y], table[y])
    widths = (high - low)[high > low]
    return int(np.clip(1 - np.floor(np.log10(widths.min())), 2, 4)) if len(widths) else 2


def _estimate(numbers: Sequence[float], digits: int, reference: float | None) -> str:
    value, *ends = (f"{number:z.{digits}f}".replace("-", "−") for number in numbers if pd.notna(number))
    if len(ends) == 2 and numbers[1] < numbers[2]:
        return f"{value} ({ends[0]} to {ends[1]})"
    return "reference" if numbers[0] == reference else value


def _print_beside(ax: Axes, printed: Sequence[tuple[float, str, str]], plot_inches: float = 0.7) -> None:
    """Unless the names and the numbers together would leave the plot under `plot_inches`."""
    names = max((length(name) for _, name in Ruler(ax.yaxis).marks), default=0)
    numbers = max((len(text) for _, text, _ in printed), default=0)
    if inches(ax)[0] - 0.046 * names - 0.042 * numbers < plot_inches:
        return
    for place, text, colour in printed:
        style: dict[str, Any] = {"va": "center", "size": SMALL, "color": colour}
        ax.annotate(text, (1, place), (4, 0), ("axes fraction", "data"), "offset points", **style)


def _counts(table: pd.DataFrame, x: str, column: str | None, levels: list[Any]) -> list[str]:
    if column not in table:
        return []
    return [exact_count(count) for count in table.groupby(x)[column].max().astype(float).reindex(levels)]


def _name_categories(
    ax: Axes, levels: list[Any], look: Look, down_the_page: bool, first: float = 0, counts: Sequence[str] = ()
) -> None:
    names = [look.label(level) for level in levels]
    places = [first + number for number in range(len(names))]
    if down_the_page:
        # Names that left no room for the axes would stop the whole page from being laid out.
        room = int(12 * ax.figure.bbox.width / ax.figure.dpi)
        tails = [f" (n = {count})" * count[0].isdigit() for count in counts] or [""] * len(names)
        names = [
            cut(name, min(room, 2 * LABEL_CHARACTERS)) + tail for name, tail in zip(names, tails, strict=True)
        ]
        name_ticks(ax.yaxis, places, names)
        ax.set_ylim(first + len(names) - 0.5, first - 0.5)
        return
    room = int((inches(ax)[0] - 0.45) * 20 / max(len(names), 1))
    tails = [f"\n{count}" for count in counts] or [""] * len(names)
    if all(length(word) <= room for name in names for word in name.split()):
        names = [wrapped(name, room) for name in names]
        name_ticks(ax.xaxis, places, [name + tail for name, tail in zip(names, tails, strict=True)])
        if any(len(count) > room for count in counts):
            ax.tick_params("x", labelsize=5)
    else:
        names = [cut(name, LABEL_CHARACTERS) + tail for name, tail in zip(names, tails, strict=True)]
        ax.set_xticks(places, names, rotation=35, ha="right", rotation_mode="anchor")
    ax.set_xlim(first - 0.5, first + len(names) - 0.5)


def _explain_gap(ax: Axes, position: int, note: str, forest: bool) -> None:
    note = textwrap.shorten(note, LABEL_CHARACTERS, placeholder="…")
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": 5, "color": GREY, "bbox": BACKING}
    if forest:
        ax.text(0.5, position, note, transform=ax.get_yaxis_transform(), in_layout=False, **style)
    else:
        ax.text(
            position, 0.5, note, transform=ax.get_xaxis_transform(), in_layout=False, rotation=90, **style
        )
