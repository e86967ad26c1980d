"""A whole figure: its panels in rows, saved as PDF and PNG."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

import matplotlib.style
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from bioclocks.figures.axes import divided
from bioclocks.figures.facets import Facets, PanelSpec, draw_panel, panel_height
from bioclocks.figures.fonts import fonts_for
from bioclocks.figures.style import DPI, PAGE_WIDTH, SETTINGS, WARNING, Look
from bioclocks.figures.ticks import stamped_ticks

BANNER_INCHES = 0.17
SIMULATED = "SIMULATED DATA: not a result of either paper"
Row = list[tuple[PanelSpec, Facets]]


class Page(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


def draw_figure(
    table: pd.DataFrame, panels: Sequence[PanelSpec], labels: Mapping[str, str], colours: Mapping[str, int]
) -> Figure:
    """`colours` gives levels, such as clocks, an index into the palette that they keep in every figure."""
    simulated = "data" in table
    words = (
        str(word) for _, column in table.select_dtypes(exclude="number").items() for word in column.unique()
    )
    families, spelling = fonts_for([*words, *labels.values(), *map(str, panels)])
    look = Look(labels, colours, spelling=spelling)
    rows: list[Row] = [[]]
    for panel in panels:
        own = table[table["panel"].str.contains(panel["key"])].dropna(axis=1, how="all").infer_objects()
        if sum(other["width"] for other, _ in rows[-1]) + panel["width"] > 1.01:
            rows.append([])
        rows[-1].append((panel, Facets.of(own, panel["plot"], look)))
    heights = [_height(row) for row in rows]
    banner = BANNER_INCHES if simulated else 0
    height = banner + sum(heights)
    with matplotlib.style.context(SETTINGS | {"font.family": families}, after_reset=True):
        figure = Page((PAGE_WIDTH, height), dpi=DPI)
        FigureCanvasAgg(figure)
        if simulated:
            figure.set_label(SIMULATED)
            figure.text(
                0.995, 1 - 0.03 / height, SIMULATED, ha="right", va="top", color=WARNING, weight="bold"
            )
        strips = divided(figure, heights=[banner, *heights])[1:]
        for strip, row in zip(strips, rows, strict=True):
            for area, (panel, facets) in zip(divided(strip, widths=_widths(row)), row, strict=False):
                draw_panel(area, panel, facets)
    return figure


def save_figure(figure: Figure, pdf: Path, png: Path) -> None:
    about = {"Title": SIMULATED} if figure.get_label() == SIMULATED else {}
    # Journals ask for TrueType fonts.
    with matplotlib.style.context({"pdf.fonttype": 42}, after_reset=True), stamped_ticks(figure):
        figure.savefig(png, format="png", metadata=about, pil_kwargs={"compress_level": 3})
        figure.savefig(pdf, format="pdf", metadata=about | {"CreationDate": None})


def _widths(row: Row) -> list[float]:
    """In inches. Panels stretch to fill their row, but by at most half: then a blank comes last."""
    shares = [panel["width"] for panel, _ in row]
    if sum(shares) < 0.64:
        shares.append(0.66 - sum(shares))
    return [PAGE_WIDTH * share / sum(shares) for share in shares]


def _height(row: Row) -> float:
    return max(panel_height(*part, width) for part, width in zip(row, _widths(row), strict=False))
