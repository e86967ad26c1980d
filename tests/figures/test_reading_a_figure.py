"""What a reader can take from a figure: its scales, printed numbers, order and letters."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager

from bioclocks.figures.fonts import fonts_for
from bioclocks.figures.page import draw_figure, save_figure
from bioclocks.study.catalogue.spec import forest, plot, ratio_forest


def drawn(table, drawing, labels=None):
    panel = {"key": "A", "letter": "", "title": "Title", "plot": drawing, "width": 1, "height": 1.8}
    return draw_figure(pd.DataFrame(table).assign(panel="A"), [panel], labels or {}, {})


def printed(ax):
    return [text.get_text() for text in ax.texts]


def names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


@pytest.mark.parametrize("scale", ["survival", "mortality"])
def test_survival_stays_between_0_and_100_with_exact_numbers_at_risk(scale):
    alive = np.array([1, 0.1, 0.01])
    curve = {"time": [0, 1, 2], scale: alive if scale == "survival" else 1 - alive}
    about = {"group": "High", "mean_age": 70.2, "hr": 2, "hr_low": 1.5, "hr_high": 2.667}
    (ax,) = drawn(curve | about | {"at_risk": [1_579_322, 13_204, 97]}, plot("survival", y=scale)).axes
    assert ax.get_ylim() == (0, 100)
    assert {"1,579,322", "13,204", "97", "70 y, HR 2.00 (1.50–2.67)"} <= set(printed(ax))


def test_a_forest_prints_its_estimates_and_has_its_bands_in_order():
    terms = ["sleep: 7-8 (reference)", "sleep: 6-7", "sleep: 9+", "sleep: <6", "sleep: 8-9"]
    hr = np.array([1, 1.2, 1.5, 2, np.nan])
    table = {
        "term": terms,
        "hr": hr,
        "hr_low": [None, 1, 1.25, 1.5, None],
        "hr_high": [None, 1.44, 1.8, 2.5, None],
    }
    (ax,) = drawn(table | {"note": [None] * 4 + ["too few"]}, ratio_forest("HR", x="term", y="hr")).axes
    assert [name[7:] for name in names(ax)] == ["<6", "6-7", "7-8 (reference)", "8-9", "9+"]
    beside = {text.xy[1]: text.get_text() for text in ax.texts if hasattr(text, "xy")}
    assert beside == {
        0: "2.00 (1.50 to 2.50)",
        1: "1.20 (1.00 to 1.44)",
        2: "reference",
        4: "1.50 (1.25 to 1.80)",
    }
    assert "too few" in printed(ax)


def test_a_roc_panel_is_square_and_a_curve_has_its_band():
    table = {"x": [0, 0.5, 1], "y": [0, 0.8, 1], "low": [0, 0.7, 1], "high": [0, 0.9, 1]}
    figure = drawn(table, plot("lines", x="x", y="y", square=True, text="AUC {auc:.2f}"))
    figure.canvas.draw()
    (ax,) = figure.axes
    assert ax.bbox.width == pytest.approx(ax.bbox.height)
    assert {(0.5, 0.7), (0.5, 0.9)} <= set(map(tuple, ax.collections[0].get_paths()[0].vertices))
    assert not printed(ax)


def test_each_sex_has_its_own_count():
    table = {"sex": ["male", "female"], "age_group": "20s", "y": [1, None], "events": [22, 9]}
    table = pd.concat(
        [pd.DataFrame(table), pd.DataFrame(table).assign(age_group="30s", y=2, events=[16, 11])]
    )
    axes = drawn(table, plot("points", row=["sex"], x="age_group", y="y", counts="events")).axes
    found = [[label.get_text() for label in ax.get_xticklabels()] for ax in axes]
    assert found == [["20s\n22", "30s\n16"], ["20s\n9", "30s\n11"]]


def test_boxes_without_whiskers_are_drawn_with_their_people():
    table = {"level": ["0", "1"], "n": [27_945, None], "median": [1, None], "q1": [0, None], "q3": [2, None]}
    (ax,) = drawn(table, plot("boxes", x="level", y="median")).axes
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0\n27,945", "1\n–"]


@pytest.mark.filterwarnings("error")
def test_a_letter_that_the_usual_font_lacks_is_drawn_in_another(tmp_path):
    letter = "\N{SCRIPT SMALL G}"  # matplotlib's own STIX has it
    assert len(fonts_for([letter])[0]) == 2
    figure = drawn({"clock": ["mine"], "hr": [1.2]}, ratio_forest("HR", x="clock", y="hr"), {"mine": letter})
    save_figure(figure, tmp_path / "a.pdf", tmp_path / "a.png")
    assert names(figure.axes[0]) == [letter]


@pytest.mark.filterwarnings("error")
def test_korean_is_spelled_out_where_no_font_has_it(tmp_path, monkeypatch):
    usual = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", usual)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="No installed font"):
        figure = drawn({"centre": ["서울", "부산"], "hr": [1.2, 2]}, ratio_forest("HR", x="centre", y="hr"))
    save_figure(figure, tmp_path / "a.pdf", tmp_path / "a.png")
    assert names(figure.axes[0]) == ["seoul", "busan"]


def test_a_font_installed_after_matplotlib_listed_them_is_found(monkeypatch):
    listed = font_manager.fontManager.ttflist
    late = [font.fname for font in listed if font.name == "STIXGeneral"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [f for f in listed if f.name == "DejaVu Sans"])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [*late, __file__])
    assert fonts_for(["\N{SCRIPT SMALL G}"]) == (["DejaVu Sans", "STIXGeneral"], {})


@pytest.mark.filterwarnings("ignore:No installed font")
def test_korean_names_along_an_axis_stay_apart():
    centres = [f"서울 강남 검진 센터 {letter}" for letter in "가나다라마바사아자차"]
    (ax,) = drawn({"centre": centres, "y": 1.0}, plot("points", x="centre", y="y")).axes
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) == 10 and not any(one.overlaps(other) for one, other in pairwise(boxes))


def test_a_facet_with_nothing_to_draw_is_named_and_the_rest_fill_their_rows():
    table = {"cohort": list("abcde"), "x": 1, "y": [1, None, 2, 3, 4], "note": [None, "too few", *[None] * 3]}
    figure = drawn(table, plot("lines", x="x", y="y", col=["cohort"], wrap=3))
    assert [ax.get_title() for ax in figure.axes] == list("acde")
    assert figure.axes[0].get_gridspec().get_geometry() == (2, 2)
    assert figure.findobj(lambda part: getattr(part, "get_text", str)() == "Not drawn: b: too few.")


def test_the_sets_of_a_league_give_each_clock_the_same_room():
    table = {"cohort": ["a"] * 12 + ["b"] * 3, "clock": list("abcdefghijklabc"), "y": 0.01}
    long, short = drawn(table, forest("C", x="clock", y="y", col=["cohort"], wrap=1, own_order=True)).axes
    assert long.bbox.height / 12 == pytest.approx(short.bbox.height / 3, rel=0.02)
    assert long.bbox.height / 12 > long.get_yticklabels()[0].get_window_extent().height


@pytest.mark.parametrize("counts", [[5, 900], [10, 10], [7, 250_000]])
def test_the_key_of_the_bins_starts_at_the_smallest_count(counts):
    (ax,) = drawn({"x": [1, 2], "y": [1, 2], "count": counts}, plot("bins", y="count")).axes
    key = ax.collections[0].colorbar
    assert [key.vmin, key.get_ticks()[0]] == pytest.approx([counts[0]] * 2)


def test_printed_numbers_have_no_exponent_and_a_true_minus():
    table = {"x": [0, 1], "y": [0, 1], "p": 8.9e-7, "mean": -6.14}
    (ax,) = drawn(table, plot("lines", x="x", y="y", heading="{p:p}", text="non-zero {mean:.1f}")).axes
    assert printed(ax) == ["p < 0.001\nnon-zero −6.1"]


def test_brief_curves_have_only_their_ratios():
    groups = {"group": ["Low", "Medium", "High"], "hr": [1, None, 2], "hr_low": [None, None, 1.5]}
    curve = pd.DataFrame({"time": [0, 5], "survival": [1, 0.9], "at_risk": [99, 50]})
    table = pd.DataFrame(groups).assign(hr_high=2.5, mean_age=50).merge(curve, how="cross")
    (ax,) = drawn(table, plot("survival", y="survival", brief=True)).axes
    assert len(ax.lines) == 3 and set(printed(ax)) == {"no HR", "HR 2.00 (1.50–2.50)"}
