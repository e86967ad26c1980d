"""One person's page in a browser: on a desk, on a phone and on paper."""

import json
from io import BytesIO

import pytest
from explained import explain, visits_for

from bioclocks import load_model

pytestmark = pytest.mark.slow
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright  # the first tier collects this file without it

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


def opened(browser, path, width):
    from axe_playwright_python.sync_playwright import Axe

    page, errors, requests = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert not errors and requests == [page.url] and not page.locator("script").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    findings = Axe().run(page).response["violations"]
    assert not [finding["id"] for finding in findings if finding["impact"] in ("serious", "critical")]
    return page


@pytest.mark.parametrize(
    ("name", "gaps", "width"), [("linage2", 0, 1200), ("gold_spline_history_nhanes", 30, 320)]
)
def test_the_longest_pages_are_sound_and_print_on_two_sheets(browser, tmp_path, name, gaps, width):
    from pypdf import PdfReader

    table = visits_for(load_model(name), 20)
    table.iloc[::3, 4:20] = float("nan")
    page = opened(browser, explain(tmp_path, table.iloc[:, : table.shape[1] - gaps], name), width)
    assert page.locator(".chart li").count() > 40 and page.locator("circle").count() > 10
    sheets = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) <= 2 and "Made with bioclocks" in " ".join(sheets[-1].extract_text().split())


def test_users_text_stays_text(browser, tmp_path):
    model = {
        "format": 2,
        "form": "linear",
        "title": f"</title>{SCRIPT}",
        "provenance": {"source": SCRIPT, "simulated": True},
        "ages": [20, 80],
        "inputs": [{"name": "<script>", "kind": "custom", "mean": 1}],
        "formulas": {"all": {"intercept": 0, "weights": {"<script>": 1}}},
    }
    (tmp_path / "own.json").write_text(json.dumps(model))
    table = f"id,visit,age,<script>\n{SCRIPT},<b>,50,1\n{SCRIPT},{SCRIPT},51,2\n"
    page = opened(browser, explain(tmp_path, table, tmp_path / "own.json"), 320)
    for place in ("h1", "h1 + p", "svg", "table", "footer"):
        assert SCRIPT in page.locator(place).text_content()
    assert page.locator(".name").inner_text() == "<script> 2"
