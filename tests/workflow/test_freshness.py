"""After a change, the workflow rebuilds what depends on it, and nothing else."""

import ast
import hashlib
import json
import os
import re
import resource
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, Study, tiny_study

from bioclocks.figures.tables import write_result
from bioclocks.pipeline.batches import analysis_batches, scoring_batches
from bioclocks.pipeline.freshness import files_used_by, source_of
from bioclocks.pipeline.layout import Layout
from bioclocks.settings import merge

FIGURE = "results/test/danhi/figures/figure_4.pdf"
TARGETS = ["scores", FIGURE, "results/test/danhi/tables/table_s3.csv"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = tiny_study(tmp_path_factory.mktemp("finished"))
    study.printed = study.run(*TARGETS)
    return study


@pytest.fixture
def study(finished, tmp_path):
    shutil.copytree(finished.folder, tmp_path / "study")
    return Study(tmp_path / "study", **finished.config)


def of_kind(pending, *kinds):
    return {name for name in pending if name.startswith(kinds)}


def test_a_run_prints_a_line_for_each_stage_and_says_where_its_results_are(finished):
    lines = finished.printed.splitlines()
    stages = ["Read the data", "Trained the clocks", "Scored", "Computed the tables", "Drew the figures"]
    assert all(sum(stage in line for line in lines) == 1 for stage in stages) and len(lines) < 15
    assert lines[-1].endswith("Done. The results are in results/test")
    (log,) = (finished.folder / ".snakemake/log").iterdir()
    assert "Rule: danhi_fit" in log.read_text()


def test_a_second_run_does_nothing(study):
    assert "Nothing to be done" in study.run(*TARGETS)


def test_new_data_with_an_older_time_give_a_clean_runs_results_on_any_cores_and_leave_other_cohorts_alone(
    study, tmp_path
):
    before, untouched = study.results(), (study.out / "models/gold.json").stat().st_mtime_ns
    clean = tiny_study(tmp_path / "clean")
    for folder in (study.folder, clean.folder):
        pd.read_csv(folder / "clinic.csv")[500:].to_csv(folder / "clinic.csv", index=False)
        os.utime(folder / "clinic.csv", (1e9, 1e9))
    study.run(*TARGETS)
    clean.run(*TARGETS, cores=1)
    assert study.results() == clean.results()
    assert study.results()["models/danhi.json"] != before["models/danhi.json"]
    assert (study.out / "models/gold.json").stat().st_mtime_ns == untouched


def test_data_count_by_their_content_and_not_by_size_or_time(study):
    path = study.folder / "elders.csv"
    before = path.stat()
    path.touch()
    assert not study.pending(*TARGETS)
    path.write_text(path.read_text().replace(",M,", ",F,", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert of_kind(study.pending(*TARGETS), "cohorts") == {"cohorts/elders.parquet"}


def test_a_project_copied_without_snakemakes_records_follows_its_config(study):
    shutil.rmtree(study.folder / ".snakemake")
    study.config = merge(study.config, {"gold": {"markers": ["glucose"]}})
    study.run("results/test/models/gold.json")
    assert [
        marker["name"] for marker in json.loads((study.out / "models/gold.json").read_text())["inputs"]
    ] == ["glucose"]
    pending = study.pending(*TARGETS)
    assert {"models/danhi.json", "danhi/tables/table_s3.csv"} <= pending and "models/gold.json" not in pending


@pytest.mark.parametrize("target", ["scores", "results/test/provenance.json"])
def test_outputs_that_the_study_no_longer_has_go_and_a_users_files_stay(study, target):
    own, edited = study.out / "danhi/figures/figure_99.csv", study.out / "danhi/figures/figure_4.csv"
    for path in (own, edited):
        path.write_text("mine")
    study.config = {key: value for key, value in study.config.items() if key != "danhi"}
    study.run(target)
    assert set((study.out / "danhi").rglob("*")) == {own.parent, own, edited}
    assert not (study.out / "models/danhi.json").exists() and (study.out / "models/gold.json").exists()
    assert "Nothing to be done" in study.run(target)


@pytest.mark.parametrize(
    ("change", "models", "tables"),
    [
        ({"evaluation": {"min_events": 5}}, set(), {"table_s3"}),
        ({"gold": {"method": "cox"}}, {"gold"}, set()),
        ({"danhi": {"outlier_percent": 1}}, {"danhi"}, {"table_s3", "figure_4"}),
        ({"cohorts": {"elders": {"label": "The old"}}}, set(), set()),
    ],
)
def test_a_setting_reruns_only_what_reads_it(study, change, models, tables):
    study.config = merge(study.config, change)
    pending = study.pending(*TARGETS)
    assert of_kind(pending, "models", "cohorts") == {f"models/{name}.json" for name in models}
    items = {Path(name).stem for name in of_kind(pending, "danhi") if name.endswith("csv")}
    assert items & {"table_s3", "figure_4"} == tables and bool(items) == bool(tables)
    assert "provenance.json" in pending


def redone(study, log):
    return re.findall(r"Making results/test/(.*)", (study.out / "logs" / log).read_text())


def test_a_job_of_many_items_redoes_only_those_that_changed_or_were_deleted_or_forced(study, tmp_path):
    table = "results/test/danhi/tables/table_s3.csv"
    every = redone(study, "analyse/danhi_survival.log")
    study.run(table, "--forcerun", "analyse_danhi_survival")
    assert redone(study, "analyse/danhi_survival.log") == every

    (study.folder / table).unlink()
    study.run(table)
    assert redone(study, "analyse/danhi_survival.log") == ["danhi/tables/table_s3.csv"]

    before = study.results()
    study.config = merge(study.config, {"evaluation": {"horizon": 5}})
    study.run(table)
    changed = {name for name, content in study.results().items() if content != before[name]}
    assert changed and changed <= set(redone(study, "analyse/danhi_survival.log")) < set(every)
    for item in (Path(name).stem for name in every):
        write_result(study.table("danhi", item), tmp_path / "fresh.csv")
        (made,) = study.out.glob(f"danhi/*/{item}.csv")
        assert made.read_bytes() == (tmp_path / "fresh.csv").read_bytes()


def test_on_a_large_cohort_each_score_and_table_has_a_job_of_its_own():
    def steps_in_a_job(people):
        cohort = {"simulate": {"design": "survey", "people": people}}
        layout = Layout({"name": "size", "cohorts": {"all": cohort}, "gold": {"cohort": "all"}})
        batches = [*scoring_batches(layout), *analysis_batches(layout)]
        return [len(batch.steps) for batch in batches], sorted(path for b in batches for path in b.outputs)

    (small, outputs), (large, same_outputs) = steps_in_a_job(30_000), steps_in_a_job(3_000_000)
    assert len(small) == 5 and set(large) == {1} and outputs == same_outputs


@pytest.mark.parametrize(
    ("edited", "rebuilt", "kept"),
    [
        (
            "figures/style.py",
            "danhi/figures/figure_4.pdf",
            ("models", "scores", "work", "danhi/tables", "danhi/figures/figure_4.csv"),
        ),
        ("stats/gompertz.py", "models/gold.json", ("models/danhi", "cohorts", "work/danhi")),
        ("stats/roc.py", "models/danhi.json", ("models/gold", "cohorts")),
        (
            "evaluation/hazards.py",
            "danhi/tables/table_s3.csv",
            ("models", "scores", "work", "danhi/figures/figure_4"),
        ),
    ],
)
def test_editing_the_library_reruns_what_uses_it(study, tmp_path, edited, rebuilt, kept):
    for folder in ("src", "resources", "workflow"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.dat", "*.xpt"))
    with (tmp_path / "src/bioclocks" / edited).open("a") as source:
        source.write("\nEDITED = True\n")
    pending = study.pending(*TARGETS, env=os.environ | {"PYTHONPATH": str(tmp_path / "src")})
    assert rebuilt in pending and not of_kind(pending, *kept)


def test_every_import_of_the_library_is_followed():
    for path in [*(ROOT / "src").rglob("*.py"), *(ROOT / "workflow/scripts").glob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("bioclocks") for alias in node.names), path
            if isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("bioclocks.")):
                for alias in node.names:
                    member = source_of(f"{node.module}.{alias.name}")
                    assert (member if member.exists() else source_of(node.module)) in files_used_by(path)


@pytest.mark.parametrize(
    ("module", "read"),
    [
        ("markers.dictionary", "spelling.py"),
        ("markers.spelling", "markers.yaml"),
        ("sources.nhanes.tidy", "nhanes_checksums.tsv"),
        ("sources.simulate.population", "korea.csv"),
        ("study.report.reported", "reported.yaml"),
        ("study.report.page", "card.html"),
    ],
)
def test_the_files_that_code_reads_count_as_code(module, read):
    assert read in [path.name for path in files_used_by(source_of(f"bioclocks.{module}"))]


def test_a_run_records_its_inputs_settings_and_versions(finished):
    record = json.loads((finished.out / "provenance.json").read_text())
    checksum = hashlib.sha256((finished.folder / "clinic.csv").read_bytes()).hexdigest()
    assert record["cohorts"]["clinic"]["sha256"] == {"clinic.csv": checksum}
    assert (record["seed"], record["versions"]["pandas"]) == (1, pd.__version__)
    assert record["config"]["danhi"]["outlier_percent"] == 0.05


def test_a_full_disk_leaves_nothing_that_passes_for_complete(study, finished):
    """A limit on file size fails a write midway, as a full disk does."""
    (study.out / "cohorts/clinic.parquet").unlink()
    shutil.rmtree(study.out / "scores")
    log = study.run(
        *TARGETS, ok=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2)
    )
    assert "no space left for results/test/cohorts/clinic.parquet" in log
    assert [path.name for path in (study.out / "cohorts").iterdir()] == ["elders.parquet"]
    study.run(*TARGETS)
    assert study.results() == finished.results()
