"""The lines and tables of docs/install.md, put to the resolvers for each system. Nothing is installed."""

import json
import os
import re
import subprocess

import pytest
from support import ROOT, run

pytestmark = pytest.mark.slow
PAGE = (ROOT / "docs/install.md").read_text(encoding="utf-8")
PIP_LINE, CONDA_LINE = re.findall(r"```sh\n(.+)\n```", PAGE)
CONDA_CREATE, _, CONDA_THEN_PIP = CONDA_LINE.split(" && ")
GLIBC, MACOS = re.search(r"glibc (\d+\.\d+) or macOS (\d+)", PAGE).groups()
OLDEST_SYSTEMS = {
    "CONDA_OVERRIDE_GLIBC": GLIBC,
    "CONDA_OVERRIDE_OSX": MACOS,
    "MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0",
}
# What uv and conda call each system.
SYSTEMS = {
    "Linux x86-64": (f"x86_64-manylinux_{GLIBC.replace('.', '_')}", "linux-64"),
    "Linux ARM": (f"aarch64-manylinux_{GLIBC.replace('.', '_')}", "linux-aarch64"),
    "macOS Intel": ("x86_64-apple-darwin", "osx-64"),
    "macOS Apple Silicon": ("aarch64-apple-darwin", "osx-arm64"),
    "Windows x86-64": ("x86_64-pc-windows-msvc", "win-64"),
}
# These have no wheels, and nothing to compile.
PURE_PYTHON = {"autograd-gamma", "connection-pool"}


def cells(heading):
    """The table under a heading, by its row and column."""
    lines = re.findall(r"^\| (.+) \|$", PAGE.split(f"## {heading}\n")[1].split("\n## ")[0], re.MULTILINE)
    (_, *columns), *rows = (line.split(" | ") for line in lines)
    return {(row[0], column): cell for row in rows for column, cell in zip(columns, row[1:], strict=True)}


TO_COMPILE, TRIED = cells("What pip would have to compile"), cells("What has been tried")


@pytest.fixture(scope="module")
def without_wheels(program, tmp_path_factory):
    """Resolves the pip line once for all systems, and returns what one of them would have to compile."""
    uv, folder = program("uv"), tmp_path_factory.mktemp("lock")
    constraints, project = re.fullmatch(r"pip install -c (\S+) -e (\S+)", PIP_LINE).groups()
    run(
        *(uv, "pip", "compile", f"{project}/pyproject.toml", "--constraints", constraints, "--universal"),
        *("--python-version", "3.11", "--output-file", folder / "pylock.toml"),
        folder=ROOT,
    )

    def find(system, python):
        plan = [uv, "pip", "install", "--dry-run", "--target", "site", "-r", "pylock.toml"]
        plan += [
            "--python-platform",
            SYSTEMS[system][0],
            "--python-version",
            python,
            "--only-binary",
            ":all:",
        ]
        found = set()
        while complaint := complaint_of(*plan, "--no-binary", ",".join(found | PURE_PYTHON), folder=folder):
            lacking = re.search(r"`(\S+)` can't be installed .* has no binary distribution", complaint)
            assert lacking and lacking[1] not in found, complaint
            found.add(lacking[1])
        return found

    return find


def complaint_of(*command, folder=None):
    variables = os.environ | OLDEST_SYSTEMS
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    said = " ".join(f"{done.stdout} {done.stderr}".split())  # they wrap their lines to the terminal
    return f"{said} ({done.returncode})" if done.returncode else None


@pytest.mark.parametrize(("system", "column"), TO_COMPILE)
def test_pip_resolves_and_would_compile_just_what_the_docs_say(without_wheels, system, column):
    found = without_wheels(system, column.removeprefix("Python "))
    assert (", ".join(sorted(found)) or "nothing") == TO_COMPILE[system, column]


def conda_dry_run(program, system):
    return [program("micromamba"), *CONDA_CREATE.split()[1:], "--platform", SYSTEMS[system][1], "--dry-run"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_conda_line_resolves(program, system):
    complaint = complaint_of(*conda_dry_run(program, system))
    if TRIED[system, "conda line"] == "untried" and re.search(
        r"scikit-survival .* not exist", complaint or ""
    ):
        pytest.skip(f"NOT RESOLVED, as the docs say: this channel lacks that scikit-survival for {system}")
    assert not complaint


def test_after_conda_pip_has_nothing_to_compile_on_any_system(program, without_wheels):
    assert CONDA_THEN_PIP == PIP_LINE
    plan = json.loads(run(*conda_dry_run(program, "Linux x86-64"), "--json").stdout)
    brought = {package["name"]: package["version"] for package in plan["actions"]["LINK"]}
    pinned = (ROOT / "envs/constraints.txt").read_text().split()
    for system in SYSTEMS:
        for name in without_wheels(system, brought["python"]):
            assert f"{name}=={brought.get(name)}" in pinned, system
