"""What differs on Windows, on macOS or in a locked-down container, imitated."""

import ast
import errno
import io
import ntpath
import os
import posixpath
import sys
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pytest
import typer.core
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run, simulated

from bioclocks.bundle import PACKAGE
from bioclocks.cli import app
from bioclocks.cli.start import path_from
from bioclocks.cli.writers import write_table
from bioclocks.stats.compiled import compiled

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
# Runs each argument as a command. As on Windows, a file that is open or mapped cannot be moved or deleted.
AS_ON_WINDOWS = """
import os, sys, psutil
from bioclocks.cli.app import main

def refuse_if_open(event, arguments):
    if event in ("os.rename", "os.remove", "shutil.rmtree"):
        me = psutil.Process()
        held = [file.path + "/" for file in (*me.open_files(), *me.memory_maps())]
        for path in arguments[: 2 if event == "os.rename" else 1]:
            assert not [name for name in held if name.startswith(os.path.realpath(path) + "/")], (event, path)

sys.addaudithook(refuse_if_open)
for command in sys.argv[1:]:
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, (command, stop.code)
"""


@pytest.mark.skipif(
    sys.platform != "linux", reason="it imitates other systems by Linux's list of mapped files"
)
def test_every_command_works_with_an_ascii_console_and_moves_no_open_file(tmp_path):
    people = simulated("survey", 200)[["age", "sex"]].assign(id=range(200), 이름="Zoë")
    people = people.assign(**{"creatinine (µmol/L)": 80, "glucose (mmol/L)": 5, "crp (mg/L)": 2})
    people.to_csv(tmp_path / "in.csv", index=False)
    score = "score in.csv --model light_nhanes"
    commands = [
        *(f"{score} -o out.{kind}" for kind in ("csv", "csv", "csv.gz", "parquet", "xlsx")),
        score,
        "explain in.csv --model light_nhanes --id 1 -o person.html",
        "calculator --model light_nhanes",
        "models",
        "markers",
        "init study --data in.csv",
        "check study",
    ]
    done = run(
        *(sys.executable, "-c", AS_ON_WINDOWS, *commands),
        folder=tmp_path,
        env=os.environ | ASCII_LOCALE,
        encoding="utf-8",
    )
    assert (tmp_path / "out.csv").read_bytes().decode() in done.stdout
    assert pd.read_csv(tmp_path / "out.csv")["이름"].eq("Zoë").all()
    assert "No problem found" in done.stdout


def opens_text_in_the_locales_encoding(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    words = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
    if "utf-8" in words or "encoding" in [keyword.arg for keyword in call.keywords]:
        return False
    if name == "open":
        # An archive's or an image's `open` is given a name, where a path's is given a mode or nothing.
        is_a_files = isinstance(call.func, ast.Name) or not call.args or words[:1] in (["r"], ["w"], ["a"])
        return is_a_files and not {"rb", "wb"} & set(words)
    return name in ("read_text", "write_text")


def test_text_files_are_opened_in_a_stated_encoding():
    sources = list(PACKAGE.rglob("*.py"))
    assert not [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and opens_text_in_the_locales_encoding(node)
    ]


FOLDERS = st.lists(st.sampled_from(["data", "Data", "my study", "é"]), max_size=4)


@given(FOLDERS, FOLDERS, st.sampled_from(["C:/", "D:/", "//server/share/"]))
def test_a_study_names_its_data_with_slashes_from_any_drive(study, data, drive):
    folder, file = PureWindowsPath("C:/", *study), PureWindowsPath(drive, *data, "a.csv")
    written = path_from(folder, file)
    assert "\\" not in written
    assert PureWindowsPath(ntpath.normpath(folder / written)) == file
    assert PureWindowsPath(written).is_absolute() == (drive != "C:/")


@given(FOLDERS, FOLDERS)
def test_on_one_drive_that_name_is_the_shortest_relative_one(study, data):
    folder, file = PurePosixPath("/", *study), PurePosixPath("/", *data, "a.csv")
    assert path_from(folder, file) == posixpath.relpath(file, folder)


def test_a_star_among_the_arguments_is_not_taken_for_file_names(monkeypatch):
    stated = []
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(
        app, "_statements", lambda unit, column, sex, missing, _: sys.exit(stated.extend(missing))
    )
    monkeypatch.setattr(sys, "argv", ["bioclocks", "score", "a.csv", "--model", "phenoage", "--missing", "*"])
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    with pytest.raises(SystemExit):
        app.main()
    assert stated == ["*"]


@pytest.mark.parametrize(("code", "is_closed_pipe"), [(errno.EINVAL, True), (errno.ENOSPC, False)])
def test_a_pipe_that_windows_closes_is_a_closed_pipe(monkeypatch, code, is_closed_pipe):
    def write(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=SimpleNamespace(write=write)))
    with pytest.raises(OSError) as caught:
        write_table(iter([pa.record_batch({"age": [50]})]), None)
    assert isinstance(caught.value, BrokenPipeError) == is_closed_pipe


def test_a_loop_is_compiled_where_no_cache_can_be_written(monkeypatch):
    from numba.core.caching import _CacheLocator

    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    assert compiled()(lambda x: x + 1)(2) == 3
