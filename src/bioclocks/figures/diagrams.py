"""Boxes and arrows: a procedure from left to right, and a participant flow from top to bottom."""

import textwrap
from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from bioclocks.figures.style import GREY, PALETTE, Look

_BOX: dict[str, Any] = {
    "boxstyle": "round,pad=0.5",
    "facecolor": "#eef5fa",
    "edgecolor": PALETTE[0],
    "linewidth": 0.6,
}
_ARROW = {
    "arrowstyle": "-|>",
    "color": GREY,
    "linewidth": 0.7,
    "mutation_scale": 7,
    "shrinkA": 1,
    "shrinkB": 1,
}


def steps(ax: Axes, table: pd.DataFrame, look: Look, y: str = "text") -> None:
    places = [((number + 0.5) / len(table), 0.5) for number in range(len(table))]
    _chain(ax, places, list(table[y]))


def flow(ax: Axes, table: pd.DataFrame, look: Look, y: str = "remaining") -> None:
    def count(value: float) -> str:
        return "suppressed" if pd.isna(value) else f"{value:,.0f}"

    heights = [1 - (number + 0.5) / len(table) for number in range(len(table))]
    texts = []
    for height, (_, row) in zip(heights, table.iterrows(), strict=True):
        if row["step"] == "split":
            texts.append("\n".join(f"{count(row.get(side))} {side}" for side in ("train", "validation")))
            continue
        texts.append(count(row[y]) + ("\nin the source" if row["step"] == "source" else ""))
        if row["step"] != "source":
            outcome = (
                "step skipped"
                if row.get("note") == "step skipped"
                else f"{count(row.get('excluded'))} excluded"
            )
            reason = row["reason"] if "reason" in row else "step_" + row["step"]
            aside = f"{textwrap.fill(look.label(reason), 28)}:\n{outcome}"
            ax.text(0.4, height + 0.5 / len(table), aside, va="center", color=GREY, in_layout=False)
    ax.title.set_x(0.24)
    _chain(ax, [(0.24, height) for height in heights], texts)


def _chain(ax: Axes, places: list[tuple[float, float]], texts: list[str]) -> None:
    ax.set_axis_off()
    style: dict[str, Any] = {"ha": "center", "va": "center", "bbox": _BOX, "size": 6.3, "linespacing": 1.4}
    boxes = [ax.text(*at, text, in_layout=False, **style) for at, text in zip(places, texts, strict=True)]
    for start, end in pairwise(boxes):
        arrow = _ARROW | {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
        ax.annotate("", end.get_position(), start.get_position(), arrowprops=arrow, zorder=5, in_layout=False)
