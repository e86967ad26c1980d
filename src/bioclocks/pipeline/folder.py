"""Where a study's files are. The rules spell the same paths out, so that they show the DAG."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Folder:
    """With a `fold`, a model is the cross-fitted one that leaves that fold out."""

    root: Path

    @property
    def signature(self) -> Path:
        return self.root / "work/signature.txt"

    @property
    def kept(self) -> Path:
        return self.root / "work/kept"

    def cohort(self, cohort: str) -> Path:
        return self.root / f"cohorts/{cohort}.parquet"

    def account(self, cohort: str) -> Path:
        return self.root / f"work/cohorts/{cohort}.json"

    def omics(self, cohort: str, kind: str, suffix: str = "parquet") -> Path:
        return self.root / f"work/omics/{cohort}/{kind}.{suffix}"

    def exclusions(self, cohort: str) -> Path:
        return self.root / f"work/exclusions/{cohort}.parquet"

    def selection(self, clock: str, fold: int | None = None) -> Path:
        return self.root / f"work/selections/{_within(fold)}{clock}.json"

    def model(self, clock: str, fold: int | None = None) -> Path:
        return self.root / f"models/{_within(fold)}{clock}.json"

    def scores(self, cohort: str, clock: str) -> Path:
        return self.root / f"work/scores/{cohort}/{clock}.parquet"


def fold_number(within: str) -> int | None:
    return int(within.removeprefix("fold_").removesuffix("/")) if within else None


def _within(fold: int | None) -> str:
    return f"fold_{fold}/" if fold else ""
