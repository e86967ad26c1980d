"""One process draws many figures, quickly: each must come out as it would alone, and as matplotlib would."""

import gc
import pickle
import subprocess
import sys
import weakref
from io import BytesIO
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from PIL import Image

import bioclocks.figures
from bioclocks.figures.fonts import SLIM, USUAL, fonts_for
from bioclocks.figures.page import draw_figure, save_figure
from bioclocks.study.catalogue.spec import plot, ratio_forest

RATIOS = {"clock": ["one", "another"], "hr": [1.2, 0.5], "hr_low": [1.1, 0.4], "hr_high": [1.3, 0.6]}
FIGURES = {
    "forest": (RATIOS, ratio_forest("HR", x="clock", y="hr")),
    "other font": (RATIOS | {"clock": ["\N{SCRIPT SMALL G}", "Ж"]}, plot("points", x="clock", y="hr")),
    "turned names": (
        {"clock": [letter * 30 for letter in "abcdef"], "y": 1},
        plot("points", x="clock", y="y"),
    ),
    "common factor": ({"x": [0, 3e8], "y": [0, 2e-9]}, plot("lines", "Across", "Up", x="x", y="y")),
    "bins": ({"x": [1, 2], "y": [1, 2], "count": [5, 90]}, plot("bins", y="count")),
}
ALONE = """
import pickle, sys
from bioclocks.figures.page import draw_figure, save_figure
save_figure(draw_figure(*pickle.load(sys.stdin.buffer)), *sys.argv[1:])
"""


def arguments(name):
    table, drawing = FIGURES[name]
    panel = {"key": "A", "letter": "A", "title": "Title", "plot": drawing, "width": 1, "height": 1}
    return pd.DataFrame(table).assign(panel="A"), [panel], {}, {}


def test_a_figure_has_the_same_bytes_alone_and_after_others_in_any_order(tmp_path):
    files = tmp_path / "a.pdf", tmp_path / "a.png"
    settings, found, figures = mpl.rcParams.copy(), {}, weakref.WeakSet()
    for name in [*FIGURES, *reversed(FIGURES)]:
        figures.add(figure := draw_figure(*arguments(name)))
        save_figure(figure, *files)
        content = [file.read_bytes() for file in files]
        assert found.setdefault(name, content) == content, name
    subprocess.run([sys.executable, "-c", ALONE, *files], input=pickle.dumps(arguments("bins")), check=True)
    assert [file.read_bytes() for file in files] == found["bins"]
    del figure
    gc.collect()
    assert not figures and mpl.rcParams.copy() == settings


@pytest.mark.parametrize("name", FIGURES)
def test_stamped_ticks_are_matplotlibs_own_to_the_pixel_and_stay_on_the_page(tmp_path, name):
    save_figure(figure := draw_figure(*arguments(name)), tmp_path / "a.pdf", tmp_path / "a.png")
    figure.savefig(ordinary := BytesIO(), format="png")
    with Image.open(ordinary) as theirs, Image.open(tmp_path / "a.png") as ours:
        assert np.array_equal(theirs.convert("RGB"), ours.convert("RGB"))
    assert all(figure.bbox.contains(*corner) for corner in figure.axes[0].get_tightbbox().corners())


@pytest.mark.parametrize("weight", ["normal", "bold"])
def test_the_slim_font_has_the_usual_ones_shapes_and_spacing(weight):
    text = "AVERAGE Two-year hazard, 10⁹/L: β₁ = −0.25 (µ ≥ 7)"
    slim, usual = (
        TextPath((0, 0), text, prop=FontProperties(family=[f], weight=weight)) for f in (SLIM, USUAL)
    )
    assert np.array_equal(slim.vertices, usual.vertices)


def test_the_slim_font_has_every_letter_that_the_drawing_code_adds():
    sources = [file.read_text("utf-8") for file in Path(bioclocks.figures.__file__).parent.glob("*.py")]
    assert fonts_for(sources) == ([SLIM], {})
    assert fonts_for(["Ж"]) == ([USUAL], {})
