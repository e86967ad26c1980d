from io import BytesIO
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bioclocks.figures.page import SIMULATED, draw_figure, save_figure
from bioclocks.figures.style import GREY, PALETTE, Look
from bioclocks.figures.tables import read_result
from bioclocks.study.catalogue.spec import plot


def panel(kind, width=1.0, col=(), **options):
    facets = {"row": [], "col": list(col), "wrap": None, "share": "", "units": False, "own_order": False}
    plot = {"kind": kind, "xlabel": "Across", "ylabel": "Up", "options": options, **facets}
    return {"key": "A", "letter": "A", "title": "Title", "plot": plot, "width": width, "height": 1.5}


def estimates(clocks):
    table = pd.MultiIndex.from_product([["north", "south"], clocks], names=["cohort", "clock"]).to_frame(
        False
    )
    hr = np.linspace(1.1, 1.9, len(table))
    return table.assign(panel="A", term="diff", hr=hr, hr_low=hr - 0.1, hr_high=hr + 0.1)


def forest(**options):
    return panel("points", x="clock", y="hr", forest=True, **options)


def pixels(file):
    with Image.open(file) as image:
        return np.asarray(image)


def saved(figure):
    figure.savefig(file := BytesIO(), format="png")
    return pixels(file)


def test_a_heat_map_prints_each_value_in_its_own_cell():
    cells = {"variable": ["b", "b", "a", "a"], "other": ["y", "x", "y", "x"], "r": [0.5, -0.25, None, -0.001]}
    table = pd.DataFrame(cells).assign(panel="A")
    (ax,) = draw_figure(table, [panel("matrix", x="other", y="r", rows="variable")], {"a": "Ay"}, {}).axes
    down = {label.get_position()[1]: label.get_text() for label in ax.get_yticklabels()}
    across = {label.get_position()[0]: label.get_text() for label in ax.get_xticklabels()}
    printed = {(down[t.get_position()[1]], across[t.get_position()[0]]): t.get_text() for t in ax.texts}
    assert printed == {("b", "y"): "0.50", ("b", "x"): "−0.25", ("Ay", "y"): "–", ("Ay", "x"): "0.00"}


def test_a_figure_looks_the_same_whoever_saves_it_and_leaves_their_settings_alone(tmp_path):
    # As a formula this name would not parse.
    table = estimates([r"$\nonsense$", "mine"]).assign(ratio=[0.01, 1, 10, 1000])
    logarithmic = panel("points", 0.5, x="clock", y="ratio", hue="cohort", log=True)
    panels = [logarithmic, panel("matrix", 0.5, x="cohort", y="hr", rows="clock")]
    save_figure(draw_figure(table, panels, {}, {}), tmp_path / "a.pdf", tmp_path / "a.png")
    theirs = {"font.family": "serif", "ytick.labelsize": 20, "axes.grid": True, "axes.facecolor": "pink"}
    with mpl.rc_context(theirs):
        before = mpl.rcParams.copy()
        figure = draw_figure(table, panels, {}, {})
        assert np.array_equal(saved(figure), pixels(tmp_path / "a.png"))
        assert np.array_equal(pixels(BytesIO(figure._repr_png_())), pixels(tmp_path / "a.png"))
        assert mpl.rcParams.copy() == before


@pytest.mark.parametrize("simulated", [True, False])
def test_only_simulated_figures_say_so(tmp_path, simulated):
    table = estimates(["mine"]).assign(data="simulated") if simulated else estimates(["mine"])
    figure = draw_figure(table, [forest()], {}, {})
    save_figure(figure, tmp_path / "a.pdf", tmp_path / "a.png")
    pdf = (tmp_path / "a.pdf").read_bytes()
    with Image.open(tmp_path / "a.png") as image:
        assert (image.info.get("Title") == SIMULATED) == simulated
    assert (SIMULATED.encode() in pdf) == simulated
    assert (SIMULATED in [text.get_text() for text in figure.texts]) == simulated
    assert b"/Type3" not in pdf and b"CreationDate" not in pdf


@pytest.mark.parametrize("count", [1, 14])
def test_long_names_stay_on_the_page_and_panels_stay_apart(count):
    table = estimates([f"{number}_a_clock_with_a_name_that_goes_on_and_on" for number in range(count)])
    by_clock = panel("points", 1 / 3, x="cohort", y="hr", hue="clock")
    figure = draw_figure(table, [forest(width=1 / 3), by_clock, forest(col=["cohort"])], {}, {})
    legends = figure.findobj(mpl.legend.Legend)
    assert [len(legend.texts) for legend in legends] == ([count] if count > 1 else [])
    boxes = [part.get_tightbbox() for part in figure.axes + legends]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert min(min(ax.bbox.size) for ax in figure.axes) > 0.5 * figure.dpi


def test_levels_keep_their_own_colours_and_never_share_one():
    hues = ["age", "mine", "rival", *(f"clock_{number}" for number in range(12))]
    look = Look({}, {"mine": 3, "rival": 3}, hues)
    assert (look.colour("age"), look.colour("mine")) == (GREY, PALETTE[3])
    assert len({look.colour(hue) for hue in hues}) == len(hues)


def test_names_that_look_like_numbers_are_read_as_names(tmp_path):
    (tmp_path / "a.csv").write_text("predictor,term,subgroup,other,clock,hr\n01,1.0,2,3,NA,1.5\n")
    assert read_result(tmp_path / "a.csv").iloc[0].tolist() == ["01", "1.0", "2", "3", "NA", 1.5]


def test_a_heat_map_has_its_panels_label_and_not_its_columns_name():
    table = pd.DataFrame(
        {"panel": "A", "variable": list("aabb"), "other": list("abab"), "r": [1, 0.5, 0.5, 1]}
    )
    drawing = plot("matrix", "Second wave", x="other", y="r", rows="variable")
    panel = {"key": "A", "letter": "", "title": "Correlations", "plot": drawing, "width": 1, "height": 2}
    assert [ax.get_xlabel() for ax in draw_figure(table, [panel], {}, {}).axes] == ["Second wave"]
