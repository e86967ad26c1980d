"""bioclocks installed in a clean environment, and used outside the checkout."""

import html
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import ROOT, run, tiny_study

pytestmark = pytest.mark.slow
TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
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
    return lambda *command, inside, ok=True: run(*command, folder=inside, ok=ok, env=variables)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "git":
        return install(folder, f"git+file://{ROOT}")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return install(folder, next(folder.glob("*.whl")))


@dataclass
class Followed:
    """What the tutorial leaves. `printed` pairs each output that it shows with the real one."""

    folder: Path
    printed: list[tuple[str, str]]
    drafted: str = ""


@pytest.fixture(scope="module")
def tutorial(installed, tmp_path_factory):
    """Its `bash` blocks are run, and its `yaml` blocks written. A `text` block is a command's output."""
    done, blocks = Followed(tmp_path_factory.mktemp("tutorial"), []), BLOCK.findall(TUTORIAL)
    for (language, code), (following, shown) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        config = done.folder / "config/config.yaml"
        if language == "bash":
            ok = not shown.startswith("Error:")
            ran = installed("bash", "-ec", f"exec 2>&1\n{code}pwd", inside=done.folder, ok=ok)
            done.folder = Path(ran.stdout.splitlines()[-1]) if ok else done.folder
            if following == "text":
                done.printed.append((shown, ran.stdout))
        elif code.startswith("# The whole of config/config.yaml"):
            done.drafted = config.read_text()
            config.write_text(code)
        elif code.startswith("# Add to the end of config/config.yaml"):
            config.write_text(config.read_text() + code)
        else:
            assert language in ("sh", "text", "r"), code
    return done


def words(text):
    return " ".join(text.split())


def test_the_tutorials_commands_print_what_it_shows(tutorial):
    assert len(tutorial.printed) == TUTORIAL.count("```text")
    for shown, printed in tutorial.printed:
        for lines in shown.split("...\n"):
            assert lines in printed


def test_the_tutorial_marks_what_it_changes_in_the_drafted_file(tutorial):
    def settings(text):
        return {line.partition("#")[0].rstrip() for line in text.splitlines()}

    finished = (tutorial.folder / "config/config.yaml").read_text()
    changed = settings(tutorial.drafted) - settings(finished)
    assert {line for line in changed if "FILL_IN" not in line} == {"gold: {cohort: cohort}"}


def test_the_tutorial_quotes_its_own_report(tutorial):
    page = (tutorial.folder / "results/mystudy/report.html").read_text()
    report = words(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL)))
    assert "They replicate nothing" in report
    reading = BLOCK.sub("", TUTORIAL[TUTORIAL.index("## 6. Read the report") :])
    quotes = [words(quote.replace(">", "")) for quote in re.findall(r"(?:^>.*\n)+", reading, re.MULTILINE)]
    rows = [words(row.replace("|", " ")) for row in re.findall(r"^\|.*\| \d+ \|$", reading, re.MULTILINE)]
    estimates = re.findall(r"[\d.]+ \([\d.]+ to [\d.]+\)|−?\d+[.,]\d+|\b\d{3}\b", reading)
    assert quotes and rows and estimates
    for quoted in (*quotes, *rows, *estimates):
        assert re.search(rf"(?<![\d.,]){re.escape(quoted)}(?!\d)", report), quoted


def test_the_tutorials_r_code_gives_the_same_estimate_twice(tutorial, program):
    (code,) = [code for language, code in BLOCK.findall(TUTORIAL) if language == "r"]
    printed = run(program("Rscript"), "-", input=code, folder=tutorial.folder).stdout
    ours, rs = (float(line.removeprefix("[1]")) for line in printed.splitlines())
    assert ours == pytest.approx(rs, abs=1e-6)


def test_init_gives_the_demos_plan(installed, tmp_path):
    installed("bioclocks", "init", inside=tmp_path)
    assert "danhi_fit" in installed("snakemake", "--dry-run", inside=tmp_path).stdout


def test_use_as_a_module(installed, tmp_path):
    study = tiny_study(tmp_path)
    study.command()
    (tmp_path / "Snakefile").write_text(MODULE)
    installed(
        "snakemake", "clocks_scores", "results/test/danhi/figures/figure_4.pdf", "--cores", 2, inside=tmp_path
    )
    assert study.people("elders")["gold_age"].notna().all()
