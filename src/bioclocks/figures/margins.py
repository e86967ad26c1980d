"""Room around a panel's facets for their words.

Matplotlib's constrained layout gives much the same, but takes longer than all the drawing.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.transforms import Bbox, ScaledTranslation

from bioclocks.figures.ticks import Ruler
from bioclocks.stats.arrays import Vector

PAD_INCHES = 0.05
LEFT, BOTTOM, RIGHT, TOP = range(4)
Grid = Mapping[tuple[int, int], Axes]


def fit_margins(body: SubFigure, grid: Grid, heights: Sequence[float]) -> None:
    """Facets end up equally wide, with their rows' `heights` in proportion, and their axis labels in line."""
    rulers = {place: (Ruler(ax.xaxis), Ruler(ax.yaxis)) for place, ax in grid.items() if ax.axison}
    rows, columns = len(heights), max(j for _, j in grid) + 1
    # How far the last tick's label juts out depends on the facet's size, so the first fit is only near.
    for _ in range(2):
        reach = np.zeros((rows, columns, 4))
        for place, (across, up) in rulers.items():
            grid[place].apply_aspect()
            reach[place] = _beyond(grid[place], [*_tick_boxes(across), *_tick_boxes(up)])
        for (i, j), ax in grid.items():
            _place_labels(ax, reach[:, j, LEFT].max(), reach[i, j, BOTTOM])
        for place, ax in grid.items():
            reach[place] = np.maximum(reach[place], _beyond(ax, _other_boxes(ax)))
        margins = reach + PAD_INCHES * body.dpi
        by_column, by_row = margins.max(axis=0), margins.max(axis=1)
        lefts, widths = _share(body.bbox.width, by_column[:, LEFT], by_column[:, RIGHT], [1] * columns)
        tops, depths = _share(body.bbox.height, by_row[:, TOP], by_row[:, BOTTOM], heights)
        for (i, j), ax in grid.items():
            ax.set_position((lefts[j], 1 - tops[i] - depths[i], widths[j], depths[i]))
            ax.set_in_layout(True)  # or a reader's bbox_inches="tight" would leave it out


def _tick_boxes(ruler: Ruler) -> list[Bbox]:
    ax, boxes = ruler.axis.axes, []
    for tick in ruler.stamps():
        if tick.label1.get_visible():
            boxes.append(tick.label1.get_window_extent())
    if ruler.marks and not boxes:
        boxes.append(ax.bbox.padded(tick.get_tick_padding() * ax.figure.dpi / 72, 0))
    if not ruler.is_whole:
        ruler.axis.get_tightbbox()  # which puts the common factor in its place
        boxes.append(ruler.axis.get_offset_text().get_window_extent())
    return boxes


def _place_labels(ax: Axes, left: float, below: float) -> None:
    """Beyond the ticks, which reach so many pixels."""
    dpi, inches = ax.figure.dpi, ax.figure.dpi_scale_trans
    down = ScaledTranslation(0, -below / dpi - ax.xaxis.labelpad / 72, inches)
    aside = ScaledTranslation(-left / dpi - ax.yaxis.labelpad / 72, 0, inches)
    ax.xaxis.set_label_coords(0.5, 0, ax.transAxes + down)
    ax.yaxis.set_label_coords(0, 0.5, ax.transAxes + aside)


def _other_boxes(ax: Axes) -> list[Bbox]:
    """A title or an axis label may be longer than its side, so only its thickness counts."""
    boxes = [part.get_tightbbox() for part in (*ax.texts, *ax.child_axes) if part.get_in_layout()]
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label) if ax.axison else (ax.title,):
        if text.get_text():
            box = text.get_window_extent()
            x, y = (ax.bbox, box) if text is not ax.yaxis.label else (box, ax.bbox)
            boxes.append(Bbox.from_extents(x.x0, y.y0, x.x1, y.y1))
    return [box for box in boxes if box is not None]


def _beyond(ax: Axes, boxes: Sequence[Bbox]) -> Vector:
    """The pixels by which they reach past each side."""
    past = (np.array([box.extents for box in (ax.bbox, *boxes)]) - ax.bbox.extents) * [-1, -1, 1, 1]
    return np.nanmax(past, axis=0)


def _share(room: float, before: Vector, after: Vector, ratios: Sequence[float]) -> tuple[Vector, Vector]:
    """Where each facet starts and its extent, as shares of the room. Words never take all of that."""
    margins = before + after
    squeeze = min(1, 0.9 * room / margins.sum())
    extents = (room - squeeze * margins.sum()) * np.divide(ratios, sum(ratios))
    ends = np.cumsum(extents + squeeze * margins) - squeeze * after
    return (ends - extents) / room, extents / room
