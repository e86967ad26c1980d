"""From a cohort's table to its canonical one, a block at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.parquet import BLOCK_ROWS
from bioclocks.cohort.source import Source, open_table
from bioclocks.cohort.split import Split, assign_split, hash_ids
from bioclocks.cohort.store import TEXT, read_columns, write_blocks
from bioclocks.cohort.translator import Translator
from bioclocks.cohort.visits import order_visits
from bioclocks.cohort.wording import STUDY_FILE, Wording
from bioclocks.errors import BioclocksError
from bioclocks.reading.checksum import sha256
from bioclocks.reading.flags import Flags
from bioclocks.reading.stack import files_of
from bioclocks.reading.table import Table
from bioclocks.stats.arrays import Mask

MAX_ROWS = 100_000_000
SEXES = ("male", "female")


class CanonicalBlocks:
    """Iterate over it once. `account` then checks what only the whole table can show."""

    def __init__(
        self,
        cohort: Cohort,
        table: Table,
        seed: int,
        split: Split,
        wording: Wording = STUDY_FILE,
        doubts: list[str] | None = None,
    ) -> None:
        self.cohort, self.seed, self.split, self.file = cohort, seed, split, table.dialect.file
        self.source = Source(cohort, table, Measurements(wording, doubts))
        self._check_size(self.source.main.rows_ahead(MAX_ROWS))
        self.translators = [
            Translator(cohort, wave, wording, doubts) for wave in (cohort.columns, *cohort.waves)
        ]
        self.hashes: list[Any] = []
        self.missing: Counter[str] = Counter()
        self.levels: dict[str, set[Any]] = {name: set() for name in cohort.covariates}

    def __iter__(self) -> Iterator[pd.DataFrame]:
        blocks = self._translated()
        if self.cohort.has_visits:
            people = pd.concat(blocks, ignore_index=True)
            people["impossible"] = people["impossible"].astype("category")
            age, visit = self.cohort.columns.age, self.cohort.columns.visit
            dated = visit is not None and visit.unit == "date"
            whole = order_visits(people, self.cohort.visits, age, dated, self.file)
            blocks = (whole[start : start + BLOCK_ROWS].copy() for start in range(0, len(whole), BLOCK_ROWS))
        for people in blocks:
            self.hashes.append(hash_ids(people["id"], self.seed))
            self._check_size(self.rows)
            assign_split(people, self.hashes[-1], self.split)
            self.missing.update({name: int(np.count_nonzero(people[name].isna())) for name in people})
            for name, seen in self.levels.items():
                values = people[self.cohort.variables[name]].dropna().unique()
                seen.update(values[:2] if self.cohort.covariates[name].reference is None else values)
            yield people

    @property
    def rows(self) -> int:
        return sum(map(len, self.hashes))

    def account(self, read_ids: Callable[[], pd.Series]) -> dict[str, Any]:
        """Its rows, its missing values, and what reading changed."""
        cohort = self.cohort
        if not cohort.has_visits:
            self._refuse_repeated_ids(read_ids)
        self._check_covariates()
        columns = {name: name for name in self.missing if name in cohort.holds - {"cause"}}
        columns |= {name: cohort.variables[name] for name in cohort.covariates}
        columns |= {name: f"score:{name}" for name in cohort.scores}
        missing = {name: self.missing[column] for name, column in columns.items()}
        return {
            "rows": self.rows,
            "missing": missing,
            "notes": dict(+self.source.counts),
            "remarks": self.source.remarks,
            "left_out": {},
        }

    def _check_size(self, rows: int) -> None:
        if rows > MAX_ROWS:
            raise BioclocksError(f"{self.file} is over the limit of {MAX_ROWS:,} rows. Take a sample.")

    def _translated(self) -> Iterator[pd.DataFrame]:
        first_row = 1
        for rows in self.source:
            for wave, translate in enumerate(self.translators, start=1):
                people = _frame(*translate(rows), first_row)
                count = len(people)
                if self.cohort.waves:
                    people = people[people["age"].notna()].assign(visit=str(wave)).astype({"visit": TEXT})
                    absent = count - len(people)
                    self.source.main.dialect.counts[f"people with no age at wave {wave}"] += absent
                if len(people) or wave == 1:
                    yield people
            first_row += count
        for translate in self.translators:
            translate.finish()

    def _refuse_repeated_ids(self, read_ids: Callable[[], pd.Series]) -> None:
        hashes = np.concatenate(self.hashes)
        order = np.sort(hashes)
        suspects = np.isin(hashes, order[1:][order[1:] == order[:-1]][:1000])
        # Two different ids can share a hash, so look at the ids themselves.
        if suspects.any() and (ids := read_ids()[suspects]).duplicated().any():
            raise BioclocksError(
                f"{self.file}: id '{ids[ids.duplicated()].iloc[0]}' is a duplicate: it has more than one "
                "row. Remove the duplicates or, if they are repeat visits, map `visit` in a study file."
            )

    def _check_covariates(self) -> None:
        for name, spec in self.cohort.covariates.items():
            where = f"{self.file}, covariate '{name}' (column '{spec.column[0]}')"
            levels = self.levels[name]
            if not levels:
                raise BioclocksError(f"{where} is missing in every row. Leave it out.")
            if len(levels) < 2:
                raise BioclocksError(f"{where} has only one level, so it can explain nothing. Leave it out.")
            if spec.reference is not None and spec.reference not in levels:
                found = ", ".join(sorted(levels)[:10])
                raise BioclocksError(
                    f"{where} has no level '{spec.reference}'. Choose the reference from: {found}."
                )


def build_cohort(
    cohort: Cohort,
    sources: Sequence[Path],
    output: Path,
    seed: int,
    split: Split,
    doubts: list[str] | None = None,
    checksum: Callable[[Path], str] = sha256,
) -> dict[str, Any]:
    """Writes the canonical table, and returns the account of it with each file's checksum."""
    blocks = CanonicalBlocks(cohort, open_table(cohort, sources), seed, split, doubts=doubts)
    write_blocks(blocks, output, cohort.simulated)
    account = blocks.account(lambda: read_columns(output, ["id"])["id"])
    files = [*sources, *(path for file in cohort.further_files for path in files_of(file.path))]
    return account | {"sha256": {str(path): checksum(path) for path in files}}


def with_source(account: dict[str, Any], source: dict[str, Any]) -> dict[str, Any]:
    """A cohort's account, with that of the step which made its source table."""
    joined = {key: account[key] | source[key] for key in ("notes", "sha256")}
    return account | source | joined | {"remarks": [*account["remarks"], *source["remarks"]]}


def _frame(columns: dict[str, Any], impossible: dict[str, Mask], first_row: int) -> pd.DataFrame:
    """Rows without an id are numbered. `impossible` names the variables that were blanked in each."""
    rows = len(columns["age"])
    if "id" not in columns:
        columns = {"id": pa.array(np.arange(first_row, first_row + rows)).cast(pa.string()), **columns}
    people = {}
    for name, values in columns.items():
        if name == "male":
            people["sex"] = pd.Categorical.from_codes(np.nan_to_num(1 - values, nan=-1).astype(int), SEXES)
        is_arrow = isinstance(values, pa.Array)
        people[name] = values.to_pandas(types_mapper={pa.string(): TEXT}.get) if is_arrow else values
    blanked = Flags(rows)
    for name, where in impossible.items():
        blanked.add(name, where)
    people["impossible"] = blanked.categories()
    # pandas warns when a column is added to a hundred that are stored apart.
    return pd.DataFrame(people, copy=len(people) > 90)
