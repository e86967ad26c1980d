"""Captions and letters, which follow from a study's config alone."""

import re

import pytest
import yaml
from support import ROOT

from bioclocks.pipeline.layout import Layout


def gold_items(*files, **settings):
    config = {}
    for name in files:
        more = yaml.safe_load((ROOT / "config" / name).read_text())
        config |= more | {"cohorts": config.get("cohorts", {}) | more["cohorts"]}
    config["gold"] |= settings
    if "nhanes3" in config["cohorts"]:
        config["cohorts"]["nhanes3"]["path"] = __file__  # it must exist, and is not read
    return Layout(config).catalogue["gold"]


@pytest.fixture(scope="module")
def nhanes():
    return gold_items("nhanes.yaml", "nhanes3.yaml")


def test_a_skipped_panel_is_not_described_and_a_drawn_one_is_not_listed_as_skipped(nhanes):
    for item in nhanes.values():
        if len(item.panels) > 1:
            assert re.findall(r"\(([A-Z])\) ", item.caption) == list(item.panels), item.name
        skipped = {gap.split(": ")[0] for gap in item.lacks}
        assert not skipped & {panel.title for panel in item.panels.values()}
    assert "ratios of disease" not in nhanes["figure_6"].caption
    frailty = nhanes["figure_9"]
    assert list(frailty.panels) == list("ACDEF") and len(frailty.lacks) == 2
    assert "wave" not in frailty.caption and "aged 60 and over" in frailty.caption


def test_captions_say_who_is_in_them(nhanes):
    both = "the held-out people of NHANES aged 20 or more; and all scored people of NHANES III aged 20"
    assert both in nhanes["figure_5"].caption
    assert (
        "In-sample" in nhanes["figure_5"].caption and "PhenoAge in NHANES III" in nhanes["figure_5"].caption
    )
    assert "held-out" not in nhanes["figure_1"].caption + nhanes["figure_s7"].caption
    assert "most extreme 0.1%" in nhanes["figure_1"].caption and "all known" in nhanes["figure_1"].caption


def test_nobody_is_called_held_out_when_everyone_trains():
    items = gold_items("nhanes.yaml", train_on="all")
    assert not [name for name, item in items.items() if "held-out" in item.caption]
    assert "GOLD in NHANES" in items["figure_2"].caption


def test_panels_have_the_letters_that_the_gold_papers_text_cites():
    items = gold_items("config.yaml")
    cited = {
        "3": {"B": "C by cause", "F": "C of each panel", "G": "Correlations of", "H": "risk score"},
        "4": {"A": "Incident disease", "B": "Cumulative incidence"},
        "6": {"B": "Diff against age", "C": "Distribution", "G": "Survival", "H": "Incident disease"},
        "8": {"B": "Wave against wave", "C": "Transitions", "D": "Survival", "E": "hazard ratios"},
        "9": {"B": "Incident frailty", "C": "Mediation", "D": "by frailty", "E": "frailty and Diff"},
    }
    for number, titles in cited.items():
        panels = items[f"figure_{number}"].panels
        assert all(title in panels[letter].title for letter, title in titles.items()), number
    assert items["figure_1"].panels["C"].plot["options"]["y"] == "years_per_unit"
    assert "65–74" in items["figure_2"].panels["A"].analysis.by[0].labels


def test_a_caption_promises_numbers_at_risk_only_where_they_are_drawn():
    items = gold_items("config.yaml")
    assert "below it are the numbers at risk" in items["figure_2"].caption
    assert "below it" not in items["figure_4"].caption
    assert "The CSV has the numbers at risk" in items["figure_4"].caption


def test_every_figure_of_bins_says_that_thin_ones_are_left_out():
    catalogue = Layout(yaml.safe_load((ROOT / "config" / "config.yaml").read_text())).catalogue
    captions = [
        item.caption
        for items in catalogue.values()
        for item in items.values()
        if any(p.plot["kind"] == "bins" or p.plot["options"]["y"] == "density" for p in item.panels.values())
    ]
    assert captions and all("too few people to show" in caption for caption in captions)
