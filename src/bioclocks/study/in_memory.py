"""A study that is held in memory, for the Python API."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.clocks.side_by_side import side_by_side
from bioclocks.figures.tables import write_result
from bioclocks.study.catalogue.labels import COLOURS, labels
from bioclocks.study.catalogue.sections import catalogue
from bioclocks.study.catalogue.wording import own_inputs
from bioclocks.study.plan import Plan

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class MemoryResults:
    """One cohort, scored by clocks that need no training."""

    def __init__(self, plan: Plan, cohort: pd.DataFrame) -> None:
        (spec,) = plan.study.cohorts.values()
        self.cohort = cohort
        # Each analysis groups by these, which is slow on text.
        units = cohort.columns.intersection(["period", "survey_stratum", "survey_cluster"])
        self._coded = cohort.astype(dict.fromkeys(units, "category"), copy=False)
        self.models = {name: clock.model for name, clock in plan.clocks.items() if clock.model}
        self.scored = {
            name: clock.scoring(spec).score(cohort, [clock.model] if clock.model else [])
            for name, clock in plan.clocks.items()
        }

    def column_names(self, cohort: str) -> list[str]:
        return list(self.cohort)

    def people(self, cohort: str, columns: Sequence[str]) -> pd.DataFrame:
        held = {name: values for name, values in self._coded.items() if name in columns}
        return pd.DataFrame(held, self.cohort.index, copy=False)

    def scores(self, cohort: str, clock: str) -> pd.DataFrame:
        return self.scored[clock]

    def left_out(self, cohort: str) -> dict[str, int]:
        return {}

    def model(self, clock: str) -> Model:
        return self.models[clock]

    def selection(self, clock: str) -> Any:
        raise LookupError("nothing is selected in memory")


class Section:
    """One section of a study. Each table and figure is made when it is first asked for.

    Attributes
    ----------
    tables : mapping of str to DataFrame
        `table_1` and so on, as the workflow writes them.
    figures : mapping of str to matplotlib Figure
        `figure_1` and so on.
    titles, captions : dict of str to str
        For each of those names.
    scores : DataFrame
        The scores file: each person's outcome, and each clock's columns.
    notes : dict of str to int
        What reading the DataFrame changed or left out, with counts.
    """

    name: ClassVar[str]

    def __init__(self, plan: Plan, cohort: pd.DataFrame, notes: dict[str, int]) -> None:
        self._plan, self._results, self.notes = plan, MemoryResults(plan, cohort), notes
        self._items = catalogue(plan)[self.name]
        self.titles = {name: item.title for name, item in self._items.items()}
        self.captions = {name: item.caption for name, item in self._items.items()}
        self._numbers = _Lazy(list(self._items), self._tabulate)
        figures = [name for name, item in self._items.items() if item.is_figure]
        self.figures = _Lazy(figures, self._draw)
        self.tables = _Lazy([name for name in self._items if name not in figures], self._numbers.__getitem__)

    @cached_property
    def scores(self) -> pd.DataFrame:
        (name,) = self._plan.study.cohorts
        return pd.DataFrame(
            side_by_side(self._results.cohort, self._plan.carried(name), self._results.scored)
        )

    def save(self, folder: str | Path) -> None:
        """Write every table as CSV, and every figure as PDF, PNG and CSV, laid out as the workflow does."""
        from bioclocks.figures.page import save_figure

        for name, item in self._items.items():
            table = Path(folder) / Path(item.path(self.name)).relative_to(self.name)
            table.parent.mkdir(parents=True, exist_ok=True)
            write_result(self._numbers[name], table)
            if item.is_figure:
                save_figure(self.figures[name], table.with_suffix(".pdf"), table.with_suffix(".png"))

    def __repr__(self) -> str:
        contents = "".join(f"\n  {name}: {title}" for name, title in self.titles.items())
        return f"{type(self).__name__} of {', '.join(self._plan.clocks)}{contents}"

    def _tabulate(self, name: str) -> pd.DataFrame:
        item = self._items[name]
        tabulation = item.tabulation(self._plan.study.evaluation.suppress_below)
        table = (
            tabulation.redrawn(self._numbers[item.same_as])
            if item.same_as
            else tabulation.table(self._results)
        )
        # Counts with gaps are floats, as they are when the CSV is read.
        return table.astype(
            {
                column: float if values.hasnans else int
                for column, values in table.select_dtypes("Int64").items()
            }
        )

    def _draw(self, name: str) -> "Figure":
        from bioclocks.figures.page import draw_figure

        return draw_figure(self._numbers[name], self._items[name].panel_specs(), labels(self._plan), COLOURS)


class Evaluation(Section):
    """What `bioclocks.evaluate` returns: the evidence section."""

    name = "evidence"

    @property
    def league(self) -> pd.DataFrame:
        """A row for each clock, and for age and sex.

        `added` is the Harrell's C that a clock adds to age and sex, by Cox models cross-fitted in five folds.
        `c` and the AUCs are of its biological age alone.
        """
        return self.tables["table_1"]


class Association(Section):
    """What `bioclocks.associate` returns: the study section."""

    name = "study"

    def __init__(self, plan: Plan, cohort: pd.DataFrame, notes: dict[str, int]) -> None:
        super().__init__(plan, cohort, notes)
        for sentence in own_inputs(plan, list(plan.clocks)):
            logging.getLogger("bioclocks").warning(sentence)

    @property
    def effects(self) -> pd.DataFrame:
        """The years of Diff for each exposure, in each of its forms and under each adjustment set."""
        return self.tables["table_2"]


class _Lazy(Mapping[str, Any]):
    def __init__(self, names: list[str], make: Callable[[str], Any]) -> None:
        self._names, self._make = names, cache(make)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(f"'{name}' is not one of: {', '.join(self._names)}")
        return self._make(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<{', '.join(self._names)}>"
