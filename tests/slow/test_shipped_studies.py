"""The demo, NHANES and flchain from their sources to their reports."""

import gzip
import json
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from support import ROOT, Study, row, run

from bioclocks import load_model
from bioclocks.clocks import gold_spline, spline_fit
from bioclocks.clocks.inputs import standard_input
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.columns import DISEASES
from bioclocks.markers.dictionary import dictionary
from bioclocks.pipeline.layout import Layout
from bioclocks.settings import merge
from bioclocks.sources.nhanes.tidy import tidy_cohort
from bioclocks.stats.concordance import concordance

pytestmark = pytest.mark.slow
LABELS_STAY_IN_VIEW = """[...document.querySelectorAll('.scroll')].every(box => {
    box.scrollLeft = box.scrollWidth;
    const label = box.querySelector('th[scope=row]');
    return label.getBoundingClientRect().left >= box.getBoundingClientRect().left;
})"""
# Numbers repeat from table to table, so each table's last column gets a word of its own to be found by.
TAG_LAST_COLUMNS = """[...document.querySelectorAll('table')].map((table, i) => {
    const tag = document.createElement('div');
    tag.style.cssText = 'text-align: right; white-space: nowrap; font-size: 6px';
    tag.textContent = `Z${i}Z`;
    table.rows[table.rows.length - 1].lastElementChild.append(tag);
    return tag.textContent;
})"""


def shipped(name):
    return yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())


@pytest.fixture(scope="module")
def demo():
    """In the checkout, as the README runs it."""
    run(sys.executable, "-m", "snakemake", "--cores", 2, folder=ROOT)
    return ROOT / "results/demo"


@pytest.fixture(scope="module")
def nhanes(shared, tmp_path_factory):
    config = merge(shipped("nhanes"), shipped("nhanes3")) | {"nhanes_dir": str(shared / "data/nhanes")}
    config["cohorts"]["nhanes3"]["path"] = str(shared / "data/cohorts/nhanes3.csv.gz")
    # Were a file missing, the download would go to a closed port of this machine, and not to CDC.
    study = Study(tmp_path_factory.mktemp("nhanes"), **config, nhanes_mirror="http://127.0.0.1:1")
    study.run()
    return study


def test_the_demo_builds_every_item_and_then_has_nothing_to_do(demo):
    for section, figures, tables in (("danhi", 10, 10), ("gold", 17, 15)):
        found = [
            len(list((demo / section).glob(pattern)))
            for pattern in ("figures/*.pdf", "figures/*.png", "tables/*.csv")
        ]
        assert found == [figures, figures, tables]
    for clock in ("gold", "light", "gold_spline"):
        page = (demo / f"calculators/{clock}.html").read_text(encoding="utf-8")
        assert "<form" in page and "trained on SIMULATED data" in page
    for path in demo.glob("*/figures/*.csv"):
        panels = (
            pd.read_csv(path, low_memory=False)
            .drop(columns=["n", "events"], errors="ignore")
            .groupby("panel")
        )
        assert all("note" not in rows or rows["note"].isna().any() for _, rows in panels), (
            f"{path} has an empty panel"
        )
    assert "Nothing to be done" in run(sys.executable, "-m", "snakemake", "--cores", 2, folder=ROOT).stderr


def test_snakemakes_own_report(demo, tmp_path):
    run(sys.executable, "-m", "snakemake", "--report", tmp_path / "report.html", folder=ROOT)
    assert "figure_s8" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("width", [1280, 390])
def test_the_report_in_a_browser(demo, program, width):
    from playwright.sync_api import sync_playwright  # the first tier collects this file without it

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page(
            viewport={"width": width, "height": 800}
        )
        errors, requests = [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((demo / "report.html").as_uri())
        assert not errors and [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") == len(
            list(demo.glob("*/figures/*.png"))
        )
        targets = page.evaluate("[...document.links].map(link => link.getAttribute('href').slice(0, 60))")
        assert all(target.startswith("data:") or page.locator(target).count() == 1 for target in targets)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(LABELS_STAY_IN_VIEW)
        page.locator("#provenance").scroll_into_view_if_needed()
        mark = page.locator(".mark").bounding_box()
        assert 0 <= mark["y"] < 50 and mark["x"] >= 0 and mark["x"] + mark["width"] <= width
        figure = page.locator("img").first
        figure.click()
        assert figure.bounding_box()["width"] > max(890, 1.2 * min(width, 1120))
        with page.expect_download() as download:
            page.click("a[download='gold_table_1.csv']")
        assert download.value.path().read_bytes() == (demo / "gold/tables/table_1.csv").read_bytes()


def test_the_report_prints_whole(demo, program, tmp_path):
    from playwright.sync_api import sync_playwright
    from pypdf import PdfReader

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto((demo / "report.html").as_uri())
        tags = page.evaluate(TAG_LAST_COLUMNS)
        page.pdf(path=tmp_path / "report.pdf", format="A4")
        # Chromium would shrink a page that is too wide, until nobody could read it.
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 718, "height": 1000})  # A4 within its margins
        assert page.evaluate("document.documentElement.scrollWidth") <= 718
    pages = ["".join(sheet.extract_text().split()) for sheet in PdfReader(tmp_path / "report.pdf").pages]
    text = "".join(pages)
    assert len(tags) > 40 and not [tag for tag in tags if tag not in text]
    assert all("Simulateddata" in sheet for sheet in pages)
    assert text.count("Source:") == len(list(demo.glob("models/*.json")))


def test_the_nhanes_cohort_equals_the_reference(nhanes, shared):
    expected = pd.read_csv(shared / "reference/nhanes_tidy.csv.gz", index_col="id")
    people = pd.read_parquet(nhanes.out / "cohorts/nhanes.parquet").astype({"id": int}).set_index("id")
    assert list(people.index) == list(expected.index) and list(people["sex"]) == list(expected["sex"])
    people = people.assign(months=12 * people["follow_up"], exam_weight=people["survey_weight"])
    for name in ("age", "died", "months", "exam_weight", *DISEASES, *(set(dictionary()) & set(expected))):
        assert_allclose(people[name], expected[name], rtol=1e-8, atol=1e-12, err_msg=name)
    causes = dict(
        enumerate(
            ["heart", "cancer", "respiratory", "extrinsic", "cerebrovascular", "alzheimer", "diabetes"], 1
        )
    )
    known = expected["cause"].dropna()
    assert list(people["cause"][known.index]) == list(known.map(causes).fillna("other"))


def test_nhanes_builds_what_its_data_allow_and_names_what_the_rest_needs(nhanes):
    page, catalogue = (nhanes.out / "report.html").read_text(), Layout(nhanes.config).catalogue
    assert not [item.name for item in catalogue["danhi"].values() if item.lacks]
    assert (
        "needs a cohort with <code>proteins</code>" in page
        and "another population" in page
        and 'class="tag"' not in page
    )
    for words in (
        "1999-2018",
        "who had 20% of the deaths",
        "are accidents",
        "Fasting glucose, hs-CRP and any variable under",
        "without FEV1",
    ):
        assert words in page
    assert not json.loads((nhanes.out / "provenance.json").read_text())["cohorts"]["nhanes"]["simulated"]
    external = pd.read_csv(nhanes.out / "gold/tables/table_1.csv")
    assert row(external, cohort="nhanes3", clock="gold", adjustment="age and sex")["hr_low"] > 1.05
    smoking = pd.read_csv(nhanes.out / "study/tables/table_2.csv")
    assert (smoking.query("clock == 'gold' and term == 'smoking_status: current'")["years_low"] > 0).all()


def test_nhanes_gives_the_known_added_values_and_the_step_of_its_new_analyser(nhanes):
    league = pd.read_csv(nhanes.out / "evidence/tables/table_1.csv")
    kdm, pca = (
        row(league, cohort="nhanes", set="blood-test clocks", predictor=p) for p in ("kdm", "pca_age")
    )
    found = [kdm["added"], kdm["added_low"], kdm["added_high"], pca["added"]]
    assert_allclose(found, [0.0088, 0.0064, 0.0112, 0.0112], atol=5e-5)
    step = row(pd.read_csv(nhanes.out / "evidence/tables/table_14.csv"), cohort="nhanes", marker="rdw")
    assert (step["from"], step["to"]) == (2011, 2013) and step["step_sd"] > 0


def test_without_the_clamped_people_the_gold_papers_ratio_is_replicated(nhanes):
    ratios = pd.read_csv(nhanes.out / "gold/tables/table_1.csv")
    found = row(ratios, cohort="nhanes", clock="gold", adjustment="none, without clamped people")
    assert found["hr"] == pytest.approx(1.154, abs=5e-4)


def test_gold_spline_beats_gold_and_sex_in_held_out_people(nhanes):
    league = pd.read_csv(nhanes.out / "evidence/tables/table_1.csv")
    assert (
        row(league, cohort="nhanes", set="blood-test clocks", predictor="gold_spline")[
            "c_over_gold_and_sex_low"
        ]
        > 0
    )


def test_part_of_the_panel_does_as_well_as_a_clock_refitted_on_it(nhanes):
    people = pd.read_parquet(nhanes.out / "cohorts/nhanes.parquet").query("age >= 20")
    people = people.assign(time=people["follow_up"], event=people["died"] == 1)
    train, held_out = (people[people["split"] == side] for side in ("train", "validation"))
    model, markers = load_model(nhanes.out / "models/gold_spline.json"), gold_spline.RECIPE.extra
    count, rng = markers[:8], np.random.default_rng(1)
    metabolic = [
        "albumin",
        "alp",
        "ast",
        "alt",
        "bilirubin",
        "creatinine",
        "bun",
        "potassium",
        "chloride",
        "glucose",
    ]
    korean = [
        "bmi",
        "waist",
        "sbp",
        "dbp",
        "glucose",
        "total_cholesterol",
        "hdl",
        "hemoglobin",
        "ast",
        "alt",
        "ggt",
        "creatinine",
    ]
    drawn = (list(rng.choice(markers, rng.integers(8, 25), replace=False)) for _ in range(10))
    complete = held_out.dropna(subset=markers)
    whole = model.score(complete).age
    for panel in (count, metabolic, [*count, *metabolic], korean, *drawn):
        columns, judged = ["age", "male", *panel], held_out.dropna(subset=panel)
        refit = spline_fit.fit(train, list(map(standard_input, panel)))
        ages = [clock.score(clock.view(judged[columns])).age for clock in (model, refit)]
        ours, refitted = concordance(judged["time"].to_numpy(), judged["event"].to_numpy(), ages).values
        ends = model.score(model.view(complete[columns])).extras
        covered = np.mean((ends["age_low"] < whole) & (whole < ends["age_high"]))
        reach = np.median(ends["age_high"] - ends["age_low"]) / 2
        print(
            f"{len(panel)} markers: C {ours:.4f}, refitted {refitted:.4f}; ±{reach:.1f} covers {covered:.1%}"
        )
        assert ours >= refitted - 0.001 and 0.93 <= covered <= 0.97


@pytest.mark.parametrize("name", ["danhi", "gold_spline", "gold_spline_history", "kdm", "mahalanobis"])
def test_the_shipped_models_are_what_the_workflow_trains(nhanes, name):
    people = nhanes.people("nhanes")
    assert_allclose(load_model(f"{name}_nhanes").score(people).age, people[f"{name}_age"], atol=1e-6)


def test_a_file_that_cdc_revised_is_recorded_and_warned_of(shared, tmp_path, caplog):
    for path in (shared / "data/nhanes").iterdir():
        (tmp_path / path.name).symlink_to(path)
    (mortality,) = tmp_path.glob("NHANES_2017*.gz")
    mortality.with_suffix("").write_bytes(
        b"".join(gzip.decompress(mortality.read_bytes()).splitlines(True)[:-1])
    )
    notes = tidy_cohort(Cohort.parse({"source": "nhanes", "cycles": [2017]}), tmp_path, "http://127.0.0.1:1")[
        1
    ]["notes"]
    assert [note[:11] for note in notes if "checksum" in note] == [
        "NHANES_2017"
    ] and "may have revised" in caplog.text


def test_flchain(tmp_path):
    study = Study(tmp_path, **shipped("flchain"))
    study.run()
    assert (
        row(pd.read_csv(study.out / "evidence/tables/table_1.csv"), predictor="gold")[
            "c_over_age_and_sex_low"
        ]
        > 0
    )
