"""bioclocks installed in a clean environment, and used outside the checkout."""

import io
import os
import sys

import pandas as pd
import pytest
import yaml
from support import ROOT, run, tiny_study

pytestmark = pytest.mark.slow
MODULE = """\
from bioclocks.bundle import ROOT


configfile: "study.yaml"


module clocks:
    snakefile:
        str(ROOT / "workflow" / "Snakefile")
    config:
        config


use rule * from clocks as clocks_*
"""


def install(folder, requirement):
    """Returns how to run a command in that environment."""
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", "-c", ROOT / "envs/constraints.txt", requirement)
    variables = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")}
    variables["PATH"] = f"{folder}/venv/bin:/usr/bin:/bin"
    return lambda *command, inside=folder: run(*command, folder=inside, env=variables)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "git":
        return install(folder, f"git+file://{ROOT}")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return install(folder, next(folder.glob("*.whl")))


def test_scoring(installed, tmp_path):
    (tmp_path / "one.csv").write_text("age,creatinine (mg/dL),glucose (mmol/L),crp (mg/L)\n50,1,5,3\n")
    scored = pd.read_csv(
        io.StringIO(installed("bioclocks", "score", tmp_path / "one.csv", "--model", "light_nhanes").stdout)
    )
    assert scored["light_nhanes_age"].item() == pytest.approx(50.440, abs=5e-4)


def test_init_then_the_demos_plan_and_a_small_study_to_its_report(installed, tmp_path):
    installed("bioclocks", "init", tmp_path)
    assert "danhi_fit" in installed("snakemake", "--dry-run", inside=tmp_path).stdout
    cohorts = {"survey": {"simulate": {"design": "survey", "people": 1000}}}
    study = {"name": "small", "cohorts": cohorts, "clocks": ["phenoage"], "study": {"cohort": "survey"}}
    (tmp_path / "small.yaml").write_text(yaml.safe_dump(study | {"evidence": False}))
    installed("snakemake", "--cores", 2, "--configfile", "small.yaml", inside=tmp_path)
    assert "They replicate nothing" in (tmp_path / "results/small/report.html").read_text()


def test_use_as_a_module(installed, tmp_path):
    study = tiny_study(tmp_path)
    study.command()
    (tmp_path / "Snakefile").write_text(MODULE)
    installed(
        "snakemake", "clocks_scores", "results/test/danhi/figures/figure_4.pdf", "--cores", 2, inside=tmp_path
    )
    assert study.people("elders")["gold_age"].notna().all()
