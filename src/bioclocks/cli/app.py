"""The commands and their options. Each imports its work only when it runs, to start quickly."""

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from bioclocks import __version__
from bioclocks.errors import BioclocksError

if TYPE_CHECKING:
    from bioclocks.cohort.recognise import Statements

app = typer.Typer(
    help="Biological-age clocks from routine health checks. For research use.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
Repeated = list[str] | None
File = Annotated[Path, Argument(help="CSV or TSV (also gzipped), Parquet, Excel, SAS, Stata or SPSS.")]
Units = Annotated[Repeated, Option(metavar="MARKER=UNIT", help="A marker's unit. Repeatable.")]
Columns = Annotated[Repeated, Option(metavar="MARKER=HEADER", help="A marker's column. Repeatable.")]
SexCodes = Annotated[Repeated, Option(metavar="male=1,female=2", help="What the codes of sex mean.")]
MissingCodes = Annotated[Repeated, Option(metavar="CODE", help="A further code for missing, such as -9.")]
TrustUnits = Annotated[bool, Option("--trust-units", help="Score even if a median looks wrong for its unit.")]
Encoding = Annotated[str | None, Option(help="The text encoding, if it is not found unaided.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]


@app.callback(invoke_without_command=True)
def _version(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    if version:
        print(f"bioclocks {__version__}")
        raise typer.Exit


@app.command()
def score(
    file: File,
    model: Annotated[
        list[str], Option(metavar="NAME_OR_JSON", help="A shipped model or a model file. Repeatable.")
    ],
    unit: Units = None,
    column: Columns = None,
    sex: SexCodes = None,
    missing: MissingCodes = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="CSV, TSV, Parquet or .xlsx; else CSV on standard output.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Add each marker's contribution in years.")] = False,
    trust_units: TrustUnits = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Add biological ages to a table, keeping all of its rows and columns."""
    from bioclocks.cli.score import open_scorer, score_file

    stated = _statements(unit, column, sex, missing, trust_units)
    score_file(open_scorer(file, model, stated, output, explain, encoding, sheet), output, file)


@app.command()
def explain(
    file: File,
    model: Annotated[str, Option(metavar="NAME_OR_JSON", help="A shipped model or a model file.")],
    output: Annotated[Path, Option("--output", "-o", help="The page to write, such as person.html.")],
    person: Annotated[
        str | None, Option("--id", help="Whose result, if the table has several people.")
    ] = None,
    unit: Units = None,
    column: Columns = None,
    sex: SexCodes = None,
    missing: MissingCodes = None,
    trust_units: TrustUnits = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Write one person's result as a page to hand over."""
    from bioclocks.cli.explain import write_explanation
    from bioclocks.cli.score import open_scorer

    stated = _statements(unit, column, sex, missing, trust_units)
    write_explanation(open_scorer(file, [model], stated, output, True, encoding, sheet), person, output, file)


@app.command()
def calculator(
    model: Annotated[str, Option(metavar="NAME_OR_JSON", help="A shipped model or a model file.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file.")] = Path("calculator.html"),
) -> None:
    """Write a web page on which anyone can try a clock. It is one file, and works offline."""
    from bioclocks.cli.calculator import write_calculator

    write_calculator(model, output)


@app.command()
def models() -> None:
    """List the shipped models: what each needs, whom it was trained on, and its source."""
    from bioclocks.cli.listings import list_models

    list_models()


@app.command()
def markers() -> None:
    """List the markers: their units, and the other headers that they are recognised by."""
    from bioclocks.cli.listings import list_markers

    list_markers()


@app.command()
def example(
    output: Annotated[Path, Option("--output", "-o", help="The CSV file.")] = Path("cohort.csv"),
) -> None:
    """Write a table of simulated people to practise on. The tutorial starts from it."""
    from bioclocks.cli.example import write_example

    write_example(output)


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="The study's folder.")] = Path(),
    data: Annotated[
        Path | None, Option(help="Your table. Without it, the study is the simulated demo.")
    ] = None,
) -> None:
    """Start a study, in which plain `snakemake --cores N` then runs."""
    from bioclocks.cli.start import start_study

    start_study(folder, data)


@app.command()
def check(
    study: Annotated[Path, Argument(help="A study file, or a folder from `bioclocks init`.")] = Path(),
) -> None:
    """Try each step that could stop a run, and report the rows, the gaps and what will be built."""
    from bioclocks.cli.check import check_study

    check_study(study)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack the letters of a user's headers
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(windows_expand_args=False)  # or `--missing *` would become the names of the folder's files
    except BrokenPipeError:  # as when piped to `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (BioclocksError, OSError) as error:
        sys.exit(f"Error: {error}")


def _statements(
    unit: Repeated, column: Repeated, sex: Repeated, missing: Repeated, trust_units: bool
) -> "Statements":
    from bioclocks.cohort.recognise import Statements

    codes: dict[str, list[str]] = {}
    for name, code in _pairs("--sex", [part for given in sex or [] for part in given.split(",")]):
        codes.setdefault(name.casefold(), []).append(code)
    return Statements(
        _mapping("--unit", unit), _mapping("--column", column), codes, missing or (), trust_units
    )


def _pairs(option: str, given: Repeated) -> list[tuple[str, str]]:
    pairs = [tuple(part.strip() for part in text.partition("=")[::2]) for text in given or []]
    for text, (name, value) in zip(given or [], pairs, strict=True):
        if not (name and value):
            raise BioclocksError(f"{option} takes NAME=VALUE, not '{text}'.")
    return [(name, value) for name, value in pairs]


def _mapping(option: str, given: Repeated) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for name, value in _pairs(option, given):
        if mapping.setdefault(name, value) != value:
            raise BioclocksError(f"{option} gives {name} both as {mapping[name]} and as {value}. Keep one.")
    return mapping
