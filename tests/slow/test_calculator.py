"""The calculator in Chromium. Its script scores a second time, so the library is its oracle."""

import json
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from support import ROOT
from typer.testing import CliRunner

import bioclocks
from bioclocks.cli.app import app
from bioclocks.clocks.inputs import Input
from bioclocks.clocks.linear import Formula, Linear
from bioclocks.clocks.model import Provenance
from bioclocks.clocks.registry import load_model, shipped_models
from bioclocks.errors import BioclocksError
from bioclocks.markers.derived import DERIVED
from bioclocks.markers.dictionary import dictionary
from bioclocks.pages.calculator import calculator_page

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
PEOPLE = 200
ADDITIVE = [name for name in shipped_models() if load_model(name).additive]
STORED = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("tests/stored/*/gold*.json"))
# It gives the columns of `bioclocks.score`, and the peers' parts.
ASSESS = """(people) => JSON.stringify(JSON.parse(people).map(([entries, sex]) => {
    const { result } = assess(calculator, new Map(Object.entries(entries)), sex);
    if (!result) return {};
    const { age, diff, reach, percentile, baseline, parts, typical = [] } = result;
    const named = (start, own) => Object.fromEntries([...own].map(([name, years]) => [start + name, years]));
    return { age, diff, percentile, age_low: age - reach, age_high: age + reach, years_baseline: baseline,
             ...named("years_", parts), ...named("typical_", typical) };
}))"""
LIGHT = {"Creatinine": ("97", "umol/L"), "Glucose": ("6,1", "mmol/L"), "CRP": ("2.5", "mg/L")}


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright  # the first tier collects this file without it

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium")).new_context()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a model's page, and afterwards requires that it asked for nothing and logged nothing."""

    @contextmanager
    def opened(model, width=1200):
        path, page, noise = tmp_path / "calculator.html", browser.new_page(), []
        path.write_text(calculator_page(model), encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "request", "dialog"):
            page.on(event, lambda what: noise.append(getattr(what, "url", what)))
        page.goto(path.as_uri())
        yield page
        assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
        assert noise == [path.as_uri()]
        page.close()

    return opened


def seeded_people(model, without=()):
    """Each row has its own units. A marker that is `without` gives way to what it is worked out from."""
    random = np.random.default_rng(16)
    people = {
        "age": random.uniform(12, 100, PEOPLE).round(1),
        "sex": random.choice(["male", "female"], PEOPLE),
    }
    people["age"][:3], people["sex"][3:8] = (np.nan, 130, 20), ""
    inputs = {marker.name: marker for marker in model.inputs}
    parts = [part for name in without for part in DERIVED[name].parts]
    # Whole rows, rows with a gap or two, and for a clock that allows it, nearly empty ones.
    lost = random.choice([0, 0, 1 / len(inputs), model.max_missing / 2, model.max_missing], PEOPLE)
    for name in dict.fromkeys(name for name in [*inputs, *parts] if name not in without):
        marker = dictionary()[name] if name in parts or inputs[name].kind == "marker" else None
        if not marker:
            values = random.normal(size=PEOPLE)
        elif marker.answers:
            values = random.choice(list(marker.answers), PEOPLE).astype(float)
        else:
            values = random.uniform(*marker.median, PEOPLE)
            if not without:
                extreme = random.random(PEOPLE) < 0.05
                values[extreme] = random.uniform(*marker.usual, extreme.sum())
            values[random.random(PEOPLE) < 0.1 / len(inputs)] = 3 * marker.possible[1]
            units = people[f"{name}_unit"] = random.choice(marker.accepted_units, PEOPLE)
            values = np.array([marker.in_unit(*own) for own in zip(values, units, strict=True)])
        people[name] = np.where(random.random(PEOPLE) < lost, np.nan, values)
    return pd.DataFrame(people)


def as_typed(model, people):
    """Every other person writes a decimal comma."""
    inputs = {marker.name: marker for marker in model.inputs}
    names = [name for name in people if name != "sex" and not name.endswith("_unit")]
    for number, row in enumerate(people.to_dict("records")):
        entries = {}
        for name in (name for name in names if not np.isnan(row[name])):
            key, unit = (inputs[name].column, inputs[name].unit) if name in inputs else (name, "years")
            text = f"{row[name]:.15f}".replace(".", ".,"[number % 2])
            entries[key] = {"text": text, "unit": row.get(f"{name}_unit", unit or "")}
        yield entries, row["sex"]


def by_the_library(model, people):
    """It works a marker out only if its column is absent, so an empty field is an absent column."""
    empty = pd.Series("", people.index)
    for name, (parts, _) in DERIVED.items():
        if {name, *parts} <= set(people):
            empty[people[name].isna()] += f" {name} {name}_unit"
    groups = (own.drop(columns=absent.split()) for absent, own in people.groupby(empty))
    scored = pd.concat(bioclocks.score(own, model, explain=True, trust_units=True) for own in groups)
    return scored.sort_index().drop(columns=people.columns)


def require_agreement(page, model, people):
    found = pd.DataFrame(json.loads(page.evaluate(ASSESS, json.dumps(list(as_typed(model, people))))))
    scored = by_the_library(model, people)
    expected = scored.select_dtypes("number").rename(columns=lambda c: c.removeprefix(f"{model.name}_"))
    assert 60 < expected["age"].count() < PEOPLE
    assert scored[f"{model.name}_flag"].str.contains("impossible").any()
    if model.reference:
        male = people["sex"].map({"male": 1.0, "female": 0.0})
        typical = model.reference.typical_parts(people["age"].where(expected["age"].notna()), male)
        expected = expected.join(pd.DataFrame(typical).add_prefix("typical_"))
    if "years_baseline" not in expected:
        expected["years_baseline"] = 0 * expected["age"]
    found = found.dropna(axis=1, how="all").astype(float)
    pd.testing.assert_frame_equal(found, expected, check_like=True, rtol=0, atol=1e-6)


def fill(page, values):
    for label, (text, unit) in values.items():
        page.get_by_role("textbox", name=label, exact=True).fill(text)
        if unit:
            page.get_by_label(f"Unit of {label}", exact=True).select_option(unit)


def serious_findings(page):
    from axe_playwright_python.sync_playwright import Axe

    violations = Axe().run(page).response["violations"]
    return [found["id"] for found in violations if found["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("name", [*ADDITIVE, *STORED])
def test_it_equals_the_library(visit, name):
    model = load_model(name if name in ADDITIVE else ROOT / name)
    with visit(model) as page:
        require_agreement(page, model, seeded_people(model))


def test_it_works_out_markers_as_the_library_does(visit):
    names = [name for name in DERIVED if name != "glucose"]
    inputs = [Input(name=name, unit=dictionary()[name].unit) for name in names]
    formula = Formula(intercept=0, weights=dict.fromkeys(names, 0.1))
    model = Linear(inputs=inputs, ages=(20, 80), formulas={"all": formula})
    people = seeded_people(model, without=names)
    # Only the page checks a value that it has worked out, so these stay possible.
    people = people.assign(
        total_protein=7.5, total_protein_unit="g/dL", wbc=12.0, wbc_unit=dictionary()["wbc"].unit
    )
    with visit(model) as page:
        require_agreement(page, model, people)


def test_a_visitor_gets_the_library_s_result_by_keyboard(visit):
    model = load_model("light_nhanes")
    person = {
        "age": 61,
        "sex": "female",
        "creatinine (umol/L)": 97,
        "glucose (mmol/L)": 6.1,
        "crp (mg/L)": 2.5,
    }
    expected = bioclocks.score(pd.DataFrame([person]), model, explain=True).iloc[0]
    typical = model.reference.typical_parts([61], [0])["glucose"][0]
    with visit(model) as page:
        assert page.inner_text("#status") == "Still needed: age, Creatinine, Glucose, CRP."
        for keys in ("61", "F", "97", "umol", "6,1", "mmol", "2.5", "mg/L"):
            page.keyboard.press("Tab")
            page.keyboard.type(keys)
        assert page.inner_text("#age") == f"{expected['light_nhanes_age']:.1f}"
        assert f"Percentile {expected['light_nhanes_percentile']:.0f}:" in page.inner_text("#rank")
        bar = page.locator(".chart .adds", has_text="Glucose 6,1 mmol/L")
        assert (
            bar.locator(".years").inner_text() == f"{expected['light_nhanes_years_glucose'] - typical:+.1f}"
        )
        assert serious_findings(page) == []
        page.get_by_label("Sex").select_option("")
        assert "not people of the same age and sex" in page.inner_text("#against")
        page.get_by_role("button", name="Clear the form").click()
        page.locator("#age").wait_for(state="hidden")


def test_a_doubtful_value_is_questioned_and_gives_no_score(visit):
    with visit(load_model("light_nhanes")) as page:
        fill(page, LIGHT | {"Age": ("61", None)})
        for label, entry, question in [
            ("Creatinine", ("97", "mg/dL"), "97 mg/dL is not possible. Is it in umol/L?"),
            ("Creatinine", ("1,200", "umol/L"), "Is that 1200 or 1.2?"),
            ("CRP", ("<0.5", "mg/L"), "Type one number"),
            ("Glucose", ("99", "mmol/L"), "99 mmol/L is unusual. Is it in mg/dL?"),
        ]:
            fill(page, LIGHT)
            assert page.is_visible("#age")
            fill(page, {label: entry})
            assert question in page.locator(".field:has([aria-invalid=true])").inner_text()
            assert not page.is_visible("#age")
            assert page.inner_text("#status") == f"No score yet. Check: {label}."
        assert serious_findings(page) == []
        page.get_by_role("checkbox").check()
        assert "Very unusual, so worth checking: Glucose" in page.inner_text("#doubts")
        assert page.is_visible("#age")
        fill(page, {"Glucose": ("98", None)})
        assert not page.is_visible("#age")


def test_a_part_of_the_panel_on_a_phone(visit):
    model = load_model("gold_spline_history_nhanes")
    typed = {"Height": ("170", "cm"), "Weight": ("80", "kg"), "Systolic pressure": ("135", "mmHg")}
    typed |= LIGHT | {"Albumin": ("41", "g/L"), "Waist": ("99", "cm"), "Age": ("61", None)}
    person = {"height (cm)": 170, "weight (kg)": 80, "sbp": 135, "albumin (g/L)": 41, "waist (cm)": 99}
    person |= {"creatinine (umol/L)": 97, "glucose (mmol/L)": 6.1, "crp (mg/L)": 2.5, "health_rating": 3}
    expected = bioclocks.score(pd.DataFrame([person | {"age": 61, "sex": "male"}]), model).iloc[0]
    age, low, high = (f"{expected[f'{model.name}_age{end}']:.1f}" for end in ("", "_low", "_high"))
    with visit(model, width=360) as page:
        page.get_by_text("Or work it out from: Height, Weight").click()
        fill(page, typed)
        page.get_by_label("Sex").select_option("Male")
        assert page.inner_text("#status") == "Still needed: any 1 more of the markers."
        page.get_by_label("Self-rated health").select_option("Fair")
        assert page.inner_text("#age") == age
        assert f"{low} to {high}" in page.inner_text("#interval")
        assert page.locator(".chart .estimated").count() == len(model.inputs) - 8
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert serious_findings(page) == []


def test_names_stay_text(visit):
    name = '</script><script>alert(1)</script><img src="x">'
    model = Linear(
        title=name,
        provenance=Provenance(source=name, notes=[name], simulated=True),
        inputs=[Input(name=name, kind="custom", unit=name), Input(name="__proto__", kind="custom")],
        ages=(20, 80),
        formulas={"all": Formula(intercept=0, weights={name: 2, "__proto__": 1})},
    )
    with visit(model) as page:
        fill(page, {"Age": ("50", None), name: ("1,5", None), "__proto__": ("-1", None)})
        assert page.inner_text("#age") == "52.0"
        assert name in page.inner_text("h1") and name in page.inner_text(".chart")
        assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
        assert "SIMULATED" in page.inner_text("header")


def test_the_command_writes_a_page_or_says_why_not(tmp_path):
    def command(model, name):
        return CliRunner().invoke(app, ["calculator", "--model", model, "-o", str(tmp_path / name)]).exception

    for model, name, reason in [("danhi_nhanes", "a.html", "not a sum"), ("phenoage", "a.json", "in .html")]:
        assert isinstance(error := command(model, name), BioclocksError) and reason in str(error)
    assert command("phenoage", "b.html") is None
    assert [path.name for path in tmp_path.iterdir()] == ["b.html"]
    assert "default-src 'none'" in (tmp_path / "b.html").read_text(encoding="utf-8")
