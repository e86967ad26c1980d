"""What a run fitted and found, gathered once for the report's sentences."""

from pathlib import Path

import pandas as pd

from bioclocks.clocks.clock import Clock
from bioclocks.clocks.model import Model
from bioclocks.clocks.registry import Untrained, load_model
from bioclocks.evaluation.analysis import Analysis
from bioclocks.evaluation.disclosure import hide_counts
from bioclocks.evaluation.own_models import Models
from bioclocks.figures.tables import read_result
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.catalogue.sections import Catalogue
from bioclocks.study.parts import Part
from bioclocks.study.plan import Plan
from bioclocks.study.report.people import People, people_of
from bioclocks.study.report.wording import Tables


class Run:
    """`out` is the study's folder of results. `untrained` has the reason for each model that is missing."""

    def __init__(self, plan: Plan, catalogue: Catalogue, part: Part, out: Path) -> None:
        self.plan, self.study, self.part, self.out = plan, plan.study, part, out
        self.catalogue = {section: catalogue[section] for section in part.sections}
        self.tables: dict[str, Tables] = {
            section: {
                name: read_result(out / item.path(section)) for name, item in items.items() if item.analyses
            }
            for section, items in self.catalogue.items()
        }
        self.clocks: list[Clock] = [plan.clocks[name] for name in part.clocks]
        self.models: dict[str, Model] = {}
        self.untrained: list[str] = []
        for clock in (clock for clock in self.clocks if clock.origin != "column"):
            try:
                self.models[clock.name] = load_model(out / f"models/{clock.name}.json")
            except Untrained as reason:
                text = clock.title + str(reason).removeprefix(clock.name)
                self.untrained.append(hide_counts(text, self.study.evaluation.suppress_below or 0))
        self.outcomes = self._outcomes()
        self.outcome = (
            plan.outcome if plan.outcome in self.outcomes or not self.outcomes else self.outcomes[0]
        )
        self.people: dict[str, People] = {
            name: people_of(plan, name, self.outcome, out / f"cohorts/{name}.parquet") for name in part.read
        }

    def labels(self, section: str = "") -> dict[str, str]:
        """With each of the own study's reference levels, under '<name> reference'."""
        references = {"sex": "female", **(self.own_models.references if self.own_models else {})}
        return labels(self.plan, section) | {
            f"{name} reference": str(level) for name, level in references.items()
        }

    @property
    def every_table(self) -> list[pd.DataFrame]:
        return [table for tables in self.tables.values() for table in tables.values()]

    def gives(self, column: str, section: str | None = None) -> bool:
        tables = self.tables.get(section, {}).values() if section else self.every_table
        return any(column in table and table[column].notna().any() for table in tables)

    @property
    def own_models(self) -> Models | None:
        """Those that the own study's analyses were handed, defaults included."""
        return next(
            (one.arguments["models"] for one in self._analyses("study") if "models" in one.arguments), None
        )

    @property
    def clamps(self) -> bool:
        requests = (r for section in self.catalogue for one in self._analyses(section) for r in one.requests)
        return any(request.outcomes and request.clamped for request in requests)

    def _analyses(self, section: str) -> list[Analysis]:
        return [one for item in self.catalogue.get(section, {}).values() for one in item.analyses]

    def _outcomes(self) -> list[str]:
        requests = (r for section in self.catalogue for one in self._analyses(section) for r in one.requests)
        return list(dict.fromkeys(name for request in requests for name in request.outcomes))
