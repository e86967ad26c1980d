import gzip
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from support import UNITS, bioclocks, run, simulated

from bioclocks import score
from bioclocks.cli.example import write_example
from bioclocks.cli.propose import propose_study
from bioclocks.clocks import gold
from bioclocks.clocks.registry import shipped_models
from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import dictionary

LIGHT = [
    "--model",
    "light_nhanes",
    "--unit",
    "creatinine=mg/dL",
    "--unit",
    "glucose=mg/dL",
    "--unit",
    "crp=mg/L",
]
GOLD = ["--model", "gold_nhanes", *(f"--unit={name}={UNITS[name]}" for name in gold.MARKERS)]
PEOPLE = """\
id,note,age,creatinine,glucose,crp
007,=1+1,50,1.0,90,3
008,"a, b",51,NA,90,3
009,<b>x</b>,104,0.9,95,<0.2
010,,52,1.10,900,2
"""


def table(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return tmp_path / "people.csv"


def test_every_row_and_cell_is_kept_and_each_doubt_is_flagged_and_counted(people):
    done = bioclocks("score", people, *LIGHT)
    scored = table(done.stdout)
    assert scored.iloc[:, :6].equals(table(PEOPLE))
    assert list(scored.columns[6:]) == [
        f"light_nhanes_{end}" for end in ("age", "diff", "flag", "percentile")
    ]
    flags = ["", "missing: creatinine", "age extrapolated", "outside training range: glucose"]
    assert list(scored["light_nhanes_flag"]) == flags
    assert list(scored["light_nhanes_age"] == "") == [False, True, False, False]
    for account in ("scored 3 of 4 rows", "1 missing: creatinine", "crp: beyond a detection limit: 1"):
        assert account in done.stderr


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.csv.gz", pd.read_csv),
        ("out.tsv", lambda path: pd.read_csv(path, sep="\t")),
        ("out.parquet", pd.read_parquet),
        ("out.xlsx", pd.read_excel),
    ],
)
def test_each_output_format_holds_the_apis_scores(people, name, read):
    bioclocks("score", people, *LIGHT, "--explain", "-o", people.with_name(name))
    scored = read(people.with_name(name))
    expected = score(pd.read_csv(people), "light_nhanes", units=UNITS)
    assert_allclose(scored["light_nhanes_age"], expected["light_nhanes_age"])
    assert_allclose(scored.filter(like="_years_").sum(axis=1, min_count=1), expected["light_nhanes_diff"])


def test_text_stays_text_in_a_workbook(people):
    bioclocks("score", people, *LIGHT, "-o", people.with_name("out.xlsx"))
    first = openpyxl.load_workbook(people.with_name("out.xlsx")).active[2]
    assert [(cell.value, cell.data_type) for cell in first[:3]] == [("007", "s"), ("=1+1", "s"), (50, "n")]


def test_the_input_is_never_overwritten(people):
    people.with_name("link.csv").symlink_to(people)
    assert (
        "never overwritten"
        in bioclocks("score", people, *LIGHT, "-o", people.with_name("link.csv"), ok=False).stderr
    )
    assert people.read_text() == PEOPLE


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda p: p, LIGHT[:-2], "state the unit of crp"),
        (lambda p: p.assign(albumin=10 * p["albumin"]), GOLD, "albumin in g/dL. It looks like g/L"),
        (lambda p: p.assign(wbc=p["wbc"] / 1000), GOLD, "wbc in 10^9/L. It looks like 10^12/L"),
        (lambda p: p.drop(columns="rdw"), GOLD, "no column 'rdw'"),
        (lambda p: p, [*LIGHT[:-1], "crp=furlongs"], "not a known unit of crp"),
        (
            lambda p: p.assign(sex=1),
            ["--model", "kdm_nhanes", *(f"--unit={n}={u}" for n, u in UNITS.items())],
            "column 'sex', row 2",
        ),
        (lambda p: p.assign(mcv=[*p["mcv"][1:], "clotted"]), GOLD, "column 'mcv', row 101: 'clotted'"),
    ],
)
def test_a_doubtful_file_is_refused_before_any_output(tmp_path, change, arguments, message):
    change(simulated("survey", 100)).to_csv(tmp_path / "people.csv", index=False)
    done = bioclocks("score", "people.csv", *arguments, folder=tmp_path, ok=False)
    assert message in done.stderr and not done.stdout


def test_a_long_file_streams_to_the_same_scores_and_a_late_error_leaves_the_old_output(tmp_path):
    people = simulated("survey", 150_000)[["age", *gold.MARKERS]]
    text = people.to_csv(index=False)
    (tmp_path / "long.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
    bioclocks("score", "long.csv.gz", *GOLD, "-o", "out.parquet", folder=tmp_path)
    (tmp_path / "bad.csv").write_text(text + "old" + ",1" * 9 + "\n")
    assert (
        "row 150002"
        in bioclocks("score", "bad.csv", *GOLD, "-o", "out.parquet", folder=tmp_path, ok=False).stderr
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.csv", "long.csv.gz", "out.parquet"]
    found = pd.read_parquet(tmp_path / "out.parquet")["gold_nhanes_age"]
    assert np.array_equal(found, score(people, "gold_nhanes", units=UNITS)["gold_nhanes_age"])


def test_scoring_and_the_small_jobs_import_nothing_slow(people):
    loaded = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    scoring = run(
        sys.executable, "-c", loaded + "from bioclocks.cli.app import main; main()", "score", people, *LIGHT
    )
    fitting = run(sys.executable, "-c", loaded + "import bioclocks.clocks.danhi_fit, bioclocks.pipeline.job")
    collecting = run(sys.executable, "-c", loaded + "import bioclocks.pipeline.collecting")
    assert not {"pandas", "scipy", "numba"} & {*scoring.stderr.split(), *collecting.stderr.split()}
    assert not {"pandas", "scipy", "numba", "pydantic", "pyarrow"} & set(fitting.stderr.split())


def test_listings_name_everything():
    models, markers = bioclocks("models").stdout, bioclocks("markers").stdout
    assert all(f"{name}: " in models for name in shipped_models())
    assert all(name in markers for name in dictionary())


def test_init_proposes_a_map_guesses_no_unit_and_check_reads_the_data(tmp_path):
    people = simulated("survey", 2000, faults=True)[
        ["id", "sex", "age", "days", "died", "creatinine", "glucose", "crp"]
    ]
    people.rename(columns={"creatinine": "Creatinine (mg/dL)"}).to_csv(tmp_path / "mine.csv", index=False)
    bioclocks("init", "study", "--data", "mine.csv", folder=tmp_path)
    path = tmp_path / "study/config/config.yaml"
    config = yaml.safe_load(path.read_text())
    columns = config["cohorts"]["cohort"]["columns"]
    assert [columns[name]["unit"] for name in ("creatinine", "glucose", "follow_up")] == [
        "mg/dL",
        "FILL_IN",
        "days",
    ]
    assert "is still FILL_IN" in bioclocks("check", tmp_path / "study", ok=False).stderr

    columns["glucose"]["unit"], columns["crp"]["unit"] = "mmol/L", "mg/L"
    path.write_text(yaml.safe_dump(config))
    assert "It looks like mg/dL" in bioclocks("check", tmp_path / "study", ok=False).stderr

    columns["glucose"]["unit"] = "mg/dL"
    path.write_text(yaml.safe_dump(config))
    report = bioclocks("check", folder=tmp_path / "study").stdout
    assert (
        f"{people['died'].sum()} deaths" in report and f"crp: {people['crp'].isna().sum()} missing" in report
    )
    assert "figure_8: needs visit" in report
    assert "already exists" in bioclocks("init", "study", folder=tmp_path, ok=False).stderr


def test_the_example_is_marked_as_simulated_in_a_study_and_replaces_no_file(tmp_path):
    path = tmp_path / "people.csv"
    write_example(path)
    people = pd.read_csv(path)

    def is_simulated(table):
        table.to_csv(path, index=False)
        return yaml.safe_load(propose_study("s", path, path.name))["cohorts"]["cohort"].get("simulated")

    assert is_simulated(people) and is_simulated(people.assign(simulated=True))
    assert not is_simulated(people.assign(simulated="no"))
    assert not is_simulated(people.drop(columns="simulated"))
    for other, message in ((path, "already exists"), (tmp_path / "people.xlsx", "end its name with .csv")):
        with pytest.raises(BioclocksError, match=message):
            write_example(other)
    assert "simulated" not in pd.read_csv(path)
