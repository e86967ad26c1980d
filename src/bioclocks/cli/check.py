"""`bioclocks check`: what a study's data hold and what will be built from them, before any job runs."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from bioclocks.cohort.parquet import column_names
from bioclocks.cohort.store import read_columns
from bioclocks.errors import BioclocksError
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.rehearsal import Rehearsal
from bioclocks.study.catalogue.sections import TITLES
from bioclocks.study.config import read_study_file

FILES_NAMED = 8


def check_study(target: Path) -> None:
    path, folder = (target / "config" / "config.yaml", target) if target.is_dir() else (target, Path())
    config = read_study_file(path) if path.is_file() else None
    if not isinstance(config, dict):
        what = "is not a study file" if path.is_file() else "does not exist"
        raise BioclocksError(f"{path} {what}. Name a study file, or start one with `bioclocks init`.")
    # The scratch copy is person-level, so it stays beside the study and not in a shared /tmp.
    with chdir(folder), TemporaryDirectory(prefix=".check", dir=".") as scratch:
        rehearsal = Rehearsal(Layout(config, Path(scratch)))
        rehearsal.run()
        for name in rehearsal.accounts:
            print(*_cohort_lines(rehearsal, name), sep="\n", end="\n\n")
    print(*_plan_lines(rehearsal.layout), sep="\n")
    if rehearsal.problems:
        listed = "\n".join(f"- {problem}" for problem in dict.fromkeys(rehearsal.problems))
        raise BioclocksError(f"the run would stop.\n{listed}")
    if names := rehearsal.not_downloaded:
        print(f"\nThe data of {', '.join(names)} are NOT checked, since CDC's files are not all here.")
        absent = list(dict.fromkeys(file for files in names.values() for file in files))
        more = f" and {len(absent) - FILES_NAMED} more" if len(absent) > FILES_NAMED else ""
        print(f"The run downloads {', '.join(absent[:FILES_NAMED])}{more}. The rest is in order.")
    else:
        print("\nNo problem found.")


def _cohort_lines(rehearsal: Rehearsal, name: str) -> Iterator[str]:
    account, folder = rehearsal.accounts[name], rehearsal.folder
    people = read_columns(folder.cohort(name), ["age", "died", "wave"])
    baseline = people[people["wave"] == 1] if "wave" in people else people
    deaths = f", {baseline['died'].sum():,.0f} deaths" if "died" in people else ""
    simulated = " (simulated)" if rehearsal.study.cohorts[name].simulated else ""
    yield (
        f"Cohort {name}{simulated}: {account['rows']:,} rows, {len(baseline):,} people aged "
        f"{people['age'].min():g} to {people['age'].max():g}{deaths}."
    )
    yield from (f"  {remark}" for remark in account["remarks"])
    for column, count in account["missing"].items():
        if count:
            yield f"  {column}: {count:,} missing ({count / account['rows']:.1%})"
    yield from (f"  {note}: {count:,}" for note, count in account["notes"].items())
    for kind in rehearsal.layout.omics_used(name):
        yield f"  {kind}: {len(column_names(folder.omics(name, kind))):,} features"
    if folder.exclusions(name).exists():
        kept = read_columns(folder.exclusions(name))["excluded_by"].isna().sum()
        yield f"  {kept:,} people pass DAnHI's exclusions."


def _plan_lines(layout: Layout) -> Iterator[str]:
    yield f"Clocks: {', '.join(layout.plan.clocks)}."
    yield from (f"  {remark}" for remark in layout.plan.remarks())
    for section, items in layout.catalogue.items():
        possible = [item.name for item in layout.items(section)]
        share = f"{len(possible)} of {len(items)}" if len(possible) < len(items) else len(possible)
        yield f"\n{TITLES[section]}: {share} items will be built ({', '.join(possible)})."
        for item in (item for item in items.values() if item.lacks):
            yield f"  {item.name}{', in part' if item.analyses else ''}: {'; '.join(item.lacks)}"
