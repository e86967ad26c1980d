"""The examples in the README and the docs run, and print what they show."""

import inspect
import os
import re
import shutil
import sys

import pytest
import yaml
from support import BIOCLOCKS, ROOT, Study, clinic, run

import bioclocks

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_readmes_commands_print_what_it_shows():
    (session,) = blocks("README.md", "console")
    command, shown = session.removeprefix("$ ").split("\n", 1)
    done = run(
        "bash", "-c", command, folder=ROOT, env=os.environ | {"PATH": f"{BIOCLOCKS.parent}:{os.defpath}"}
    )
    assert done.stdout + done.stderr == shown


@pytest.mark.parametrize(
    ("page", "number", "printed"),
    [
        ("README.md", 0, "50.44"),
        ("docs/api.md", 0, "gold_years_kappa"),
        ("docs/api.md", 1, "age_and_sex"),
        ("docs/api.md", 2, "kappa: Q4"),
    ],
)
def test_the_python_examples_run(tmp_path, page, number, printed):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert printed in run(sys.executable, "-c", blocks(page, "python")[number], folder=tmp_path).stdout


def test_the_api_page_and_the_docstrings_name_every_parameter():
    page = (ROOT / "docs/api.md").read_text()
    for function in (
        bioclocks.score,
        bioclocks.fit,
        bioclocks.evaluate,
        bioclocks.associate,
        bioclocks.load_model,
    ):
        described = inspect.getdoc(function).split("Parameters")[1].split("Returns")[0]
        for name in inspect.signature(function).parameters.keys() - {"settings"}:
            assert re.search(rf"^(\w+, )*{name}\b", described, re.MULTILINE) and name in page, name


def test_the_example_study_runs(tmp_path):
    clinic().to_csv(tmp_path / "clinic.csv", index=False)
    study = Study(tmp_path, **yaml.safe_load(blocks("docs/own-study.md", "yaml")[0])).score_in_process()
    assert set(study.table("study", "table_2").dropna(subset="years")["clock"]) == {"phenoage", "grimage"}


def test_a_trained_clock_a_published_one_and_an_analysis_are_each_one_file(tmp_path):
    for folder in ("src", "resources", "config"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.xpt", "*.dat"))
    for example in blocks("docs/architecture.md", "python"):
        (tmp_path / example.splitlines()[0].removeprefix("# ")).write_text(example)
    (tmp_path / "resources/models/example_age.json").write_text(blocks("docs/architecture.md", "json")[0])
    script = """
import bioclocks, numpy, yaml
from bioclocks.pipeline.layout import Layout
from support import OUTCOME, UNITS, simulated
people = simulated("survey", 500).query("age >= 20")
model = bioclocks.fit("regression_age", people, units=UNITS)
assert abs(bioclocks.score(people, model, units=UNITS)["regression_age_diff"].mean()) < 1e-6
older = bioclocks.evaluate(people, "example_age", units=UNITS, **OUTCOME).tables["table_20"]["percent_older"]
assert older.item() == 100 * (20 - 5 * people["albumin"] + 1.5 * numpy.log(people["crp"]) > 5).mean() > 0
layout = Layout(yaml.safe_load(open("config/config.yaml")))
print(layout.item_files(layout.catalogue["evidence"]["table_1"]))
"""
    variables = os.environ | {"PYTHONPATH": f"{tmp_path / 'src'}:{ROOT / 'tests'}"}
    league = run(sys.executable, "-c", script, folder=tmp_path, env=variables).stdout
    assert "scores/survey/regression_age" in league and "scores/survey/example_age" in league


def test_links_between_pages_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):]+)\)", page.read_text())]
    assert len(links) > 20
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        headings = target.read_text().lower().replace("`", "") if anchor else ""
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in headings, link
