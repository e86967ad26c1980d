"""An axis's ticks, measured and drawn at a fraction of matplotlib's cost.

Matplotlib builds five artists for each tick, and measures every label again several times in each drawing.
Here an axis's first tick is moved from place to place, like a stamp.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis, Tick
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator, NullLocator


def name_ticks(axis: Axis, places: Sequence[float], names: Sequence[str]) -> None:
    """As `set_ticks`, which would build them all."""
    axis.set_major_locator(FixedLocator(places))
    axis.set_major_formatter(FixedFormatter(names))


class Ruler(Artist):
    """The ticks that an axis has now, and its label."""

    def __init__(self, axis: Axis) -> None:
        super().__init__()
        self.axis, self.zorder = axis, axis.get_zorder()
        places, formatter = axis.get_majorticklocs(), axis.get_major_formatter()
        names = formatter.format_ticks(list(places))
        *scaled, one_end, other_end = axis.get_transform().transform(np.r_[places, axis.get_view_interval()])
        shown = np.abs(np.subtract(scaled, (one_end + other_end) / 2)) <= abs(other_end - one_end) * (
            0.5 + 1e-10
        )
        self.marks = [(place, name) for place, name, keep in zip(places, names, shown, strict=True) if keep]
        # Otherwise there is more to draw, such as a common factor of 1e7.
        self.is_whole = not formatter.get_offset() and isinstance(axis.get_minor_locator(), NullLocator)

    def stamps(self) -> Iterator[Tick]:
        (tick,) = self.axis.get_major_ticks(1)
        for place, name in self.marks:
            tick.update_position(place)
            tick.label1.set_text(name)
            tick.label2.set_text(name)
            yield tick

    def draw(self, renderer: RendererBase) -> None:
        for tick in self.stamps():
            tick.draw(renderer)
        self.axis.label.draw(renderer)


@contextmanager
def stamped_ticks(figure: Figure) -> Iterator[None]:
    """Rulers stand in for the axes' own ticks meanwhile. The picture is the same."""
    shown = [axis for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis) if axis.get_visible()]
    rulers = [ruler for ruler in map(Ruler, shown) if ruler.is_whole]
    for ruler in rulers:
        ruler.axis.set_visible(False)
        ruler.axis.axes.add_artist(ruler)
    try:
        yield
    finally:
        for ruler in rulers:
            ruler.remove()
            ruler.axis.set_visible(True)
