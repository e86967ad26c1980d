"""A cluster, a conda environment or a run full of kills gives what a plain local run does."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import accumulate

import pandas as pd
import pytest
import yaml
from pandas.testing import assert_frame_equal
from support import ROOT, run, tiny_study

pytestmark = pytest.mark.slow
TARGETS = ["scores", "results/test/danhi/figures/figure_5.pdf"]
TEN_AGES = {"cohort": "clinic", "model_ages": [45, 54]}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    study = tiny_study(tmp_path_factory.mktemp("local"), danhi=TEN_AGES)
    study.run(*TARGETS)
    return study


@pytest.fixture
def study(tmp_path):
    return tiny_study(tmp_path, danhi=TEN_AGES)


@pytest.mark.skipif(
    not os.environ.get("CI"),
    reason="it installs and starts Slurm as root: set CI=true on a throwaway machine",
)
def test_slurm(study, local):
    polling = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"]
    command = study.command(
        *TARGETS, *polling, "--seconds-between-status-checks", "2", profile="slurm", cores=4
    )
    done = run(ROOT / "tests/slow/slurm.sh", *command, folder=study.folder, timeout=900)
    assert study.results() == local.results()
    submitted = [line for line in done.stdout.splitlines() if line.startswith("submitted")]
    assert all("COMPLET" in line for line in submitted)
    assert sum("danhi_fit" in line for line in submitted) == 1, submitted
    assert not [line for line in submitted if "draw" in line or "provenance" in line]


def test_a_generic_scheduler_whose_first_attempts_fail_gets_larger_requests(study, local):
    # A job that asks for little memory finds no library path for Python, and so dies.
    (study.folder / "submit.sh").write_text(
        'echo "$1 $2 $3" >> submitted\n'
        "if [[ $1 == danhi_design && $2 -lt 1000 ]]; then export PYTHONHOME=/nowhere; fi\n"
        'bash "$4" >> jobs.log 2>&1 &\necho $!\n'
    )
    submit = ["--cluster-generic-submit-cmd", "bash submit.sh {name} {resources.mem_mb} {resources.runtime}"]
    command = study.command(
        "results/test/models/danhi.json", *submit, "--seconds-between-status-checks", "1", profile="cluster"
    )
    run(*command, folder=study.folder, timeout=600)
    assert study.results()["models/danhi.json"] == local.results()["models/danhi.json"]
    requests = pd.read_csv(study.folder / "submitted", sep=" ", names=["job", "memory", "minutes"])
    first, second = requests.query("job == 'danhi_design'")[["memory", "minutes"]].to_numpy()
    assert second == pytest.approx(2 * first, abs=1)


def test_grid_engine_is_asked_for_a_groups_memory_once_and_not_for_each_slot(study, local):
    documented = re.search(r"# Grid Engine: (.+)", (ROOT / "profiles/cluster/config.yaml").read_text())[1]
    (study.folder / "qsub").write_text(
        'echo "$NEEDS $*" >> submitted\nbash "${@: -1}" >> jobs.log 2>&1 &\necho $!\n'
    )
    submit = ["--cluster-generic-submit-cmd", f"NEEDS={{resources.mem_mb}} bash {documented}"]
    command = study.command(
        "results/test/models/danhi.json",
        *submit,
        "--seconds-between-status-checks",
        "1",
        profile="cluster",
        cores=4,
    )
    run(*command, folder=study.folder, timeout=600)
    assert study.results()["models/danhi.json"] == local.results()["models/danhi.json"]
    asked = re.findall(
        r"^(\d+) .* smp (\d+) -l h_vmem=(\d+)M", (study.folder / "submitted").read_text(), re.M
    )
    assert {slots for _, slots, _ in asked} == {"1", "4"}
    for needs, slots, each in (map(int, request) for request in asked):
        assert needs <= slots * each < needs + slots


LOCAL_AND_SUBMITTED = """
rule all:
    input: expand("{where}/{n}", where=["here", "away"], n=range(6))

rule here:
    output: "here/{n}"
    localrule: True
    shell: "echo 1 >> running; sleep 1; echo -1 >> running; touch {output}"

rule away:
    output: "away/{n}"
    shell: "touch {output}"
"""
# Starts no job until all six are in its queue.
PATIENT_QUEUE = """
echo $1 >> queued
(until [[ $(wc -l < queued) == 6 ]]; do sleep 0.2; ((SECONDS < 60)) || exit; done; bash $1) >> jobs.log 2>&1 &
echo $!
"""


@pytest.mark.parametrize("name", ["cluster", "slurm"])
def test_two_jobs_at_most_run_on_the_login_node_and_submitted_ones_do_not_count(tmp_path, name):
    profile = yaml.safe_load((ROOT / "profiles" / name / "config.yaml").read_text())
    profile |= {"executor": "cluster-generic", "cluster-generic-submit-cmd": "bash submit.sh"}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(profile))
    (tmp_path / "Snakefile").write_text(LOCAL_AND_SUBMITTED)
    (tmp_path / "submit.sh").write_text(PATIENT_QUEUE)
    polling = ["--seconds-between-status-checks", 1]
    run(sys.executable, "-m", "snakemake", "--workflow-profile", ".", *polling, folder=tmp_path, timeout=120)
    assert max(accumulate(map(int, (tmp_path / "running").read_text().split()))) == 2


def test_conda(study, local, program):
    program("conda")
    assert "Activating conda environment" in study.run(*TARGETS, "--software-deployment-method", "conda")
    for table in ("danhi/tables/table_s3.csv", "danhi/figures/figure_5.csv"):
        assert_frame_equal(pd.read_csv(study.out / table), pd.read_csv(local.out / table), rtol=1e-7)
    assert_frame_equal(study.people("elders"), local.people("elders"), rtol=1e-7)


def test_a_run_killed_at_ten_random_moments_resumes_to_the_same_results(study, local):
    rng, kills = random.Random(1), 0
    while kills < 10:
        process = subprocess.Popen(
            study.command(*TARGETS),
            cwd=study.folder,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started = any("Running" in line for line in process.stderr)
        time.sleep(rng.uniform(0, 3))
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        if process.returncode == -signal.SIGKILL:
            kills += 1
            study.run("--unlock")
        else:
            assert process.returncode == 0 or not started
            assert study.results() == local.results()
            (study.out / "cohorts/clinic.parquet").unlink()
    study.run(*TARGETS)
    assert study.results() == local.results()
